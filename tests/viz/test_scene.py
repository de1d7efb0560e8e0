import json

import numpy as np
import pytest
from hypothesis import given
from scipy.spatial import KDTree

from gadcore.data.sources import read_source
from gadcore.viz import scene as scenes
from gadcore.viz.network import view_data
from gadcore.viz.scene import make_scene, surroundings
from tests.support import graph_of, needs_shared, ring, small_graphs


def nearest(positions, count):
    distances, places = KDTree(positions).query(positions, count + 1)
    return distances[:, 1:], places[:, 1:]


@given(small_graphs())
def test_no_two_nodes_overlap_and_the_drawing_repeats(graph):
    scene = make_scene(graph)
    assert nearest(scene.positions, 1)[0].min() > 0.5 and scene.id == make_scene(graph).id
    json.dumps(view_data(scene), allow_nan=False)


@pytest.mark.parametrize(
    "pairs", [ring(400), [(0, leaf) for leaf in range(400)], [(a, b) for a in range(150) for b in range(a)], []]
)
def test_odd_shapes_are_drawn_apart(pairs):
    assert np.median(nearest(make_scene(graph_of(pairs, 400)).positions, 1)[0]) > 0.6


@pytest.mark.parametrize(("name", "purity"), [("demo", 0.9), pytest.param("cora", 0.6, marks=needs_shared)])
def test_classes_are_drawn_together(name, purity):
    graph = read_source(name)
    neighbours = nearest(make_scene(graph).positions, 10)[1]
    assert (graph.node_class[neighbours] == graph.node_class[:, None]).mean() > purity


def test_a_partial_view_says_what_it_leaves_out():
    graph = graph_of(ring(20), 20)
    scene = make_scene(graph, surroundings(graph, np.array([0]), hops=2))
    assert scene.nodes.tolist() == [0, 1, 2, 18, 19] and scene.left_out == "Showing 5 of 20 nodes and 4 of 20 edges."


def test_sampled_edges_include_the_removed_ones(monkeypatch):
    monkeypatch.setattr(scenes, "MOST_EDGES", 5)
    edge_ids = make_scene(graph_of(ring(50), 50), must_show=np.array([7, 30])).edge_ids
    assert len(edge_ids) == 5 and {7, 30} <= set(edge_ids)
