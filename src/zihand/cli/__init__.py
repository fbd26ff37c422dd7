"""The command line: parse, call the library, show the result."""

from pathlib import Path
from typing import Annotated, Literal

import typer

import zihand
from zihand.cli import show

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.callback()
def main() -> None:
    """Turn about 200 characters of your handwriting into a complete Chinese font."""
    show.tolerate_any_console()


@app.command()
def font(
    inputs: Annotated[
        list[Path],
        typer.Argument(
            help="Folders or zips of images named by character (永.png) or listed in labels.tsv; .pot or .gnt files.",
            metavar="INPUT...",
            readable=False,
        ),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The font to write: a .ttf or .woff2 file.")],
    name: Annotated[str | None, typer.Option(help="The name in font menus. [default: the output's]")] = None,
    charset: Annotated[
        Literal["gb2312", "gb2312-1", "big5", "all"] | None,
        typer.Option(help="Which hanzi to draw. [default: gb2312, and big5 too for traditional samples]"),
    ] = None,
    include: Annotated[list[str] | None, typer.Option(help="Further characters to draw.", metavar="字…")] = None,
    seed: Annotated[int, typer.Option(help="Picks among equally good ways to compose a character.")] = 0,
) -> None:
    """Make a font from samples of your handwriting, with a preview picture beside it."""
    with show.errors_in_one_line(), show.progress_bar() as progress:
        further = "".join(include or [])
        report = zihand.make_font(
            inputs, output, name=name, charset=charset, include=further, seed=seed, progress=progress
        )
    show.summary(report, further)


@app.command()
def sheet(
    _list: Annotated[bool, typer.Option("--list", help="Print the hanzi to write, and nothing else.")],
    count: Annotated[int, typer.Option(min=1, max=3755, help="How many. The first ones matter most.")] = 200,
    script: Annotated[Literal["simplified", "traditional"], typer.Option(help="Which forms you write.")] = "simplified",
) -> None:
    """Say which characters to write."""
    typer.echo(zihand.characters_to_write(count, traditional=script == "traditional"))
