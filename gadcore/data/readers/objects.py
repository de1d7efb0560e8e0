"""Graphs that are already in Python: networkx graphs, data frames and matrices."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from gadcore.data.cleaning import graph_from_matrix
from gadcore.data.collection import Collection
from gadcore.data.graph import Graph
from gadcore.data.readers.records import Records, beside, record_tables
from gadcore.data.reading import Reading
from gadcore.data.tables.assembly import assemble, from_table
from gadcore.data.tables.matrix import matrix_tables
from gadcore.data.tables.table import Table, cell_text, from_frame
from gadcore.errors import GadcoreError


def read_object(source: Any, nodes: Any, reading: Reading) -> Graph | Collection:
    is_matrix = isinstance(source, np.ndarray) or sparse.issparse(source)
    if is_matrix and not isinstance(nodes, Table | pd.DataFrame):
        return graph_from_matrix(source, nodes)
    nodes = node_table(nodes)
    if is_matrix:
        return assemble(matrix_tables(source, None, "The matrix"), nodes, reading)
    if isinstance(source, pd.DataFrame):
        if len(source) and set(source.index) == set(source.columns) and reading.matrix is not False:
            names = list(map(cell_text, source.index))
            return assemble(matrix_tables(source[source.index].to_numpy(), names, "The data frame"), nodes, reading)
        return from_table(from_frame(source.reset_index(drop=True), "The data frame"), nodes, reading)
    if _is_networkx(source):
        return assemble(record_tables(*_records(source), source.is_directed()), nodes, reading)
    if isinstance(source, list | tuple) and source and all(map(_is_networkx, source)):
        return assemble(record_tables(*_many_records(source), any(own.is_directed() for own in source)), nodes, reading)
    raise GadcoreError(
        "A source is a catalogue name or a path, a networkx graph or a list of them, a data frame or a matrix; "
        f"not a {type(source).__name__}."
    )


def node_table(nodes: Any) -> Table | None:
    if nodes is None or isinstance(nodes, Table):
        return nodes
    if not isinstance(nodes, pd.DataFrame | np.ndarray):
        raise GadcoreError(f"The nodes are a path, a data frame or an array, not a {type(nodes).__name__}.")
    frame = pd.DataFrame(nodes)
    # An index that is not the plain count of the rows may hold the ids.
    is_plain = frame.index.equals(pd.RangeIndex(len(frame)))
    return from_frame(frame if is_plain else frame.rename_axis(frame.index.name or "index"), "The node table")


def _is_networkx(value: Any) -> bool:
    return hasattr(value, "is_multigraph")


def _records(graph: Any) -> tuple[Records, Records]:
    ids = {node: cell_text(node) for node in graph}
    if len(set(ids.values()) - {""}) < len(ids):
        raise GadcoreError("Two nodes are spelled alike, as 1 and '1' are, or one has an empty name. Rename it.")
    edges = [
        beside({"source": ids[one], "target": ids[other]}, values) for one, other, values in graph.edges(data=True)
    ]
    return edges, [beside({"id": ids[node]}, values) for node, values in graph.nodes(data=True)]


def _many_records(graphs: list[Any] | tuple[Any, ...]) -> tuple[Records, Records]:
    """A graph's own attributes, among them its label, stand in each of its edges' rows."""
    names = [str(graph.name) for graph in graphs]
    ids = names if len(set(names) - {""}) == len(graphs) else list(map(str, range(len(graphs))))
    all_edges, all_nodes = [], []
    for name, graph in zip(ids, graphs, strict=True):
        if not len(graph):
            raise GadcoreError(f"Graph {name} has no nodes. Leave it out.")
        edges, nodes = _records(graph)
        own = beside(
            {"graph id": name},
            {key: value for key, value in graph.graph.items() if key != "name" and np.isscalar(value)},
        )
        all_edges += [beside(own, edge) for edge in edges or [{"source": nodes[0]["id"], "target": ""}]]
        all_nodes += [beside({"graph id": name}, node) for node in nodes]
    return all_edges, all_nodes
