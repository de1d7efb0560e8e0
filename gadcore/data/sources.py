"""From a catalogue name, a path or a Python object to a graph or a collection."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from gadcore.data.catalogue import CATALOGUE
from gadcore.data.collection import Collection
from gadcore.data.demo_citations import citation_demo
from gadcore.data.demo_molecules import molecule_demo
from gadcore.data.download import fetch
from gadcore.data.graph import Graph
from gadcore.data.readers.files import WHOLE, read_node_table, read_path
from gadcore.data.readers.objects import node_table, read_object
from gadcore.data.readers.planetoid import read_planetoid
from gadcore.data.readers.tu import read_tu
from gadcore.data.reading import Reading
from gadcore.errors import GadcoreError, unknown_name
from gadcore.progress import OnProgress

DEMOS: dict[str, Callable[..., Graph | Collection]] = {"demo": citation_demo, "demo-molecules": molecule_demo}


def read_source(
    source: Any,
    *,
    nodes: Any = None,
    reading: Reading | None = None,
    size: int | None = None,
    anomalous_class: int | None = None,
    progress: OnProgress | None = None,
) -> Graph | Collection:
    """A string that is a catalogue name means that dataset; any other is a path."""
    name, reading = source.strip().lower() if isinstance(source, str) else "", reading or Reading()
    if size is not None and name not in DEMOS:
        raise GadcoreError("Only a generated demo takes a size.")
    if name in CATALOGUE and (nodes is not None or reading != Reading()):
        raise GadcoreError(f"'{name}' is a catalogue dataset, with no columns to choose. For a file, write ./{source}.")
    if name in DEMOS:
        data = DEMOS[name]() if size is None else DEMOS[name](size)
    else:
        data = _read_dataset(name, progress) if name in CATALOGUE else _read_own(source, nodes, reading)
    if anomalous_class is None:
        return data
    if isinstance(data, Graph):
        raise GadcoreError("Only a collection of graphs has an anomalous class, and this is one graph.")
    return data.with_anomalous_class(anomalous_class)


def _read_dataset(name: str, progress: OnProgress | None) -> Graph | Collection:
    dataset = CATALOGUE[name]
    contents = {file: fetch(dataset, file, progress) for file in dataset.files}
    if dataset.format == "tu":
        names = {int(label): text for label, text in (pair.split("=") for pair in dataset.label_names.split())}
        return replace(read_tu(contents), name=name, label_names=names)
    if dataset.format == "planetoid":
        return replace(read_planetoid(contents), name=name)
    return replace(WHOLE[f".{dataset.format}"](*contents.values()), name=name)


def _read_own(source: Any, nodes: Any, reading: Reading) -> Graph | Collection:
    if isinstance(nodes, str | os.PathLike):
        nodes = read_node_table(Path(nodes).expanduser(), reading)
    if not isinstance(source, str | os.PathLike):
        return read_object(source, nodes, reading)
    path = Path(source).expanduser()
    if not os.path.exists(path) and str(source) == path.stem:  # noqa: PTH110 - it never raises, even for a long name
        raise unknown_name("dataset", str(source), CATALOGUE)
    return read_path(path, node_table(nodes), reading)
