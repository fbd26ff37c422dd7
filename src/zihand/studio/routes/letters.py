"""Letters: the files that they are made from, their preview, and the finished pages."""

import hashlib
from base64 import b64encode
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from fastapi import APIRouter, UploadFile
from PIL import Image

from zihand.progress import Progress
from zihand.studio.letter import Attachment, Letter, check_attachment, findings
from zihand.studio.session import Made, Studio
from zihand.studio.settings import Settings
from zihand.studio.uploads import name_of
from zihand.studio.wording import without_folders, worded
from zihand.studio.workspace import Json

PREVIEW_SIDE = 1400  # pixels

router = APIRouter()


@router.post("/uploads/letter/{kind}")
def attach(studio: Studio, kind: Attachment, file: UploadFile) -> None:
    name, data = name_of(file), file.file.read()
    with TemporaryDirectory(prefix="zihand-") as place, without_folders(place):
        (path := Path(place, name)).write_bytes(data)
        check_attachment(kind, path)
    with studio.workspace.editing("attached") as attached:
        studio.workspace.discard(kind)
        attached[kind] = {"name": name, "digest": hashlib.sha256(data).hexdigest()}
        studio.workspace.write("attached", attached, {f"{kind}/{name}": data})


@router.delete("/letter/{kind}")
def detach(studio: Studio, kind: Attachment) -> None:
    with studio.workspace.editing("attached") as attached:
        attached.pop(kind, None)
        studio.workspace.discard(kind)


@router.post("/letter/preview")
def preview(studio: Studio) -> Json:
    letter = Letter(studio, studio.settings)
    if letter.is_blank:
        return {"pictures": [], "missing": "", "notes": []}
    studio.check_written()
    with TemporaryDirectory(prefix="zihand-") as place, without_folders(place):
        report, is_cut = letter.write_beginning(Path(place))
        return worded(findings(report)) | {"pictures": list(map(_address, report.files)), "is_cut": is_cut}


@router.post("/letter")
def make(studio: Studio) -> Json:
    def work(settings: Settings, place: Path, progress: Progress) -> Made:
        report = Letter(studio, settings).write(place, progress)
        facts, (first, *rest) = findings(report) | {"pages": report.pages}, report.files
        if not rest:
            return Made(facts, first.name, first.read_bytes())
        with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED) as archive:
            for page in report.files:
                archive.write(page, page.name)
        return Made(facts, f"{first.stem}.zip", file.getvalue())

    return studio.make("letter", work)


def _address(page: Path) -> str:
    if page.suffix == ".svg":
        return f"data:image/svg+xml;base64,{b64encode(page.read_bytes()).decode()}"
    with Image.open(page) as image:
        small = image.reduce(-(-max(image.size) // PREVIEW_SIDE))
    small.convert("RGB").save(file := BytesIO(), "JPEG", quality=88)
    return f"data:image/jpeg;base64,{b64encode(file.getvalue()).decode()}"
