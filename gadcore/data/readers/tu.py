"""Collections in the TU format: NAME_A.txt, NAME_graph_indicator.txt and optional labels and attributes."""

import io
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath

import numpy as np
import pandas as pd

from gadcore.data.cleaning import build_collection
from gadcore.data.collection import Collection
from gadcore.data.limits import check_limit
from gadcore.data.readers.archive import open_zip, refusing
from gadcore.data.readers.text import decode
from gadcore.errors import GadcoreError

PARTS = ("A", "graph_indicator", "graph_labels", "node_labels", "node_attributes")
ENDINGS = tuple(f"_{part}.txt".lower() for part in PARTS)


def read_tu_folder(folder: Path) -> Collection:
    """The files may lie in the folder, or one or two levels down, as in NAME/raw."""
    for pattern in ("*", "*/*", "*/*/*"):
        if found := [path for path in folder.glob(pattern) if _is_part(path.name)]:
            break
    check_limit("bytes", sum(path.stat().st_size for path in found), "The folder")
    _check_one_collection([path.name for path in found])
    return read_tu({path.name: path.read_bytes() for path in found})


def read_tu_zip(content: bytes) -> Collection:
    with refusing("This is not a zip file, or it is damaged or locked. Pack the folder again."):
        archive = open_zip(content)
        contents = {name: archive.read(name) for name in archive.namelist() if _is_part(PurePosixPath(name).name)}
    return read_tu(contents)


def read_tu(contents: Mapping[str, bytes]) -> Collection:
    """One collection, or a pair named NAME_training and NAME_testing, which keeps its split."""
    names = [PurePosixPath(name.replace("\\", "/")).name for name in contents]
    files = {name.lower(): content for name, content in zip(names, contents.values(), strict=True)}
    halves = [_read_arrays(files, prefix) for prefix in _check_one_collection(names)]
    if len(halves) == 2:
        halves[1]["edges"] += len(halves[0]["graph_of"])
        halves[1]["graph_of"] += halves[0]["graph_of"].max() + 1
        if halves[0].keys() != halves[1].keys() or len({np.shape(half.get("x", ()))[1:] for half in halves}) > 1:
            raise GadcoreError(
                "The training and the testing files do not hold the same kinds of labels and attributes."
            )
    arrays = {key: np.concatenate([half[key] for half in halves]) for key in halves[0]}
    collection = build_collection(arrays.pop("edges").T, **arrays)
    if len(halves) == 2:
        return replace(collection, is_test=np.arange(len(collection)) > halves[0]["graph_of"].max())
    return collection


def _is_part(name: str) -> bool:
    return name.lower().endswith(ENDINGS) and not name.startswith("._")


def _check_one_collection(names: list[str]) -> list[str]:
    """The files' common prefix; or two, the training one first."""
    prefixes = sorted((name[: -len("_A.txt")] for name in names if name.lower().endswith("_a.txt")), reverse=True)
    if not prefixes:
        raise GadcoreError("There is no NAME_A.txt with the edges, so this is not a collection in the TU format.")
    is_split = [prefix.lower().rpartition("_")[2] for prefix in prefixes] == ["training", "testing"]
    if len(prefixes) > 1 and not is_split:
        raise GadcoreError(f"There are several collections here: {', '.join(prefixes[::-1])}. Name the folder of one.")
    return prefixes


def _read_arrays(files: Mapping[str, bytes], prefix: str) -> dict[str, np.ndarray]:
    def table(part: str, columns: int | None = None, rows: int | None = None, each: str = "") -> np.ndarray:
        name = f"{prefix}_{part}.txt"
        if name.lower() not in files:
            raise GadcoreError(f"{name} is missing. Put it beside {prefix}_A.txt.")
        values = _numbers(name, files[name.lower()], columns)
        if rows is not None and len(values) != rows:
            raise GadcoreError(f"{name} has {len(values):,} lines, but needs one for each of {rows:,} {each}.")
        return values

    graph_of, edges = table("graph_indicator", 1)[:, 0] - 1, table("A", 2) - 1
    if not len(graph_of) or graph_of.min() < 0:
        raise GadcoreError(f"{prefix}_graph_indicator.txt must give each node's graph, counted from 1.")
    present = np.unique(graph_of)
    if (gaps := present != np.arange(len(present))).any():
        raise GadcoreError(f"{prefix}_graph_indicator.txt gives no node to graph {gaps.argmax() + 1}: it is empty.")
    if (stray := ((edges < 0) | (edges >= len(graph_of))).any(axis=1)).any():
        raise GadcoreError(f"{prefix}_A.txt, row {stray.argmax() + 1}: the nodes are 1 to {len(graph_of):,}.")
    if (across := graph_of[edges[:, 0]] != graph_of[edges[:, 1]]).any():
        raise GadcoreError(f"{prefix}_A.txt, row {across.argmax() + 1}: this edge joins two different graphs.")

    arrays = {"edges": edges, "graph_of": graph_of}
    if f"{prefix}_graph_labels.txt".lower() in files:
        arrays["graph_label"] = table("graph_labels", 1, len(present), "graphs")[:, 0]
    if f"{prefix}_node_labels.txt".lower() in files:
        arrays["node_label"] = table("node_labels", 1, len(graph_of), "nodes")[:, 0]
    if f"{prefix}_node_attributes.txt".lower() in files:
        arrays["x"] = table("node_attributes", None, len(graph_of), "nodes")
    return arrays


def _numbers(name: str, content: bytes, whole_columns: int | None) -> np.ndarray:
    """A table of numbers: of so many columns of whole ones, if that is given."""
    text = decode(content)[0]
    if not text.strip():
        return np.empty((0, whole_columns or 0), np.int64)
    separator = next((mark for mark in ";," if mark in text), r"\s+")
    try:
        cells = pd.read_csv(
            io.StringIO(text, newline=None),
            sep=separator,
            decimal="," if separator == ";" else ".",
            header=None,
            comment="#",
            skipinitialspace=True,
            low_memory=False,
        )
    except ValueError as error:
        raise GadcoreError(f"{name} is not a table of numbers: its lines differ in length.") from error
    values = cells.apply(pd.to_numeric, errors="coerce").to_numpy(np.float64)
    wrong = np.isnan(values) & cells.notna().to_numpy()
    if whole_columns:
        if values.shape[1] != whole_columns:
            raise GadcoreError(f"{name} has {values.shape[1]} numbers on a line, but needs {whole_columns}.")
        wrong = (values != np.round(values)) | (np.abs(values) > 2**53)
    if wrong.any():
        row, column = np.argwhere(wrong)[0]
        kind = "whole number" if whole_columns else "number"
        raise GadcoreError(f"{name}, row {row + 1}: '{cells.iat[row, column]}' is not a {kind}.")
    return values.astype(np.int64) if whole_columns else values
