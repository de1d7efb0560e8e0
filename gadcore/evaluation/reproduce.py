"""A run's spec as Python and as a command. Files are named without their folders."""

import shlex
from pprint import pformat
from typing import Any

from gadcore.evaluation.spec import RunSpec
from gadcore.registry import entry_for

READING_FLAGS = {"columns": "--column", "edge_columns": "--edge-column"}


def as_python(spec: RunSpec) -> str:
    values = {"detector": spec.detector} | spec.replace(data=spec.data.without_folders()).model_dump(
        exclude_defaults=True
    )
    arguments = "".join(
        f"    {name}={pformat(value, width=200, sort_dicts=False)},\n" for name, value in values.items()
    )
    return (
        f"import gadcore\n\nspec = gadcore.RunSpec(\n{arguments})\nresult = gadcore.run(spec)\nprint(result.table())\n"
    )


def as_command(spec: RunSpec) -> str:
    """For a POSIX shell."""
    data = spec.data.without_folders()
    options: list[tuple[str, Any]] = [
        ("--nodes", data.nodes),
        ("--size", data.size),
        ("--anomalous-class", data.anomalous_class),
    ]
    for name, value in data.reading.model_dump(exclude_defaults=True).items():
        options += (
            _pairs(READING_FLAGS[name], value) if name in READING_FLAGS else [(f"--{name}".replace("_", "-"), value)]
        )
    if data.injection:
        planted = data.injection.model_dump(exclude_defaults=True, exclude={"protocol", "seed"})
        planted |= {"seed": data.injection.seed} if data.injection.seed != spec.seed else {}
        options += [("--inject", data.injection.protocol), *_pairs("--plant", planted)]
    options += [("--edit", ":".join(map(str, edit))) for edit in data.edits]
    options += [
        ("--model", spec.detector),
        ("--preset", spec.preset),
        ("--seed", spec.seed),
        *_pairs("--set", spec.settings),
    ]
    if entry_for(spec.detector).task == "graph":
        shares = spec.protocol.model_dump(exclude_defaults=True, exclude={"split"})
        options += [("--split", spec.protocol.split), *_pairs("--share", shares)]
    words = ["gadcore", "detect", data.source]
    for flag, value in options:
        if isinstance(value, bool):
            words.append(flag if value else flag.replace("--", "--no-"))
        elif value is not None:
            words += [flag, str(value)]
    return shlex.join([*words, "--out", "scores.csv"])


def _pairs(flag: str, values: dict[str, Any]) -> list[tuple[str, Any]]:
    return [(flag, f"{name}={value}") for name, value in values.items()]
