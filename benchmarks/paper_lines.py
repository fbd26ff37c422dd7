"""Measure how well `--background` finds the lines in synthetic photos of blank paper.

python benchmarks/paper_lines.py [--photos 6] [--seed 0]

Each photo has a twin, taken alike, that shows the middle third of each row or cell in black. A photo passes if the
middle of every row or cell that is found is black in its twin, and at least nine in ten of them are found.
"""

import argparse
import sys
from io import BytesIO
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

sys.path.insert(0, str(Path(__file__).parents[1] / "scripts"))

from mockup.camera import Shot, faults, photograph
from mockup.paper import SCALE

from zihand.numeric import Floats
from zihand.output.pages.paper import Margins, PageLayout, Paper
from zihand.output.pages.photo_paper import on_photo
from zihand.output.pages.rules import rules_of

KINDS = "ruled", "xinzhi", "squared", "zuowen", "tian", "plain"
BLACK = 22  # darker than paper in the deepest shadow
LAYOUT = PageLayout()


def printed(paper: Paper) -> tuple[Floats, Floats]:
    """The blank page, and its twin."""
    page, twin = np.full((2, round(paper.height * SCALE), round(paper.width * SCALE), 3), 245, np.float32)
    for ends, color, width, dashed in rules_of(paper):
        rgb = np.frombuffer(bytes.fromhex(color[1:]), np.uint8)
        lines = list(np.rint(ends * SCALE).astype(np.int32).reshape(-1, 2, 2))
        cv2.polylines(page, lines, False, (rgb / 2 + 122 if dashed else rgb).tolist(), round(width * SCALE))
    for across in (np.arange(paper.lines) + 0.5) * paper.pitch:
        middles = np.arange(paper.cell / 2, paper.length, paper.cell) if paper.cell else [paper.length / 2]
        reach = np.array([paper.cell / 6 or paper.length / 2, (paper.cell or paper.pitch) / 6])
        for middle in paper.points(np.insert(np.reshape(middles, (-1, 1)), 1, across, axis=1)):
            cv2.rectangle(
                twin, *np.rint(np.array([middle - reach, middle + reach]) * SCALE).astype(int).tolist(), 0, -1
            )
    return page, twin


def found_share(kind: str, shot: Shot, seed: int, size: str = "a5") -> float | None:
    """Of the rows or cells. 0 if any that is found is in the wrong place, and None if no lines are found."""
    paper = Paper.of(size, Margins.of(12), None if kind == "zuowen" else 6, kind, False, LAYOUT)
    photo, twin = (Image.open(BytesIO(photograph(one, np.random.default_rng(seed), shot))) for one in printed(paper))
    if not (found := on_photo(paper, photo, 2, LAYOUT)):
        return None
    along = (
        np.arange(found.cell / 2, found.length, found.cell)
        if found.cell
        else np.linspace(0.02, 0.98, 20) * found.length
    )
    places = np.stack(np.meshgrid(along, (np.arange(found.lines) + 0.5) * found.pitch), axis=-1).reshape(-1, 2)
    x, y = (found.points(places) * photo.width / found.width).astype(int).T
    if bool(found.cell) != bool(paper.cell) or (np.asarray(twin.convert("L"))[y, x] > BLACK).any():
        return 0
    return found.lines / paper.lines * (len(along) * paper.cell / paper.length or 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--photos", type=int, default=6, help="of each kind of paper")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    rng = np.random.default_rng(args.seed)
    for kind in KINDS:
        shots = [faults(rng)._replace(side=1600, turn=rng.uniform(-15, 15)) for _ in range(args.photos)]
        shares = [found_share(kind, shot, int(rng.integers(10**6))) for shot in shots]
        passed = sum(share is None if kind == "plain" else (share or 0) >= 0.9 for share in shares)
        print(f"{kind}: {passed} of {len(shares)} pass", [share and round(share, 2) for share in shares], flush=True)


if __name__ == "__main__":
    main()
