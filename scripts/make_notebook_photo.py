"""Draw examples/documents/notebook.jpg: a synthetic photo of a blank page of a notebook, tilted and curled.

python scripts/make_notebook_photo.py
"""

from pathlib import Path

import cv2
import numpy as np
from mockup.camera import Shot, photograph
from mockup.paper import SCALE

from zihand.numeric import Floats

WIDTH, HEIGHT, PITCH, MARGIN = 176, 250, 11, 22  # millimetres


def notebook_page() -> Floats:
    page = np.full((HEIGHT * SCALE, WIDTH * SCALE, 3), (248, 245, 234), np.float32)
    for y in range(30, HEIGHT - 12, PITCH):
        cv2.line(page, (8 * SCALE, y * SCALE), ((WIDTH - 10) * SCALE, y * SCALE), (150, 175, 210), 2)
    cv2.line(page, (MARGIN * SCALE, 0), (MARGIN * SCALE, HEIGHT * SCALE), (225, 140, 140), 2)
    return page


if __name__ == "__main__":
    shot = Shot(side=1800, tilt=18, turn=-4, curl=3, shadow=0.8, light=(1, 0.98, 0.94), desk=120, quality=72)
    path = Path(__file__).parents[1] / "examples/documents/notebook.jpg"
    path.write_bytes(photograph(notebook_page(), np.random.default_rng(3), shot))
