"""A collection from an edge table with a column of graph ids."""

import zlib
from dataclasses import replace

import numpy as np
import pandas as pd

from gadcore.data.cleaning import build_collection, listed, noted
from gadcore.data.collection import Collection
from gadcore.data.reading import Reading, Roles
from gadcore.data.tables import linking, vocabulary
from gadcore.data.tables.header import trimmed, with_header
from gadcore.data.tables.numbers import Numbers
from gadcore.data.tables.roles import column_with, node_roles
from gadcore.data.tables.table import Table
from gadcore.data.tables.truth import as_flags, categories, folded, read_truth
from gadcore.errors import GadcoreError

JOINT = "\x1f"  # between a graph's id and a node's: each graph may number its nodes afresh


def many_graphs(edges: Table, ends: Roles, nodes: Table | None, reading: Reading) -> Collection:
    graph_column = column_with(ends, "graph") or ""
    source, target = (_ids(edges, graph_column, column_with(ends, role) or "") for role in ("source", "target"))
    links = linking.link(edges, source, target, reading.ignore_case)
    x, node_label, label_names, features, notes, previews = None, None, dict[int, str](), list[str](), list[str](), []
    sources = [(edges, graph_column, ends)]
    if nodes is not None:
        nodes = with_header(trimmed(nodes), lambda row: True)
        given = nodes.given(reading.columns)
        own_graph = (
            column_with(given, "graph")
            or nodes.find(graph_column)
            or vocabulary.first_named(nodes.columns, vocabulary.GRAPH)
        )
        own_id = column_with(given, "id") or vocabulary.first_named(
            set(nodes.columns) - {own_graph or ""}, (*vocabulary.ID, "name")
        )
        if not own_graph or not own_id:
            raise GadcoreError(f"{nodes.title} needs a column of graph ids and one of node ids. Name them (--column).")
        nodes, known = linking.one_row_each(nodes, _ids(nodes, own_graph, own_id))
        links = linking.join(links, known)
        given |= {own_graph: "graph", own_id: "id"}
        given |= {column: "label" for column in [nodes.find(reading.label or JOINT)] if column and reading.label}
        roles, notes = node_roles(nodes, _varying_classes(nodes, own_graph) | given)
        features = [column for column in roles if roles[column] == "number"]
        x = _attributes(nodes, features, reading, len(links.ids))
        node_label, label_names = _node_labels(nodes, roles, len(links.ids))
        if texts := [column for column in roles if roles[column] == "text"]:
            notes.append(f"Not features, as a collection takes no free text: {listed(texts)}.")
        if x is not None and node_label is not None:
            notes.append("The networks read the categories. For the numbers too, set features=all.")
        notes, previews = [*nodes.notes, *notes], [nodes.preview("columns", roles)]
        sources.append((nodes, own_graph, roles))
    graph_of, graph_ids = pd.factorize(links.ids.str.replace(f"(?s){JOINT}.*", "", regex=True))
    collection = replace(
        build_collection(links.edges, graph_of, x, node_label),
        graph_ids=graph_ids.tolist(),
        label_names=label_names,
        feature_names=features or None,
        previews=tuple(previews),
    )
    for table, column, roles in sources:
        if label := column_with(roles, "label"):
            collection = with_truth(collection, _per_graph(table, column, label, graph_ids), label, reading)
            break
    else:
        if reading.label:
            edges.given({reading.label: "label"})
    return noted(collection, *links.notes, *notes)


def with_truth(collection: Collection, values: pd.Series, column: str, reading: Reading) -> Collection:
    flags, notes = read_truth(values, column, reading.anomalous)
    unlabelled = flags < 0 if (flags < 0).any() else None
    return noted(
        replace(collection, graph_label=np.maximum(flags, 0), anomalous_class=1, unlabelled=unlabelled), *notes
    )


def label_column(edges: Table, roles: Roles, reading: Reading) -> str | None:
    """The edge table's column that holds each graph's truth, if it has one."""
    if reading.label:
        return edges.find(reading.label)
    graph = column_with(roles, "graph") or ""
    free = [column for column in edges.columns if column not in roles and as_flags(edges.text(column)) is not None]
    if not (constant := [column for column in free if edges.cells.groupby(graph)[column].nunique().max() == 1]):
        return None
    per_graph = replace(edges, cells=edges.cells.drop_duplicates(graph)[constant])
    return column_with(node_roles(per_graph, {})[0], "label")


def _ids(table: Table, graph_column: str, column: str) -> pd.Series:
    graphs, ids = table.text(graph_column), table.text(column)
    if (blank := ((graphs == "") & (ids != "")).to_numpy()).any():
        raise table.problem(blank.argmax(), f"'{graph_column}' is empty. Name the graph in every row.")
    return (graphs + JOINT + ids).where(ids != "", "")


def _varying_classes(nodes: Table, graph_column: str) -> Roles:
    """A `label` that differs within a graph is the nodes' type, not the graph's truth."""
    named = [column for column in nodes.columns if vocabulary.key(column) in ("label", "nodelabel")]
    return {column: "category" for column in named if nodes.cells.groupby(graph_column)[column].nunique().max() > 1}


def _attributes(nodes: Table, columns: list[str], reading: Reading, count: int) -> np.ndarray | None:
    """Unscaled: a detector scales them by its training graphs, so that other files' graphs can be scored later."""
    if not columns:
        return None
    values = np.column_stack(list(map(Numbers(nodes, reading.decimal), columns)))
    return np.pad(values, ((0, count - len(values)), (0, 0)), constant_values=np.nan)


def _node_labels(nodes: Table, roles: Roles, count: int) -> tuple[np.ndarray | None, dict[int, str]]:
    """One label for each combination of categories. Its number comes from its text, so it is the same in every file."""
    if not (columns := sorted((column for column in roles if roles[column] == "category"), key=vocabulary.key)):
        return None, {}
    joined = nodes.text(columns[0])
    for column in columns[1:]:
        joined = joined + " / " + nodes.text(column)
    codes, names = categories(joined)
    numbers = [
        int(name) if name.isdecimal() and len(name) < 10 else zlib.crc32(folded(name).encode()) for name in names
    ]
    labels = np.array([*numbers, -1])[np.pad(codes, (0, count - len(codes)), constant_values=-1)]
    return labels, {-1: "none", **dict(zip(numbers, names, strict=True))}


def _per_graph(table: Table, graph_column: str, column: str, graph_ids: pd.Index) -> pd.Series:
    pairs = pd.DataFrame({"graph": table.text(graph_column), "label": table.text(column)}).drop_duplicates()
    pairs = pairs.assign(label=pairs["label"].map(folded)).query("label != ''").drop_duplicates()
    if (clashes := pairs["graph"].duplicated()).any():
        raise GadcoreError(
            f"'{column}' differs within the graph '{pairs['graph'][clashes].iloc[0]}', so it is no graph's label."
        )
    return pairs.set_index("graph")["label"].reindex(graph_ids, fill_value="")
