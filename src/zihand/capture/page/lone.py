"""A picture of one character, which has no line to be read by; and telling such a picture from one of text."""

from dataclasses import replace

import cv2
import numpy as np

from zihand.capture.check import doubts, evidence_of
from zihand.capture.cutting import cut_out
from zihand.capture.guessing import guess
from zihand.capture.light import darkness_of, paper_of
from zihand.capture.page.cutouts import sample_of
from zihand.capture.page.graph import blots_of
from zihand.capture.page.ink import page_of
from zihand.capture.page.labelling import NOT_IN_TEXT
from zihand.capture.page.survey import Survey
from zihand.formats.entries import Entry
from zihand.numeric import Bitmap, Floats, Ints, Mask
from zihand.recognition.evidence import Evidence

GLANCE = 500  # pixels on the longer side of the copy in which ink is sought
FAINTEST = 0.13  # the darkness of the lightest pencil
ALONE = 3.2  # sizes of its largest piece, within which all of one character lies
LONGEST, OBLONG = 10.0, 1.5  # the most ink that one character has, in its sizes; and the ratio of its sides
THIN = 0.25  # of a piece's length: the most that a rule has across, and that a stroke has on the picture's edge
KEPT = 0.4  # the least share of the width and the height of a quick look's ink that a careful one must find
FIRST_TURN = 1.5  # the evidence that lies in its being upright as it is shown
PICKED = 1.0  # the margin within which it may take a label from a longer text


def may_be_text(photo: Bitmap) -> bool:
    """A quick look at a grey photo: whether its ink is too much, too long or too scattered for one character."""
    ink = _rough_ink(photo)[0]
    if len(_pieces(ink)) and not _box_of_one(ink):
        return True
    short, long = sorted(cv2.boundingRect(ink.view(np.uint8))[2:])
    outlines = cv2.findContours(ink.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
    length = sum(cv2.arcLength(outline, True) for outline in outlines) / 2
    return bool(length > (2.2 if long > OBLONG * short else LONGEST) * long)


def lone_character(photo: Bitmap, transcript: str) -> Entry | None:
    """All the ink in an RGB photo as one character, whichever way up reads best. None if it is too scattered."""
    rough, is_negative = _rough_ink(cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY))
    if not (box := _box_of_one(rough)):
        return None
    left, top, right, bottom = box
    if (extent := max(right - left, bottom - top)) < max(rough.shape) / 50:
        return None
    place = np.zeros(rough.shape, np.float32)
    place[top:bottom, left:right] = 1
    page = page_of(photo, Survey(place, extent * len(photo) / len(rough), 0, is_negative))
    blots = blots_of(page.fine)
    within = cv2.resize(page.lines, blots.shape[::-1]) > 0.5
    if not (own := np.isin(blots, blots[within]) & (blots > 0)).any():
        return None
    if min(np.divide(*(cv2.boundingRect(mask.view(np.uint8))[2:] for mask in (own, within)))) < KEPT:
        return None  # most of what seemed ink was the paper's edge, or a shadow's
    image = cut_out(page.fine, own)[0]
    turns = evidence_of(sample_of(np.rot90(image, turn), max(image.shape)) for turn in range(4))
    read = [(one, _labelled(one, transcript)) for one in turns if isinstance(one, Evidence)]
    worths = [
        25 * (not entry.doubt) + one.read([entry.char])[0] + FIRST_TURN * (one is read[0][0]) for one, entry in read
    ]
    return read[int(np.argmax(worths))][1] if read else None


def _labelled(evidence: Evidence, transcript: str) -> Entry:
    if not transcript:
        return guess([evidence])[0]
    chars = sorted(set(transcript))
    margins = evidence.ranking(careful=True)[1][0] - evidence.scores(chars, careful=True)
    if len(chars) > 1 and margins.min() > PICKED:
        return replace(entry := guess([evidence])[0], doubt=entry.doubt or NOT_IN_TEXT)
    char = chars[int(margins.argmin())]
    return Entry(replace(evidence.sample, label=char), doubts([evidence], [char])[0])


def _rough_ink(photo: Bitmap) -> tuple[Mask, bool]:
    """The ink in a small copy of a grey photo, and whether it is lighter than its ground."""
    scale = min(1.0, GLANCE / max(photo.shape))
    size = [max(1, round(side * scale)) for side in photo.shape[1::-1]]
    grey = cv2.resize(photo, size, interpolation=cv2.INTER_AREA)
    coarse = grey[:: (step := max(size) // 128 + 1), ::step]
    ground = cv2.resize(cv2.medianBlur(np.ascontiguousarray(coarse), max(coarse.shape) // 4 | 3), size)
    departures = grey.astype(np.float32) - ground
    is_negative = bool((departures * departures * departures).sum() > 0)
    grey = 255 - grey if is_negative else grey
    darkness: Floats = darkness_of(grey, paper_of(grey, max(size) / 8))
    marked = darkness[darkness > FAINTEST]
    return darkness > max(0.45 * np.percentile(marked, 90) if len(marked) else 1, FAINTEST), is_negative


def _box_of_one(ink: Mask) -> tuple[int, int, int, int] | None:
    """The left, top, right and bottom of the ink, unless there is none or it is too scattered for one character."""
    if not len(boxes := _pieces(ink)):
        return None
    (left, top), (right, bottom) = boxes[:, :2].min(0), (boxes[:, :2] + boxes[:, 2:4]).max(0)
    return None if max(right - left, bottom - top) > ALONE * boxes[:, 2:4].max() else (left, top, right, bottom)


def _pieces(ink: Mask) -> Ints:
    """The boxes of the pieces that are no specks, rules from edge to edge, or desks and shadows along an edge."""
    count, numbers, boxes, _ = cv2.connectedComponentsWithStats(ink.view(np.uint8))
    on_rim = np.bincount(np.concatenate([numbers[0], numbers[-1], numbers[:, 0], numbers[:, -1]]), minlength=count)
    short, long = np.sort(boxes[:, 2:4], axis=1).T
    is_rule = (boxes[:, 2:4] == ink.shape[::-1]).any(1) & (short < THIN * long)
    boxes = boxes[(np.arange(count) > 0) & ~is_rule & (on_rim < THIN * long)]
    return boxes[boxes[:, 4] > 0.02 * boxes[:, 4].max(initial=0)]
