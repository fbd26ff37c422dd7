"""Ink: samples and glyphs, and the ways between bitmaps, pen paths and outlines."""
