"""One graph from its tables."""

from dataclasses import replace

import numpy as np

from gadcore.data.cleaning import build_graph, noted
from gadcore.data.graph import Graph
from gadcore.data.reading import Reading, Roles
from gadcore.data.tables import linking
from gadcore.data.tables.encoding import encode
from gadcore.data.tables.header import node_header, trimmed, with_header
from gadcore.data.tables.roles import column_with, given_roles, node_roles
from gadcore.data.tables.table import Table
from gadcore.data.tables.truth import categories, read_truth
from gadcore.data.tables.vocabulary import key
from gadcore.errors import GadcoreError

MOST_CLASSES = 50  # for a column of categories to colour the drawing


def one_graph(edges: Table, ends: Roles, nodes: Table | None, reading: Reading) -> Graph:
    source, target = (edges.text(column_with(ends, role) or "") for role in ("source", "target"))
    links = linking.link(edges, source, target, reading.ignore_case)
    if nodes is None:
        if reading.label or reading.columns:
            raise GadcoreError("Labels and features come from a node table, and there is none. Add one (--nodes).")
        graph = replace(build_graph(links.edges, len(links.ids)), node_ids=links.ids.tolist())
        return noted(graph, *links.notes, *linking.lookalike_notes(links.ids))

    nodes = trimmed(nodes)
    nodes = with_header(nodes, node_header(nodes, links.ids))
    given = given_roles(nodes, reading)
    if id_column := linking.id_column(nodes, links.ids, given):
        given[id_column] = "id"
        nodes, known = linking.one_row_each(nodes, nodes.text(id_column))
    else:
        known = linking.positions(links.ids, len(nodes))
        nodes = nodes.rows(slice(None), f"The edges name the rows of {nodes.title} by position, from {known[0]}.")
    links = linking.join(links, known)
    roles, role_notes = node_roles(nodes, given)
    x, feature_names, feature_notes = encode(nodes, roles, reading.decimal, len(links.ids))
    graph = replace(
        build_graph(links.edges, len(links.ids), x),
        node_ids=links.ids.tolist(),
        feature_names=feature_names or None,
        previews=(nodes.preview("columns", roles),),
    )
    return noted(_described(graph, nodes, roles, reading), *nodes.notes, *links.notes, *role_notes, *feature_notes)


def _described(graph: Graph, nodes: Table, roles: Roles, reading: Reading) -> Graph:
    """With its display names, its classes and its truth. Nodes past the table's rows have none."""

    def padded(values: np.ndarray) -> np.ndarray:
        return np.pad(values, (0, graph.num_nodes - len(values)), constant_values=-1)

    if column := column_with(roles, "name"):
        names, ids = nodes.text(column).tolist(), list(graph.ids)
        graph = replace(
            graph, node_names=[name or own for name, own in zip(names, ids, strict=False)] + ids[len(names) :]
        )
        # Where the edges only count the rows, the names are what the user knows the nodes by.
        if key(column_with(roles, "id") or "index") == "index" and len(set(graph.node_names or ())) == len(ids):
            graph = replace(graph, node_ids=graph.node_names)
    if column := column_with(roles, "class") or column_with(roles, "category"):
        codes, names = categories(nodes.text(column))
        if len(names) <= MOST_CLASSES:
            graph = replace(graph, node_class=padded(codes), class_names=[f"{column}: {name}" for name in names])
    if column := column_with(roles, "label"):
        y, notes = read_truth(nodes.text(column), column, reading.anomalous)
        graph = noted(replace(graph, y=padded(y)), *notes)
    return graph
