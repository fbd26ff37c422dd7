"""The standard sets of Chinese characters, each in its standard's order."""

from collections.abc import Iterable
from enum import StrEnum
from functools import cache
from importlib.resources import files

from zihand.characters.reference import reference

TRADITIONAL_SHARE = 0.25  # of the characters that belong to one script only; old texts mix the two


class Charset(StrEnum):
    STANDARD = "standard"  # 8,230: GB2312, and the 8,105 of 通用规范汉字表
    GBK = "gbk"  # those, and all of GBK's, in both scripts
    GB2312 = "gb2312"  # 6,763 simplified characters
    GB2312_1 = "gb2312-1"  # its 3,755 common ones
    BIG5 = "big5"  # the 5,401 common traditional characters
    ALL = "all"  # the standard ones, and every other that has reference strokes


@cache
def characters(charset: Charset) -> str:
    """The hanzi of a set."""
    if charset == Charset.STANDARD:
        return _joined(characters(Charset.GB2312), files(__package__).joinpath("data/tgh.txt").read_text("utf-8"))
    if charset == Charset.GBK:  # it has all that Unicode 1.1 had
        return _joined(characters(Charset.STANDARD), map(chr, range(0x4E00, 0x9FA6)))
    if charset == Charset.ALL:
        return _joined(reference(), characters(Charset.STANDARD))
    encoding, first, last = {
        Charset.GB2312: ("gb2312", 0xB0A1, 0xF7FE),
        Charset.GB2312_1: ("gb2312", 0xB0A1, 0xD7F9),
        Charset.BIG5: ("big5", 0xA440, 0xC67E),
    }[charset]
    decoded = (code.to_bytes(2).decode(encoding, "ignore") for code in range(first, last + 1))
    return "".join(filter(is_hanzi, decoded))


def _joined(first: Iterable[str], second: Iterable[str]) -> str:
    return "".join(dict.fromkeys([*first, *second]))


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
