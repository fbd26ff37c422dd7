"""Cut lines into pieces, so finely that every character is a run of whole ones."""

from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d, minimum_filter1d

from zihand.capture.page.lines import Course, nearest_lines
from zihand.numeric import Ints

# In character sizes.
SPECK = 0.07  # a smaller blot is dust
TALLEST, LONGEST = 4.0, 9.0  # a larger one is the page's edge, or a drawing
TWO_LINES = 1.45  # a taller one, if it lies in two lines, is characters that touch
TWO_CHARACTERS = 1.15  # a wider one may be
STEP = 0.25  # the least distance between cuts
STRAY = 1.0  # a blot further than this from its line's middle is not of it
OVERLAP = 0.62  # of the narrower's width; pieces that share this much lie one above the other


class Piece(NamedTuple):
    """`pixels` are (x, y) rows. `cut` says whether ink was cut through on its right."""

    pixels: Ints
    left: int
    right: int
    cut: bool = False

    @classmethod
    def of(cls, pixels: Ints, cut: bool = False) -> Piece:
        return cls(pixels, int(pixels[:, 0].min()), int(pixels[:, 0].max()) + 1, cut)


def pieces_by_line(blots: Ints, courses: list[Course], size: float) -> list[list[Piece]]:
    """Each line's pieces from left to right."""
    pixels = np.asarray(cv2.findNonZero((blots > 0).view(np.uint8))).reshape(-1, 2)
    numbers = blots[pixels[:, 1], pixels[:, 0]]
    order = np.argsort(numbers, kind="stable")
    whole: list[Ints] = []
    for blot in np.split(pixels[order], np.flatnonzero(np.diff(numbers[order])) + 1):
        width, height = cv2.boundingRect(blot)[2:]
        if max(width, height) > SPECK * size and height < TALLEST * size and width < LONGEST * size:
            whole += _by_line(blot, courses) if height > TWO_LINES * size else [blot]
    x, y = np.array([blot.mean(0) for blot in whole]).reshape(-1, 2).T
    lines: list[list[Piece]] = [[] for _ in courses]
    for at, (blot, line) in enumerate(zip(whole, nearest_lines(courses, x, y), strict=True)):
        if abs(courses[line].height_at(x[at]) - y[at]) < STRAY * size:
            lines[line] += _cut_up(Piece.of(blot), size)
    return [_stacked(line) for line in lines if line]


def _by_line(blot: Ints, courses: list[Course]) -> list[Ints]:
    lines = nearest_lines(courses, *blot.T.astype(float))
    shares = np.bincount(lines) / len(lines)
    return [blot] if shares.max() > 0.78 else [blot[lines == line] for line in np.flatnonzero(shares)]


def _cut_up(piece: Piece, size: float) -> list[Piece]:
    """A wide piece, cut wherever it is thinnest."""
    if piece.right - piece.left < TWO_CHARACTERS * size:
        return [piece]
    x = piece.pixels[:, 0] - piece.left
    profile = gaussian_filter1d(np.bincount(x).astype(float), 0.04 * size)
    profile += 1e-6 * np.abs(np.arange(len(profile)) % size - size / 2)  # parts ties along an even stroke
    thin = np.flatnonzero(
        (profile == minimum_filter1d(profile, round(1.5 * STEP * size))) & (profile <= np.median(profile))
    )
    edges = [0, *(int(at) for at in thin if STEP * size < at < len(profile) - STEP * size), len(profile)]
    parts = [piece.pixels[(x >= start) & (x < stop)] for start, stop in pairwise(edges)]
    return [Piece.of(part, part is not parts[-1]) for part in parts if len(part)]


def _stacked(pieces: list[Piece]) -> list[Piece]:
    """The pieces in order, with each small one made part of the wider one that it lies above or below."""
    kept: list[Piece] = []
    for piece in sorted(pieces, key=lambda one: one.left - one.right):
        shared = [min(piece.right, other.right) - max(piece.left, other.left) for other in kept]
        if shared and max(shared) > OVERLAP * (piece.right - piece.left):
            other = kept.pop(int(np.argmax(shared)))
            piece = Piece.of(np.concatenate([other.pixels, piece.pixels]), other.cut or piece.cut)
        kept.append(piece)
    return sorted(kept, key=lambda one: one.left + one.right)
