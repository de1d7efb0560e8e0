"""GraphML and GEXF, of any version."""

from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from gadcore.data.readers.records import beside, record_tables
from gadcore.data.tables.table import Tables
from gadcore.errors import GadcoreError


def read_xml_graph(text: str) -> Tables:
    if "<!ENTITY" in text:
        raise GadcoreError("The file declares XML entities, which are never expanded. Save it without them.")
    try:
        root = ElementTree.fromstring(text.lstrip())
    except ElementTree.ParseError as error:
        raise GadcoreError(f"This is not well-formed XML: {error}.") from error
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    graphs = root.findall("graph")
    if root.tag not in ("graphml", "gexf") or len(graphs) != 1:
        raise GadcoreError(f"Expected GraphML or GEXF with one graph, but found <{root.tag}> with {len(graphs)}.")
    if root.find(".//hyperedge") is not None:
        raise GadcoreError("The graph has hyperedges, which are not read. Turn them into plain edges.")
    graph, read = graphs[0], _GraphML(root) if root.tag == "graphml" else _GEXF(root)
    nodes = [beside({"id": node.get("id", "")}, read(node)) for node in graph.iter("node")]
    edges = [
        beside({end: edge.get(end, "") for end in ("source", "target")}, read(edge)) for edge in graph.iter("edge")
    ]
    return record_tables(edges, nodes, "directed" in (graph.get("edgedefault"), graph.get("defaultedgetype")))


class _GraphML:
    def __init__(self, root: Element) -> None:
        keys = root.findall("key")
        self._names = {key.get("id"): key.get("attr.name") or key.get("id", "") for key in keys}
        self._defaults = {
            kind: {
                self._names[key.get("id")]: key.findtext("default", "")
                for key in keys
                if key.get("for", "all") in (kind, "all") and key.find("default") is not None
            }
            for kind in ("node", "edge")
        }

    def __call__(self, element: Element) -> dict[str, str]:
        values = dict(self._defaults[element.tag])
        for data in element.findall("data"):
            if not len(data):
                values[self._names.get(data.get("key")) or data.get("key", "")] = data.text or ""
            elif label := data.findtext(".//NodeLabel"):  # yEd keeps the name among its drawing details
                values["name"] = label.strip()
        return values


class _GEXF:
    def __init__(self, root: Element) -> None:
        self._names: dict[tuple[str | None, str | None], str] = {}
        self._defaults: dict[str | None, dict[str, str]] = {"node": {}, "edge": {}}
        for group in root.iter("attributes"):
            for attribute in group:
                name = self._names[group.get("class"), attribute.get("id")] = attribute.get("title") or attribute.get(
                    "id", ""
                )
                if (default := attribute.findtext("default")) is not None:
                    self._defaults.setdefault(group.get("class"), {})[name] = default

    def __call__(self, element: Element) -> dict[str, str]:
        values = dict(self._defaults[element.tag])
        for value in element.findall("attvalues/attvalue"):
            key = value.get("for") or value.get("id", "")
            values[self._names.get((element.tag, key), key)] = value.get("value", "")
        if element.tag == "node" and "label" in element.attrib:
            values.setdefault("display name", element.attrib["label"])
        return values | ({"weight": element.attrib["weight"]} if "weight" in element.attrib else {})
