"""Node-level detectors against PyOD's CoLA, on cora-injected and one thread: python -m benchmarks.node_speed"""

import sys
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

from benchmarks.timing import command_cost, one_thread, report, seconds

PEER, TWO = "PyOD's CoLA()", "cvgad, paper, on two threads"


def on_two_threads(model: Any, graph: Any) -> None:
    from threadpoolctl import threadpool_limits

    with threadpool_limits(2, "openmp"):
        model.fit(graph)


def main() -> None:
    one_thread()
    # First, while this process is small: a child's peak memory starts from its parent's.
    for command in (
        "--help",
        "detect demo --model cvgad --preset paper",
        "detect citation-injected --model cvgad --preset quick",
    ):
        report(f"gadcore {command}", command_cost(*command.split()))

    from pyod.models.pyg_cola import CoLA
    from torch_geometric import inspector
    from torch_geometric.data import Data

    import gadcore
    from gadcore.registry import detector_names

    # The peer's layers read their annotations, for TorchScript alone, by a private call that Python 3.15 has changed.
    inspector.eval_type = lambda annotation, _: annotation
    graph, demo = gadcore.load("cora-injected"), gadcore.load("demo")
    dense = Data(x=graph.x.to_dense(), edge_index=graph.edge_index)
    names = sys.argv[1:] or detector_names("node")
    fits: dict[str, Callable[[], object]] = {PEER: lambda: CoLA().fit(dense)}
    for name, preset in [("cvgad", "quick"), *((name, "paper") for name in names)]:
        gadcore.detector(name, preset="quick").fit(demo)  # loads the kernels
        fits[f"{name}, {preset}"] = partial(gadcore.detector(name, preset=preset).fit, graph)
    fits[TWO] = partial(on_two_threads, gadcore.CVGAD(), graph)
    with warnings.catch_warnings(action="ignore"):  # in turns, since a shared machine's pace drifts
        turns = [{what: seconds(fit) for what, fit in fits.items()} for _ in range(2)]
    least = {what: min(turn[what] for turn in turns) for what in fits}
    for what, ours in least.items():
        report(what, f"{ours:.2f} s, {ours / least[PEER]:.2f}×")


if __name__ == "__main__":
    main()
