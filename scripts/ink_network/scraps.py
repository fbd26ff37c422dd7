"""Made-up photos of scraps of notebook paper, each with the truth of where its text lies and which of it is print."""

import cv2
import numpy as np
from numpy.random import Generator

from ink_network.glyphs import EM, SIDE, Face
from zihand.capture.page.shade import SIZE, shade_of
from zihand.numeric import Floats

SCRAP = 160  # pixels across
Y, X = np.mgrid[:SCRAP, :SCRAP].astype(np.float32) - SCRAP / 2
# The share of each primary that they absorb.
PENS = np.array([(1, 1, 1), (1, 1, 1), (1, 1, 0.9), (1, 0.95, 0.7), (1, 0.85, 0.4), (0.3, 1, 0.85), (1, 0.6, 0.65)])
INKS = np.array([(1, 1, 1), (1, 1, 1), (1, 0.7, 0.35), (0.2, 1, 1), (1, 0.4, 0.9), (0.6, 0.65, 1)])


def scrap(written: list[Face], printed: list[Face], rng: Generator) -> tuple[Floats, Floats]:
    """The network's input, and its two targets. Both have their channels last."""
    size, angle = SIZE * np.exp(rng.uniform(-0.55, 0.4)), rng.normal(0, 0.06)
    pitch, offset = size * rng.uniform(1.1, 2.1), rng.uniform(0, SCRAP)
    paper = str(rng.choice(["plain", "ruled", "squared", "manuscript"], p=[0.12, 0.43, 0.25, 0.2]))
    cells = pitch * (0.76 if paper == "manuscript" else 1) if paper != "ruled" and rng.random() < 0.6 else 0
    size = min(size, (cells or 2 * size) * rng.uniform(0.75, 1))
    level, pen = rng.uniform(0.3, 0.95), PENS[rng.integers(len(PENS))] + rng.normal(0, 0.04, 3)
    hand, type_, guides = np.zeros((3, SCRAP, SCRAP), np.float32)
    has_guides, guide_size = cells and rng.random() < 0.3, size * rng.uniform(0.5, 1)
    face, kind = written[rng.integers(len(written))], rng.random()
    for row in np.arange(offset % pitch - pitch, SCRAP + pitch, pitch):
        middle = row + (cells or pitch) / 2
        if rng.random() < (0.8 if kind < 0.1 else 0.25 if kind < 0.3 else 0):
            _line(type_, printed[rng.integers(len(printed))], middle, size * rng.uniform(0.45, 1.1), 0, 0, 0, rng)
        elif rng.random() < 0.85:
            if has_guides:
                _line(guides, printed[rng.integers(len(printed))], middle, guide_size, cells, offset, 0, rng)
            middle += (0 if cells else rng.uniform(0, 1.25) * (pitch - size) / 2) + rng.normal(0, 0.05 * size)
            _line(hand, face, middle, size, cells, offset, 1, rng)
    turn = cv2.getRotationMatrix2D((SCRAP / 2, SCRAP / 2), np.degrees(angle), 1)
    hand, type_, guides = (cv2.warpAffine(one, turn, (SCRAP, SCRAP)) for one in (hand, type_, guides))
    along, across = (X * np.cos(angle) - Y * np.sin(angle), X * np.sin(angle) + Y * np.cos(angle))
    along, across = along + SCRAP / 2 - offset, across + SCRAP / 2 - offset + rng.normal(0, 1.5) * (X / 80) ** 2

    strength = rng.uniform(0.4, 0.8) if rng.random() < 0.15 else 1  # a second, lighter pen
    layers = [(hand * (1 + _clouds(rng, 30) * rng.uniform(0, 0.15)), pen * level * strength)]
    layers += [(type_, (pen if rng.random() < 0.7 else INKS[rng.integers(len(INKS))]) * level * rng.uniform(0.5, 1.1))]
    if paper != "plain":
        ink = pen if rng.random() < 0.3 else INKS[rng.integers(len(INKS))]
        layers.append((_rules(paper, along, across, pitch, rng), ink * min(level * rng.uniform(0.15, 1.25), 0.95)))
    if has_guides:
        layers.append(_guides(guides, pen, level * strength, rng))
    layers += _clutter(face, size, pen * level, strength, rng)
    light = np.ones((SCRAP, SCRAP, 3), np.float32)
    for cover, absorbed in layers:
        light *= np.maximum(1 - cover[..., None] * absorbed.astype(np.float32), 0.03)
    if rng.random() < 0.06:  # a watermark that is lighter than the paper
        mark = np.zeros_like(hand)
        _line(mark, printed[rng.integers(len(printed))], rng.uniform(0, SCRAP), size * 0.7, 0, 0, 0, rng)
        light *= 1 - 0.3 * cv2.GaussianBlur(mark, (0, 0), 1.5)[..., None]
        light += mark[..., None] * (rng.uniform(1.1, 1.6) - light)
    photo, fading = _photographed(light, rng)
    shade = shade_of(photo) / (level * pen.mean() * fading * np.exp(rng.normal(-0.15, 0.18)))
    text = np.clip(np.maximum(hand, type_) * 1.2, 0, 1)
    turns, truth = int(rng.choice(4, p=[0.55, 0.15, 0.15, 0.15])), np.dstack([text, type_ > hand])
    return np.rot90(shade.astype(np.float32), turns), np.rot90(truth, turns)


