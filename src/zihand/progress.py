"""How long jobs report. A callback that raises cancels the job, and nothing is written."""

from collections.abc import Callable, Iterable, Iterator

from zihand.messages import Message

Progress = Callable[[Message, int, int | None], None]
"""Called with the stage's name, the steps done, and the steps in all if that is known."""


def tracked[Item](
    items: Iterable[Item], stage: Message, total: int | None, progress: Progress | None
) -> Iterator[Item]:
    """The items, with a report before the first and after each."""
    if progress:
        progress(stage, 0, total)
    for done, item in enumerate(items, 1):
        yield item
        if progress:
            progress(stage, done, total)
