"""What the lines of a photo say, before any ink is cut."""

from collections.abc import Container
from itertools import chain, combinations, groupby, pairwise
from typing import NamedTuple

import cv2
import numpy as np

from zihand.capture.page.facing import Facing, facings_of
from zihand.capture.page.ink import page_of
from zihand.capture.page.marks import in_width
from zihand.capture.page.perspective import square_on
from zihand.capture.page.spots import Spot, spots_of
from zihand.capture.page.survey import survey
from zihand.capture.page.transcript import stated
from zihand.numeric import Bitmap
from zihand.parallel import parallel_map
from zihand.recognition import ocr

MATCHED = 0.5  # the share of a grid that must run as its transcript does, or it is read the other way too
LEGIBLE = 0.5  # the chance from which a spot is a character, and not a hole or a stain that had to be called something
HALVES = 0.78  # heights of the line within which two spots may be on the halves of one character


class Text(NamedTuple):
    """`spots` are in reading order."""

    facing: Facing
    spots: list[Spot]

    @property
    def is_several(self) -> bool:
        """Whether it is surely more than one character."""
        read = [spot for spot in self.spots if spot.chance > LEGIBLE]
        firm = [spot for spot in read if spot.is_firm]
        steps = (np.hypot(*(a.centre - b.centre)) / a.line.height for a, b in combinations(firm, 2))
        return len(read) > 3 or any(step > HALVES for step in steps)

    def written(self, allowed: Container[str] | None = None) -> tuple[str, float]:
        """Its lines, parted by newlines, and the chance that all is right. `allowed` limits hanzi and letters."""
        may_be = np.array([allowed is None or not char.isalnum() or char in allowed for char in ocr.alphabet()])
        lines, chance = [], 1.0
        for _, group in groupby((spot for spot in self.spots if spot.read), lambda spot: id(spot.line)):
            spots = list(group)
            chances = np.array([spot.chances.mean(0) for spot in spots]) * may_be
            if np.median(chances.max(1)) > LEGIBLE:
                lines.append(_spelt([ocr.alphabet()[column] for column in chances.argmax(1)], spots))
                chance *= float(chances.max(1).prod())
        return "\n".join(lines), chance


def text_of(photo: Bitmap, transcript: str = "") -> Text | None:
    """None if an RGB photo has no text. With a transcript, the spots have what it states."""
    photo = square_on(photo, cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY))
    if not (glance := survey(photo)):
        return None
    readings = []
    for facing in facings_of(page_of(photo, glance)):
        spots = _spots(facing)
        spots = stated(spots, transcript) if transcript and spots else spots
        pairs = (a.stated + b.stated for a, b in pairwise(spots) if a.stated and b.stated and a.read == a.stated)
        readings.append((sum(pair in transcript for pair in pairs), Text(facing, spots)))
        if not transcript or readings[-1][0] >= MATCHED * (min(len(spots), len(transcript)) - 1):
            break
    text = max(readings, key=lambda reading: reading[0])[1]
    return text if text.spots else None


def _spots(facing: Facing) -> list[Spot]:
    return list(chain(*parallel_map(lambda line: spots_of(facing.page, line, facing.is_column), facing.lines, 1)))


def _spelt(chars: list[str], spots: list[Spot]) -> str:
    """With spaces between words, but none for the gaps that hanzi have."""
    around = zip(spots, chars, ["", *chars], [*chars[1:], ""], strict=False)
    return "".join(
        " " * (spot.follows_space and (before + char).isascii()) + in_width(char, before, after)
        for spot, char, before, after in around
    )
