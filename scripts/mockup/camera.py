"""What a phone and a messenger do to a page."""

from io import BytesIO
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image

from mockup.paper import SCALE
from zihand.numeric import Floats


class Shot(NamedTuple):
    side: int = 2000  # pixels on the longer side
    tilt: float = 0  # degrees off square
    turn: float = 0  # degrees about the lens
    curl: float = 0  # millimetres by which an edge or a corner lifts
    shadow: float = 1  # the share of the light that is left in it
    light: tuple[float, ...] = (1, 1, 1)
    desk: int = 150  # its brightness
    quality: int = 90


def photograph(page: Floats, rng: Generator, shot: Shot) -> bytes:
    """A JPEG of the whole page."""
    side, tilt, turn, curl, shadow, light, desk, quality = shot
    height, width = np.array(page.shape[:2]) / SCALE
    toward, lifted = rng.uniform(0, 2 * np.pi, 2)
    rotation = cv2.Rodrigues(np.array([0, 0, np.radians(turn)]))[0]
    rotation = rotation @ cv2.Rodrigues(np.radians(tilt) * np.array([np.cos(toward), np.sin(toward), 0]))[0]
    along = np.array([np.cos(lifted), np.sin(lifted)])
    end, span, distance = np.abs(along) @ (width, height) / 2, rng.uniform(50, 150), 1.2 * max(width, height)

    def lift(points: Floats) -> Floats:
        return -curl * np.clip(1 + (points @ along - end) / span, 0, 1) ** 2

    corners = np.array([(x, y, 0) for x in (-width / 2, width / 2) for y in (-height / 2, height / 2)])
    seen = corners @ rotation.T + (0, 0, distance)
    seen = seen[:, :2] / seen[:, 2:]
    size = np.array([side, side * 3 // 4] if np.ptp(seen[:, 0]) > np.ptp(seen[:, 1]) else [side * 3 // 4, side])
    focal = (size / np.ptp(seen, axis=0)).min() / rng.uniform(1.04, 1.12)
    pixels = np.stack(np.meshgrid(*(np.arange(3.5, n, 8) for n in size)), -1)
    rays = np.insert((pixels - size / 2) / focal + (seen.min(0) + seen.max(0)) / 2, 2, 1, axis=2) @ rotation
    eye, points = np.array([0, 0, -distance]) @ rotation, np.zeros((*rays.shape[:2], 2))
    for _ in range(4):
        points = eye[:2] + rays[..., :2] * ((lift(points) - eye[2]) / rays[..., 2])[..., None]
    places = cv2.resize(((points + np.array([width, height]) / 2) * SCALE).astype(np.float32), size.tolist())
    soft = cv2.GaussianBlur(page, (0, 0), 0.6 * SCALE * distance / focal)  # the lens, and the sensor's pixels
    photo = cv2.remap(soft, places, None, cv2.INTER_LINEAR, borderValue=(desk, desk * 0.85, desk * 0.7))

    direction = rng.normal(size=2)
    across = (pixels / size - rng.uniform(0.3, 0.7, 2)) @ direction / np.hypot(*direction)
    shade = 1 - (1 - shadow) * np.clip(0.5 + across / rng.choice([0.02, 0.1, 0.5]), 0, 1)
    photo *= cv2.resize(shade.astype(np.float32), size.tolist())[..., None] * np.array(light, np.float32)
    photo += 2.5 * rng.standard_normal(photo.shape[:2], np.float32)[..., None]
    file = BytesIO()
    Image.fromarray(np.clip(photo, 0, 255).astype(np.uint8)).save(file, "JPEG", quality=quality)
    return file.getvalue()


def faults(rng: Generator) -> Shot:
    """A mix of all that goes wrong with a photo, each fault at its worst about one time in three."""

    def up_to(least: float, most: float) -> float:
        return least + (most - least) * min(rng.uniform(0, 1.5), 1)

    light = np.array([(1, 1, 1), (1, 0.85, 0.55), (0.75, 0.88, 1)][rng.integers(3)]) * up_to(1, 0.5)
    turn = rng.uniform(0, 360) if rng.random() < 0.3 else 90 * rng.integers(4) + rng.normal(0, 5)
    side, desk = int(rng.choice([1280, 1280, 2000, 4000])), int(rng.choice([20, 60, 150, 240]))
    return Shot(side, up_to(0, 30), turn, up_to(0, 5), up_to(1, 0.35), tuple(light), desk, round(up_to(92, 50)))
