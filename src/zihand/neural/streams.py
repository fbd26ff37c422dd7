"""Several jobs at once on one CUDA GPU. A batch of one leaves most of it idle, and processes would only take turns."""

import time
from collections.abc import Generator, Iterable, Iterator

import torch

MOST_STREAMS = 32  # PyTorch has no more

# It yields whenever it has given the GPU work and would next wait for it.
type Job[Result] = Generator[None, None, Result]


def finished[Result](job: Job[Result]) -> Result:
    """Run one job by itself."""
    while True:
        try:
            next(job)
        except StopIteration as end:
            return end.value


def interleaved[Result](jobs: Iterable[Job[Result]], at_once: int) -> Iterator[Result]:
    """The jobs' results as they end. Each has a stream, and one thread feeds whichever has run dry."""
    waiting = iter(jobs)
    running = {torch.cuda.Stream(): next(waiting, None) for _ in range(min(at_once, MOST_STREAMS))}
    while any(running.values()):
        for stream, job in running.items():
            if job and stream.query():
                try:
                    with torch.cuda.stream(stream):
                        next(job)
                except StopIteration as end:
                    running[stream] = next(waiting, None)
                    yield end.value
        time.sleep(1e-4)
