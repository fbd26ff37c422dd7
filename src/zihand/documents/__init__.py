"""What is to be written: plain text, Markdown and Word files, all read into one small model."""
