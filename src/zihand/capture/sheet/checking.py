"""Which cells of a sheet hold what they ask for."""

from zihand.capture.check import doubts, evidence_of
from zihand.capture.sheet import layout
from zihand.capture.sheet.reading import Sheet
from zihand.capture.sheet.slips import slips_of
from zihand.errors import InputError
from zihand.formats.entries import CROSSED_OUT, Entry
from zihand.formats.samples import Report, Skipped
from zihand.messages import Message
from zihand.recognition.evidence import Evidence


def entries_of(sheet: Sheet, report: Report) -> list[Entry]:
    """Each cell that was written in, in use or set aside."""
    evidences: dict[int, Evidence] = {}
    for index, evidence in zip(sheet.samples, evidence_of(sheet.samples.values()), strict=True):
        if isinstance(evidence, InputError):
            report(Skipped(sheet.samples[index].source, evidence.message))
        else:
            evidences[index] = evidence
    causes = dict(zip(evidences, doubts(list(evidences.values()), [sheet.chars[at] for at in evidences]), strict=True))
    written = {index: evidence for index, evidence in evidences.items() if causes[index] != CROSSED_OUT}
    causes |= {index: _slipped(late) for index, late in slips_of(written, sheet.chars).items()}
    return [Entry(sheet.samples[index], cause) for index, cause in causes.items()]


def _slipped(late: int) -> Message:
    if abs(late) == layout.COLUMNS:
        return Message("row-late" if late > 0 else "row-early")
    return Message("cells-late" if late > 0 else "cells-early", count=abs(late))
