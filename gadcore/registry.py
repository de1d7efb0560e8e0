"""Every detector, by name. Listing them imports none of them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from gadcore.errors import unknown_name

if TYPE_CHECKING:
    from gadcore.base import Detector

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
    "shortcut": Entry("Shortcut", "node.baselines.shortcut:Shortcut", "No learning: a high degree or large features."),
}


def detector_names(task: Task) -> list[str]:
    return [name for name, entry in DETECTORS.items() if entry.task == task]


def detector_class(name: str) -> "type[Detector]":
    if name.lower() not in DETECTORS:
        raise unknown_name("detector", name, DETECTORS)
    module, attribute = DETECTORS[name.lower()].location.split(":")
    return getattr(import_module(f"gadcore.{module}"), attribute)


def detector(name: str, **settings: Any) -> Any:
    """Make a detector by name. All take `seed`, `preset`, `device` and `contamination`, beside their own settings."""
    return detector_class(name)(**settings)
