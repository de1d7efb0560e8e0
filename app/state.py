"""Each owner's choices and work. The server keeps them, so they outlive a page switch and a refresh."""

import threading
from collections.abc import Container
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from gadcore.data.editing import Edit
from gadcore.data.injection import Injection
from gadcore.data.reading import Reading
from gadcore.errors import GadcoreError
from gadcore.evaluation.protocols import Protocol
from gadcore.evaluation.spec import DataSpec, RunSpec
from gadcore.registry import Task

from .comparing import Comparison
from .jobs import Job, job_queue
from .owner import current_owner, saved_runs

MOST_DESKS = 200
SHORT_SIZE, COSTLESS = 500, ("alpha", "beta", "gamma", "removal_share", "variant", "restart", "eta", "tau")
_saving = threading.Lock()  # two saves at once could pick the same free name

# Small cliques suit a graph of 300 nodes, and 2% of its edges is enough to see from the back of a room.
DEMOS: dict[Task, RunSpec] = {
    "node": RunSpec(
        data=DataSpec(injection=Injection(cliques=2, clique_size=6, swaps=12)),
        preset="quick",
        settings={"removal_share": 0.02},
    ),
    "graph": RunSpec(
        data=DataSpec(source="demo-molecules", injection=Injection()), detector="gladc-knn", preset="quick"
    ),
}


def is_short(spec: RunSpec) -> bool:
    """Whether a run may start without a click: it needs no download, and only a few seconds."""
    dataset = spec.data.dataset
    if not dataset or dataset.files or (spec.data.size or 0) > SHORT_SIZE:
        return False
    usual = spec.replace(settings={name: spec.settings[name] for name in COSTLESS if name in spec.settings})
    return spec == usual and spec.preset == "quick"


@dataclass
class Desk:
    """One owner's work on one task."""

    owner: str
    task: Task
    spec: RunSpec  # as the forms stand
    job: Job | None = None  # the latest
    finished: Job | None = None  # the latest that gave a result: cancelling the next one loses nothing
    revision: int = 0  # part of the forms' keys: a new one makes them show the spec again
    comparison: Comparison | None = None
    reading: Reading = field(default_factory=Reading)  # the user's corrections, even while they do not yet load
    corrected_files: tuple[str, str | None] | None = None
    save_error: str = ""
    selected: int | None = None  # the node or graph that is being looked at
    beside: dict[str, Job] = field(default_factory=dict)  # runs to set beside the result, by page
    _edits: tuple[RunSpec | None, list[Edit]] = field(default_factory=lambda: (None, []))

    @property
    def running(self) -> Job | None:
        return self.job if self.job and self.job.is_active else None

    @property
    def result(self) -> Any:
        self._keep_if_done()
        return self.finished and self.finished.result

    def _keep_if_done(self) -> None:
        if self.job and self.job.state == "done":
            self.finished = self.job

    @property
    def shown_spec(self) -> RunSpec:
        """Of what the pages of results show."""
        return (self.running or self.result or self).spec

    @property
    def edits(self) -> list[Edit]:
        """The what-if edits to the result's graph."""
        if self._edits[0] != self.result.spec:
            self._edits = self.result.spec, []
        return self._edits[1]

    def key(self, *parts: object) -> str:
        return "-".join(map(str, (self.task, self.revision, *parts)))

    def adopt(self, spec: RunSpec) -> None:
        self.spec = spec
        self.revision += 1

    def take_up(self, spec: RunSpec) -> None:
        """Follow a link. The last result, which is among the saved runs, must not pass for the link's."""
        self.adopt(spec)
        if not self.running and not (self.result and self.result.spec == spec):
            self.job = self.finished = self.selected = None

    def run_beside(self, purpose: str, spec: RunSpec) -> None:
        self.cancel_beside(purpose)
        self.beside[purpose] = job_queue().submit(spec, f"{self.owner} {purpose}")

    def cancel_beside(self, purpose: str) -> None:
        if job := self.beside.pop(purpose, None):
            job_queue().cancel(job, f"{self.owner} {purpose}")

    def use_data(self, data: DataSpec) -> None:
        """Settings that were chosen for one source do not follow the user to another, nor do edits."""
        if data == self.spec.data.replace(edits=()):
            return
        if data.source != self.spec.data.source:
            self.spec, self.selected = self.spec.replace(settings={}, protocol=Protocol()), None
        self.spec = self.spec.replace(data=data)

    def select(self, item: int | None) -> None:
        self.selected = item

    def selected_among(self, items: Container[int], default: int) -> int:
        return self.selected if self.selected is not None and self.selected in items else default

    def train(self) -> None:
        if not (self.running and self.running.spec == self.spec):
            self.cancel()
            self.job = job_queue().submit(self.spec, self.owner)
            threading.Thread(target=self._save_when_done, args=(self.job,), daemon=True).start()

    def _save_when_done(self, job: Job) -> None:
        job.ended.wait()
        if job.state == "done" and self.owner in job.owners:
            try:
                with _saving:
                    saved_runs(self.owner).keep(job.result)
                self.save_error = ""
            except GadcoreError as error:
                self.save_error = f"This run was not saved, and will be lost when the server stops. {error}"

    def show(self, result: Any) -> None:
        """Take up a saved run."""
        self.cancel()
        self.adopt(result.spec)
        self.finished, self.selected = Job(result.spec, state="done", result=result), None

    def cancel(self) -> None:
        for purpose in list(self.beside):
            self.cancel_beside(purpose)
        self._keep_if_done()
        if self.running:
            job_queue().cancel(self.running, self.owner)
        self.job = None


@st.cache_resource(max_entries=MOST_DESKS, show_spinner=False)
def _desk(owner: str, task: Task) -> Desk:
    return Desk(owner, task, DEMOS[task])


def desk_for(task: Task) -> Desk:
    return _desk(current_owner(), task)
