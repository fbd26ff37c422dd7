"""Reading a drawing or a photo, in either script."""

from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi import APIRouter, UploadFile

import zihand
from zihand.api.inputs import nothing_usable
from zihand.formats.samples import Skipped
from zihand.messages import Message
from zihand.parallel import once
from zihand.studio.routes.samples import Ink
from zihand.studio.uploads import name_of
from zihand.studio.wording import without_folders
from zihand.studio.workspace import Json

MOST_READ = 20  # pages or samples of one file

router = APIRouter()


@router.post("/recognize")
def drawing(ink: Ink) -> Json:
    result = _recognizer().recognize(ink.sample())
    return {"candidates": result.candidates, "scores": result.scores}


@router.post("/uploads/recognize")
def photo(file: UploadFile) -> Json:
    """One character has candidates. Anything more has one, its text."""
    skipped: list[Skipped] = []
    with TemporaryDirectory(prefix="zihand-") as place, without_folders(place):
        (path := Path(place, name_of(file))).write_bytes(file.file.read())
        results = list(islice(zihand.recognize(path, charset="all", report=skipped.append), MOST_READ + 1))
        skipped += [Skipped(one.sample.source, one.problem) for one in results if one.problem]
        if not (read := [one for one in results[:MOST_READ] if one.candidates]):
            raise nothing_usable(Message("what-samples"), skipped)
    if len(read) == 1:
        return {"candidates": read[0].candidates, "scores": read[0].scores}
    text = ("\n" if any(one.text[1:] for one in read) else "").join(one.text for one in read)
    return {"candidates": [text], "scores": [], "only_first": MOST_READ if results[MOST_READ:] else None}


@once
def _recognizer() -> zihand.Recognizer:
    return zihand.Recognizer(charset="all")
