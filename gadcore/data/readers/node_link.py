"""Graphs in JSON: as networkx, D3, vis.js, Cytoscape and graphology write them, or a plain list of edges."""

import json
from typing import Any

from gadcore.data.readers.records import Records, record_tables
from gadcore.data.tables.table import Tables
from gadcore.data.tables.vocabulary import ID, first_named, named_ends
from gadcore.errors import GadcoreError

WRAPPERS = ("elements", "graph", "data", "result", "results")
NESTED = ("data", "attributes", "properties", "metadata")


def read_node_link(text: str) -> Tables:
    document = _parsed(text)
    while isinstance(document, dict) and not _part(document, "links", "edges", "nodes") and _part(document, *WRAPPERS):
        document = _part(document, *WRAPPERS)
    if isinstance(document, list):
        records = _records(document, "an edge")
        edges = [record for record in records if named_ends(record)]
        return record_tables(edges or records, [record for record in records if edges and not named_ends(record)], True)
    if not isinstance(document, dict) or not first_named(document, ("links", "edges")):
        raise GadcoreError("Expected JSON with a list of 'links' or 'edges', and perhaps one of 'nodes'.")
    nodes = _part(document, "nodes", "vertices") or []
    if isinstance(nodes, dict):
        nodes = [{"id": name} | (own if isinstance(own, dict) else {}) for name, own in nodes.items()]
    edges = _records(_part(document, "links", "edges") or [], "an edge")
    return record_tables(edges, _records(nodes, "a node"), _part(document, "directed") is not False)


def _parsed(text: str) -> Any:
    """Numbers stay text, so that long ids keep every digit. One value on each line is read as a list."""
    decoder, rest = json.JSONDecoder(parse_int=str, parse_float=str, strict=False), 0
    values: list[Any] = []
    try:
        while (rest := json.decoder.WHITESPACE.match(text, rest).end()) < len(text) or not values:  # type: ignore[attr-defined]
            value, rest = decoder.raw_decode(text, rest)
            values.append(value)
    except json.JSONDecodeError as error:
        raise GadcoreError(f"This is not valid JSON: {error}.") from error
    except RecursionError as error:
        raise GadcoreError("The JSON is nested too deeply to be a graph.") from error
    return values[0] if len(values) == 1 else values


def _part(document: dict[str, Any], *names: str) -> Any:
    return document.get(first_named(document, names) or "")


def _records(items: Any, what: str) -> Records:
    if not isinstance(items, list):
        raise GadcoreError(f"Expected a list in which each item is {what}.")
    return [_flat(item, what) for item in items]


def _flat(item: Any, what: str) -> dict[str, Any]:
    if not isinstance(item, dict):
        if what == "a node":
            return {"id": item}
        if not isinstance(item, list) or len(item) < 2:
            raise GadcoreError(f"Expected an edge with two ends, but found {str(item)[:40]}.")
        return dict(zip(("source", "target", "weight"), item, strict=False))
    flat: dict[str, Any] = {}
    for name, value in item.items():
        if isinstance(value, dict) and name in NESTED:
            flat |= {key: own for key, own in value.items() if key not in item}
        elif isinstance(value, dict) and what == "an edge":  # D3 puts the nodes themselves into its links
            flat[name] = value.get(first_named(value, (*ID, "index")) or "")
        elif not isinstance(value, dict):
            flat[name] = value
    return flat
