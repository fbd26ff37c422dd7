"""Asking for characters, taking them from the pad, and mending samples."""

import math
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from fastapi import APIRouter, Response
from PIL import Image
from pydantic import BaseModel, Field

import zihand
from zihand.formats.images import png
from zihand.ink.picture import picture_of
from zihand.ink.sample import Frame, Sample
from zihand.messages import Message
from zihand.studio.session import Studio
from zihand.studio.wording import error, worded
from zihand.studio.workspace import Json

PAD = 1000  # units across the writing pad
OFFERED = 30  # characters to write, at the least
Char = Annotated[str, Field(min_length=1, max_length=1)]

router = APIRouter()


class Ink(BaseModel):
    strokes: list[list[tuple[float, float, float]]]  # x, y and pressure
    label: Char | None = None

    def sample(self) -> Sample:
        sample = Sample.from_strokes(self.label, self.strokes, "screen", pressure=True)
        return replace(sample, frame=Frame(0, 0, PAD))


class Label(BaseModel):
    label: str


class SheetSize(BaseModel):
    count: Annotated[int, Field(ge=1, le=3000)]


@router.get("/sheet")
def sheet(studio: Studio) -> Response:
    settings = studio.settings
    chars = settings.chars.strip() or None
    count = 0 if chars else SheetSize.model_validate({"count": settings.count}).count
    with TemporaryDirectory(prefix="zihand-") as place:
        path = Path(place, "sheet.pdf")
        zihand.make_sheet(path, count=count, paper=settings.sheet_paper, traditional=settings.traditional, chars=chars)
        return Response(path.read_bytes(), media_type="application/pdf")


@router.get("/next")
def following(studio: Studio) -> Json:
    settings, written = studio.settings, frozenset(one.char for one in studio.editor.current()[1].inks.values())
    chars = _to_write(OFFERED * (1 + math.ceil(len(settings.skipped) / OFFERED)), written, settings.traditional)
    return {"chars": [char for char in chars if char not in settings.skipped]}


@lru_cache(8)
def _to_write(count: int, written: frozenset[str], traditional: bool) -> str:
    return zihand.characters_to_write(count, written=written, traditional=traditional)


@router.post("/samples")
def add(studio: Studio, ink: Ink) -> Json:
    entry = studio.editor.add(ink.sample())
    return {"key": entry.digest, "label": entry.char, "doubt": worded(entry.doubt)}


@router.get("/samples/{key}.png")
def picture(studio: Studio, key: str) -> Response:
    held = studio.editor.current()[1]
    if not (entry := held.inks.get(key) or next((one.shown for one in held.chosen if one.shown.digest == key), None)):
        return error(404, Message("sample-gone"))
    data = png(Image.fromarray(picture_of(entry.sample)))
    return Response(data, media_type="image/png", headers={"Cache-Control": "private, max-age=3600"})


@router.put("/samples/{key}")
def relabel(studio: Studio, key: str, body: Label) -> None:
    studio.editor.relabel(key, body.label)


@router.delete("/samples/{keys}")
def remove(studio: Studio, keys: str) -> None:
    studio.editor.remove(*dict.fromkeys(keys.split(",")))


@router.post("/undo")
def undo(studio: Studio) -> None:
    studio.editor.undo()
