"""Where a line of Chinese text may break."""

import re
from collections.abc import Iterator

NEVER_LAST = "“‘「『（《〈【〖〔［｛([{￥$"
NEVER_FIRST = "，。、．；：？！”’」』）》〉】〗〕］｝)]},.;:?!%％·～—…"
_OPEN, _CLOSE = (f"[{re.escape(marks)}]*" for marks in (NEVER_LAST, NEVER_FIRST))
_WORD = r"(?:[0-9A-Za-z\u00c0-\u052f]+(?:[-'’.,:/@_][0-9A-Za-z\u00c0-\u052f]+)*)"
_UNIT = re.compile(f"{_OPEN}(?:{_WORD}|.){_CLOSE}")


def unbroken(paragraph: str) -> Iterator[str]:
    """The text in the least runs that stay on one line: a hanzi or a word, with the marks that cling to it."""
    return (match[0] for match in _UNIT.finditer(paragraph))
