"""Which reader a user's file goes to."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from gadcore.data.cleaning import noted
from gadcore.data.collection import Collection
from gadcore.data.graph import Graph
from gadcore.data.limits import check_limit
from gadcore.data.readers.delimited import read_delimited
from gadcore.data.readers.gml import read_gml
from gadcore.data.readers.mat import read_mat
from gadcore.data.readers.molecules import read_sdf, read_smi
from gadcore.data.readers.node_link import read_node_link
from gadcore.data.readers.npz import read_npz
from gadcore.data.readers.pt import read_pt
from gadcore.data.readers.text import decode
from gadcore.data.readers.tu import read_tu_folder, read_tu_zip
from gadcore.data.readers.workbook import read_parquet, read_sheets
from gadcore.data.readers.xml_graphs import read_xml_graph
from gadcore.data.reading import Reading
from gadcore.data.stored import RUN_ENDING, read_stored_data
from gadcore.data.tables.assembly import assemble, from_table
from gadcore.data.tables.header import trimmed
from gadcore.data.tables.table import Table, Tables
from gadcore.data.tables.vocabulary import key, named_ends
from gadcore.errors import GadcoreError

WHOLE: dict[str, Callable[[bytes], Graph | Collection]] = {
    ".mat": read_mat,
    ".npz": read_npz,
    ".pt": read_pt,
    ".pt.zip": read_pt,
    ".zip": read_tu_zip,
    RUN_ENDING: read_stored_data,
}
MARKUP: dict[str, Callable[[str], Tables]] = {
    ".graphml": read_xml_graph,
    ".gexf": read_xml_graph,
    ".xml": read_xml_graph,
    ".gml": read_gml,
    ".json": read_node_link,
    ".jsonl": read_node_link,
    ".cyjs": read_node_link,
}
TEXT = (".csv", ".tsv", ".txt", ".tab", ".dat", ".edges", ".edgelist", ".el", ".ncol", ".cites", ".content", "")
TABLES = (*TEXT[:3], ".xlsx", ".parquet")
ENDINGS = (*TABLES, ".graphml", ".gexf", ".gml", ".json", ".mat", ".npz", ".pt", ".cites", ".zip", ".sdf", ".smi")
NODE_SHEETS, EDGE_SHEETS = (
    ("nodes", "node", "vertices", "nodelist"),
    ("edges", "edge", "links", "edgelist", "adjacency"),
)


def companions(path: Path) -> list[Path]:
    """The other files that reading this one reads: a .cites and a .content file go together."""
    other = {".cites": ".content", ".content": ".cites"}.get(path.suffix.lower())
    return [path.with_suffix(other)] if other and path.with_suffix(other).is_file() else []


def read_path(path: Path, nodes: Table | None, reading: Reading) -> Graph | Collection:
    if path.is_dir() and len(pairs := list(path.glob("*.cites"))) == 1:
        path = pairs[0]
    if nodes is None and (others := companions(path)):
        path, content = (path, others[0]) if path.suffix.lower() == ".cites" else (others[0], path)
        nodes = read_node_table(content, reading)
    with _naming(path, nodes.title if nodes is not None else ""):
        return replace(read_tu_folder(path) if path.is_dir() else _read_file(path, nodes, reading), name=path.name)


def read_node_table(path: Path, reading: Reading) -> Table:
    with _naming(path):
        if path.suffix.lower() == ".xlsx":
            sheets = read_sheets(_content(path), path.name)
            return next(
                (table for name, table in sheets.items() if key(name) in NODE_SHEETS), next(iter(sheets.values()))
            )
        if path.suffix.lower() not in (*TEXT, ".parquet"):
            raise GadcoreError(f"A node table is one of: {', '.join(TABLES)}.")
        table = _table(path, reading)
        if path.suffix.lower() != ".content":
            return table
        cells = trimmed(table).cells
        names = ["id", *(f"word {place}" for place in range(1, cells.shape[1] - 1)), "class"][: cells.shape[1]]
        return replace(table, cells=cells.set_axis(names, axis=1), has_header=True)


@contextmanager
def _naming(path: Path, other_file: str = "") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise GadcoreError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except GadcoreError as error:
        if str(error).startswith(tuple(filter(None, (path.name, other_file)))):
            raise
        raise GadcoreError(f"{path.name or path}: {error}") from error


def _content(path: Path, limit: str = "bytes") -> bytes:
    check_limit(limit, path.stat().st_size, "The file")
    if not path.is_file():
        raise GadcoreError("This is not a regular file.")
    return path.read_bytes()


def _table(path: Path, reading: Reading) -> Table:
    if path.suffix.lower() == ".parquet":
        return read_parquet(_content(path), path.name)
    return read_delimited(_content(path), path.name, reading)


def _read_file(path: Path, nodes: Table | None, reading: Reading) -> Graph | Collection:
    ending = ".pt.zip" if path.name.lower().endswith(".pt.zip") else path.suffix.lower()
    if ending in WHOLE:
        if nodes is not None or reading != Reading():
            raise GadcoreError("This kind of file holds its own features and labels, and has no columns to choose.")
        return WHOLE[ending](_content(path))
    if ending in MARKUP:
        text, notes = decode(_content(path, "bytes of markup"), reading.encoding)
        return noted(assemble(MARKUP[ending](text), nodes, reading), *notes)
    if ending in (".sdf", ".mol"):
        return read_sdf(_content(path), path.name, reading)
    if ending == ".smi":
        return read_smi(trimmed(_table(path, reading)), reading)
    if ending == ".xlsx":
        return _read_workbook(read_sheets(_content(path), path.name), nodes, reading)
    if ending == ".cites":
        reading = reading.replace(header=bool(reading.header))
    if ending in (*TEXT, ".parquet"):
        return from_table(_table(path, reading), nodes, reading)
    path.stat()  # a missing file is the likelier mistake
    raise GadcoreError(f"This kind of file is not read. Use a TU folder, or one of: {', '.join(ENDINGS)}.")


def _read_workbook(sheets: dict[str, Table], nodes: Table | None, reading: Reading) -> Graph | Collection:
    node_sheet = next((name for name in sheets if key(name) in NODE_SHEETS), None) if len(sheets) > 1 else None
    others = {name: trimmed(table) for name, table in sheets.items() if name != node_sheet}
    named = [name for name in others if key(name) in EDGE_SHEETS]
    headed = [name for name, table in others.items() if named_ends(table.cells.iloc[0])]
    wide = [name for name, table in others.items() if len(table.columns) > 1 and len(table) > 1]
    if len(chosen := named or headed or wide or list(others)) > 1:
        raise GadcoreError(f"The edges may be in any of the sheets {', '.join(chosen)}. Name theirs Edges.")
    if not node_sheet and len(rest := [name for name in wide if name != chosen[0]]) == 1:
        node_sheet = rest[0] if any(key(cell) in ("id", "nodeid") for cell in others[rest[0]].cells.iloc[0]) else None
    used = (chosen[0], node_sheet if nodes is None else None)
    data = from_table(others[chosen[0]], sheets.get(node_sheet or "") if nodes is None else nodes, reading)
    ignored = [name for name in sheets if name not in used]
    return noted(data, *[f"Sheets ignored: {', '.join(ignored)}."] * bool(ignored))
