"""What to write, and a sheet to write it on."""

import string
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from zihand.api.ranges import check_choice
from zihand.characters.choice import choose
from zihand.errors import InputError, OutputError
from zihand.files import PathName
from zihand.formats.labels import parse_label
from zihand.messages import Message

SYMBOLS = "，。、；：？！“”‘’（）《》—…·.," + ":;!?'\"()-+=/%&@#*$" + string.digits + string.ascii_letters
MOST_CELLS = 10_000


@dataclass(frozen=True)
class SheetReport:
    """What `make_sheet` wrote. `pages` has the characters of each page."""

    sheet: Path
    pages: tuple[str, ...]


def characters_to_write(count: int = 200, *, written: Iterable[str] = (), traditional: bool = False) -> str:
    """The hanzi that teach most about a hand, besides those already written. Any prefix is a good list too."""
    return choose(count, written, traditional)


def make_sheet(
    output: PathName,
    *,
    count: int = 200,
    paper: str = "a4",
    traditional: bool = False,
    chars: str | None = None,
) -> SheetReport:
    """Write a PDF to print and fill in: `count` hanzi and a page's worth of symbols, or else just `chars`.

    paper: "a4" or "letter".
    """
    from zihand.api.outputs import Outputs  # listing the characters needs none of this
    from zihand.capture.sheet.code import pages_of
    from zihand.capture.sheet.printing import PAPERS, sheet_pdf

    path = Path(output)
    if path.suffix.lower() != ".pdf":
        raise OutputError(Message("sheet-suffix", path=path))
    check_choice("paper", paper, PAPERS)
    outputs = Outputs(path)
    asked = choose(count, (), traditional) + SYMBOLS if chars is None else unicodedata.normalize("NFC", chars)
    cells = "".join(char for char in asked if parse_label(char) and unicodedata.category(char) != "Mn")
    if not 0 < len(cells) <= MOST_CELLS:
        raise InputError(Message("sheet-count", most=MOST_CELLS, count=len(cells)))
    pages = list(pages_of(cells))
    outputs.write({path: sheet_pdf(pages, paper, traditional)})
    return SheetReport(path, tuple(pages))