def _line(
    cover: Floats, face: Face, middle: float, size: float, cells: float, start: float, wobble: float, rng: Generator
) -> None:
    """Write along a row, in cells or freely. Print has no `wobble`."""
    gap = size * (rng.uniform(-0.12, 0.4) if wobble else rng.uniform(0.06, 0.2))
    x = start % cells - cells if cells else rng.uniform(-size, 0) + (rng.random() < 0.15) * rng.uniform(0, SCRAP)
    end, narrow = SCRAP * (1 if rng.random() < 0.8 else rng.random()), 1 + wobble * rng.uniform(-0.3, 0.1)
    while x < end:
        glyph, scale = face[rng.integers(len(face))], size / EM * (1 + wobble * rng.normal(0, 0.08))
        width, height = max(2, round(glyph.shape[1] * scale * narrow)), round(SIDE * scale)
        left = round(x + (cells - width) / 2 + rng.normal(0, 0.08 * size) if cells else x)
        top = round(middle - height / 2 + wobble * rng.normal(0, 0.06 * size))
        window = cover[max(top, 0) : max(top + height, 0), max(left, 0) : max(left + width, 0)]
        if window.size:
            small = cv2.resize(glyph, (width, height), interpolation=cv2.INTER_AREA)[max(-top, 0) :, max(-left, 0) :]
            np.maximum(window, small[: window.shape[0], : window.shape[1]] / np.float32(255), out=window)
        x += cells or max(width + gap + wobble * rng.normal(0, 0.07 * size), 0.25 * size)


