"""What glyphs become: font files and pictures of text."""
