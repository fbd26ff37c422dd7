"""The studio's requests."""

import os
import shutil
import tempfile
import threading
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from dataclasses import asdict, replace
from functools import lru_cache, partial
from pathlib import Path, PurePosixPath
from typing import Annotated, Any, Literal

from fastapi import APIRouter, FastAPI, Form, Query, Request, Response, UploadFile
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from fastapi.telemetry import TelemetryConfig
from PIL import Image
from pydantic import BaseModel, Field

import zihand
from zihand.api.editor import HandEditor
from zihand.characters.charsets import is_hanzi
from zihand.errors import InputError, ZihandError
from zihand.formats.images import png
from zihand.ink.glyph import Glyph
from zihand.ink.picture import picture_of
from zihand.ink.sample import Frame, Sample
from zihand.messages import Message
from zihand.output.names import check_family
from zihand.output.paths import svg_outline
from zihand.progress import Progress
from zihand.studio.guard import Guard
from zihand.studio.jobs import Jobs
from zihand.studio.wording import error, page_words, worded

PAD = 1000  # units across the writing pad
# Else an OpenTelemetry setting that was meant for another program would send it the requests, with their text.
NO_TELEMETRY = TelemetryConfig(tracing=False, metrics=False, logs=False, auto_configure=False)
Char = Annotated[str, Field(min_length=1, max_length=1)]
Json = dict[str, Any]


class Ink(BaseModel):
    strokes: list[list[tuple[float, float, float]]]  # x, y and pressure
    label: Char | None = None

    def sample(self) -> Sample:
        sample = Sample.from_strokes(self.label, self.strokes, "screen", pressure=True)
        return replace(sample, frame=Frame(0, 0, PAD))


class Label(BaseModel):
    label: str


class Text(BaseModel):
    text: Annotated[str, Field(max_length=400)]


class Choice(BaseModel):
    char: Char
    version: int
    stamp: str


class FontOptions(BaseModel):
    name: str
    charset: Literal["gb2312", "big5", "all"] | None = None
    include: Annotated[str, Field(max_length=2000)] = ""
    neatness: float = 0
    weight: float = 1


class Letter(BaseModel):
    text: str
    ruling: Literal["plain", "ruled", "squared", "tian"] = "plain"
    vertical: bool = False
    neatness: float = 0
    weight: float = 1


def create_app(hand: Path, hosts: Collection[str], secret: str | None = None) -> FastAPI:
    editor, jobs, recognizer = HandEditor(hand), Jobs(), zihand.Recognizer()
    scratch = Path(tempfile.mkdtemp(prefix="zihand-"))

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        threading.Thread(target=editor.warm_up, daemon=True).start()
        yield
        jobs.close()
        editor.close()
        shutil.rmtree(scratch, ignore_errors=True)

    app = FastAPI(openapi_url=None, lifespan=lifespan, telemetry=NO_TELEMETRY)
    app.middleware("http")(Guard(hosts, secret))
    app.add_exception_handler(ZihandError, _refused)
    app.get("/api/words")(page_words)
    app.add_exception_handler(RequestValidationError, _invalid)
    for router in (_samples(editor, jobs, recognizer), _glyphs(editor), _work(editor, jobs, scratch)):
        app.include_router(router, prefix="/api")
    app.mount("/", StaticFiles(packages=[("zihand.studio", "static")], html=True))
    return app


def _refused(_: Request, problem: Exception) -> Response:
    assert isinstance(problem, ZihandError)
    return error(400, problem.message)


def _invalid(_: Request, problem: Exception) -> Response:
    assert isinstance(problem, RequestValidationError)
    first = problem.errors()[0]
    return error(422, Message("invalid-field", field=first["loc"][-1], cause=first["msg"]))


def _samples(editor: HandEditor, jobs: Jobs, recognizer: zihand.Recognizer) -> APIRouter:
    router = APIRouter()

    @router.get("/state")
    def present(known: str | None = None) -> Json:
        """The samples are left out if they are as the page knows them."""
        stamp, held = editor.current()
        answer: Json = {
            "file": editor.path.name,
            "stamp": stamp,
            "undo": editor.can_undo,
            "jobs": list(map(asdict, jobs.all)),
        }
        if stamp != known:
            answer["samples"] = [
                {"key": one.digest, "label": one.char, "doubt": one.doubt, "state": state}
                for one, state in held.states().items()
            ]
        return worded(answer)

    @router.get("/next")
    def following(traditional: bool = False) -> Json:
        return {
            "chars": _to_write(frozenset(one.char for one in editor.current()[1].entries if one.is_sound), traditional)
        }

    @router.post("/samples")
    def add(ink: Ink) -> Json:
        entry = editor.add(ink.sample())
        return {"key": entry.digest, "label": entry.char, "doubt": worded(entry.doubt)}

    @router.get("/samples/{key}.png")
    def picture(key: str) -> Response:
        for entry in editor.current()[1].states():
            if entry.digest == key:
                data = png(Image.fromarray(picture_of(entry.sample)))
                return Response(data, media_type="image/png", headers={"Cache-Control": "private, max-age=3600"})
        return error(404, Message("sample-gone"))

    @router.put("/samples/{key}")
    def relabel(key: str, body: Label) -> None:
        editor.relabel(key, body.label)

    router.delete("/samples/{key}")(editor.remove)
    router.post("/undo")(editor.undo)

    @router.post("/recognize")
    def recognize(ink: Ink) -> Json:
        result = recognizer.recognize(ink.sample())
        return {"candidates": result.candidates, "scores": result.scores}

    return router


