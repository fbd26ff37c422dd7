"""A reproduction as files: one HTML page to read, and JSON to work with."""

import json
from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
from PIL import Image

from zihand.formats.images import png
from zihand.numeric import Bitmap
from zihand.study.cyclegan.experiments import RATIOS
from zihand.study.cyclegan.findings import NAMES, Figure, Score
from zihand.study.pages import rendered


def report_files(setting: Mapping[str, Any], scores: Sequence[Score], figures: Sequence[Figure]) -> dict[str, bytes]:
    """The contents of each file, by name. `setting` says what was run."""
    by_cell = {(score.maker, score.hand, score.source): score for score in scores}
    names = {"NAMES": NAMES, "RATIOS": RATIOS, "scores": by_cell, "picture": _picture}
    page = rendered("cyclegan/report.html", {**setting, **names, "figures": sorted(figures, key=lambda f: f.number)})
    found = json.dumps({**setting, "scores": list(map(asdict, scores))}, ensure_ascii=False, indent=1)
    return {"index.html": page, "report.json": found.encode(errors="replace")}


def _picture(squares: Bitmap, across: int) -> str:
    rows = [np.hstack(list(squares[at : at + across])) for at in range(0, len(squares), across)]
    return "data:image/png;base64," + b64encode(png(Image.fromarray(255 - np.vstack(rows)))).decode()
