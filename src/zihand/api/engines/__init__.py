"""What `make_font` asks of an engine. Each module here gives that for one of `zihand.engines`."""

from collections.abc import Collection, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Protocol

from zihand.api.hands import Doubtful
from zihand.api.page_tallies import PageTally
from zihand.engines import Look
from zihand.formats.samples import Skipped
from zihand.formats.spacing import Spacing
from zihand.ink.glyph import GlyphSource
from zihand.progress import Progress


class Learnt(NamedTuple):
    """`written` and `chosen` are the characters that appear as the user wrote or chose them."""

    glyphs: GlyphSource
    written: str = ""
    chosen: str = ""
    spacings: Collection[Spacing] = ()  # of the writer's pages


@dataclass(frozen=True)
class Findings:
    """What an engine has to say of a font: files to write beside it, outdated ones, and its part of `FontReport`."""

    files: Mapping[Path, bytes] = field(default_factory=dict)
    stale: tuple[Path, ...] = ()
    proof: Path | None = None
    plain: str = ""
    suggestions: str = ""
    doubtful: tuple[Doubtful, ...] = ()
    picture: Path | None = None
    run: Path | None = None
    pages: tuple[PageTally, ...] = ()


class Engine(Protocol):
    """One engine's work on one font."""

    def inputs(self) -> list[object]:
        """The files that it reads, which must not be written over."""

    def outputs(self) -> list[Path]:
        """The files that it writes beside the font."""

    def learn(self, look: Look, skipped: list[Skipped], progress: Progress | None) -> AbstractContextManager[Learnt]:
        """Read the samples and learn the hand. Glyphs are drawn within the context."""

    def findings(self, family: str, traditional: bool) -> Findings:
        """Asked for once the glyphs are drawn."""
