"""Progress reports and cancelling."""

from collections.abc import Callable
from dataclasses import dataclass
from threading import Event
from typing import Any

from gadcore.errors import Cancelled


@dataclass(frozen=True)
class Progress:
    """One report. `losses` comes with each trained epoch, and `iteration` with each finished purification step."""

    stage: str
    fraction: float
    losses: dict[str, float] | None = None
    iteration: Any = None


OnProgress = Callable[[Progress], object]


class Tracker:
    """Counts the work done, reports it, and stops the work when it is cancelled."""

    def __init__(self, progress: OnProgress | None = None, cancel: Event | None = None) -> None:
        self._progress, self._cancel = progress, cancel
        self._done = 0.0
        self.total = 1.0
        self.stage = "Training"

    def advance(self, work: float = 1.0, *, losses: dict[str, float] | None = None, iteration: Any = None) -> None:
        self.check()
        self._done += work
        if self._progress:
            self._progress(Progress(self.stage, min(self._done / self.total, 1.0), losses, iteration))

    def check(self) -> None:
        if self._cancel and self._cancel.is_set():
            raise Cancelled
