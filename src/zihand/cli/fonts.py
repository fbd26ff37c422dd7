"""`zihand font`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

import zihand
from zihand.cli import show
from zihand.cli.hands import INPUTS, Accept, AcceptAll, Transcript
from zihand.cli.neural import Minutes, Recipe, SourceFont
from zihand.messages import Message

FEW = 20  # hanzi; with fewer, most strokes are not the writer's own

Neatness = Annotated[float, typer.Option(help="From 0, your full cursive, to 1, a tidy version of your hand.")]
Weight = Annotated[float, typer.Option(help="Of the strokes, from 0.5 to 2 times your own.")]


def font(
    output: Annotated[Path, typer.Option("--output", "-o", help="The font to write: a .ttf or .woff2 file.")],
    inputs: Annotated[list[Path] | None, INPUTS] = None,
    name: Annotated[str | None, typer.Option(help="The name in font menus. [default: the output's]")] = None,
    charset: Annotated[
        Literal["standard", "gb2312", "gb2312-1", "big5", "gbk", "all"] | None,
        typer.Option(help="Which hanzi to draw. [default: standard, and big5 too for traditional samples]"),
    ] = None,
    include: Annotated[list[str] | None, typer.Option(help="Further characters to draw.", metavar="字…")] = None,
    seed: Annotated[int, typer.Option(help="Picks among equally good ways to compose a character.")] = 0,
    neatness: Neatness = 0,
    weight: Weight = 1,
    variants: Annotated[int, typer.Option(help="Versions of each frequent hanzi, which take turns: 1 to 8.")] = 1,
    transcript: Transcript = None,
    accept: Accept = None,
    accept_all: AcceptAll = False,
    engine: Annotated[
        Literal["parts", "cyclegan"] | None, typer.Option(help="A CycleGAN needs no labels. [default: parts]")
    ] = None,
    recipe: Recipe = None,
    source_font: SourceFont = None,
    minutes: Minutes = None,
    model: Annotated[
        Path | None, typer.Option(help="A run of `train cyclegan`, in place of any INPUT.", readable=False)
    ] = None,
) -> None:
    """Make a font from samples of your handwriting, with a preview and a proof page beside it."""
    if not inputs and not model:
        raise typer.BadParameter(Message("font-no-input").worded(), param_hint="INPUT...")
    with show.errors_in_one_line(), show.progress_bar(composes=not model) as progress:
        further = "".join(include or [])
        report = zihand.make_font(
            inputs,
            output,
            name=name,
            charset=charset,
            include=further,
            seed=seed,
            neatness=neatness,
            weight=weight,
            variants=variants,
            transcript=transcript,
            accept=accept_all or "".join(accept or []),
            engine=engine,
            recipe=recipe,
            source_font=source_font,
            minutes=minutes,
            model=model,
            progress=progress,
        )
    _summarise(report, further)


def _summarise(report: zihand.FontReport, included: str) -> None:
    """What was skipped, what was made, how to install it and how to improve it."""
    show.skipped(report.skipped, report.advice)
    show.doubtful(report.doubtful, report.picture)
    show.pages(report.pages)
    if report.left_out:
        # Those that the user named come first, as the rest may be a long list.
        chars = "".join(sorted(report.left_out, key=lambda char: char not in included))
        show.warn(Message("left-out-by-source" if report.run else "left-out", count=len(chars), chars=chars))
    if len(report.written) < FEW and not report.run:
        show.warn(Message("font-few", count=len(report.written), least=FEW))
    whence = (
        Message("font-by-run", run=report.run) if report.run else Message("font-as-written", count=len(report.written))
    )
    show.say(Message("made-font", font=report.font, count=len(report.characters), whence=whence))
    show.say(Message("made-preview", preview=report.preview))
    if report.proof:
        plain = f"{len(report.plain):,} ({len(report.plain) / len(report.characters):.1%})"
        show.say(Message("made-proof", page=report.proof, plain=plain))
    if report.font.suffix.lower() == ".woff2":
        show.say(Message("use-on-web"))
    else:
        how = Message({"win32": "install-windows", "darwin": "install-macos"}.get(sys.platform, "install-linux"))
        show.say(Message("to-install", how=how, name=report.name))
    if report.suggestions:
        show.say(Message("to-improve", chars=report.suggestions))
