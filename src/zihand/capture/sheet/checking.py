"""Which cells of a sheet hold what they ask for."""

from zihand.capture.check import doubts, opinions_of
from zihand.capture.sheet import layout
from zihand.capture.sheet.reading import Sheet
from zihand.capture.sheet.slips import slips_of
from zihand.errors import InputError
from zihand.formats.entries import CROSSED_OUT, Entry
from zihand.formats.samples import Report, Skipped
from zihand.recognition.opinion import Opinion


def entries_of(sheet: Sheet, report: Report) -> list[Entry]:
    """Each cell that was written in, in use or set aside."""
    opinions: dict[int, Opinion] = {}
    for index, opinion in zip(sheet.samples, opinions_of(sheet.samples.values()), strict=True):
        if isinstance(opinion, InputError):
            report(Skipped(sheet.samples[index].source, str(opinion)))
        else:
            opinions[index] = opinion
    causes = dict(zip(opinions, doubts(list(opinions.values()), [sheet.chars[at] for at in opinions]), strict=True))
    written = {index: opinion for index, opinion in opinions.items() if causes[index] != CROSSED_OUT}
    causes |= {index: _slipped(late) for index, late in slips_of(written, sheet.chars).items()}
    return [Entry(sheet.samples[index], cause) for index, cause in causes.items()]


def _slipped(late: int) -> str:
    distance = {1: "one cell", layout.COLUMNS: "one row"}.get(abs(late), f"{abs(late)} cells")
    return f"the writing here seems to be {distance} {'late' if late > 0 else 'early'}"
