"""What every font has besides its hanzi."""

from functools import cache

from zihand.characters.compounds import ALIKE, RULES, SOLID, SPACES, SPELT
from zihand.characters.symbols import symbols

RANGES = (
    "\u00a1ÿ",  # Latin-1
    "⑪⑳",
    "ⅰⅹ",
    "⁴⁻",
    "₀₋",
    "↖↙",
    "㎎㎏",
    "㎜㎞",
)
PINYIN = "ĀÁǍÀĒÉĚÈĪÍǏÌŌÓǑÒŪÚǓÙǕǗǙǛńňǹŃŇǸḿếềˇ˙"
OTHERS = "€Œœς⁰ⁿ℉⅓⅔↔†♪♡▽◯✗ー㎖㎝㎠㎡㎢㎥㏄"


@cache
def gb2312_symbols() -> str:
    """The 682 of its first nine rows. Python's codec has ・ and ― where Windows and GB 18030 have · and —."""
    codes = (bytes([row, cell]) for row in range(0xA1, 0xAA) for cell in range(0xA1, 0xFF))
    return "".join(code.decode("gb2312", "ignore") for code in codes)


@cache
def lettered() -> frozenset[str]:
    """The letters, digits, marks and signs that are written in any hand, with no sample."""
    ranges = (chr(code) for first, last in map(tuple, RANGES) for code in range(ord(first), ord(last) + 1))
    listed = (*ALIKE, *RULES, *SOLID, *SPACES, *SPELT, *PINYIN, *OTHERS)
    return frozenset({*symbols(), *gb2312_symbols(), *ranges, *listed})
