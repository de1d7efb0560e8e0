"""The queue of training jobs. They run in a worker process, so pages stay quick and a crash harms no one else."""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal
from weakref import WeakValueDictionary

import joblib

import gadcore
from gadcore.errors import Cancelled, GadcoreError
from gadcore.evaluation.spec import RunSpec
from gadcore.progress import Progress

from .owner import is_shared
from .worker import CANCEL, Lane, send

GRACE_SECONDS = 2.0  # for a cancelled worker to stop by itself
MOST_WORKERS = 4  # in a lane; each takes about 0.5 GB


@dataclass(eq=False)
class Job:
    spec: RunSpec
    owners: set[str] = field(default_factory=set)
    state: Literal["queued", "running", "done", "failed", "cancelled"] = "queued"
    stage: str = "Starting"
    fraction: float = 0.0
    losses: list[dict[str, float]] = field(default_factory=list)
    trace: list[Any] = field(default_factory=list)
    result: Any = None
    error: str = ""
    ended: threading.Event = field(default_factory=threading.Event)
    _first_report: tuple[float, float] | None = None

    @property
    def is_active(self) -> bool:
        return self.state in ("queued", "running")

    @property
    def seconds_left(self) -> float | None:
        if not self._first_report or self.fraction <= self._first_report[1]:
            return None
        then, fraction_then = self._first_report
        return (time.monotonic() - then) * (1 - self.fraction) / (self.fraction - fraction_then)

    def record(self, report: Progress) -> None:
        if not self._first_report or report.fraction < self.fraction:
            self._first_report = time.monotonic(), report.fraction
        self.stage, self.fraction = report.stage, report.fraction
        if report.losses:
            self.losses.append(report.losses)
        if report.iteration:
            self.trace.append(report.iteration)


class Worker:
    """The server's end of one worker process, which it replaces if it dies."""

    def __init__(self, lane: Lane, threads: int) -> None:
        self.job: Job | None = None
        self._arguments = [lane, str(threads)]
        self._start()

    def _start(self) -> None:
        # Started where this gadcore can be imported, but with the server's meaning of a relative GADCORE_ path.
        paths = {name: str(Path(value).expanduser().resolve()) for name, value in _path_variables().items()}
        self.process: Any = subprocess.Popen(
            [sys.executable, "-m", "gadcore.app.worker", *self._arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=Path(gadcore.__file__).parent.parent,
            env=os.environ | paths,
        )

    def begin(self, job: Job) -> None:
        if self.process.poll() is not None:
            self._start()
        self.job, job.state = job, "running"
        with suppress(OSError):  # `follow` then finds the worker dead
            send(self.process.stdin, job.spec.model_dump_json())

    def follow(self, job: Job) -> object:
        """Record the job's progress until its result, or the exception that ended it, arrives."""
        try:
            while isinstance(message := pickle.load(self.process.stdout), Progress):
                job.record(message)
        except EOFError, pickle.UnpicklingError:
            self.process.kill()
            self.process.communicate()
            self._start()
            return GadcoreError("The training process stopped, most likely for lack of memory. Try a smaller job.")
        return message

    def cancel(self) -> None:
        job, process = self.job, self.process
        with suppress(OSError, ValueError):
            send(process.stdin, CANCEL)
        _later(GRACE_SECONDS, lambda: self.job is job and process.kill())


def _later(seconds: float, action: Callable[[], object]) -> threading.Timer:
    timer = threading.Timer(seconds, action)
    timer.daemon = True
    timer.start()
    return timer


def _path_variables() -> dict[str, str]:
    return {name: os.environ[name] for name in ("GADCORE_DATA", "GADCORE_HOME") if os.environ.get(name)}


class JobQueue:
    """Equal specs share one job, for as long as someone holds it."""

    def __init__(
        self, lane: Lane = "train", size: int = 1, threads: int = 1, most_minutes: float | None = None
    ) -> None:
        self._most_minutes = most_minutes
        self._changed = threading.Condition()
        self._waiting: list[Job] = []
        self._by_spec: WeakValueDictionary[str, Job] = WeakValueDictionary()
        self.workers = [Worker(lane, threads) for _ in range(size)]
        for worker in self.workers:
            threading.Thread(target=self._serve, args=(worker,), daemon=True).start()

    def submit(self, spec: RunSpec, owner: str) -> Job:
        with self._changed:
            job = self._by_spec.get(key := spec.model_dump_json())
            if job is None or job.state in ("failed", "cancelled"):
                job = self._by_spec[key] = Job(spec)
                self._waiting.append(job)
                self._changed.notify()
            job.owners.add(owner)
            return job

    def cancel(self, job: Job, owner: str) -> None:
        """Detach the owner. The job stops only when no one else waits for it."""
        with self._changed:
            job.owners.discard(owner)
            if job.owners or not job.is_active:
                return
            if job.state == "queued":
                self._waiting.remove(job)
            else:
                next(worker for worker in self.workers if worker.job is job).cancel()
            job.state = "cancelled"
            job.ended.set()

    def jobs_ahead(self, job: Job) -> int:
        with self._changed:
            all_busy = all(worker.job for worker in self.workers)
            return self._waiting.index(job) + all_busy if job in self._waiting else 0

    def _serve(self, worker: Worker) -> None:
        while True:
            self._run_next(worker)

    def _run_next(self, worker: Worker) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting)
            worker.begin(job := self._waiting.pop(0))
        outcome = self._follow_in_time(worker, job, self._most_minutes) if self._most_minutes else worker.follow(job)
        with self._changed:
            worker.job = None
            if job.state == "cancelled" or isinstance(outcome, Cancelled):
                job.state = "cancelled"
            elif isinstance(outcome, GadcoreError):
                job.error, job.state = str(outcome), "failed"
            else:
                job.result, job.state = outcome, "done"
            job.ended.set()

    @staticmethod
    def _follow_in_time(worker: Worker, job: Job, minutes: float) -> object:
        deadline = time.monotonic() + 60 * minutes
        timer = _later(60 * minutes, worker.cancel)
        outcome = worker.follow(job)
        timer.cancel()
        if time.monotonic() >= deadline and isinstance(outcome, Exception):
            return GadcoreError(f"This server stops a job after {minutes:g} minutes. Try a smaller one.")
        return outcome


_queues: dict[Lane, JobQueue] = {}
_creating = threading.Lock()


def job_queue(lane: Lane = "train") -> JobQueue:
    """The server's queue for whole runs, or the one for comparisons, which never hold up a Train button.

    Its workers start warming up when it is first asked for. One core stays free for the pages: threads that wait for
    a busy core make training several times slower.
    """
    with _creating:
        if lane not in _queues:
            cores = max(1, joblib.cpu_count(only_physical_cores=True) - 1)
            size = min(cores, MOST_WORKERS) if lane == "compare" or is_shared() else 1
            # Only its owner can cancel a job, so on a shared server none may hold the others up for ever.
            most_minutes = float(os.environ.get("GADCORE_JOB_MINUTES") or 10) if is_shared() else None
            _queues[lane] = JobQueue(lane, size, cores // size, most_minutes)
        return _queues[lane]
