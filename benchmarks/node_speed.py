"""Node-level detectors against PyOD's CoLA, on cora-injected and one thread: python -m benchmarks.node_speed"""

import warnings
from functools import partial

from benchmarks.timing import command_cost, one_thread, report, seconds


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
    from torch_geometric.data import Data

    import gadcore
    from gadcore.registry import detector_names

    graph, demo = gadcore.load("cora-injected"), gadcore.load("demo")
    dense = Data(x=graph.x.to_dense(), edge_index=graph.edge_index)
    with warnings.catch_warnings(action="ignore"):
        peer = seconds(lambda: CoLA().fit(dense), repeats=2)
    report("PyOD's CoLA()", f"{peer:.2f} s")
    for name, preset in [("cvgad", "quick"), *((name, "paper") for name in detector_names("node"))]:
        gadcore.detector(name, preset="quick").fit(demo)  # loads the kernels
        ours = seconds(partial(gadcore.detector(name, preset=preset).fit, graph))
        report(f"{name}, {preset}", f"{ours:.2f} s, {ours / peer:.2f}×")


if __name__ == "__main__":
    main()
