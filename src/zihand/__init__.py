"""A complete Chinese font from about 200 characters of your handwriting, and a handwriting recognizer.

>>> import zihand
>>> zihand.make_sheet("sheet.pdf")  # print it, fill it in, and photograph each page
>>> zihand.make_font("my-photos", "me.ttf", name="我的字")
>>> zihand.Recognizer().recognize([[(10, 50), (90, 50)], [(50, 10), (50, 90)]]).candidates
"""

from importlib import import_module
from typing import TYPE_CHECKING

from zihand.errors import InputError, MissingExtraError, OutputError, TrainingError, ZihandError

# The numeric libraries take a second to load, so a name's module is loaded only when the name is used.
_HOMES = {
    "api.comparing": ("ComparisonReport", "compare"),
    "api.cyclegan": ("CycleGanReport", "train_cyclegan"),
    "api.evaluating": ("Evaluation", "evaluate"),
    "api.reproducing": ("Reproduction", "reproduce_cyclegan"),
    "api.googlenet": ("GoogLeNetReport", "train_googlenet"),
    "api.fonts": ("FontReport", "make_font"),
    "api.hands": ("Doubtful", "HandReport", "collect", "export"),
    "api.page_tallies": ("PageTally",),
    "api.recognizing": ("recognize",),
    "api.samples": ("KeptSample", "accept_samples", "list_samples", "relabel_sample", "remove_samples", "show_samples"),
    "api.sheets": ("SheetReport", "characters_to_write", "make_sheet"),
    "api.inputs": ("read_samples", "read_text"),
    "api.writing": ("PagesReport", "write"),
    "api.documents": ("parse_markdown", "read_document"),
    "documents.model": ("Document",),
    "output.pages.gcode": ("Plotter",),
    "output.pages.paper": ("PageLayout",),
    "output.pages.pens": ("PageInk",),
    "api.training": ("TrainingReport", "train_recognizer"),
    "formats.samples": ("Skipped",),
    "ink.sample": ("Sample",),
    "recognition.recognizer": ("Recognition", "Recognizer"),
}

if TYPE_CHECKING:
    from zihand.api.comparing import ComparisonReport, compare
    from zihand.api.cyclegan import CycleGanReport, train_cyclegan
    from zihand.api.documents import parse_markdown, read_document
    from zihand.api.evaluating import Evaluation, evaluate
    from zihand.api.fonts import FontReport, make_font
    from zihand.api.googlenet import GoogLeNetReport, train_googlenet
    from zihand.api.hands import Doubtful, HandReport, collect, export
    from zihand.api.inputs import read_samples, read_text
    from zihand.api.page_tallies import PageTally
    from zihand.api.recognizing import recognize
    from zihand.api.reproducing import Reproduction, reproduce_cyclegan
    from zihand.api.samples import (
        KeptSample,
        accept_samples,
        list_samples,
        relabel_sample,
        remove_samples,
        show_samples,
    )
    from zihand.api.sheets import SheetReport, characters_to_write, make_sheet
    from zihand.api.training import TrainingReport, train_recognizer
    from zihand.api.writing import PagesReport, write
    from zihand.documents.model import Document
    from zihand.formats.samples import Skipped
    from zihand.ink.sample import Sample
    from zihand.output.pages.gcode import Plotter
    from zihand.output.pages.paper import PageLayout
    from zihand.output.pages.pens import PageInk
    from zihand.recognition.recognizer import Recognition, Recognizer
else:

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"zihand.{module}"), name)
        raise AttributeError(f"module 'zihand' has no attribute {name!r}")


__all__ = [
    "ComparisonReport",
    "CycleGanReport",
    "Document",
    "Doubtful",
    "Evaluation",
    "FontReport",
    "GoogLeNetReport",
    "HandReport",
    "InputError",
    "KeptSample",
    "MissingExtraError",
    "OutputError",
    "PageInk",
    "PageLayout",
    "PageTally",
    "PagesReport",
    "Plotter",
    "Recognition",
    "Recognizer",
    "Reproduction",
    "Sample",
    "SheetReport",
    "Skipped",
    "TrainingError",
    "TrainingReport",
    "ZihandError",
    "accept_samples",
    "characters_to_write",
    "collect",
    "compare",
    "evaluate",
    "export",
    "list_samples",
    "make_font",
    "make_sheet",
    "parse_markdown",
    "read_document",
    "read_samples",
    "read_text",
    "recognize",
    "relabel_sample",
    "remove_samples",
    "reproduce_cyclegan",
    "show_samples",
    "train_cyclegan",
    "train_googlenet",
    "train_recognizer",
    "write",
]
