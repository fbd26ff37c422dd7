"""`zihand train cyclegan`, `zihand train googlenet`, `zihand evaluate` and `zihand reproduce cyclegan`."""

import json
import os
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

import zihand
from zihand.cli import show
from zihand.cli.hands import Inputs
from zihand.cli.recognition import DATA
from zihand.messages import Message

Recipe = Annotated[
    Literal["fast", "paper", "small"] | None,
    typer.Option(help="The CycleGAN's: ours, the published one, or that with less work. [default: fast]"),
]
SourceFont = Annotated[
    Path | None, typer.Option(help="The print to redraw. [default: our reference strokes]", readable=False)
]
Minutes = Annotated[float | None, typer.Option(help="How long to train. [default: as the recipe says]")]
Steps = Annotated[int | None, typer.Option(help="How many steps to train. [default: as the recipe says]")]
Measurer = Annotated[
    Path | None, typer.Option(help="A network from `train googlenet`, to measure by. [default: PP-OCR]", readable=False)
]


def train_cyclegan(
    inputs: Inputs,
    output: Annotated[Path, typer.Option("--output", "-o", help="The run's folder.")],
    recipe: Recipe = None,
    source_font: SourceFont = None,
    minutes: Minutes = None,
    steps: Steps = None,
    generator: Annotated[Literal["densenet", "resnet"] | None, typer.Option(help="[default: densenet]")] = None,
    blocks: Annotated[
        int | None, typer.Option(help="Of the transfer module. [default: 5 dense, or 6 residual]")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="[default: 0]")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on from the folder's checkpoint.")] = False,
) -> None:
    """Train a CycleGAN to redraw print in a hand. The samples need no labels."""
    with show.errors_in_one_line(), show.progress_bar() as progress:
        report = zihand.train_cyclegan(
            inputs,
            output,
            recipe=recipe,
            source_font=source_font,
            minutes=minutes,
            steps=steps,
            generator=generator,
            blocks=blocks,
            seed=seed,
            resume=resume,
            progress=progress,
        )
    if os.environ.get("RANK", "0") == "0":  # under torchrun, one process speaks for all
        show.skipped(report.skipped, report.advice)
        samples, steps_taken = (
            Message("count-samples", count=report.samples),
            Message("count-steps", count=report.steps),
        )
        code = "run-sizes-resumed" if report.resumed else "run-sizes"
        sizes = Message(code, samples=samples, steps=steps_taken, step=report.resumed)
        show.say(Message("made-run", run=report.run, recipe=report.recipe, device=report.device, sizes=sizes))
        show.say(Message("next-font-from-run", run=report.run))


def train_googlenet(
    data: Annotated[list[Path], typer.Argument(help=DATA, metavar="DATA...", readable=False)],
    output: Annotated[Path, typer.Option("--output", "-o", help="The ONNX file to write.")],
    width: Annotated[float, typer.Option(help="The share of the published channels.")] = 0.375,
    size: Annotated[int, typer.Option(help="Pixels across its input. The published is 120.")] = 64,
    epochs: Annotated[float | None, typer.Option(help="[default: enough to show it each class 400 times]")] = None,
    test_writers: Annotated[
        int | None, typer.Option(help="How many writers, the last by name, are kept for testing. [default: one in ten]")
    ] = None,
) -> None:
    """Train HCCR-GoogLeNet, for `evaluate`. If it is stopped, the same command goes on."""
    with show.errors_in_one_line(), show.progress_bar() as progress:
        report = zihand.train_googlenet(
            data, output, width=width, size=size, epochs=epochs, test_writers=test_writers, progress=progress
        )
    show.skipped(report.skipped)
    writers = Message("count-writers", count=report.writers)
    show.say(Message("made-network", model=report.model, network=report.network, count=report.samples, writers=writers))
    if report.test_writers:
        tested = Message("count-unseen-writers", count=len(report.test_writers))
        show.say(Message("tested-on", writers=tested, accuracies=_accuracies(report.top1, report.top5)))


def evaluate(
    generated: Annotated[
        Path, typer.Argument(help="A font, or a folder of images named by character.", readable=False)
    ],
    real: Annotated[list[Path], typer.Argument(help="The writer's own characters.", metavar="REAL...", readable=False)],
    model: Measurer = None,
    source_font: Annotated[
        Path | None,
        typer.Option(help="The print for the upper bound. [default: our reference strokes]", readable=False),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Measure how legible generated characters are, and how like the writer's."""
    with show.errors_in_one_line(), show.progress_bar() as progress:
        found = zihand.evaluate(generated, real, model=model, source_font=source_font, progress=progress)
    show.skipped(found.skipped)
    if as_json:
        typer.echo(json.dumps({name: value for name, value in asdict(found).items() if name != "skipped"}))
        return
    position = "" if found.position is None else Message("evaluated-position", position=found.position)
    show.say(Message("evaluated-network", network=found.network))
    show.say(Message("evaluated-content", count=found.scored, accuracies=_accuracies(found.top1, found.top5)))
    show.say(
        Message("evaluated-real", count=found.real_samples, accuracies=_accuracies(found.real_top1, found.real_top5))
    )
    show.say(Message("evaluated-style", discrepancy=found.style_discrepancy, position=position))
    show.say(Message("evaluated-bounds", lower=found.lower_bound, upper=found.upper_bound))


def reproduce_cyclegan(
    writers: Annotated[
        list[Path],
        typer.Argument(
            help="A file or folder for each. The first has the tables.", metavar="WRITER...", readable=False
        ),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for the report.")],
    calligraphy: Annotated[Path | None, typer.Option(help="Scanned characters, for Figures 1 and 7.")] = None,
    source_font: SourceFont = None,
    calligraphy_font: SourceFont = None,
    model: Measurer = None,
    recipe: Annotated[Literal["small", "paper"], typer.Option(help="Of every training.")] = "small",
    steps: Steps = None,
    ratio: Annotated[
        list[float] | None, typer.Option(help="Only the cells of this ratio: 0.05, 0.1, 0.15 or 0.3. May be repeated.")
    ] = None,
    seeds: Annotated[int, typer.Option(help="How many times one cell is trained, to tell DenseNet from ResNet.")] = 3,
    backbone: Annotated[Literal["vgg19", "vgg16"], typer.Option(help="Of the style transfer.")] = "vgg19",
    jobs: Annotated[int | None, typer.Option(help="Trainings at once. [default: one a core, or one on a GPU]")] = None,
) -> None:
    """Run the DenseNet CycleGAN paper's experiments. If it is stopped, the same command goes on."""
    with show.errors_in_one_line(), show.progress_bar() as progress:
        report = zihand.reproduce_cyclegan(
            writers,
            output,
            calligraphy=calligraphy,
            source_font=source_font,
            calligraphy_font=calligraphy_font,
            model=model,
            recipe=recipe,
            steps=steps,
            ratios=ratio or None,
            seeds=seeds,
            backbone=backbone,
            jobs=jobs,
            progress=progress,
        )
    show.skipped(report.skipped)
    show.say(Message("made-report-by", page=report.page, network=report.network))


def _accuracies(top1: float | None, top5: float | None) -> str:
    return Message("accuracy-unknown") if top1 is None or top5 is None else f"top-1 {top1:.2%}, top-5 {top5:.2%}"
