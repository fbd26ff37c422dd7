"""Engines learn a hand from samples and draw glyphs in it. `Engine` is all that the rest of zihand knows of them."""

from typing import Protocol, TypeVar

from zihand.ink.glyph import Drawer
from zihand.ink.sample import Sample

Lesson = TypeVar("Lesson")


class Engine(Drawer, Protocol[Lesson]):
    """Learning has two steps, so that the slow one can run on any thread and its result be kept."""

    def study(self, sample: Sample) -> Lesson:
        """What one sample teaches. It depends on nothing but the sample. Raises `InputError` if it is of no use."""

    def learn(self, lesson: Lesson) -> None:
        """Take in a lesson. Glyphs drawn afterwards reflect it."""
