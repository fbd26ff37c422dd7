"""`zihand font`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

import zihand
from zihand.cli import show
from zihand.cli.hands import INPUTS, Accept, AcceptAll, Transcript
from zihand.cli.neural import Minutes, Recipe, SourceFont

FEW = 20  # hanzi; with fewer, most strokes are not the writer's own
INSTALL = {
    "win32": "right-click the file and choose Install",
    "darwin": "double-click the file and choose Install",
    "linux": "copy the file to ~/.local/share/fonts and run fc-cache",
}
Neatness = Annotated[float, typer.Option(help="From 0, your full cursive, to 1, a tidy version of your hand.")]
Weight = Annotated[float, typer.Option(help="Of the strokes, from 0.5 to 2 times your own.")]


def font(
    output: Annotated[Path, typer.Option("--output", "-o", help="The font to write: a .ttf or .woff2 file.")],
    inputs: Annotated[list[Path] | None, INPUTS] = None,
    name: Annotated[str | None, typer.Option(help="The name in font menus. [default: the output's]")] = None,
    charset: Annotated[
        Literal["gb2312", "gb2312-1", "big5", "all"] | None,
        typer.Option(help="Which hanzi to draw. [default: gb2312, and big5 too for traditional samples]"),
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
        raise typer.BadParameter("give samples of the handwriting, or a --model", param_hint="INPUT...")
    with show.errors_in_one_line(), show.progress_bar() as progress:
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
    if report.left_out:
        # Those that the user named come first, as the rest may be a long list.
        chars = "".join(sorted(report.left_out, key=lambda char: char not in included))
        cause = "the source lacks (see --source-font)" if report.run else "cannot be composed (write any that you need)"
        show.warn(f"left out {len(chars)} that {cause}: {chars}")
    if len(report.written) < FEW and not report.run:
        show.warn(f"only {len(report.written)} characters were written; a font needs {FEW} to look like your hand")
    whence = f"drawn by the run in {report.run}" if report.run else f"{len(report.written):,} as you wrote them"
    typer.echo(f"Made {report.font}: {len(report.characters):,} characters, {whence}.")
    typer.echo(f"Preview: {report.preview}")
    if report.proof:
        plain = f"{len(report.plain):,} ({len(report.plain) / len(report.characters):.1%})"
        typer.echo(f"Proof: {report.proof}. {plain} passed proofreading only as plain strokes.")
    if report.font.suffix.lower() == ".woff2":
        typer.echo("To use it on a web page, name the file in a CSS @font-face rule. To install a font, make a .ttf.")
    else:
        how = INSTALL.get(sys.platform, INSTALL["linux"])
        typer.echo(f"To install it, {how}. Then restart your editor and choose the font “{report.name}”.")
    if report.suggestions:
        typer.echo(f"To improve it most, write these too (zihand sheet --chars …): {report.suggestions}")