def _rules(paper: str, along: Floats, across: Floats, pitch: float, rng: Generator) -> Floats:
    width = rng.uniform(0.5, 1.6) if rng.random() < 0.75 else rng.uniform(1.6, 3)

    def lines(place: Floats, period: float, way: Floats | None = None) -> Floats:
        """With a `way`, they are dotted or dashed along it."""
        cover = np.clip(width / 2 + 0.5 - np.abs((place + period / 2) % period - period / 2), 0, min(width, 1))
        step = width + np.exp(rng.uniform(0.5, 2.4))
        if way is None:
            return cover
        return cover * np.clip(rng.uniform(0.15, 0.35) * step + 0.5 - abs(way % step - step / 2), 0, 1)

    along = along + rng.normal(0, 0.04) * Y  # perspective
    if paper == "ruled":
        cover = lines(across, pitch * rng.choice([1, 1, 1, 0.5, 0.8]), along if rng.random() < 0.45 else None)
        if rng.random() < 0.25:  # the margin, at which the rules may end
            margin = X - rng.uniform(-80, 80)
            cover = np.maximum(cover * (margin > 0), lines(margin + 0.05 * rng.normal() * Y, 999) * rng.integers(2))
    elif paper == "manuscript":
        rows = np.maximum(lines(across, pitch), lines(across - 0.76 * pitch, pitch))
        cover = np.maximum(rows, lines(along, 0.76 * pitch) * (across % pitch < 0.76 * pitch))
    elif (kind := rng.random()) < 0.12:  # a grid of dots
        cover = lines(across, pitch / 2) * lines(along, pitch / 2) * 1.5
    else:
        period, dashed = pitch / rng.choice([1, 1, 1, 2, 3]), rng.random() < 0.15
        cover = np.maximum(
            lines(across, period, along if dashed else None), lines(along, period, across if dashed else None)
        )
        if kind > 0.85:  # separate boxes
            cover = np.maximum(lines(across - 0.08 * pitch, pitch), lines(across + 0.08 * pitch, pitch))
            cover = np.maximum(
                cover, np.maximum(lines(along - 0.08 * pitch, pitch), lines(along + 0.08 * pitch, pitch))
            )
            from_lanes = np.minimum(*(abs((one + pitch / 2) % pitch - pitch / 2) for one in (along, across)))
            cover *= from_lanes > 0.08 * pitch - width
        elif kind > 0.55 and period == pitch:  # the guides of 田 and 米 paper
            guides = [(across + pitch / 2, along), (along + pitch / 2, across)]
            guides += [(along + across, along), (along - across, along)] * (kind > 0.72)
            cover = np.maximum(cover, rng.uniform(0.4, 1) * np.max([lines(a, pitch, b) for a, b in guides], 0))
    return cover * (1 + 0.12 * _clouds(rng, 12))


def _guides(cover: Floats, pen: Floats, level: float, rng: Generator) -> tuple[Floats, Floats]:
    """Pale characters that a copybook or a form has printed to be written over. In another colour, less pale."""
    ink = INKS[rng.choice([0, 0, 0, 2, 3, 4])]
    most = np.interp(np.abs(ink - pen).max(), (0.2, 0.6), (0.38, 0.8))
    grain = np.clip(1 + rng.uniform(0, 0.7) * _clouds(rng, 90), 0, 1.3)
    return cover * grain, ink * level * rng.uniform(0.12, most)


