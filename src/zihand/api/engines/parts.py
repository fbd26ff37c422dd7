"""A font by the parts engine, with its proof page and the picture of doubtful samples."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from zihand.api.engines import Findings, Learnt
from zihand.api.hands import doubtful_path, shown_doubtful
from zihand.api.learning import learn_inputs
from zihand.api.page_tallies import shown_pages
from zihand.capture.merging import Accept
from zihand.characters.choice import choose
from zihand.engines import Look
from zihand.engines.parts.proof import Method
from zihand.engines.parts.proof_page import proof_page
from zihand.files import PathName
from zihand.formats.samples import Skipped
from zihand.ink.sample import Sample
from zihand.progress import Progress

SUGGESTIONS = 20


class PartsFont:
    def __init__(self, font: Path, sources: list[Path | Sample], transcript: PathName | None, accept: Accept) -> None:
        self._font, self._sources, self._transcript, self._accept = font, sources, transcript, accept

    def inputs(self) -> list[object]:
        return [*self._sources, self._transcript]

    def outputs(self) -> list[Path]:
        return [proof_path(self._font), doubtful_path(self._font)]

    @contextmanager
    def learn(self, look: Look, skipped: list[Skipped], progress: Progress | None) -> Iterator[Learnt]:
        learnt = learn_inputs(self._sources, self._transcript, self._accept, look, skipped, progress)
        self._engine, self._hand, self._pages = learnt
        chosen = "".join(one.char for one in self._hand.chosen)
        yield Learnt(self._engine, self._engine.written, chosen, self._hand.spacings.values())

    def findings(self, family: str, traditional: bool) -> Findings:
        proofs, page = self._engine.proofs, proof_path(self._font)
        doubtful, files = shown_doubtful(self._hand.entries, self._font)
        suggestions = choose(SUGGESTIONS, self._engine.written, traditional)
        pages = shown_pages(self._pages, self._font)
        return Findings(
            files | pages.files | {page: proof_page(self._font.name, family, proofs, suggestions)},
            stale=pages.stale,
            pages=pages.tallies,
            proof=page,
            plain="".join(sorted(char for char, proof in proofs.items() if proof.method == Method.PLAIN)),
            suggestions=suggestions,
            doubtful=doubtful,
            picture=doubtful_path(self._font) if doubtful else None,
        )


def proof_path(font: Path) -> Path:
    return font.with_name(f"{font.stem}-proof.html")
