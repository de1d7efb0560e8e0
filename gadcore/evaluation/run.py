"""The one function that turns a spec into a result."""

import time
from threading import Event
from typing import Any

from gadcore.data.collection import Collection
from gadcore.data.graph import Graph
from gadcore.data.tensors import labelled_collection, labelled_graph
from gadcore.errors import GadcoreError
from gadcore.evaluation.graph_run import run_collection
from gadcore.evaluation.result import GraphResult, NodeResult
from gadcore.evaluation.spec import DataSpec, RunSpec
from gadcore.node.baselines.shortcut import Shortcut
from gadcore.progress import OnProgress
from gadcore.registry import Task, detector_names, entry_for


def run(
    spec: RunSpec, *, progress: OnProgress | None = None, cancel: Event | None = None, loaded: Any = None
) -> NodeResult | GraphResult:
    """`loaded` stands in for `spec.data`: a graph or a list of graphs that the caller already has."""
    spec.build_detector()  # a bad setting is refused before any download
    data = spec.data.load(progress) if loaded is None else loaded
    if not isinstance(data, Graph | Collection):
        data = labelled_collection(data) if isinstance(data, list | tuple) else labelled_graph(data)
        spec = spec.replace(data=DataSpec(source="data from Python"))
    check_task(spec.detector, data)
    if isinstance(data, Collection):
        return run_collection(spec, data, progress, cancel)
    return _run_graph(spec, data, progress, cancel)


def task_of(data: Graph | Collection) -> Task:
    return "node" if isinstance(data, Graph) else "graph"


def check_task(detector: str, data: Graph | Collection) -> None:
    if entry_for(detector).task != (task := task_of(data)):
        what = "one graph" if task == "node" else "a collection of graphs"
        raise GadcoreError(f"'{detector}' does not take {what}. Choose from: {', '.join(detector_names(task))}.")


def _run_graph(spec: RunSpec, graph: Graph, progress: OnProgress | None, cancel: Event | None) -> NodeResult:
    model = spec.build_detector()
    started = time.perf_counter()
    model.fit(graph, progress=progress, cancel=cancel)
    return NodeResult(
        spec=spec,
        graph=graph,
        settings=model.settings.model_dump(),
        scores=model.decision_score_,
        parts=model.score_parts_,
        losses=model.loss_rows_,
        seconds=time.perf_counter() - started,
        trace=getattr(model, "trace_", []),
        state=model.state_,
        shortcut=Shortcut().fit(graph).decision_score_,
    )
