"""GML, with repeated and directed edges allowed."""

import html
import re
from typing import Any

from gadcore.data.readers.records import Records, record_tables
from gadcore.data.tables.table import Tables
from gadcore.errors import GadcoreError

_TOKEN = re.compile(r'"[^"]*"|#.*|[\[\]]|[^\s\[\]"]+|"')
Pairs = list[tuple[str, Any]]


def read_gml(text: str) -> Tables:
    graphs = [
        value for key, value in _parse(text.replace("\r", "\n")) if key.lower() == "graph" and isinstance(value, list)
    ]
    if len(graphs) != 1:
        raise GadcoreError(f"Expected GML with one 'graph [ … ]', but found {len(graphs)}.")

    def records(kind: str) -> Records:
        return [_record(value) for key, value in graphs[0] if key.lower() == kind and isinstance(value, list)]

    nodes, edges = records("node"), records("edge")
    # networkx numbers the nodes, and keeps their real ids as labels.
    label_of = {node.get("id"): node.get("label") for node in nodes}
    if list(label_of) == list(map(str, range(len(nodes)))) and len(set(filter(None, label_of.values()))) == len(nodes):
        for node in nodes:
            node["id"] = node.pop("label")
        for edge in edges:
            edge |= {end: label_of.get(edge.get(end), edge.get(end)) for end in ("source", "target")}
    return record_tables(edges, nodes, ("directed", "1") in graphs[0])


def _record(pairs: Pairs) -> dict[str, Any]:
    """Nested lists hold drawing details. A repeated key is a vector, but for an id."""
    values: dict[str, list[str]] = {}
    for key, value in pairs:
        if not isinstance(value, list):
            values.setdefault(key, []).append(value)
    return {
        key: own if len(own) > 1 and key not in ("id", "label", "source", "target") else own[0]
        for key, own in values.items()
    }


def _parse(text: str) -> Pairs:
    open_lists: list[Pairs] = [[]]
    key = None
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token[0] == "#":
            continue
        if key is None and token == "]" and len(open_lists) > 1:
            open_lists.pop()
        elif token in ("]", '"') or (key is None and token[0] in '["'):
            raise GadcoreError(f"This is not GML: {token[:20]} is out of place at character {match.start():,}.")
        elif key is None:
            key = token
        elif token == "[":
            open_lists[-1].append((key, inner := list[tuple[str, Any]]()))
            open_lists.append(inner)
            key = None
        else:
            open_lists[-1].append((key, html.unescape(token[1:-1]) if token[0] == '"' else token))
            key = None
    if len(open_lists) > 1 or key is not None:
        raise GadcoreError("The GML ends in the middle of a list. The file may be cut short.")
    return open_lists[0]
