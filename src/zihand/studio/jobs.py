"""Long work, one job at a time, that a page can watch and cancel."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import count
from typing import Literal

from zihand.errors import ZihandError
from zihand.messages import Message
from zihand.progress import Progress


class Cancelled(Exception):
    pass


@dataclass
class Job:
    id: int
    state: Literal["waiting", "running", "done", "failed", "cancelled"] = "waiting"
    stage: Message | None = None
    done: int = 0
    total: int | None = None
    error: Message | None = None
    cancelling: bool = False

    @property
    def is_busy(self) -> bool:
        return self.state in ("waiting", "running")

    def report(self, stage: Message, done: int, total: int | None) -> None:
        if self.cancelling:
            raise Cancelled
        self.state, self.stage, self.done, self.total = "running", stage, done, total


class Jobs:
    """`latest` has the last job on each subject: the font, the letter, or one photo."""

    def __init__(self) -> None:
        self.latest: dict[str, Job] = {}
        self._worker, self._numbers, self._lock = ThreadPoolExecutor(1), count(1), threading.Lock()

    def start(self, subject: str, work: Callable[[Progress], None]) -> Job:
        """Asking again for what is under way, as a double click does, gives the same job."""
        with self._lock:
            if (job := self.latest.get(subject)) and job.is_busy and not job.cancelling:
                return job
            self.latest = self.latest | {subject: (job := Job(next(self._numbers)))}
            self._worker.submit(_run, job, work)
            return job

    def cancel(self, subject: str) -> None:
        if job := self.latest.get(subject):
            job.cancelling = True
            if job.state == "waiting":
                job.state = "cancelled"

    def close(self) -> None:
        for subject in self.latest:
            self.cancel(subject)
        self._worker.shutdown()


def _run(job: Job, work: Callable[[Progress], None]) -> None:
    try:
        job.report(Message("stage-starting"), 0, None)
        work(job.report)
        job.state = "done"
    except Cancelled:
        job.state = "cancelled"
    except ZihandError as error:
        job.error, job.state = error.message, "failed"
    except Exception:
        logging.getLogger(__name__).exception("the job failed")
        job.error, job.state = Message("studio-failed"), "failed"
