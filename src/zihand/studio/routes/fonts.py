"""Making the font, and finding what it lacks."""

from contextlib import suppress
from pathlib import Path

from fastapi import APIRouter
from fontTools.ttLib import TTFont
from pydantic import BaseModel

import zihand
from zihand.errors import InputError
from zihand.messages import Message
from zihand.output.names import check_family
from zihand.progress import Progress
from zihand.studio.session import Made, Studio
from zihand.studio.settings import Settings, Text
from zihand.studio.workspace import Json

router = APIRouter()


class Typed(BaseModel):
    text: Text


@router.post("/font")
def font(studio: Studio) -> Json:
    def work(settings: Settings, place: Path, progress: Progress) -> Made:
        report = zihand.make_font(
            studio.editor.path,
            place / "font.ttf",
            name=_family(settings),
            charset=None if settings.charset == "auto" else settings.charset,
            include=settings.include,
            variants=settings.variants,
            neatness=settings.neatness,
            weight=settings.weight,
            progress=progress,
        )
        facts = {"family": report.name, "characters": len(report.characters), "left_out": report.left_out}
        return Made(facts, f"{report.name}.ttf", report.font.read_bytes())

    check_family(_family(studio.settings))
    return studio.make("font", work)


@router.post("/font/lacking")
def lacking(studio: Studio, typed: Typed) -> Json:
    """The characters of a text that the last font lacks: those that can be composed, and those that must be written."""
    chars, composable = list[str](), list[str]()
    with suppress(FileNotFoundError), TTFont(studio.workspace.folder / "font.made", lazy=True) as made:
        held = made["cmap"].getBestCmap()
        chars = [char for char in dict.fromkeys(typed.text) if char.isprintable() and ord(char) not in held]
    with suppress(InputError):
        composable = list(filter(studio.editor.engine().can_draw, chars)) if chars else []
    return {"composable": composable, "unknown": [char for char in chars if char not in composable]}


def _family(settings: Settings) -> str:
    return settings.name.strip() or Message("page.font.mine").worded(settings.language or "en")
