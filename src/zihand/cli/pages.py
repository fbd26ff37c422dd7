"""`zihand write`."""

from datetime import timedelta
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import zihand
from zihand.cli import show
from zihand.cli.fonts import Neatness, Weight
from zihand.messages import Message

MOST_NAMED = 200


def _option(panel: str, words: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=words, rich_help_panel=panel, **more)


def write(
    inputs: Annotated[
        list[Path],
        typer.Argument(
            help="A .hand, samples or a font; and then a .txt, .md or .docx.", metavar="HAND... [TEXT]", readable=False
        ),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="A .pdf, .png, .svg or .gcode file.")],
    text: Annotated[str | None, typer.Option(help="What to write, in the place of a file.")] = None,
    fields: Annotated[
        Path | None, typer.Option(help="A CSV file: write once for each row, filling in {{column}}.", readable=False)
    ] = None,
    seed: Annotated[int, typer.Option(help="Another gives another writing of the same text.")] = 0,
    neatness: Neatness = 0,
    weight: Weight = 1,
    paper: Annotated[str, _option("Paper", "a4, a5, a3, letter, or mm such as 150x100.")] = "a4",
    ruling: Annotated[
        Literal["plain", "ruled", "xinzhi", "squared", "tian", "mi", "zuowen"] | None,
        _option("Paper", "xinzhi is 信纸, tian 田字格, mi 米字格 and zuowen 作文纸."),
    ] = None,
    background: Annotated[
        Path | None, _option("Paper", "An image to write on, along its lines if it has any.", readable=False)
    ] = None,
    size: Annotated[float | None, _option("Paper", "Of a character, in mm: 8, or what suits the lines.")] = None,
    margin: Annotated[str, _option("Paper", "In mm: one number, or TOP,RIGHT,BOTTOM,LEFT.", metavar="MM")] = "20",
    pitch: Annotated[float | None, _option("Paper", "From one line to the next, in mm.")] = None,
    spacing: Annotated[float, _option("Paper", "Added between characters, in mm.")] = 0,
    indent: Annotated[float | None, _option("Paper", "Of each paragraph's first line, in characters.")] = None,
    vertical: Annotated[bool, _option("Paper", "Write in columns, from the right.", "--vertical")] = False,
    pen: Annotated[Literal["gel", "ballpoint", "fountain", "pencil"], _option("Ink", "The kind of pen.")] = "gel",
    color: Annotated[str | None, _option("Ink", "A name, or #rrggbb. By default the pen's own.")] = None,
    scanned: Annotated[bool, _option("Ink", "Make a PNG or PDF look like a scan.", "--scanned")] = False,
    animate: Annotated[bool, _option("Ink", "SVG that shows the writing.", "--animate")] = False,
    pen_paths: Annotated[bool, _option("Plotter", "SVG of single lines.", "--pen-paths")] = False,
    plotter: Annotated[
        Literal["grbl-z", "grbl-servo", "marlin-z", "marlin-servo"],
        _option("Plotter", "Its firmware, and what lifts its pen."),
    ] = "grbl-z",
    pen_up: Annotated[str | None, _option("Plotter", "The G-code that lifts the pen. \\n starts a line.")] = None,
    pen_down: Annotated[str | None, _option("Plotter", "The G-code that lowers it.")] = None,
    pause: Annotated[float | None, _option("Plotter", "Seconds to wait after each: 0.2 for a servo.")] = None,
    feed: Annotated[float, _option("Plotter", "Its speed, in mm a minute.")] = 1500,
    origin: Annotated[
        str, _option("Plotter", "Its zero: a corner such as top-left, center, or X,Y in mm.")
    ] = "bottom-left",
) -> None:
    """Write a text or a document in your hand: a letter to print, a picture, or paths for a plotter."""
    with show.errors_in_one_line(), show.progress_bar() as progress:
        report = zihand.write(
            inputs if text is not None else inputs[:-1],
            text if text is not None else _document_among(inputs),
            output,
            fields=fields,
            size=size,
            paper=paper,
            ruling=ruling,
            background=background,
            color=color,
            margin=_margins(margin),
            vertical=vertical,
            layout=zihand.PageLayout(pitch, spacing, indent),
            ink=zihand.PageInk(pen, scanned),
            pen_paths=pen_paths,
            animate=animate,
            plotter=zihand.Plotter(pen_up, pen_down, feed, plotter, pause, origin),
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
    for what in report.left_out[:MOST_NAMED]:
        show.warn(Message("write-left-out", what=what))
    if report.left_out[MOST_NAMED:]:
        show.warn(Message("skipped-more", count=len(report.left_out) - MOST_NAMED))
    if report.background_lines is not None:
        show.say(
            Message("write-on-lines" if report.background_lines else "write-no-lines", count=report.background_lines)
        )
    code, pages = "made-page-files" if report.files[1:] else "made-pages", Message("count-pages", count=report.pages)
    show.say(Message(code, first=report.files[0], last=report.files[-1].name, pages=pages))
    if report.seconds is not None:
        show.say(Message("write-plot-time", time=timedelta(seconds=round(report.seconds))))


def _document_among(inputs: list[Path]) -> Path:
    from zihand.api.documents import SUFFIXES  # slow to load

    if len(inputs) < 2:
        raise zihand.InputError(Message("write-no-text"))
    if inputs[-1].suffix.lower() not in SUFFIXES:
        raise zihand.InputError(Message("write-not-text", path=inputs[-1]))
    return inputs[-1]


def _margins(given: str) -> list[float]:
    try:
        return [float(side) for side in given.replace("，", ",").split(",")]
    except ValueError as error:
        raise zihand.OutputError(Message("wrong-margins")) from error
