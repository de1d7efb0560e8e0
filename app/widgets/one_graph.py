"""One graph of a collection, with what the model that scored it made of it."""

import numpy as np
import streamlit as st

from gadcore.evaluation.result import GraphResult
from gadcore.graph.ensemble import Evidence
from gadcore.graph.explanation import rare_parts, reasons
from gadcore.ranking import ranks
from gadcore.viz import palette
from gadcore.viz.collection_charts import matrix
from gadcore.viz.network import mark, member_view_data

from .. import caches
from .chart import chart
from .gallery import show_gallery
from .graph_view import graph_view
from .text import sentences, small_text


def draw_graph(result: GraphResult, scores: np.ndarray, graph: int) -> None:
    collection = result.collection
    kinds, kind_names = collection.kinds
    facts = [f"{collection.sizes[graph]:,} nodes"] + ([] if kinds is None else [f"truth: {kind_names[kinds[graph]]}"])
    if is_tested := graph in result.tested:
        rank = ranks(scores[result.tested])[np.searchsorted(result.tested, graph)]
        facts.insert(0, f"rank {rank:,} of {len(result.tested):,}")
    small_text(f"{collection.names_of(np.array([graph]))[0]}: {', '.join(facts)}")
    errors = result.inside.node_errors if result.inside and is_tested else None
    data, lines = member_view_data(collection, graph, errors), []
    if result.spec.detector == "graph-ensemble" and is_tested:
        member, evidence = collection.graph(graph), _evidence(result, graph)
        edges = np.vstack([np.empty((0, 2), int), *(part.edges for part in rare_parts(member, evidence))])
        drawn = np.array(data["nodeIds"])
        data["marks"] = [mark(drawn, "rare parts", edges[np.isin(edges, drawn).all(axis=1)], palette.ANOMALY)]
        lines = reasons(member, evidence)
    graph_view(data, "one-graph", height=310 if lines else 400)
    sentences(lines)


def _evidence(result: GraphResult, graph: int) -> Evidence:
    return result.model(result.fold_of(graph)).evidence(result.collection.subset(np.array([graph])))


def graph_details(result: GraphResult, graph: int) -> None:
    if not result.inside:
        return
    member = result.collection.subset(np.array([graph]))
    given, rebuilt, nearest = st.columns(3, gap="medium")
    with given:
        chart(matrix(member.adjacency.toarray(), "A: the graph's edges"), "adjacency")
    with rebuilt:
        values = result.model(result.fold_of(graph)).rebuilt_adjacency(member)
        chart(matrix(values, "Â: as the model rebuilds them"), "rebuilt")
        small_text(f"Â runs from {values.min():.2f} to {values.max():.2f}. It is σ(Z Zᵀ), so like nodes get like rows.")
    with nearest:
        st.markdown("**Its nearest training graphs**")
        others = result.inside.nearest[graph]
        show_gallery(caches.gallery(result.collection, others[others >= 0]), "nearest", card=130)
