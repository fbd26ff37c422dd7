"""Work on every core. Threads suffice, as the heavy loops free the GIL, and ask nothing of the caller's script."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, wraps
from itertools import islice


def cores() -> int:
    """How many this process may use."""
    return os.process_cpu_count() or 1


def once[**Arguments, Result](load: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """`functools.cache`, but threads that ask together wait for one load and do not each start their own."""
    cached: Callable[..., Result] = cache(load)
    lock = threading.Lock()

    @wraps(load)
    def loaded(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        with lock:
            return cached(*args, **kwargs)

    return loaded


def batched[Item](items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    """The items, `size` at a time."""
    source = iter(items)
    while batch := list(islice(source, size)):
        yield batch


def parallel_map[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item], at_once: int = 8
) -> Iterator[Result]:
    """`map` across threads, in order, handing over `at_once` items at a time.

    It runs only a little ahead, so memory stays flat and stopping is quick.
    """
    threads = cores()
    pending: deque[Future[list[Result]]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for batch in batched(items, at_once):
            pending.append(pool.submit(list, map(function, batch)))
            if len(pending) > 2 * threads:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
