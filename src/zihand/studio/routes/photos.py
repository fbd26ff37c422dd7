"""Photos: handing them in, seeing what came of them, and changing that."""

from typing import Annotated

from fastapi import APIRouter, Form, Response, UploadFile
from pydantic import BaseModel

from zihand.studio.album import Album, Reading
from zihand.studio.session import Studio
from zihand.studio.settings import Text
from zihand.studio.uploads import name_of
from zihand.studio.workspace import Json

router = APIRouter()


class Line(BaseModel):
    text: Text


@router.get("/photos")
def photos(studio: Studio) -> list[Json]:
    return Album(studio).records()


@router.post("/uploads/photos")
def add(studio: Studio, file: UploadFile, transcript: Annotated[str, Form()] = "") -> Json:
    return {"id": Album(studio).add(name_of(file), file.file.read(), Reading(transcript=transcript))}


@router.put("/photos/{photo}")
def read_again(studio: Studio, photo: int, reading: Reading) -> None:
    Album(studio).read(photo, reading)


@router.get("/photos/{photo}/{page}.jpg")
def picture(studio: Studio, photo: int, page: int) -> Response:
    cached = {"Cache-Control": "private, max-age=3600"}  # the page's address changes with each reading
    return Response(Album(studio).picture(photo, page), media_type="image/jpeg", headers=cached)


@router.put("/photos/{photo}/{page}/{line}")
def correct(studio: Studio, photo: int, page: int, line: int, body: Line) -> Json:
    return Album(studio).correct(photo, page, line, body.text)._asdict()


@router.post("/photos/{photo}/take-back")
def take_back(studio: Studio, photo: int) -> None:
    Album(studio).take_back(photo)


@router.delete("/photos/{photo}")
def forget(studio: Studio, photo: int) -> None:
    Album(studio).forget(photo)
