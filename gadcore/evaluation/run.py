"""The one function that turns a spec into a result."""

import time
from threading import Event

from gadcore.evaluation.result import NodeResult
from gadcore.evaluation.spec import RunSpec
from gadcore.node.baselines.shortcut import Shortcut
from gadcore.progress import OnProgress


def run(spec: RunSpec, *, progress: OnProgress | None = None, cancel: Event | None = None) -> NodeResult:
    model = spec.build_detector()
    graph = spec.data.load(progress)
    started = time.perf_counter()
    model.fit(graph, progress=progress, cancel=cancel)
    return NodeResult(
        spec=spec,
        graph=graph,
        settings=model.settings.model_dump(),
        scores=model.decision_score_,
        parts=model.score_parts_,
        losses=[dict(zip(model.loss_names_, row, strict=True)) for row in model.losses_.tolist()],
        seconds=time.perf_counter() - started,
        trace=getattr(model, "trace_", []),
        shortcut=Shortcut().fit(graph).decision_score_,
    )