@lru_cache(8)
def _to_write(written: frozenset[str], traditional: bool) -> str:
    return zihand.characters_to_write(30, written=written, traditional=traditional)


def _glyphs(editor: HandEditor) -> APIRouter:
    router = APIRouter()

    def shown(glyph: Glyph) -> Json:
        return {"path": svg_outline(glyph.contours), "advance": glyph.advance, "hanzi": is_hanzi(glyph.char)}

    @router.post("/glyphs")
    def glyphs(body: Text) -> Json:
        return {char: shown(glyph) for char, glyph in editor.glyphs(body.text).items()}

    @router.get("/versions")
    def versions(char: Annotated[Char, Query()]) -> Json:
        return {"stamp": editor.current()[0], "versions": list(map(shown, editor.versions(char)))}

    @router.post("/chosen")
    def choose(choice: Choice) -> None:
        editor.choose(choice.char, choice.version, choice.stamp)

    return router


def _work(editor: HandEditor, jobs: Jobs, scratch: Path) -> APIRouter:
    router, made = APIRouter(), dict[str, tuple[Path, str]]()  # the latest file of each kind, and its name
    pictures: list[Path | None] = []  # of the pages that have been read

    def folder() -> Path:
        jobs.check_room()
        return Path(tempfile.mkdtemp(dir=scratch))

    def keep(kind: str, path: Path, name: str) -> None:
        if kind in made:
            shutil.rmtree(made[kind][0].parent, ignore_errors=True)
        made[kind] = path, name

    @router.get("/sheet")
    def sheet(
        paper: str = "a4", traditional: bool = False, chars: Annotated[str, Query(max_length=1000)] = ""
    ) -> Response:
        with tempfile.TemporaryDirectory(dir=scratch) as place:
            path = zihand.make_sheet(
                Path(place, "sheet.pdf"), paper=paper, traditional=traditional, chars=chars or None
            ).sheet
            saved = {"Content-Disposition": 'attachment; filename="zihand-sheet.pdf"'}
            return Response(path.read_bytes(), media_type="application/pdf", headers=saved)

    @router.post("/photos")
    def photos(
        file: UploadFile,
        transcript: Annotated[str, Form()] = "",
        one_writer: Annotated[bool, Form()] = False,
        restore: Annotated[bool, Form()] = False,
    ) -> Json:
        name, place = PurePosixPath((file.filename or "").replace("\\", "/")).name, folder()
        safe = "".join(char if char.isalnum() or char in " .+-()" else "_" for char in name[-60:]).lstrip(".")
        path, text = place / "in" / (safe or "photo"), place / "transcript" if transcript.strip() else None
        path.parent.mkdir()
        with path.open("wb") as copy:
            shutil.copyfileobj(file.file, copy)
        if text:
            text.write_bytes(transcript.encode("utf-8-sig", "replace"))

        def plain(text: str) -> str:
            """Without the folders in which the upload and the hand lie."""
            text = text.replace(f"{path.parent}{os.sep}", "").replace(str(path.parent), name)
            return text.replace(str(editor.path), editor.path.name).replace(f"{place}{os.sep}", "")

        def told(page: zihand.PageTally) -> Json:
            pictures.append(page.picture)
            words = page._replace(picture=None).message.with_texts(plain)
            return {"words": words, "picture": f"api/pages/{len(pictures) - 1}.png"}

        def work(progress: Progress) -> Json:
            aside = sum(bool(one.doubt) for one in editor.current()[1].entries)
            try:
                report = zihand.collect(
                    path,
                    editor.path,
                    transcript=text,
                    one_writer=one_writer,
                    restore=restore,
                    picture=scratch / "pages" / place.name,
                    progress=progress,
                )
            except InputError as problem:
                raise InputError(problem.message.with_texts(plain)) from problem
            notes = [note.with_texts(plain) for note in (*(one.message for one in report.skipped[:20]), *report.advice)]
            aside = max(len(report.doubtful) - aside, 0)
            return {"added": len(report.added), "aside": aside, "notes": notes, "pages": list(map(told, report.pages))}

        return worded(asdict(jobs.start("photo", name, work, partial(shutil.rmtree, place, ignore_errors=True))))

    @router.get("/pages/{number}.png")
    def page_picture(number: int) -> Response:
        picture = pictures[number] if 0 <= number < len(pictures) else None
        return FileResponse(picture) if picture else error(404, Message("not-made-yet"))

    @router.post("/font")
    def font(options: FontOptions) -> Json:
        check_family(options.name)
        place = folder()

        def work(progress: Progress) -> Json:
            stamp = editor.current()[0]
            report = zihand.make_font(editor.path, place / "font.ttf", **options.model_dump(), progress=progress)
            keep("font", report.font, f"{options.name}.ttf")
            return {"characters": len(report.characters), "left_out": report.left_out, "stamp": stamp}

        return worded(asdict(jobs.start("font", options.name, work, lambda: None)))

    @router.post("/letter")
    def letter(options: Letter) -> Json:
        place = folder()

        def work(progress: Progress) -> Json:
            report = zihand.write(editor.path, output=place / "letter.pdf", **options.model_dump(), progress=progress)
            keep("letter", report.files[0], "letter.pdf")
            return {"pages": report.pages, "missing": report.missing}

        return worded(asdict(jobs.start("letter", "letter.pdf", work, lambda: None)))

    @router.get("/made/{kind}")
    def download(kind: str) -> Response:
        return (
            FileResponse(made[kind][0], filename=made[kind][1]) if kind in made else error(404, Message("not-made-yet"))
        )

    router.delete("/jobs/{number}")(jobs.cancel)
    return router
