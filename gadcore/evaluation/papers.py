"""The experiments of the two papers, and the ensembles' ablations."""

from collections.abc import Sequence

from gadcore.evaluation.protocols import Protocol
from gadcore.evaluation.study import Arm, Study, comparison
from gadcore.registry import DETECTORS, detector_names

FIVE = [f"{name}-injected" for name in ("cora", "citeseer", "citation", "acm", "pubmed")]
TEN = ["bzr", "cox2", "dhfr", "enzymes", "aids", "imdb-binary", "nci1", "tox21-mmp", "tox21-hse", "tox21-p53"]
SIX = ["bzr", "cox2", "imdb-binary", "nci1", "tox21-mmp", "tox21-hse"]
CVGAD_VARIANTS = {
    "sim": "remove by similarity",
    "ore": "remove all at once",
    "bano": "walk the original twice",
    "bcla": "walk the clean graph twice",
    "ocla": "walk the clean graph alone",
    "con": "contrast alone",
}
GLADC_VARIANTS = {"no-node": "without the node term", "no-graph": "without the graph term", "no-contrast": "without L2"}
BALANCES = (0.0, 0.2, 0.4, 0.6, 0.8, 1.0)


def _ablations(detector: str, variants: dict[str, str]) -> list[Arm]:
    ablated = [Arm(f"{name}: {meaning}", detector, {"variant": name}) for name, meaning in variants.items()]
    return [Arm(DETECTORS[detector].title, detector), *ablated]


def _sweep(title: str, question: str, axis: str, name: str, values: Sequence[float], *rivals: str) -> Study:
    """GLADC along one of its settings, or one of the protocol's."""
    in_protocol = name in Protocol.model_fields
    arms = [
        Arm(DETECTORS[detector].title, detector, x=value, protocol=Protocol(**{name: value}))
        if in_protocol
        else Arm(DETECTORS[detector].title, detector, {name: value}, value)
        for detector in ("gladc", "gladc-knn", *rivals)
        for value in values
    ]
    return Study(title, "graph", arms, SIX, "lines", question, axis)


def _signals(detector: str, signals: Sequence[str], sources: Sequence[str]) -> Study:
    entry = DETECTORS[detector]
    arms = [Arm(entry.title, detector), *(Arm(f"no-{name}", detector, {"variant": f"no-{name}"}) for name in signals)]
    return Study(f"{entry.title}, without each signal", entry.task, arms, sources, question="Which signal is missed?")


STUDIES = {
    "cvgad-table": Study(
        "CVGAD against its baselines (table 1)", "node", comparison(detector_names("node")).arms, FIVE
    ),
    "cvgad-ablations": Study(
        "CVGAD's ablations (table 2)",
        "node",
        _ablations("cvgad", CVGAD_VARIANTS),
        FIVE,
        question="Is the whole method better than each ablation?",
    ),
    "cvgad-balance": Study(
        "CVGAD's balances α and β (figure 3)",
        "node",
        [
            Arm(f"β = {beta:g}", "cvgad", {"alpha": alpha, "beta": beta}, alpha)
            for beta in BALANCES
            for alpha in BALANCES
        ],
        FIVE[1:3],
        "heat",
        "Is the AUC highest away from the borders?",
        "view balance α",
    ),
    "cvgad-removal": Study(
        "CVGAD's removal precision (figures 1b, 1c and 4)",
        "node",
        [Arm("CVGAD", "cvgad")],
        [FIVE[0], FIVE[3]],
        "removal",
    ),
    "gladc-table": Study(
        "GLADC against its baselines (table 2)",
        "graph",
        [*comparison(detector_names("graph")).arms, Arm("GLADC, untrained", "gladc", measure="untrained")],
        TEN,
    ),
    "gladc-ablations": Study(
        "GLADC's ablations (figure 4)",
        "graph",
        _ablations("gladc", GLADC_VARIANTS),
        SIX,
        question="Is the whole method better than each ablation?",
    ),
    "gladc-width": _sweep(
        "GLADC's width (figure 5a)", "Does the width matter?", "width", "width", (32, 64, 128, 256, 512)
    ),
    "gladc-depth": _sweep("GLADC's depth (figure 5b)", "Are two layers best?", "layers", "depth", (1, 2, 3, 4)),
    "gladc-training-share": _sweep(
        "GLADC with fewer training graphs (figure 6)",
        "Do more training graphs help?",
        "share of the training graphs",
        "train_share",
        (0.05, 0.25, 0.5, 0.75, 1.0),
        "glocalkd",
    ),
    "gladc-dirty-training": _sweep(
        "GLADC with anomalies in training (table 3)",
        "Do anomalies in training hurt?",
        "share of the anomalies kept in training",
        "train_anomalies",
        (0.0, 0.05, 0.1, 0.2),
    ),
    "gladc-rare-anomalies": _sweep(
        "GLADC with fewer anomalies in testing (table 4)",
        "Does the AUC hold when anomalies are rare?",
        "share of the anomalies kept in testing",
        "test_anomalies",
        (0.1, 0.25, 0.5, 1.0),
    ),
    "node-signals": _signals("node-ensemble", ("misfit", "size", "ties", "clique"), FIVE[:3]),
    "graph-signals": _signals("graph-ensemble", ("shape", "parts", "attributes"), TEN),
}
