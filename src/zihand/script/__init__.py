"""What Chinese characters are: reference strokes, parts, character sets, and how strokes lie in ink."""
