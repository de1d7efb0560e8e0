"""Every detector, by name. Listing them imports none of them."""

from importlib import import_module
from typing import Any, Literal, NamedTuple

from gadcore.errors import unknown_name
lazy from gadcore.base import Detector

Task = Literal["node", "graph"]


class Entry(NamedTuple):
    title: str
    location: str
    summary: str

    @property
    def task(self) -> Task:
        return "node" if self.location.startswith("node.") else "graph"


DETECTORS = {
    "cvgad": Entry(
        "CVGAD", "node.cvgad:CVGAD", "Contrasts nodes with their surroundings and removes interfering edges."
    ),
    "node-ensemble": Entry(
        "Node ensemble", "node.ensemble.detector:NodeEnsemble", "Four named signals, with no training or settings."
    ),
    "cola": Entry("CoLA", "node.baselines.cola:CoLA", "Contrasts a node with a small subgraph around it."),
    "anemone": Entry("ANEMONE", "node.baselines.anemone:ANEMONE", "CoLA at two scales."),
    "sl-gad": Entry("SL-GAD", "node.baselines.sl_gad:SLGAD", "CoLA that also predicts a node's features."),
    "sub-cr": Entry("Sub-CR", "node.baselines.sub_cr:SubCR", "CoLA with a diffused view and predicted features."),
    "gradate": Entry("GRADATE", "node.baselines.gradate:GRADATE", "ANEMONE on the graph and on a rewired copy."),
    "nlgad": Entry("NLGAD", "node.baselines.nlgad:NLGAD", "ANEMONE, retrained on the most normal nodes."),
    "hcm": Entry("HCM", "node.baselines.hcm:HCM", "Finds nodes whose neighbours look many hops away."),
    "prem": Entry("PREM", "node.baselines.prem:PREM", "Matches a node's features with those around it."),
    "dominant": Entry("DOMINANT", "node.baselines.dominant:DOMINANT", "An autoencoder of features and edges."),
    "shortcut": Entry("Shortcut", "node.baselines.shortcut:Shortcut", "No learning: a high degree or large features."),
    "gladc": Entry("GLADC", "graph.gladc:GLADC", "Rebuilds each graph, and scores how far its encoding moves."),
    "gladc-knn": Entry(
        "GLADC-kNN", "graph.gladc:GLADCNearest", "GLADC's network; the nearest normal graph's distance."
    ),
    "graph-ensemble": Entry(
        "Graph ensemble", "graph.ensemble:GraphEnsemble", "Counts substructures, and finds the nearest normal graph."
    ),
    "glocalkd": Entry("GLocalKD", "graph.baselines.glocalkd:GLocalKD", "A student network imitates a random teacher."),
    "fgsd-if": Entry("FGSD-IF", "graph.baselines.fgsd:FGSDIsolationForest", "Spectral distances; an isolation forest."),
    "fgsd-lof": Entry("FGSD-LOF", "graph.baselines.fgsd:FGSDLocalOutlierFactor", "Spectral distances; local density."),
    "fgsd-ocsvm": Entry("FGSD-OCSVM", "graph.baselines.fgsd:FGSDOneClassSVM", "Spectral distances; a one-class SVM."),
    "graph-size": Entry("Graph size", "graph.baselines.size:GraphSize", "No learning: the number of nodes."),
}

# For a user who names none: the ones that measure best in docs/results.md.
DEFAULT_DETECTORS: dict[Task, str] = {"node": "node-ensemble", "graph": "graph-ensemble"}


def detector_names(task: Task) -> list[str]:
    return [name for name, entry in DETECTORS.items() if entry.task == task]


def entry_for(name: str) -> Entry:
    if name.lower() not in DETECTORS:
        raise unknown_name("detector", name, DETECTORS)
    return DETECTORS[name.lower()]


def detector_class(name: str) -> type[Detector]:
    module, attribute = entry_for(name).location.split(":")
    return getattr(import_module(f"gadcore.{module}"), attribute)


def detector(name: str, **settings: Any) -> Any:
    """Make a detector by name. All take `seed`, `preset`, `device` and `contamination`, beside their own settings."""
    return detector_class(name)(**settings)
