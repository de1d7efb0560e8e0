"""A run's spec as the query of a link, and back. A link is a stranger's input."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from gadcore.errors import GadcoreError
from gadcore.evaluation.spec import DataSpec, RunSpec
from gadcore.registry import Task, entry_for

# Pages load a spec's data unasked, so a link names nothing that is slow to make.
LARGEST_DEMO, LARGEST_CLIQUE, MOST_EDITS = 10_000, 100, 200


def as_query(spec: RunSpec) -> dict[str, str]:
    """Empty for a user's own files: no one else has them."""
    if not spec.data.dataset:
        return {}
    return dict(_flattened({"detector": spec.detector} | spec.model_dump(exclude_defaults=True)))


def _flattened(values: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, value in values.items():
        if isinstance(value, dict) and value:
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))


def spec_in(query: Mapping[str, str], task: Task) -> RunSpec | None:
    values: dict[str, Any] = {}
    for key, value in query.items():
        *groups, name = path = key.split(".")
        if path[0] not in RunSpec.model_fields:
            continue
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
        group = values
        for own in groups:
            if not isinstance(group := group.setdefault(own, {}), dict):
                raise GadcoreError(f"It gives '{own}' twice.")
        group[name] = value
    return _checked(RunSpec(**values), task) if values else None


def _checked(spec: RunSpec, task: Task) -> RunSpec:
    data = spec.data
    if not data.dataset or data.as_read() != DataSpec(source=data.source, size=data.size):
        raise GadcoreError("A link can name only a demo or a benchmark.")
    if {data.dataset.task, entry_for(spec.detector).task} != {task}:
        raise GadcoreError("Its data or its detector does not belong on this page.")
    for what, count, limit in (
        ("size", data.size or 0, LARGEST_DEMO),
        ("clique size", data.injection.clique_size if data.injection else 0, LARGEST_CLIQUE),
        ("number of edits", len(data.edits), MOST_EDITS),
    ):
        if count > limit:
            raise GadcoreError(f"Its {what} is {count:,}, and a link's limit is {limit:,}.")
    if "device" in spec.settings:
        raise GadcoreError("A link cannot choose the device.")
    checked = spec.build_detector().settings
    return spec.replace(
        data=data.replace(source=data.source.strip().lower()),
        detector=spec.detector.lower(),
        settings={name: getattr(checked, name) for name in spec.settings},
    )
