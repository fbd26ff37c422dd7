"""Which character an image shows: by the name of its file or its folder."""

import re
import unicodedata
from pathlib import PurePath

from zihand.characters.charsets import is_hanzi

# What people and their systems add to a name for a second copy: 永_2, 永-2, 永 (2), 永（2）, 永 - Copy, 永 - 副本.
COPY_MARK = r"(?:[ _-]+\d+| ?[(（]\d+[)）]|[ _-]*(?:copy|副本|複製|拷贝|拷貝))*"
CODE_POINT = r"(?:U\+|uni)([0-9A-F]{4,6})"


def parse_label(text: str) -> str | None:
    """The visible character that `永` or `U+6C38` stands for, or None for any other text."""
    if match := re.fullmatch(CODE_POINT, text, re.IGNORECASE):
        text = chr(int(match[1], 16)) if int(match[1], 16) < 0x110000 else ""
    text = unicodedata.normalize("NFC", text)  # macOS splits accents off in names
    return text if len(text) == 1 and text.isprintable() and not text.isspace() else None


def label_from_name(stem: str) -> str | None:
    """The character that a file is named for, given the name without its extension."""
    match = re.fullmatch(rf"((?:U\+|uni)[0-9A-F]+|.){COPY_MARK}", unicodedata.normalize("NFC", stem), re.IGNORECASE)
    return parse_label(match[1]) if match else None


def name_for(char: str) -> str:
    """The name, without an extension, that every system allows for a file of this character and tells from others."""
    return char if is_hanzi(char) else f"U+{ord(char):04X}"


def clean_label(text: str | None) -> str | None:
    """A label that a file states outright. It may be a whole word."""
    return unicodedata.normalize("NFC", text or "").strip() or None


def from_paths(paths: list[PurePath]) -> list[tuple[str | None, str]]:
    """The label and the writer of each image, given their paths without extensions.

    Either folders are writers and files are characters (`anna/永`), or the other way round (`永/001`).
    """
    # Where there is a 10.png, 1.png is the first of a series and not the digit.
    numbered = {path.parent for path in paths if path.name.isdecimal() and len(path.name) > 1}
    labels = [
        None if path.parent in numbered and path.name.isdecimal() else label_from_name(path.name) for path in paths
    ]
    # One folder called 字 is only somebody's folder. Several, full of files that name no character, are classes.
    unnamed = {path.parent for path, label in zip(paths, labels, strict=True) if not label or label.isdecimal()}
    classes = {folder: label for folder in unnamed if (label := parse_label(folder.name))}
    classes = classes if len(classes) > 1 else {}
    for path, label in zip(paths, labels, strict=True):
        if label and not label.isascii() and label != classes.get(path.parent):
            classes.pop(path.parent, None)
    return [
        (classes[path.parent], path.name) if path.parent in classes else (label, path.parent.name)
        for path, label in zip(paths, labels, strict=True)
    ]
