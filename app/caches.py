"""What pages compute once and then share. A key is the whole content, so different data never share an entry."""

from typing import Any

import numpy as np
import streamlit as st

from gadcore.data.collection import Collection
from gadcore.data.graph import Graph
from gadcore.evaluation import removal
from gadcore.evaluation.spec import DataSpec
from gadcore.viz import gallery as galleries
from gadcore.viz import scene

KEYS: dict[Any, Any] = {
    Graph: lambda graph: graph.fingerprint,
    Collection: lambda collection: collection.fingerprint,
    DataSpec: DataSpec.model_dump_json,
    np.ndarray: np.ndarray.tobytes,
}


@st.cache_resource(max_entries=6, hash_funcs=KEYS, show_spinner="Loading")
def load(data: DataSpec) -> Any:
    """Another injection does not read the source again."""
    source = data.replace(injection=None, edits=())
    return data.load() if data == source else data.applied_to(load(source))


@st.cache_resource(max_entries=16, hash_funcs=KEYS, show_spinner="Laying out the graph")
def _scene(graph: Graph, nodes: np.ndarray | None, must_show: np.ndarray | None) -> scene.Scene:
    return scene.make_scene(graph, nodes, must_show)


def scene_of(graph: Graph, nodes: np.ndarray | None = None, must_show: np.ndarray | None = None) -> scene.Scene:
    """`must_show` matters only where edges are sampled, so elsewhere all pages share one layout."""
    return _scene(graph, nodes, must_show if graph.num_edges > scene.MOST_EDGES else None)


@st.cache_resource(max_entries=6, hash_funcs=KEYS, show_spinner="Ranking the edges in other ways")
def rival_rankings(graph: Graph) -> dict[str, np.ndarray]:
    return removal.rival_rankings(graph)


@st.cache_resource(max_entries=32, hash_funcs=KEYS, show_spinner=False)
def gallery(collection: Collection, graphs: np.ndarray, captions: list[str] | None = None) -> str:
    return galleries.gallery(collection, graphs, captions)
