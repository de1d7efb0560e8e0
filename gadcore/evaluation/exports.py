"""What a run removed and what it left, under the user's own ids."""

import re
from xml.sax.saxutils import escape, quoteattr

import numpy as np
import pandas as pd

from gadcore.errors import GadcoreError
from gadcore.evaluation.result import NodeResult, Result
from gadcore.evaluation.tables import removed_edge_table, to_csv

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def purifying(result: Result) -> NodeResult:
    if not isinstance(result, NodeResult) or not result.trace:
        raise GadcoreError(f"{result.spec.detector} removes no edges. Only cvgad does.")
    return result


def _ends(result: NodeResult, edge_ids: np.ndarray) -> dict[str, np.ndarray]:
    ids = np.array(result.graph.ids, dtype=object)
    return dict(zip(("source", "target"), ids[result.graph.edges[:, edge_ids]], strict=True))


def _kept(result: NodeResult) -> np.ndarray:
    removed = np.concatenate([iteration.removed_ids for iteration in result.trace])
    return np.delete(np.arange(result.graph.num_edges), removed)


def removed_csv(result: NodeResult) -> str:
    table = removed_edge_table(result.graph, result.trace)
    return to_csv(table.assign(**_ends(result, table.index.to_numpy())))


def purified_csv(result: NodeResult) -> str:
    return to_csv(pd.DataFrame(_ends(result, _kept(result))))


def purified_graphml(result: NodeResult) -> str:
    """Every node, with its name and its score, and the edges that are left."""
    graph = result.graph
    ids, names = [quoteattr(str(own)) for own in graph.ids], graph.names_of(np.arange(graph.num_nodes))
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
        '<key id="name" for="node" attr.name="label" attr.type="string"/>',
        '<key id="score" for="node" attr.name="anomaly score" attr.type="double"/>',
        '<graph edgedefault="undirected">',
        *(
            f'<node id={own}><data key="name">{escape(name)}</data><data key="score">{score!r}</data></node>'
            for own, name, score in zip(ids, names, result.scores.tolist(), strict=True)
        ),
        *(f"<edge source={ids[one]} target={ids[other]}/>" for one, other in graph.edges[:, _kept(result)].T.tolist()),
        "</graph>\n</graphml>\n",
    ]
    if _NOT_IN_XML.search(text := "\n".join(lines)):
        raise GadcoreError("An id or a name holds a control character, which GraphML cannot. Export CSV instead.")
    return text
