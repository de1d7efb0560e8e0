"""A comparison as a value: the arms to run on each dataset with each seed, and the chart that shows them."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, Literal, NamedTuple

from gadcore.evaluation.protocols import Protocol
from gadcore.evaluation.spec import DataSpec, RunSpec
from gadcore.registry import Task, entry_for


class Arm(NamedTuple):
    series: str  # a dot, a line, or a row of a heat map
    detector: str
    settings: Mapping[str, Any] = {}
    x: float | None = None  # its place along a line or a row
    protocol: Protocol = Protocol()
    measure: str = ""  # a yardstick to read off the run, in place of the detector's own score

    @property
    def label(self) -> str:
        return self.series if self.x is None else f"{self.series}, {self.x:g}"


class Cell(NamedTuple):
    arm: Arm
    spec: RunSpec


class Study(NamedTuple):
    title: str
    task: Task
    arms: Sequence[Arm]
    sources: Sequence[str] = ()  # the paper's datasets
    chart: Literal["dots", "lines", "heat", "removal"] = "dots"
    question: str = "Further right is better"  # what to look for in the chart
    axis: str = ""  # what an arm's `x` is

    def cells(self, data: Sequence[DataSpec], preset: str | None, seeds: int) -> list[Cell]:
        """Seed by seed, so that every row has a first figure early. An injection is planted afresh for each seed."""
        return [
            Cell(
                arm,
                RunSpec(
                    data=own.replace(injection=own.injection and own.injection.replace(seed=own.injection.seed + seed)),
                    detector=arm.detector,
                    preset=preset,
                    settings=arm.settings,
                    protocol=arm.protocol,
                    seed=seed,
                ),
            )
            for seed, own, arm in product(range(seeds), data, self.arms)
        ]


def comparison(detectors: Sequence[str], settings: Mapping[str, Sequence[Any]] | None = None) -> Study:
    """Each detector with each combination of these settings' values."""
    combinations = [dict(zip(settings or {}, values, strict=True)) for values in product(*(settings or {}).values())]
    arms = [
        Arm(", ".join([entry_for(name).title, *(f"{key}={value}" for key, value in chosen.items())]), name, chosen)
        for name in dict.fromkeys(name.lower() for name in detectors)
        for chosen in combinations
    ]
    return Study("Detectors side by side", entry_for(detectors[0]).task, arms)
