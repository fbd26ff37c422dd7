"""`zihand write`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

import zihand
from zihand.cli import show
from zihand.cli.fonts import Neatness, Weight
from zihand.messages import Message

MOST_NAMED = 200


def write(
    inputs: Annotated[
        list[Path],
        typer.Argument(
            help="A .hand, samples or a font; and then a text file.", metavar="HAND... [TEXT]", readable=False
        ),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="A .pdf, .png, .svg or .gcode file.")],
    text: Annotated[str | None, typer.Option(help="What to write, in the place of a text file.")] = None,
    size: Annotated[float, typer.Option(help="Of a character, in mm.")] = 8,
    paper: Annotated[str, typer.Option(help="a4, a5, a3, letter, or mm such as 150x100.")] = "a4",
    ruling: Annotated[Literal["plain", "ruled", "squared", "tian"], typer.Option(help="tian is 田字格.")] = "plain",
    background: Annotated[Path | None, typer.Option(help="An image to write on.", readable=False)] = None,
    color: Annotated[str, typer.Option(help="Of the ink: a name, or #rrggbb.")] = "#1b2447",
    margin: Annotated[float, typer.Option(help="In mm.")] = 20,
    vertical: Annotated[bool, typer.Option("--vertical", help="Write in columns, from the right.")] = False,
    pen_paths: Annotated[bool, typer.Option("--pen-paths", help="SVG of single lines, for a plotter.")] = False,
    animate: Annotated[bool, typer.Option("--animate", help="SVG that shows the writing.")] = False,
    pen_up: Annotated[str, typer.Option(help="The G-code that lifts the pen.")] = "G0 Z5",
    pen_down: Annotated[str, typer.Option(help="The G-code that lowers it.")] = "G1 Z0 F1000",
    feed: Annotated[float, typer.Option(help="The plotter's speed, in mm a minute.")] = 1500,
    neatness: Neatness = 0,
    weight: Weight = 1,
    seed: Annotated[int, typer.Option(help="Another gives another writing of the same text.")] = 0,
) -> None:
    """Write a text in your hand: a letter to print, a picture, or paths for a plotter."""
    with show.errors_in_one_line(), show.progress_bar() as progress:
        if text is None:
            if len(inputs) < 2:
                raise zihand.InputError(Message("write-no-text"))
            if inputs[-1].suffix.lower() not in (".txt", ".md", ""):
                raise zihand.InputError(Message("write-not-text", path=inputs[-1]))
            from zihand.api.outputs import Outputs  # slow to load

            Outputs(output, inputs=inputs[-1:])  # `write` is given the text, and cannot know its file
            text = zihand.read_text(inputs.pop())
        report = zihand.write(
            inputs,
            text,
            output,
            size=size,
            paper=paper,
            ruling=ruling,
            background=background,
            color=color,
            margin=margin,
            vertical=vertical,
            pen_paths=pen_paths,
            animate=animate,
            plotter=zihand.Plotter(pen_up, pen_down, feed),
            neatness=neatness,
            weight=weight,
            seed=seed,
            progress=progress,
        )
    show.skipped(report.skipped)
    if report.doubtful:
        show.warn(Message("write-doubtful", chars="".join(one.label for one in report.doubtful)[:MOST_NAMED]))
    if report.missing:
        show.warn(Message("write-missing", count=len(report.missing), chars=report.missing))
    code, pages = "made-page-files" if report.files[1:] else "made-pages", Message("count-pages", count=report.pages)
    show.say(Message(code, first=report.files[0], last=report.files[-1].name, pages=pages))
