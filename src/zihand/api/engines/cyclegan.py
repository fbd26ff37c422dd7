"""A font by the CycleGAN engine: from a run, or from samples, on which a run is first trained beside the font."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from zihand.api.cyclegan import Options, train_beside
from zihand.api.engines import Findings, Learnt
from zihand.api.engines.parts import proof_path
from zihand.api.hands import shown_doubtful
from zihand.engines import Look
from zihand.extras import require
from zihand.files import PathName
from zihand.formats.samples import Advice, Skipped
from zihand.ink.sample import Sample
from zihand.messages import Message
from zihand.progress import Progress


class CycleGanFont:
    def __init__(
        self, font: Path, sources: list[Path | Sample], options: Options, source_font: PathName | None, run: Path | None
    ) -> None:
        self._font, self._sources, self._options, self._source_font, self._run = (
            font,
            sources,
            options,
            source_font,
            run,
        )

    def inputs(self) -> list[object]:
        return [*self._sources, self._source_font, *(self._run.glob("*") if self._run else ())]

    def outputs(self) -> list[Path]:
        return []

    @contextmanager
    def learn(self, look: Look, skipped: list[Skipped], progress: Progress | None) -> Iterator[Learnt]:
        require("neural", Message("job-cyclegan"))
        from zihand.engines.cyclegan import run
        from zihand.engines.cyclegan.engine import CycleGanEngine
        from zihand.neural.device import threads

        self._run = self._run or train_beside(
            self._font, self._sources, self._options, self._source_font, skipped, progress
        )
        saved = run.load(self._run)
        if saved.step < saved.plan.steps:
            skipped.append(Advice(str(self._run), Message("run-unfinished", done=saved.step, total=saved.plan.steps)))
        with threads(1):
            yield Learnt(CycleGanEngine(saved, run.source(self._run, saved.plan, look), *look))

    def findings(self, family: str, traditional: bool) -> Findings:
        """What the parts engine left beside an earlier font of this name is no longer true."""
        return Findings(shown_doubtful([], self._font)[1], stale=(proof_path(self._font),), run=self._run)
