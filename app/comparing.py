"""A study that is being run in the app, cell by cell."""

import time

import numpy as np

from gadcore.evaluation.estimate import rough_seconds
from gadcore.evaluation.grid import training_spec
from gadcore.evaluation.records import Record
from gadcore.evaluation.study import Cell, Study
from gadcore.evaluation.summary import Done

from . import caches
from .jobs import job_queue


def expected_seconds(cells: list[Cell]) -> list[float]:
    """Of waiting, for each cell. One that shares an earlier cell's training costs nothing."""
    seconds, seen, workers = [], set(), len(job_queue("compare").workers)
    for cell in cells:
        key = (spec := training_spec(cell.spec)).model_dump_json()
        seconds.append(0 if key in seen else rough_seconds(spec, caches.load(spec.data.as_read())) / workers)
        seen.add(key)
    return seconds


class Comparison:
    def __init__(self, study: Study, cells: list[Cell], owner: str) -> None:
        self.study, self.cells, self._owner = study, cells, owner
        self._expected, self._started, self._cancelled = expected_seconds(cells), time.monotonic(), False
        self._jobs = [job_queue("compare").submit(training_spec(cell.spec), owner) for cell in cells]

    @property
    def is_active(self) -> bool:
        return not self._cancelled and any(job.is_active for job in self._jobs)

    @property
    def done(self) -> Done:
        return [
            (cell, job.result or Record(error=job.error))
            for cell, job in zip(self.cells, self._jobs, strict=True)
            if job.state in ("done", "failed")
        ]

    @property
    def fraction(self) -> float:
        shares = [job.fraction if job.is_active else 1 for job in self._jobs]
        return min(float(np.dot(shares, self._expected)) / sum(self._expected), 1)

    @property
    def seconds_left(self) -> float:
        """The estimate gives way to this machine's own pace as the work goes on."""
        fraction, elapsed = self.fraction, time.monotonic() - self._started
        return (1 - fraction) * (elapsed + 0.1 * sum(self._expected)) / (fraction + 0.1)

    def cancel(self) -> None:
        self._cancelled = True
        for job in reversed(self._jobs):  # the waiting ones first, or each would start as the one before it stops
            job_queue("compare").cancel(job, self._owner)
