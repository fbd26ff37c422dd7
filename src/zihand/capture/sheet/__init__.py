"""The printable sheet: its layout and code, printing it, and reading a photo of it."""
