"""Exemplars kept on disk, so that a `.hand` is analysed once. If the file is lost, it is made again."""

import hashlib
import json
import os
from contextlib import suppress
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from platformdirs import user_cache_path

from zihand.engines.parts.exemplar import Exemplar
from zihand.errors import OutputError
from zihand.files import write_atomically
from zihand.fitting.fit import Fit
from zihand.ink.glyph import Glyph
from zihand.numeric import Floats


def load_exemplars(hand: Path) -> dict[str, Exemplar]:
    """What was saved for this file by this very code and data, by whatever keys it had."""
    with suppress(OSError, ValueError, LookupError, EOFError, BadZipFile), np.load(_place(hand)) as file:
        index, numbers = json.loads(file["index"].tobytes()), file["numbers"]

        def whole(value: Any) -> Any:
            if isinstance(value, dict):
                return numbers[value["start"] : value["stop"]].reshape(value["shape"])
            return tuple(map(whole, value)) if isinstance(value, list) else value

        if index.pop("code") == _code():
            pairs = zip(index, map(whole, index.values()), strict=True)
            return {key: Exemplar(Glyph(*glyph), fit and Fit(*fit), margin) for key, (glyph, fit, margin) in pairs}
    return {}


def save_exemplars(hand: Path, exemplars: dict[str, Exemplar]) -> None:
    arrays: list[Floats] = [np.zeros(0)]
    size = 0

    def place(array: Floats) -> dict[str, Any]:
        nonlocal size
        arrays.append(array.ravel())
        size += array.size
        return {"start": size - array.size, "stop": size, "shape": array.shape}

    index: dict[str, Any] = {"code": _code()}
    for key, one in exemplars.items():
        index[key] = (
            (one.glyph.char, one.glyph.contours, one.glyph.strokes),
            one.fit and list(vars(one.fit).values()),
            one.margin,
        )
    file, text = BytesIO(), json.dumps(index, default=place)
    np.savez(file, index=np.frombuffer(text.encode(), np.uint8), numbers=np.concatenate(arrays))
    with suppress(OSError, OutputError):
        _place(hand).parent.mkdir(parents=True, exist_ok=True)
        _place(hand).parent.chmod(0o700)  # it is handwriting, and so private
        write_atomically({_place(hand): file.getvalue()})


def _place(hand: Path) -> Path:
    return user_cache_path("zihand") / f"{hashlib.sha256(os.fsencode(hand.resolve())).hexdigest()[:20]}.npz"


@cache
def _code() -> str:
    """Changes with any of zihand's source or shipped data, on which exemplars might depend."""
    package, digest = Path(__file__).parents[2], hashlib.sha256()
    for path in sorted({*package.rglob("*.py"), *package.rglob("data/*.*")}):
        digest.update(path.read_bytes())
    return digest.hexdigest()
