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
from zihand.research.cyclegan.contrasts import LEVEL, contrasts
from zihand.research.cyclegan.findings import NAMES, Figure, Score
from zihand.research.cyclegan.published import PUBLISHED
from zihand.research.pages import rendered


def report_files(
    setting: Mapping[str, Any], scores: Sequence[Score], repeats: Sequence[Score], figures: Sequence[Figure]
) -> dict[str, bytes]:
    """The contents of each file, by name. `setting` says what was run, and `repeats` are one cell's, by seed."""
    compared = list(contrasts(scores, repeats))
    names = {"NAMES": NAMES, "LEVEL": LEVEL, "picture": _picture, "repeats": repeats, "contrasts": compared}
    tables = {"ours": _by_cell(scores), "theirs": _by_cell(PUBLISHED)}
    page = rendered("cyclegan/report.html", {**setting, **names, **tables, "figures": sorted(figures)})
    lists: dict[str, Sequence[Any]] = {
        "scores": scores,
        "repeats": repeats,
        "contrasts": compared,
        "published": PUBLISHED,
    }
    found = {**setting, **{name: list(map(asdict, rows)) for name, rows in lists.items()}}
    return {"index.html": page, "report.json": json.dumps(found, ensure_ascii=False, indent=1).encode(errors="replace")}


def _by_cell(scores: Sequence[Score]) -> dict[tuple[str, float | None, float | None], Score]:
    return {(score.maker, score.hand, score.source): score for score in scores}


def _picture(squares: Bitmap, across: int) -> str:
    rows = [np.hstack(list(squares[at : at + across])) for at in range(0, len(squares), across)]
    return "data:image/png;base64," + b64encode(png(Image.fromarray(255 - np.vstack(rows)))).decode()
