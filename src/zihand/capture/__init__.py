"""From pictures of paper to samples: zihand's own sheets, free pages, and the check of every label."""
