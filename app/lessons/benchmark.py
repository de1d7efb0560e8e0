"""Is the benchmark too easy? Scores that learn nothing, beside the papers' methods."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

import gadcore
from gadcore.data.collection import Collection
from gadcore.data.demo_molecules import molecule_demo
from gadcore.data.features import row_norms
from gadcore.data.graph import KIND_NAMES
from gadcore.data.injection import Injection
from gadcore.evaluation.spec import DataSpec, RunSpec
from gadcore.viz import palette, score_charts
from gadcore.viz.collection_charts import size_histogram
from gadcore.viz.explanation_charts import bars
from gadcore.viz.score_charts import Scored
from gadcore.viz.training_charts import degree_histogram

from . import gladc
from .lesson import Choice, Exercise, Lesson, Step, number

DETECTORS = {
    "cvgad": ("CVGAD", palette.MODEL, "solid"),
    "shortcut": ("shortcut", palette.YARDSTICK, "dash"),
    "node-ensemble": ("ensemble", palette.WRONG, "longdash"),
}
PROTOCOLS = ("standard", "leak-free")
GRAPH_SCORES = {"gladc": "eq. 11", "untrained": "eq. 11, untrained", "graph-ensemble": "the ensemble"}


@cache
def on_papers(detector: str, protocol: str) -> Any:
    data = DataSpec(injection=Injection(protocol=protocol, cliques=1, swaps=15))
    return gadcore.run(RunSpec(data=data, detector=detector, preset="quick"))


@cache
def on_molecules(anomalous_class: int, detector: str) -> Any:
    """Class 1 has several rings, and class 0 has one."""
    molecules: Collection = molecule_demo(80)
    rings = np.bincount(molecules.graph_of[molecules.whole.edges[0]]) - molecules.sizes + 1
    labelled = replace(molecules, graph_label=(rings > 1).astype(int), anomalous_class=anomalous_class)
    return gadcore.run(gladc.SPEC if detector == "gladc" else RunSpec(detector=detector), loaded=labelled)


def papers() -> dict[int, str]:
    for protocol in PROTOCOLS:
        for detector in DETECTORS:
            on_papers(detector, protocol)
    _graph_aucs()
    kinds = on_papers("shortcut", "standard").graph.anomaly_kind
    order = np.lexsort([kinds, kinds == 0]).tolist()
    return {node: f"paper {node} ({KIND_NAMES[kinds[node]]})" for node in order}


def _graph_aucs() -> dict[str, list[float]]:
    """With each class in turn as the anomalies."""
    runs = {name: [on_molecules(own, name.replace("untrained", "gladc")) for own in (1, 0)] for name in GRAPH_SCORES}
    return {GRAPH_SCORES[name]: [own.mean_over_folds(own.all_scores[name]) for own in runs[name]] for name in runs}


def _roc(protocol: str) -> Any:
    results = {name: on_papers(name, protocol) for name in DETECTORS}
    return score_charts.roc(
        [
            Scored(title, results[name].graph.y, results[name].scores, *look)
            for name, (title, *look) in DETECTORS.items()
        ]
    )


def traces(choice: Choice) -> Step:
    result, node = on_papers("shortcut", "standard"), choice.item
    measured = {"degree": (r"\deg", result.graph.degree), "feature norm": (r"\|x\|", row_norms(result.graph.x))}
    return Step(
        "Real anomalies are rarely labelled, so benchmarks plant them. The standard recipe leaves traces. A planted "
        "clique gives its members many links. And a swap takes the most distant of 50 papers, which is usually a "
        "long one.\n\nA z-score says how many standard deviations a paper lies above the mean.",
        [
            rf"z_{{{symbol}}} = \frac{{{number(values[node])} - {number(values.mean())}}}{{{number(values.std())}}} "
            rf"\approx {number(result.parts[part][node])}"
            for part, (symbol, values) in measured.items()
        ],
        degree_histogram(result.graph),
    )


def shortcut(choice: Choice) -> Step:
    plain, node = on_papers("shortcut", "standard"), choice.item
    parts = ", ".join(number(values[node]) for values in plain.parts.values())
    return Step(
        "Take the larger of the two z-scores. This *shortcut* learns nothing, and never compares a paper with its "
        "neighbours. Yet see where its curve lies.\n\nThe AUC is the area under it: 1 is perfect, 0.5 is chance.",
        [
            rf"\text{{score}}_{{{node}}} = \max({parts}) = {number(plain.scores[node])}",
            *(
                rf"\text{{AUC, {title}}} = {number(on_papers(name, 'standard').auc)}"
                for name, (title, *_) in DETECTORS.items()
            ),
        ],
        _roc("standard"),
    )


def leak_free(choice: Choice) -> Step:
    return Step(
        "Now plant anomalies that leave no such trace. Some papers keep their number of links, but the links go to "
        "strangers. Others trade words among themselves.\n\nWhat a detector keeps of its AUC is what it really knows "
        "about the graph.",
        [
            rf"\text{{AUC, {title}}}: " + r" \to ".join(number(on_papers(name, own).auc) for own in PROTOCOLS)
            for name, (title, *_) in DETECTORS.items()
        ],
        _roc("leak-free"),
        is_about_one=False,
    )


def size(choice: Choice) -> Step:
    results = on_molecules(1, "gladc"), on_molecules(0, "gladc")
    aucs = [number(result.mean_over_folds(result.yardsticks["graph-size"])) for result in results]
    return Step(
        "Benchmarks of whole graphs take a collection with classes, and call one class anomalous. Let us call it "
        "anomalous to have several rings. Then counting the atoms is enough.\n\nCall the other class anomalous, and "
        "the same score is just as wrong. It has learned nothing about what is normal.",
        [rf"\text{{AUC of size, several rings}} = {aucs[0]}", rf"\text{{AUC of size, one ring}} = {aucs[1]}"],
        size_histogram(results[0].collection),
        is_about_one=False,
    )


def swap_classes(choice: Choice) -> Step:
    aucs = _graph_aucs()
    chart = bars(
        "A detector that learns is high on both sides",
        "the anomalous class",
        "AUC",
        ["several rings", "one ring"],
        aucs,
    )
    return Step(
        "That gives a test for any detector: train it on one class, then on the other. If it learns what is normal, "
        "both AUCs are high and they add up to well over 1. If it ignores its training, they add up to about 1."
        "\n\nSo before you trust an AUC, ask for the shortcut's, and for the untrained network's.",
        [
            rf"\text{{{title}}}: {number(one)} + {number(other)} \approx {number(one + other)}"
            for title, (one, other) in aucs.items()
        ],
        chart.add_hline(0.5, line={"color": palette.GUIDE, "dash": "dot"}).update_yaxes(range=[0, 1.1]),
        is_about_one=False,
    )


LESSON = Lesson(
    "Is the benchmark too easy?",
    "Paper",
    papers,
    {"Traces": traces, "A shortcut": shortcut, "No leak": leak_free, "Size": size, "Swap the classes": swap_classes},
    [
        Exercise(
            "Does CVGAD beat the shortcut on Cora?",
            "scores",
            RunSpec(data=DataSpec(source="cora", injection=Injection()), preset="quick"),
        ),
        Exercise(
            "And on Cora with no leak?",
            "scores",
            RunSpec(data=DataSpec(source="cora", injection=Injection(protocol="leak-free")), preset="quick"),
        ),
        Exercise(
            "Is eq. 11 above chance on BZR?",
            "graph_results",
            RunSpec(data=DataSpec(source="bzr"), detector="gladc", preset="quick"),
        ),
    ],
)
