"""Work on every core. Threads suffice, as the heavy loops free the GIL, and ask nothing of the caller's script."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_THREADS = 4  # beyond this they only queue for the GIL
BATCH = 8  # items handed over at once


def parallel_map(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """`map` across threads, in order. It runs only a little ahead, so memory stays flat and stopping is quick."""
    threads, source = min(os.cpu_count() or 1, MOST_THREADS), iter(items)
    pending: deque[Future[list[Result]]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        while batch := list(islice(source, BATCH)):
            pending.append(pool.submit(list, map(function, batch)))
            if len(pending) > 2 * threads:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
