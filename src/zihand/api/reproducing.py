"""Running the CycleGAN paper's experiments."""

import os
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from threadpoolctl import threadpool_limits

from zihand.api.cyclegan import Options
from zihand.api.inputs import nothing_usable, read_samples
from zihand.api.outputs import Outputs
from zihand.api.ranges import check_choice, check_ranges
from zihand.engines.cyclegan.source import source_of
from zihand.errors import InputError, OutputError
from zihand.extras import require
from zihand.files import PathName, locked
from zihand.formats.hand import MOST_SAMPLES
from zihand.formats.samples import Skipped
from zihand.formats.squares import squares_of
from zihand.ink.sample import Sample
from zihand.messages import Message
from zihand.progress import Progress, tracked
from zihand.research.networks import network_of

if TYPE_CHECKING:
    from zihand.research.cyclegan.findings import Score


@dataclass(frozen=True)
class Reproduction:
    """What `reproduce_cyclegan` wrote and found. A figure that could not be made is among the `skipped`."""

    page: Path
    network: str
    scores: tuple[Score, ...]
    skipped: tuple[Skipped, ...]
    repeats: tuple[Score, ...]  # of the cell that the figures show, with each seed


def reproduce_cyclegan(
    writers: PathName | Iterable[PathName],
    output: PathName,
    *,
    calligraphy: PathName | None = None,
    source_font: PathName | None = None,
    calligraphy_font: PathName | None = None,
    model: PathName | None = None,
    recipe: str = "small",
    steps: int | None = None,
    ratios: Iterable[float] | None = None,
    seeds: int = 3,
    backbone: str = "vgg19",
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Reproduction:
    """Train the paper's networks, and write its tables and figures to a folder as `index.html` and `report.json`.

    writers: a file or folder of labelled samples for each. The first has the tables, and all have the poem.
    calligraphy: a folder of scanned characters, for Figures 1 and 7.
    source_font, calligraphy_font: the print that is redrawn in either; by default, our reference strokes.
    model: the network that measures, as for `evaluate`.
    recipe, steps: "small" or "paper", and the steps of each training if not the recipe's.
    ratios: those of the paper's 0.05, 0.1, 0.15 and 0.3 that make the grids; by default all.
    seeds: how many times the cell of 15% and 15%, or else the largest, is trained, to tell DenseNet from ResNet.
    backbone: of the style transfer, "vgg19" or "vgg16". It is downloaded from Hugging Face.
    jobs: how many trainings run at once; by default one a core, or one on a GPU.

    Finished trainings are kept in the folder, and unfinished ones resume. Raises as `train_cyclegan` does.
    """
    folder, paths = (
        Path(output),
        [Path(one) for one in ([writers] if isinstance(writers, str | os.PathLike) else writers)],
    )
    check_choice("recipe", recipe, ("small", "paper"))
    check_choice("backbone", backbone, ("vgg19", "vgg16"))
    check_ranges(steps=steps, seeds=seeds, jobs=jobs)
    inputs = *paths, calligraphy, source_font, calligraphy_font, model
    outputs = Outputs(None, [folder / "index.html", folder / "report.json"], inputs)
    if not paths:
        raise InputError(Message("experiments-no-writer"))
    require("neural", Message("job-experiments"))
    from zihand.research.cyclegan import cells, experiments, findings
    from zihand.research.cyclegan.report import report_files

    design = experiments.Design(tuple(sorted(set(experiments.RATIOS if ratios is None else ratios))), seeds)
    if not design.ratios or not set(design.ratios) <= set(experiments.RATIOS):
        raise OutputError(Message("wrong-ratio", ratios=", ".join(map(str, experiments.RATIOS))))
    skipped: list[Skipped] = []
    network, chosen = network_of(None if model is None else Path(model)), Options(recipe, steps=steps).as_recipe()
    source, kai = (source_of(None if font is None else Path(font)) for font in (source_font, calligraphy_font))
    for font, one in ((source_font, source), (calligraphy_font, kai)):
        if lacking := [
            c for c in (*"".join(experiments.POEM), *experiments.CHI_SQUARE, *experiments.OPENING) if not one.has(c)
        ]:
            raise InputError(Message("font-lacks-figures", font=font, chars="".join(lacking)))
    with threadpool_limits(1):
        hands = [experiments.writer_of(path.name, _samples(path, skipped), source, skipped.append) for path in paths]
        brush = None
        if calligraphy is not None:
            inked = squares_of(_samples(Path(calligraphy), skipped), chosen.side, skipped.append)
            brush = experiments.Calligraphy(Path(calligraphy).name, [sample for sample, _ in inked], kai)
            if not brush.samples:
                raise nothing_usable(Message("what-calligraphy"), skipped)
        wanted = experiments.cells_of(hands, source, brush, chosen, design, backbone)
    with locked(folder / "index.html", 0):
        results = cells.results(wanted, folder / "cells", jobs, progress)
    made = {key: result for key, result in results.items() if not isinstance(result, InputError)}
    style = results[experiments.Key(0, "style")]
    if failed := [one for one in results.values() if isinstance(one, InputError) and one is not style]:
        raise failed[0]
    if isinstance(style, InputError):
        skipped.append(Skipped("Figure 8", style.message))

    with threadpool_limits(1):
        parts = findings.parts_squares(hands[0], design.ratios, progress)
        every = list(
            tracked(findings.scores(network, hands[0], source, made, parts), Message("stage-measuring"), None, progress)
        )
        figures = list(findings.figures(hands, source, brush, design, made, parts))
    scores = tuple(score for score in every if not score.seed)
    repeats = tuple(score for score in every if score.hand == score.source == design.shown)
    note = "" if backbone == "vgg19" else ", in place of the paper's VGG-19"
    setting = {
        "writers": [hand.name for hand in hands],
        "characters": len(hands[0].samples),
        "tests": len(hands[0].tests),
        "source": Path(source_font).name if source_font else "reference strokes",
        "recipe": asdict(chosen),
        "ratios": design.ratios,
        "network": network.name,
        "backbone": f"not run: {style}" if isinstance(style, InputError) else f"VGG-{backbone[3:]}{note}",
    }
    outputs.write({folder / name: data for name, data in report_files(setting, scores, repeats, figures).items()})
    return Reproduction(folder / "index.html", network.name, scores, tuple(skipped), repeats)


def _samples(path: Path, skipped: list[Skipped]) -> list[Sample]:
    samples = list(islice(read_samples(path, skipped.append), MOST_SAMPLES + 1))
    if len(samples) > MOST_SAMPLES:
        raise InputError(Message("writer-too-large", path=path, most=MOST_SAMPLES))
    return samples
