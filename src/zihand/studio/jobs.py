"""Long work, one job at a time, that a page can watch and cancel."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import count
from typing import Any, Literal

from zihand.errors import InputError, ZihandError
from zihand.messages import Message
from zihand.progress import Progress

MOST_WAITING, MOST_KEPT = 50, 60


class Cancelled(Exception):
    pass


@dataclass
class Job:
    id: int
    kind: str
    name: str
    state: Literal["waiting", "running", "done", "failed", "cancelled"] = "waiting"
    stage: Message | None = None
    done: int = 0
    total: int | None = None
    error: Message | None = None
    result: dict[str, Any] = field(default_factory=dict)
    cancelling: bool = False

    def report(self, stage: Message, done: int, total: int | None) -> None:
        if self.cancelling:
            raise Cancelled
        self.state, self.stage, self.done, self.total = "running", stage, done, total


class Jobs:
    def __init__(self) -> None:
        self.all: list[Job] = []
        self._worker, self._numbers = ThreadPoolExecutor(1), count(1)

    def check_room(self) -> None:
        if sum(job.state == "waiting" for job in self.all) >= MOST_WAITING:
            raise InputError(Message("studio-busy"))

    def start(self, kind: str, name: str, work: Callable[[Progress], dict[str, Any]], tidy: Callable[[], None]) -> Job:
        """`tidy` is called when the job ends, however it does."""
        job = Job(next(self._numbers), kind, name)
        self.all = [*self.all[1 - MOST_KEPT :], job]
        self._worker.submit(_run, job, work, tidy)
        return job

    def cancel(self, number: int) -> None:
        for job in self.all:
            job.cancelling |= job.id == number

    def close(self) -> None:
        for job in self.all:
            job.cancelling = True
        self._worker.shutdown()


def _run(job: Job, work: Callable[[Progress], dict[str, Any]], tidy: Callable[[], None]) -> None:
    try:
        job.report(Message("stage-starting"), 0, None)
        job.result, job.state = work(job.report), "done"
    except Cancelled:
        job.state = "cancelled"
    except Exception as error:
        if not isinstance(error, ZihandError):
            logging.getLogger(__name__).exception("the job failed")
        job.error = error.message if isinstance(error, ZihandError) else Message("quoted", text=str(error))
        job.state = "failed"
    finally:
        tidy()
