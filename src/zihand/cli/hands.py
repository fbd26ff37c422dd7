"""`zihand sheet`, `zihand collect` and `zihand export`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

import zihand
from zihand.cli import show
from zihand.messages import Message

INPUTS = typer.Argument(
    help="Photos or scans of sheets and pages, images named by character (永.png), pen traces or .hand files; "
    "or folders or zips of them.",
    metavar="INPUT...",
    readable=False,
)
Inputs = Annotated[list[Path], INPUTS]
Transcript = Annotated[Path | None, typer.Option(help="A text file of what the free pages say.", readable=False)]
Accept = Annotated[
    list[str] | None, typer.Option(help="Use the samples of these that were set aside as doubtful.", metavar="字…")
]
AcceptAll = Annotated[bool, typer.Option("--accept-all", help="Believe every label that you gave, but for cross-outs.")]


def sheet(
    output: Annotated[Path | None, typer.Option("--output", "-o", help="The PDF to write.")] = None,
    as_list: Annotated[bool, typer.Option("--list", help="Print the hanzi to write, and nothing else.")] = False,
    count: Annotated[int, typer.Option(min=1, max=3755, help="How many hanzi. The first ones matter most.")] = 200,
    paper: Annotated[Literal["a4", "letter"], typer.Option(case_sensitive=False, help="Its size.")] = "a4",
    script: Annotated[Literal["simplified", "traditional"], typer.Option(help="Which forms you write.")] = "simplified",
    chars: Annotated[list[str] | None, typer.Option(help="Make a patch sheet of just these.", metavar="字…")] = None,
) -> None:
    """Make a sheet to print and write on, or say which characters to write."""
    traditional, patch = script == "traditional", None if chars is None else "".join(chars)
    with show.errors_in_one_line():
        if not output and not as_list:
            raise zihand.OutputError(Message("sheet-no-output"))
        if output:
            report = zihand.make_sheet(output, count=count, paper=paper, traditional=traditional, chars=patch)
    if as_list:
        typer.echo(patch or zihand.characters_to_write(count, traditional=traditional))
    else:
        show.say(Message("made-sheet", sheet=report.sheet, pages=Message("count-pages", count=len(report.pages))))
        show.say(Message("next-photograph"))


def collect(
    inputs: Inputs,
    output: Annotated[Path, typer.Option("--output", "-o", help="The .hand file to make, or to add to.")],
    transcript: Transcript = None,
    accept: Accept = None,
    accept_all: AcceptAll = False,
    one_writer: Annotated[
        bool, typer.Option("--one-writer", help="It is all one person's, however much the writing differs.")
    ] = False,
    restore: Annotated[bool, typer.Option("--restore", help="Take in samples that you had removed.")] = False,
) -> None:
    """Keep samples of your handwriting in a .hand file."""
    with show.errors_in_one_line(), show.progress_bar() as progress:
        vouched = accept_all or "".join(accept or [])
        report = zihand.collect(
            inputs,
            output,
            transcript=transcript,
            accept=vouched,
            one_writer=one_writer,
            restore=restore,
            progress=progress,
        )
    show.skipped(report.skipped, report.advice)
    show.doubtful(report.doubtful, report.picture)
    show.pages(report.pages)
    samples, chars = len(report.characters), len({*report.characters})
    counts = {
        "samples": Message("count-samples", count=samples),
        "characters": Message("count-characters", count=chars),
    }
    held = Message("samples-of-characters", **counts)
    show.say(Message("collected", added=len(report.added), hand=report.hand, held=held))
    if report.characters:
        show.say(Message("next-font", hand=report.hand, font=report.hand.with_suffix(".ttf")))


def export(
    hand: Annotated[Path, typer.Argument(help="A .hand file.", readable=False)],
    folder: Annotated[Path, typer.Argument(help="Where to put the images.", readable=False)],
) -> None:
    """Write the samples of a .hand file as images named by character."""
    with show.errors_in_one_line():
        paths = zihand.export(hand, folder)
    show.say(Message("exported", images=Message("count-images", count=len(paths)), folder=folder))
