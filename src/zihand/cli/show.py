"""What the command line prints. File names and characters are the user's text, so nothing here reads markup."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING

import typer

from zihand.errors import ZihandError
from zihand.progress import Progress

if TYPE_CHECKING:
    from zihand.api import FontReport

FEW = 20  # hanzi; with fewer, most strokes are not the writer's own
INSTALL = {
    "win32": "right-click the file and choose Install",
    "darwin": "double-click the file and choose Install",
    "linux": "copy the file to ~/.local/share/fonts and run fc-cache",
}


def tolerate_any_console() -> None:
    """Write UTF-8 even where the system's own encoding has no hanzi, as when Windows redirects to a file."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


@contextmanager
def errors_in_one_line() -> Iterator[None]:
    try:
        yield
    except ZihandError as error:
        _warn(f"error: {error}")
        raise typer.Exit(1) from error


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on the terminal that follows the current stage, and is gone afterwards."""
    from rich.console import Console  # loaded only when there is work to show
    from rich.progress import Progress as Bars

    console = Console(stderr=True)
    bars = Bars(console=console, transient=True)
    stages = {"Starting": bars.add_task("Starting", total=None)}

    def report(stage: str, done: int, total: int | None) -> None:
        if stage not in stages:
            bars.remove_task(stages.popitem()[1])
            stages[stage] = bars.add_task(stage, total=total)
        bars.update(stages[stage], completed=done)

    with bars if console.is_terminal else nullcontext():
        yield report


def summary(report: "FontReport", included: str) -> None:
    """What was skipped, what was made, how to install it and how to improve it."""
    for skipped in report.skipped:
        _warn(f"skipped {skipped}")
    if report.left_out:
        # Those that the user named come first, as the rest may be a long list.
        chars = "".join(sorted(report.left_out, key=lambda char: char not in included))
        _warn(f"left out {len(chars)} with no reference strokes (write any that you need): {chars}")
    if len(report.written) < FEW:
        _warn(f"only {len(report.written)} characters were written; a font needs {FEW} to look like your hand")
    typer.echo(f"Made {report.font}: {len(report.characters):,} characters, {len(report.written):,} as you wrote them.")
    typer.echo(f"Preview: {report.preview}")
    if report.font.suffix.lower() == ".woff2":
        typer.echo("To use it on a web page, name the file in a CSS @font-face rule. To install a font, make a .ttf.")
    else:
        how = INSTALL.get(sys.platform, INSTALL["linux"])
        typer.echo(f"To install it, {how}. Then restart your editor and choose the font “{report.name}”.")
    if report.suggestions:
        typer.echo(f"To improve it most, write these and run again: {report.suggestions}")


def _warn(message: str) -> None:
    """One line on standard error, whatever control characters a file's name holds."""
    typer.echo("".join(char if char.isprintable() else ascii(char)[1:-1] for char in message), err=True)
