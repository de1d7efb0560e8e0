"""Every feature on each shape, in Python and at the command line: python -m benchmarks.scale_speed [SHAPE …]"""

import multiprocessing
import resource
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import Any

from threadpoolctl import threadpool_limits

import gadcore
from benchmarks.shapes import SHAPES
from benchmarks.timing import command_cost, gigabytes, report, seconds


def peak() -> str:
    return gigabytes(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)


def in_python(shape: str, detector: str, saved: Path) -> None:
    from gadcore.app.warm_up import warm_baselines

    from gadcore.data.injection import Injection, inject
    from gadcore.viz.report import report_html

    warm_baselines()
    graph: Any = inject(SHAPES[shape](), Injection())
    result: Any = gadcore.run(gadcore.RunSpec(detector=detector, preset="quick"), loaded=graph)
    report(f"{shape}: {detector}", f"{result.seconds:.2f} s, {peak()}, AUC {result.auc:.3f}")
    if detector == "cvgad":
        node = graph.degree.argmax(0, keepdims=True)
        steps: dict[str, Callable[[], object]] = {
            "explain": lambda: repr(result.explain(node[0])),
            "what-if": lambda: result.contrast_after([("copy", node[0], (node[0] + 1) % graph.num_nodes)], node),
            "report": partial(report_html, result),
            "save": partial(gadcore.save_run, result, saved),
            "open": partial(gadcore.open_run, saved),
        }
        report(f"{shape}: {', '.join(steps)}", ", ".join(f"{seconds(step):.2f} s" for step in steps.values()))


def many_graphs() -> None:
    from gadcore.app.warm_up import warm_baselines, warm_graph_detectors

    from gadcore.evaluation.spec import DataSpec

    warm_baselines()
    warm_graph_detectors()
    spec = gadcore.RunSpec(
        data=DataSpec(source="demo-molecules", size=100_000, injection={}), detector="graph-ensemble"
    )
    graphs: Any = spec.data.load()
    result = gadcore.run(spec, loaded=graphs)
    report("100,000 molecules: graph-ensemble, 5 folds", f"{result.seconds:.1f} s, {peak()}, AUC {result.auc:.3f}")
    without = seconds(partial(gadcore.GLADC(epochs=0).fit, graphs))
    report("100,000 molecules: GLADC's set-up and scoring", f"{without:.1f} s, {peak()}")
    one_epoch(graphs)


def one_epoch(graphs: Any) -> None:
    """On one thread, as the floor is: from the end of the first epoch to the end of the second."""
    from benchmarks.graph_speed import OPERATIONS_PER_NODE_AND_EPOCH, product_rate

    ends, cancel = [], Event()

    def note_the_end(_: object) -> None:
        ends.append(time.perf_counter())
        if len(ends) == 2:
            cancel.set()

    model = gadcore.GLADC(epochs=2)
    with threadpool_limits(1), suppress(gadcore.Cancelled):
        floor = graphs.sizes.sum() * OPERATIONS_PER_NODE_AND_EPOCH / product_rate()
        model.fit(graphs, progress=note_the_end, cancel=cancel)
    report("100,000 molecules: one epoch", f"{ends[1] - ends[0]:.1f} s, {(ends[1] - ends[0]) / floor:.2f}× the floor")


def alone(work: Callable[..., None], *arguments: object) -> None:
    """In a process of its own, which has its own peak memory."""
    process = multiprocessing.get_context("spawn").Process(target=work, args=arguments)
    process.start()
    process.join()


def main(names: list[str]) -> None:
    for shape in names or [*SHAPES, "molecules"]:
        if shape == "molecules":
            alone(many_graphs)
            continue
        with TemporaryDirectory() as folder:
            saved = Path(folder) / "run.gadcore"
            for detector in ("cvgad", "node-ensemble"):
                alone(in_python, shape, detector, saved)
            for command in ("detect", "export"):
                report(f"{shape}: gadcore {command}", command_cost(command, str(saved)))


if __name__ == "__main__":
    main(sys.argv[1:])
