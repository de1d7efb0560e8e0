"""The way from any source's tables to a graph or a collection."""

from dataclasses import replace

import pandas as pd

from gadcore.data.cleaning import noted
from gadcore.data.collection import Collection
from gadcore.data.graph import Graph
from gadcore.data.readers.molecules import from_smiles, smiles_table
from gadcore.data.reading import Reading
from gadcore.data.tables.header import edge_header, trimmed, with_header
from gadcore.data.tables.linking import edge_roles
from gadcore.data.tables.many_graphs import label_column, many_graphs
from gadcore.data.tables.matrix import as_matrix
from gadcore.data.tables.one_graph import one_graph
from gadcore.data.tables.roles import column_with
from gadcore.data.tables.table import Table, Tables
from gadcore.errors import GadcoreError


def from_table(table: Table, nodes: Table | None, reading: Reading) -> Graph | Collection:
    """A table of edges, an adjacency matrix, or a table of molecules."""
    table = trimmed(table)
    if molecules := smiles_table(table, reading):
        return from_smiles(molecules, reading)
    return assemble(as_matrix(table, reading) or Tables(table), nodes, reading)


def assemble(tables: Tables, nodes: Table | None, reading: Reading) -> Graph | Collection:
    """`nodes` stands in for the source's own node table, whose ids all stay nodes."""
    edges = with_header(tables.edges, edge_header(tables.edges, reading, nodes))
    if not len(edges) and not tables.nodes:
        raise GadcoreError("The file holds no edges.")
    if nodes is not None and tables.nodes is not None:
        edges = _with_lone_nodes(edges, tables.nodes)
    nodes = tables.nodes if nodes is None else nodes
    roles, notes = edge_roles(edges, reading)
    if column_with(roles, "graph") and (label := label_column(edges, roles, reading)):
        roles, notes = edge_roles(edges, reading.replace(edge_columns=roles | {label: "label"}))
    data = (many_graphs if column_with(roles, "graph") else one_graph)(edges, roles, nodes, reading)
    own = tuple(note for note in data.notes if tables.is_directed or not note.startswith("Direction ignored"))
    data = replace(data, notes=own, previews=(edges.preview("edge_columns", roles), *data.previews))
    return noted(data, *edges.notes, *notes)


def _with_lone_nodes(edges: Table, own: Table) -> Table:
    """A node with no edges is kept as a row with one end."""
    if not {"source", "target"} <= set(edges.columns) or "id" not in own.columns:
        return edges
    ends = pd.DataFrame({name: edges.text(name) for name in ("source", "target")})
    ids = own.text("id")
    lone = pd.DataFrame({"source": ids[~ids.isin(ends["source"]) & ~ids.isin(ends["target"])], "target": ""})
    return replace(edges, cells=pd.concat([ends, lone])) if len(lone) else edges
