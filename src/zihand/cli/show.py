"""What the command line prints. File names and characters are the user's text, so nothing here reads markup."""

import io
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from zihand.errors import ZihandError
from zihand.messages import Message
from zihand.progress import Progress

if TYPE_CHECKING:
    from zihand.api.hands import Doubtful
    from zihand.api.page_tallies import PageTally
    from zihand.formats.samples import Skipped

MOST_LISTED = 200  # skipped inputs; a database can have thousands
MOST_DOUBTFUL = 30  # the picture has the rest
LOG_EVERY = 60  # seconds


def tolerate_any_console() -> None:
    """Write UTF-8 even where the system's own encoding has no hanzi, as when Windows redirects to a file."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


@contextmanager
def errors_in_one_line() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:  # as under `| head`, which Typer ends quietly
        raise
    except (ZihandError, OSError, MemoryError) as error:  # a full disk can stop a library's own cache, too
        cause = Message("no-memory") if isinstance(error, MemoryError) else getattr(error, "message", error)
        warn(Message("error", cause=cause))
        raise typer.Exit(1) from error


@contextmanager
def progress_bar(composes: bool = False) -> Iterator[Progress]:
    """A bar on the terminal that follows the current stage, and is gone afterwards. A log gets a line a minute.

    `composes` is as for `compiling_shown`.
    """
    from rich.console import Console  # loaded only when there is work to show
    from rich.markup import escape
    from rich.progress import Progress as Bars

    from zihand.cli.first_run import compiling_shown

    console = Console(stderr=True)
    bars, logged = Bars(console=console, transient=True, speed_estimate_period=3600), time.monotonic()
    stages = {(first := Message("stage-starting")): bars.add_task(escape(first.worded()), total=None)}

    def report(stage: Message, done: int, total: int | None) -> None:
        nonlocal logged
        if stage not in stages:
            bars.remove_task(stages.popitem()[1])
            stages[stage] = bars.add_task(escape(stage.worded()), total=total)
        bars.update(stages[stage], completed=done)
        if not console.is_terminal and time.monotonic() - logged > LOG_EVERY:
            logged, left = time.monotonic(), bars.tasks[0].time_remaining
            code = "progress-left" if total and left else "progress"
            warn(Message(code, stage=stage, done=done, total=total, left=timedelta(seconds=left or 0)))

    with bars if console.is_terminal else nullcontext(), compiling_shown(composes, warn):
        yield report


def skipped(inputs: Sequence[Skipped], advice: Sequence[Message] = ()) -> None:
    for one in inputs[:MOST_LISTED]:
        warn(Message("skipped", what=one.message))
    if len(inputs) > MOST_LISTED:
        warn(Message("skipped-more", count=len(inputs) - MOST_LISTED))
    for line in advice:
        warn(line)


def doubtful(samples: Sequence[Doubtful], picture: Path | None) -> None:
    from zihand.formats.entries import CROSSED_OUT  # slow to load

    for number, one in enumerate(samples[:MOST_DOUBTFUL], 1):
        warn(Message("set-aside", number=number, label=one.label, source=one.source, cause=one.cause))
    if samples:
        warn(Message("set-aside-summary", samples=Message("count-samples", count=len(samples)), picture=picture))
    if any(one.cause == CROSSED_OUT for one in samples):
        warn(Message("accept-cross-out"))


def pages(tallies: Sequence[PageTally]) -> None:
    for tally in tallies:
        say(tally.message)


def say(message: Message) -> None:
    typer.echo(one_line(message.worded()))


def warn(message: Message) -> None:
    typer.echo(one_line(message.worded()), err=True)


def one_line(text: str) -> str:
    """Text with any control characters, such as a file's name may hold, spelled out."""
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
