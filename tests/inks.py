"""Ways for tests to make and compare ink. They draw with OpenCV, so as not to check zihand against itself."""

import struct
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from zihand import Sample
from zihand.characters.reference import reference

EXAMPLE = Path(__file__).parents[1] / "examples/long-cang"
PHOTOS = EXAMPLE.with_name("photos")
RELEASED = Path(__file__).with_name("released")  # files that releases wrote
SHARED = Path(__file__).parents[2] / "shared"


def example_image(char):
    return np.asarray(Image.open(EXAMPLE / f"{char}.png"))


def example_sample(char):
    return Sample.from_image(char, example_image(char))


def drawn(lines, width=5, size=160):
    """Dark lines on white, from coordinates in the unit square."""
    image = np.full((size * 4, size * 4), 255, np.uint8)
    cv2.polylines(image, [np.rint(np.array(line) * size * 4).astype(np.int32) for line in lines], False, 0, width * 4)
    return cv2.resize(image, (size, size), interpolation=cv2.INTER_AREA)


def printed(char, lean=0.0):
    """The reference strokes at 80% size, their tops leaning right."""
    return [(median - 0.5) @ [[0.8, 0], [-0.8 * lean, 0.8]] + 0.5 for median in reference()[char].medians]


def flattened(contour):
    """A closed quadratic contour as a polygon."""
    points, t = [], np.linspace(0, 1, 8)[:, None]
    for i, (x, y, on) in enumerate(contour):
        before, after = contour[i - 1, :2], contour[(i + 1) % len(contour), :2]
        points.append([[x, y]] if on else (1 - t) ** 2 * before + 2 * t * (1 - t) * np.array([x, y]) + t**2 * after)
    return np.concatenate(points)


def filled(contours, size=600):
    """The inside of an outline, as a mask of the unit square."""
    mask = np.zeros((size, size), np.uint8)
    cv2.fillPoly(mask, [np.rint((flattened(c) * size - 0.5) * 16).astype(np.int32) for c in contours], 1, shift=4)
    return mask > 0


def thumbnail(mask, side=16):
    """The grey pixels of a mask that is cropped to its ink and made square."""
    image = Image.fromarray(np.uint8(255) * mask)
    return np.asarray(image.crop(image.getbbox()).resize((side, side), Image.Resampling.BILINEAR)).ravel()


def overlap(one, other):
    """Intersection over union of two masks, each cropped to its ink and brought to one size."""
    a, b = (thumbnail(mask, 200) > 127 for mask in (one, other))
    return (a & b).sum() / (a | b).sum()


def pot_record(code, strokes):
    points = [point for stroke in strokes for point in [*stroke, (-1, 0)]] + [(-1, -1)]
    return struct.pack("<H4sH", 8 + 4 * len(points), code, len(strokes)) + np.array(points, "<i2").tobytes()


def gnt_record(code, image):
    return struct.pack("<I2sHH", 10 + image.size, code, *image.shape[::-1]) + image.tobytes()


def scrawled(char, seed):
    """The reference strokes as a made-up writer has them: leaning, wavering, at some size and place."""
    rng = np.random.default_rng([seed, ord(char)])
    lines = printed(char, lean=rng.normal(0, 0.15))
    return [(line + rng.normal(0, 0.02, 2) + rng.normal(0, 0.005, line.shape)) * (200 + seed) + 40 for line in lines]


def write_database(folder, chars, writers):
    """A .pot file for each writer."""
    folder.mkdir(parents=True)
    for writer in writers:
        records = (
            pot_record(c.encode("gbk")[::-1], [s.astype(int).tolist() for s in scrawled(c, writer)]) for c in chars
        )
        (folder / f"{writer}-c.pot").write_bytes(b"".join(records))
    return folder
