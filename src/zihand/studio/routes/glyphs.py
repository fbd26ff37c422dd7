"""The preview, a character's versions, and proofreading."""

from pathlib import Path

from fastapi import APIRouter

from zihand.api.proofreading import proofread
from zihand.characters.charsets import is_hanzi
from zihand.engines import Look
from zihand.ink.glyph import Glyph
from zihand.output.paths import svg_outline
from zihand.progress import Progress
from zihand.studio.routes.samples import Char
from zihand.studio.session import Made, Studio
from zihand.studio.settings import LookSettings, Settings, Text
from zihand.studio.workspace import Json

router = APIRouter()


class Wanted(LookSettings):
    text: Text


class Hanzi(LookSettings):
    char: Char


class Choice(Hanzi):
    version: int
    stamp: str


@router.post("/glyphs")
def glyphs(studio: Studio, wanted: Wanted) -> Json:
    drawn = studio.editor.glyphs(wanted.text, Look(0, wanted.neatness, wanted.weight))
    return {char: _shown(glyph) for char, glyph in drawn.items()}


@router.post("/versions")
def versions(studio: Studio, hanzi: Hanzi) -> Json:
    stamp = studio.editor.current()[0]
    return {"stamp": stamp, "versions": list(map(_shown, studio.editor.versions(hanzi.char, hanzi.neatness)))}


@router.post("/chosen")
def choose(studio: Studio, choice: Choice) -> None:
    studio.editor.choose(choice.char, choice.version, choice.stamp, choice.neatness)


@router.post("/proof")
def proof(studio: Studio) -> Json:
    def work(settings: Settings, _: Path, progress: Progress) -> Made:
        found = proofread(studio.editor.engine(Look(neatness=settings.neatness)), progress)
        glyphs, parts = ([one._asdict() for one in some] for some in (found.glyphs, found.parts))
        return Made({"composed": found.composed, "glyphs": glyphs, "parts": parts})

    return studio.make("proof", work)


def _shown(glyph: Glyph) -> Json:
    return {"path": svg_outline(glyph.contours), "advance": glyph.advance, "hanzi": is_hanzi(glyph.char)}
