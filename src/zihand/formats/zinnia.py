"""zinnia's S-expressions: `(character (value 十)(width 300)(height 300)(strokes ((20 150)(280 150))…))`."""

import re
from collections.abc import Iterator

from zihand.errors import InputError
from zihand.formats.folders import File
from zihand.formats.labels import clean_label
from zihand.formats.text import at_place, decode
from zihand.ink.sample import Sample
from zihand.messages import Message

POINT = r"\(\s*([^\s()]+)\s+([^\s()]+)\s*\)"
STROKE = r"\((?:\s*\([^()]*\))*\s*\)"
FIELD = r"\(\s*(?:value\s+(?P<value>\S+?)\s*|(?:width|height)\s[^()]*|strokes(?P<strokes>(?:\s*" + STROKE + r")*)\s*)\)"
CHARACTER = re.compile(r"\(\s*character(?:\s*" + FIELD + r")+\s*\)\s*")


def read_zinnia(file: File) -> Iterator[Sample]:
    """The characters of a file, whether each takes one line or several."""
    text, line = decode(file.read()), 1
    at = seen = len(text) - len(text.lstrip())
    while at < len(text):
        line, seen = line + text.count("\n", seen, at), at
        with at_place(place := Message("place-line", number=line)):
            if not (match := CHARACTER.match(text, at)) or match["strokes"] is None:
                raise InputError(Message("zinnia-damaged"))
            strokes = re.findall(STROKE, match["strokes"])
            points = [re.findall(POINT, stroke) for stroke in strokes]
            if sum(map(len, points)) + len(strokes) != match["strokes"].count("("):
                raise InputError(Message("zinnia-point"))
            sample = Sample.from_strokes(clean_label(match["value"]), points, f"{file.path}, {place}", file.stem)
        yield sample
        at = match.end()
