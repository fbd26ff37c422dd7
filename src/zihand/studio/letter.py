"""From the letter's settings and attached files to a call of `zihand.write`."""

from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from typing import Literal

import zihand
from zihand.api.documents import SUFFIXES, document_of
from zihand.documents.merge import read_rows
from zihand.documents.model import Block, Document, PageBreak, Paragraph, Text
from zihand.errors import InputError, OutputError
from zihand.formats import images
from zihand.formats.folders import parsed
from zihand.messages import Message
from zihand.progress import Progress
from zihand.studio.session import Session
from zihand.studio.settings import LetterSettings
from zihand.studio.wording import without_folders
from zihand.studio.workspace import Json

type Attachment = Literal["document", "background", "fields"]

BEGINNING = 1000  # characters that are previewed: about two usual pages
LINE, PAGE = 20, 500  # what the end of a paragraph and of a page count for among those
MOST_NOTES = 20


class Letter:
    def __init__(self, session: Session, settings: LetterSettings) -> None:
        folder, attached = session.workspace.folder, session.workspace.read("attached")
        self._hand, self._settings = session.editor.path, settings
        self._files = {kind: folder / kind / held["name"] for kind, held in attached.items()}

    @property
    def is_blank(self) -> bool:
        return "document" not in self._files and not self._settings.letter.strip()

    def write(self, folder: Path, progress: Progress) -> zihand.PagesReport:
        return self._write(self._document(), folder, self._settings.output, progress)

    def write_beginning(self, folder: Path) -> tuple[zihand.PagesReport, bool]:
        """As pictures that a browser can show; and whether that is less than the whole."""
        whole, output = self._document(), self._settings.output
        part = _beginning(whole)
        return self._write(part, folder, {"pdf": "png", "gcode": "paths"}.get(output, output), None), part != whole

    def _document(self) -> Document:
        text = self._settings.letter
        with without_folders(*(file.parent for file in self._files.values())):
            given = self._files.get("document") or (zihand.parse_markdown(text) if self._settings.markdown else text)
            return document_of(given, self._files.get("fields"))

    def _write(self, document: Document, folder: Path, output: str, progress: Progress | None) -> zihand.PagesReport:
        chosen, is_plotted = self._settings, output == "gcode"
        plotter = zihand.Plotter(chosen.pen_up or None, chosen.pen_down or None, kind=chosen.plotter)
        feed = plotter.feed if chosen.feed is None else chosen.feed
        return zihand.write(
            self._hand,
            document,
            folder / f"letter.{'svg' if output in ('film', 'paths') else output}",
            size=chosen.size,
            paper=chosen.custom_paper.replace(" ", "") if chosen.paper == "custom" else chosen.paper,
            ruling=None if chosen.ruling == "plain" else chosen.ruling,
            background=self._files.get("background"),
            color=chosen.color or None,
            margin=_margins(chosen.margin),
            vertical=chosen.vertical,
            layout=zihand.PageLayout(chosen.pitch, chosen.spacing or 0, chosen.indent),
            ink=zihand.PageInk(chosen.pen, chosen.scanned and output in ("pdf", "png")),
            pen_paths=output == "paths",
            animate=output == "film",
            plotter=plotter._replace(feed=feed, pause=chosen.pause, origin=chosen.origin) if is_plotted else None,
            neatness=chosen.neatness,
            weight=chosen.weight,
            seed=chosen.seed,
            progress=progress,
        )


def check_attachment(kind: Attachment, path: Path) -> None:
    """Raises `InputError` if it cannot be read as that."""
    if kind == "background":
        parsed(path, lambda data: next(images.read_pages(data, own_too=True), None))
    elif kind == "fields":
        parsed(path, read_rows)
    elif path.suffix.lower() in SUFFIXES:
        document_of(path, None)
    else:
        raise InputError(Message("write-not-text", path=path))


def findings(report: zihand.PagesReport) -> Json:
    notes = [Message("write-left-out", what=what) for what in report.left_out[:MOST_NOTES]]
    if report.left_out[MOST_NOTES:]:
        notes.append(Message("skipped-more", count=len(report.left_out) - MOST_NOTES))
    if (lines := report.background_lines) is not None:
        notes.append(Message("write-on-lines" if lines else "write-no-lines", count=lines))
    if report.seconds is not None:
        notes.append(Message("write-plot-time", time=timedelta(seconds=round(report.seconds))))
    return {"missing": report.missing, "notes": notes}


def _margins(typed: str) -> list[float]:
    try:
        return [float(side) for side in typed.replace("，", " ").replace(",", " ").split()]
    except ValueError as error:
        raise OutputError(Message("wrong-margins")) from error


def _beginning(document: Document) -> Document:
    blocks, room = list[Block](), BEGINNING
    for block in document.blocks:
        if room <= 0:
            break
        if isinstance(block, Paragraph):
            spans = []
            for span in block.spans:
                if room > 0:
                    spans.append(span._replace(text=span.text[:room]) if isinstance(span, Text) else span)
                    room -= len(span.text)
            block = block._replace(spans=tuple(spans))
            room -= LINE
        else:
            room -= PAGE if isinstance(block, PageBreak) else len(Document((block,)).text)
        blocks.append(block)
    part = replace(document, blocks=tuple(blocks))
    return part if part.text.strip() else document
