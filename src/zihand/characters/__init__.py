"""Facts about characters: reference strokes, parts, character sets, symbols, contacts and line breaks."""