def _clutter(face: Face, size: float, pen: Floats, strength: float, rng: Generator) -> list[tuple[Floats, Floats]]:
    """What else shows on paper, as covers with what they absorb."""
    layers: list[tuple[Floats, Floats]] = []

    def layer(absorbed: Floats | float) -> Floats:
        layers.append((np.zeros((SCRAP, SCRAP), np.float32), np.ones(3) * absorbed))
        return layers[-1][0]

    if rng.random() < 0.3:  # writing on the other side
        cover = layer(pen * strength * rng.uniform(0.06, 0.3))
        for middle in rng.uniform(0, SCRAP, 3):
            _line(cover, face, middle, size, 0, 0, 1, rng)
        cover[:] = cv2.GaussianBlur(cover[:, ::-1], (0, 0), rng.uniform(0.5, 1.6))
    if rng.random() < 0.2:  # an underline, a teacher's tick, a fold or the paper's edge
        x, is_level = np.linspace(-1, 1, 60) * rng.uniform(1.8, 4) * SIZE, rng.random() < 0.6
        y = rng.normal(0, 6) * (x / 80) ** 2 + (rng.random() < 0.25) * 2 * np.sin(x / rng.uniform(2, 4))
        line = (x + 1j * y) * np.exp(1j * (rng.normal(0, 0.04) if is_level else rng.uniform(0, 3.2)))
        points = np.column_stack([line.real, line.imag]) + rng.uniform(0, SCRAP, 2)
        drawn = np.zeros(X.shape, np.uint8)
        cv2.polylines(drawn, [(16 * points).astype(np.int32)], False, 255, int(rng.integers(1, 4)), cv2.LINE_AA, 4)
        colour = pen if rng.random() < 0.6 else PENS[5] * 0.7
        layer(colour * rng.uniform(0.4, 1))[:] = cv2.GaussianBlur(drawn, (0, 0), rng.choice([0.3, 0.3, 2])) / 255
    if rng.random() < 0.2:  # a large watermark, a stain or a highlighter
        colour = rng.choice([(1, 1, 1), (1, 1, 1), (0, 0.2, 2), (0, 1.5, 0.7)]) * pen.mean() * rng.uniform(0.1, 0.35)
        layer(colour)[:] = np.clip((_clouds(rng, int(rng.integers(4, 9))) - 0.4) * rng.uniform(3, 30), 0, 1)
    if rng.random() < 0.15:  # dust, or the pitting of a stone
        layer(pen * rng.uniform(0.3, 1))[:] = np.clip((_clouds(rng, 110) - rng.uniform(2, 3)) * 2, 0, 1)
    if rng.random() < 0.06:  # a punched hole, or a ring of the binding
        x, y, radius = *rng.uniform(-80, 80, 2), size * rng.uniform(0.12, 0.4)
        hole = np.clip(radius - np.hypot((X - x) / rng.choice([1, 1, 4]), Y - y), 0, 1)
        layer(rng.uniform(0.3, 0.95))[:] = hole * np.clip(1 + rng.uniform(0, 0.5) * _clouds(rng, 14), 0, 1)
    if rng.random() < 0.1:  # the printed marks of a form: squares, finders and codes
        cover, side = layer(rng.uniform(0.6, 0.95)), int(size * rng.choice([0.3, 0.4, 1, 1.5]))
        rings = np.maximum(*np.abs(np.mgrid[-3:4, -3:4]))
        block = [rings != 2, rings != 2, rings >= 0, rng.random((side // 2,) * 2) < 0.5][rng.integers(4)]
        top, left = rng.integers(0, SCRAP - side, 2)
        large = np.kron(block, np.ones((9, 9), np.float32))
        cover[top : top + side, left : left + side] = cv2.resize(large, (side, side), interpolation=cv2.INTER_AREA)
    return layers


def _photographed(light: Floats, rng: Generator) -> tuple[np.ndarray, float]:
    """The photo, and the share of its darkness that a stroke keeps through the blur."""
    edge = (X * np.cos(way := rng.uniform(0, 7)) + Y * np.sin(way) + rng.uniform(-80, 80)) / rng.choice([2, 10, 60])
    shadow = 1 - (rng.random() < 0.3) * rng.uniform(0, 0.6) * np.clip(edge, 0, 1)
    shadow *= 1 + rng.uniform(0, 0.025) * _clouds(rng, int(rng.integers(10, 100)))
    photo = light * shadow[..., None] * (rng.uniform(110, 245) * rng.uniform(0.88, 1, 3)).astype(np.float32)
    side, blur = round(SCRAP * min(1, rng.uniform(0.5, 1.4))), rng.uniform(0.3, 0.9)
    photo = cv2.GaussianBlur(cv2.resize(photo, (side, side), interpolation=cv2.INTER_AREA), (0, 0), blur)
    sharpening = rng.uniform(0, 1.2) * (rng.random() < 0.5)
    photo += sharpening * (photo - cv2.GaussianBlur(photo, (0, 0), 1.3))
    photo += rng.uniform(0, 4) * rng.standard_normal((side, side, 1), np.float32)
    photo = photo.mean(2, keepdims=True).repeat(3, 2) if rng.random() < 0.1 else photo
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 98))]
    photo = cv2.imdecode(cv2.imencode(".jpg", np.clip(photo, 0, 255).astype(np.uint8), quality)[1], cv2.IMREAD_COLOR)
    fading = min(1.0, (0.6 * side / SCRAP / blur) ** 0.4 * (1 + 0.2 * sharpening))
    return cv2.resize(photo, (SCRAP, SCRAP), interpolation=cv2.INTER_CUBIC), fading


def _clouds(rng: Generator, count: int) -> Floats:
    """Smooth noise of about unit size, with `count` bumps across."""
    return cv2.resize(rng.standard_normal((count, count), np.float32), (SCRAP, SCRAP), interpolation=cv2.INTER_CUBIC)
