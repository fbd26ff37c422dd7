"""What the page shows, and what it has the server remember."""

from dataclasses import asdict

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse

from zihand.messages import Message
from zihand.studio.album import Album
from zihand.studio.session import Kind, Studio
from zihand.studio.settings import Settings
from zihand.studio.wording import error, page_words, worded
from zihand.studio.workspace import Json

router = APIRouter()
router.get("/words")(page_words)


@router.get("/state")
def state(studio: Studio, known: str | None = None) -> Json:
    """The samples are left out if they are as the page knows them."""
    # Jobs come first, so that what a finished one made is surely in the rest.
    answer: Json = {"jobs": worded({subject: asdict(job) for subject, job in studio.jobs.latest.items()})}
    (stamp, held), settings = studio.editor.current(), studio.settings
    answer |= {
        "file": studio.editor.path.name,
        "stamp": stamp,
        "undo": worded(studio.editor.last_change),
        "settings": settings.model_dump(),
        "made": studio.made(settings),
        "attached": studio.workspace.read("attached"),
        "album": Album(studio).stamp(),
    }
    if stamp != known:
        answer["samples"] = [
            {"key": one.digest, "label": one.char, "doubt": worded(one.doubt), "state": standing}
            for one, standing in held.states().items()
        ]
    return answer


@router.patch("/settings")
def change_settings(studio: Studio, changes: Settings) -> None:
    with studio.workspace.editing("settings") as stored:
        stored |= changes.model_dump(exclude_unset=True)


@router.get("/made/{kind}")
def download(studio: Studio, kind: Kind) -> Response:
    name, path = studio.workspace.read(kind).get("name"), studio.workspace.folder / f"{kind}.made"
    return FileResponse(path, filename=name) if name and path.exists() else error(404, Message("not-made-yet"))


@router.delete("/jobs/{subject}")
def cancel(studio: Studio, subject: str) -> None:
    studio.jobs.cancel(subject)
