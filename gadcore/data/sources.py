"""From a catalogue name or a path to a graph."""

import os
from dataclasses import replace
from pathlib import Path

from gadcore.data.catalogue import CATALOGUE
from gadcore.data.demo_citations import citation_demo
from gadcore.data.download import fetch
from gadcore.data.graph import Graph
from gadcore.data.limits import check_limit
from gadcore.data.readers.mat import read_mat
from gadcore.data.readers.planetoid import read_planetoid
from gadcore.data.readers.pt import read_pt
from gadcore.errors import GadcoreError, unknown_name
from gadcore.progress import OnProgress

READERS = {".mat": read_mat, ".pt": read_pt, ".pt.zip": read_pt}


def read_source(
    source: str | os.PathLike[str], *, size: int | None = None, progress: OnProgress | None = None
) -> Graph:
    """A string that is a catalogue name means that dataset; anything else is a path."""
    name = source.strip().lower() if isinstance(source, str) else ""
    if size is not None and name != "demo":
        raise GadcoreError("Only the generated demo takes a size.")
    if name == "demo":
        return citation_demo() if size is None else citation_demo(size)
    if name in CATALOGUE:
        return _read_dataset(name, progress)
    if not isinstance(source, str | os.PathLike):
        raise GadcoreError(f"A source is a catalogue name or a path, not a {type(source).__name__}.")
    path = Path(source).expanduser()
    if not path.exists() and str(source) == path.stem:
        raise unknown_name("dataset", str(source), CATALOGUE)
    return _read_file(path)


def _read_dataset(name: str, progress: OnProgress | None) -> Graph:
    dataset = CATALOGUE[name]
    contents = {file: fetch(dataset, file, progress) for file in dataset.files}
    if dataset.format == "planetoid":
        graph = read_planetoid(contents)
    else:
        graph = READERS[f".{dataset.format}"](*contents.values())
    return replace(graph, name=name)


def _read_file(path: Path) -> Graph:
    reader = next((reader for ending, reader in READERS.items() if path.name.lower().endswith(ending)), None)
    try:
        check_limit("bytes", path.stat().st_size, "The file")
        if reader is None:
            raise GadcoreError(f"This kind of file is not read. Use one of: {', '.join(READERS)}.")
        return replace(reader(path.read_bytes()), name=path.name)
    except OSError as error:
        raise GadcoreError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except GadcoreError as error:
        raise GadcoreError(f"{path.name}: {error}") from error
