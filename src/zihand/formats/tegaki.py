"""tegaki's and tomoe's XML, and tomoe's `.tdic` text."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from zihand.errors import InputError
from zihand.formats.folders import File
from zihand.formats.labels import clean_label
from zihand.formats.text import at_place, decode
from zihand.ink.sample import Sample
from zihand.messages import Message

ROOTS = ("character", "character-collection", "dictionary")


def read_characters(root: Element, file: File) -> Iterator[Sample]:
    """The `character` elements of a document. A collection is one writer's, and so is a folder of single ones."""
    # tegaki's own data has a folder for each person, and in it one for each sitting: s1, s2 and so on.
    folder = file.folder.parent if re.fullmatch(r"s\d+", file.folder.name) else file.folder
    writer = folder.name if root.tag == "character" else file.stem
    for number, character in enumerate(root.iter("character"), 1):
        strokes = [
            [(p.get("x", ""), p.get("y", "")) for p in stroke.iter("point")] for stroke in character.iter("stroke")
        ]
        with at_place(place := Message("place-character", number=number)):
            sample = Sample.from_strokes(
                clean_label(character.findtext("utf8")), strokes, f"{file.path}, {place}", writer
            )
        yield sample


def read_tdic(file: File) -> Iterator[Sample]:
    """Entries of a label line, a line `:strokes`, and a line `points (x y) (x y) …` for each stroke."""
    lines = (
        (number, text) for number, line in enumerate(decode(file.read()).splitlines(), 1) if (text := line.strip())
    )
    for number, label in lines:
        with at_place(place := Message("place-line", number=number)):
            if not (count := re.fullmatch(r":\s*(\d{1,4})", next(lines, (0, ""))[1])):
                raise InputError(Message("tdic-no-count"))
            strokes = []
            for _ in range(int(count[1])):
                declared, _, rest = next(lines, (0, ""))[1].partition("(")
                strokes.append(re.findall(r"\(\s*([^\s()]+)\s+([^\s()]+)\s*\)", f"({rest}"))
                if declared.strip() != str(len(strokes[-1])):
                    raise InputError(Message("tdic-stroke", number=len(strokes)))
            sample = Sample.from_strokes(clean_label(label), strokes, f"{file.path}, {place}", file.stem)
        yield sample
