"""What every request works on: one hand, its workspace and its jobs."""

import secrets
from collections.abc import Callable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal, NamedTuple

from fastapi import Depends, Request

from zihand.api.editor import HandEditor
from zihand.errors import InputError
from zihand.messages import Message
from zihand.progress import Progress
from zihand.studio.jobs import Jobs
from zihand.studio.settings import FontSettings, LetterSettings, Settings
from zihand.studio.wording import without_folders, worded
from zihand.studio.workspace import Json, Workspace

type Kind = Literal["font", "letter", "proof"]

KINDS: tuple[Kind, ...] = "font", "letter", "proof"


class Made(NamedTuple):
    """What the page is told of a result; and its file, under the name by which it is downloaded."""

    facts: Json
    name: str = ""
    data: bytes = b""


class Session:
    def __init__(self, hand: Path) -> None:
        self.editor, self.workspace, self.jobs = HandEditor(hand), Workspace(hand), Jobs()

    @property
    def settings(self) -> Settings:
        return Settings.stored(self.workspace.read("settings"))

    def make(self, kind: Kind, work: Callable[[Settings, Path, Progress], Made]) -> Json:
        """Start a job, which gets a temporary folder. Its result is kept, with what it was made from."""

        def job(progress: Progress) -> None:
            settings = self.settings
            sources = self._sources(kind, settings, self.editor.digest())
            self.check_written()
            with TemporaryDirectory(prefix="zihand-") as place, without_folders(place, self.editor.path.parent):
                facts, name, data = work(settings, Path(place), progress)
            record = worded(facts) | {"id": secrets.token_hex(6), "name": name, "sources": sources}
            self.workspace.write(kind, record, {f"{kind}.made": data} if data else {})

        return {"job": self.jobs.start(kind, job).id}

    def made(self, settings: Settings) -> Mapping[Kind, Json]:
        """The last result of each kind. Its `changed` names those of its sources that are not as they were."""
        records, samples = {kind: self.workspace.read(kind) for kind in KINDS}, self.editor.digest()
        for kind, record in records.items():
            if then := record.pop("sources", None):
                now = self._sources(kind, settings, samples)
                record["changed"] = [name for name in now if now[name] != then.get(name)]
        return {kind: record for kind, record in records.items() if record}

    def check_written(self) -> None:
        """Refuse to make anything of no writing. Otherwise, spare the maker a new analysis of the samples."""
        try:
            self.editor.engine()
        except InputError as error:
            raise InputError(Message("studio-nothing-written")) from error
        self.editor.save_cache()

    def _sources(self, kind: Kind, settings: Settings, samples: str) -> Json:
        if kind == "letter":
            return {"samples": samples, "settings": [settings.of(LetterSettings), self.workspace.read("attached")]}
        chosen = settings.of(FontSettings) if kind == "font" else settings.neatness
        return {"samples": samples, "settings": chosen}


async def _session(request: Request) -> Session:
    return request.app.state.session


Studio = Annotated[Session, Depends(_session)]
