"""From a catalogue name or a path to a graph or a collection."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from gadcore.data.catalogue import CATALOGUE
from gadcore.data.collection import Collection
from gadcore.data.demo_citations import citation_demo
from gadcore.data.demo_molecules import molecule_demo
from gadcore.data.download import fetch
from gadcore.data.graph import Graph
from gadcore.data.limits import check_limit
from gadcore.data.readers.mat import read_mat
from gadcore.data.readers.planetoid import read_planetoid
from gadcore.data.readers.pt import read_pt
from gadcore.data.readers.tu import read_tu, read_tu_folder, read_tu_zip
from gadcore.errors import GadcoreError, unknown_name
from gadcore.progress import OnProgress

READERS: dict[str, Callable[[bytes], Graph | Collection]] = {
    ".mat": read_mat,
    ".pt": read_pt,
    ".pt.zip": read_pt,
    ".zip": read_tu_zip,
}
DEMOS: dict[str, Callable[..., Graph | Collection]] = {"demo": citation_demo, "demo-molecules": molecule_demo}


def read_source(
    source: str | os.PathLike[str],
    *,
    size: int | None = None,
    anomalous_class: int | None = None,
    progress: OnProgress | None = None,
) -> Graph | Collection:
    """A string that is a catalogue name means that dataset; anything else is a path."""
    name = source.strip().lower() if isinstance(source, str) else ""
    if name in DEMOS:
        data = DEMOS[name]() if size is None else DEMOS[name](size)
    elif size is not None:
        raise GadcoreError("Only a generated demo takes a size.")
    else:
        data = _read_dataset(name, progress) if name in CATALOGUE else _read_path(source)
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
    return replace(READERS[f".{dataset.format}"](*contents.values()), name=name)


def _read_path(source: str | os.PathLike[str]) -> Graph | Collection:
    if not isinstance(source, str | os.PathLike):
        raise GadcoreError(f"A source is a catalogue name or a path, not a {type(source).__name__}.")
    path = Path(source).expanduser()
    if not os.path.exists(path) and str(source) == path.stem:  # noqa: PTH110 - it never raises, even for a long name
        raise unknown_name("dataset", str(source), CATALOGUE)
    try:
        return replace(read_tu_folder(path) if path.is_dir() else _read_file(path), name=path.name)
    except OSError as error:
        raise GadcoreError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except GadcoreError as error:
        raise GadcoreError(f"{path.name or path}: {error}") from error


def _read_file(path: Path) -> Graph | Collection:
    check_limit("bytes", path.stat().st_size, "The file")
    for ending, reader in READERS.items():
        if path.name.lower().endswith(ending):
            return reader(path.read_bytes())
    raise GadcoreError(f"This kind of file is not read. Use a TU folder, or one of: {', '.join(READERS)}.")
