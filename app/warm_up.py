"""Do the imports and the compiling while the user reads, not after a click. As a program, it fills the disk cache."""

import threading
from functools import cache
from importlib import import_module

lazy from gadcore.evaluation.run import run
lazy from gadcore.evaluation.spec import DataSpec, RunSpec
lazy from gadcore.viz.training_charts import loss_curves

lazy from .jobs import job_queue


@cache
def start() -> None:
    threading.Thread(target=_warm_pages, daemon=True).start()


def _warm_pages() -> None:
    job_queue()
    for module in (
        "app.views.purification",
        "app.views.scores",
        "node.cvgad",
        "app.views.graph_results",
        "app.views.learn",
        "app.views.explain",
    ):
        import_module(f"gadcore.{module}")

    loss_curves([{"total": 1.0}]).to_json()  # plotly loads its classes on first use


def warm_detectors() -> None:
    run(RunSpec(settings=dict.fromkeys(("iterations", "epochs", "refine_epochs", "edge_rounds", "rounds"), 1)))


def warm_graph_detectors() -> None:
    run(RunSpec(data=DataSpec(source="demo-molecules", size=10), detector="gladc", settings={"epochs": 1}))


def warm_baselines() -> None:
    for name in ("sl-gad", "dominant"):
        run(RunSpec(detector=name, preset="quick", settings={"epochs": 1}))
    run(RunSpec(detector="node-ensemble"))
    run(RunSpec(data={"source": "demo-molecules", "size": 10}, detector="graph-ensemble"))


if __name__ == "__main__":
    warm_detectors()
    warm_graph_detectors()
    warm_baselines()
