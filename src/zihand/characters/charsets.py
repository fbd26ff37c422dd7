"""The standard sets of Chinese characters, each in its standard's order."""

from collections.abc import Iterable
from enum import StrEnum
from functools import cache

from zihand.characters.reference import reference

TRADITIONAL_SHARE = 0.25  # of the characters that belong to one script only; old texts mix the two


class Charset(StrEnum):
    GB2312 = "gb2312"  # 6,763 simplified characters
    GB2312_1 = "gb2312-1"  # its 3,755 common ones
    BIG5 = "big5"  # the 5,401 common traditional characters
    ALL = "all"  # every character that has reference strokes


@cache
def characters(charset: Charset) -> str:
    """The hanzi of a set."""
    if charset == Charset.ALL:
        return "".join(reference())
    encoding, first, last = {
        Charset.GB2312: ("gb2312", 0xB0A1, 0xF7FE),
        Charset.GB2312_1: ("gb2312", 0xB0A1, 0xD7F9),
        Charset.BIG5: ("big5", 0xA440, 0xC67E),
    }[charset]
    decoded = (code.to_bytes(2).decode(encoding, "ignore") for code in range(first, last + 1))
    return "".join(filter(is_hanzi, decoded))


def is_hanzi(char: str) -> bool:
    """True for ideographs, radicals and 〇."""
    blocks = ("\u2e80\u2fdf", "〇〇", "\u3400\u4dbf", "\u4e00\u9fff", "\uf900\ufaff", "\U00020000\U0003ffff")
    return len(char) == 1 and any(block[0] <= char <= block[1] for block in blocks)


def is_traditional(chars: Iterable[str]) -> bool:
    """Whether text with these characters is written in traditional forms."""
    written, simplified, traditional = set(chars), set(characters(Charset.GB2312)), set(characters(Charset.BIG5))
    only_traditional = len(written & (traditional - simplified))
    only_simplified = len(written & (set(characters(Charset.GB2312_1)) - traditional))
    return only_traditional > TRADITIONAL_SHARE * (only_traditional + only_simplified)
