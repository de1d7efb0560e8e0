"""Nodes and edges as lists of dictionaries, which is how the graph formats and networkx give them."""

from typing import Any

from gadcore.data.tables.table import Tables, from_records
from gadcore.errors import GadcoreError

Records = list[dict[str, Any]]


def record_tables(edges: Records, nodes: Records, is_directed: bool) -> Tables:
    if not nodes and not edges:
        raise GadcoreError("The file holds no nodes and no edges.")
    links = from_records(edges or [{"source": "", "target": ""}], "Edges")
    return Tables(links.rows(slice(len(edges))), from_records(nodes, "Nodes") if nodes else None, is_directed)


def beside(own: dict[str, Any], attributes: dict[str, Any]) -> dict[str, Any]:
    """An attribute that is named like one of the format's own fields never replaces it."""
    taken = {name.casefold() for name in own}
    return own | {
        f"{name} (attribute)" if str(name).casefold() in taken else name: value for name, value in attributes.items()
    }
