from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
import torch
from hypothesis import given
from scipy import sparse

import gadcore
from gadcore.data.features import cosine_similarity
from gadcore.evaluation.metrics import roc_auc
from gadcore.evaluation.spec import DataSpec
from gadcore.node.ensemble.detector import size_weight
from gadcore.node.ensemble.likeness import _centred_cosine, _fit_with_two_hops, _product
from gadcore.node.ensemble.triangles import Triangles
from gadcore.threads import BLOCK
from tests.support import graph_of, needs_shared, small_graphs


def demo(protocol, **counts):
    return DataSpec(size=1500, injection={"protocol": protocol, **counts}).load()


def ensemble(graph, **settings):
    return gadcore.detector("node-ensemble", **settings).fit(graph)


@given(small_graphs())
def test_triangle_sums_equal_the_matrix_product(graph):
    rng = np.random.default_rng(0)
    weights, corners = rng.random(graph.num_edges), rng.random(graph.num_nodes)
    matrix = np.zeros(graph.adjacency.shape)
    matrix[tuple(graph.edges)] = matrix[tuple(graph.edges[::-1])] = weights
    expected = (matrix * corners @ matrix)[tuple(graph.edges)]
    np.testing.assert_allclose(Triangles(graph).support(weights, corners), expected)


def test_sparse_rows_are_centred_as_dense_ones_are():
    x = sparse.random_array((20, 50), density=0.2, rng=0, dtype=np.float32).tocsr()
    pairs = np.random.default_rng(0).integers(20, size=(2, 30))
    expected = cosine_similarity(x.toarray() - x.mean(axis=0), pairs)
    np.testing.assert_allclose(_centred_cosine(x, pairs), expected, atol=1e-5)


@pytest.mark.parametrize("threads", [1, 3])
def test_the_two_hop_fit_in_blocks_equals_the_plain_equation(threads, monkeypatch):
    monkeypatch.setattr(torch, "get_num_threads", lambda: threads)
    size, rng = 2 * BLOCK + 9, np.random.default_rng(0)
    graph = graph_of(rng.integers(2 * BLOCK, size=(3 * size, 2)), size)  # the last block has no edges
    step, rows = graph.adjacency * np.float32(0.3), rng.normal(size=(size, 7)).astype(np.float32)
    two_hops = step @ step
    around = (step + two_hops - sparse.diags_array(two_hops.diagonal())) @ rows
    expected = (rows * around).sum(axis=1) / np.maximum(np.linalg.norm(around, axis=1), 1e-3)
    np.testing.assert_allclose(_fit_with_two_hops(rows, _product(step, rows), step), expected, atol=1e-4)


def test_size_counts_only_where_it_goes_with_misfit():
    misfit, unrelated = np.random.default_rng(0).normal(size=(2, 4000))
    assert size_weight(misfit, unrelated) == 0 and size_weight(misfit, misfit + unrelated) > 2


@pytest.mark.parametrize(("protocol", "floor"), [("standard", 0.98), ("leak-free", 0.9)])
def test_it_finds_both_injections_even_without_the_size_signal(protocol, floor):
    graph = demo(protocol)
    assert roc_auc(graph.y, ensemble(graph, variant="no-size").decision_score_) > floor


def test_cliques_are_found_without_features_and_named():
    graph = replace(demo("standard", swaps=0), x=None)
    model = ensemble(graph)
    assert roc_auc(graph.y, model.decision_score_) > 0.99
    assert "unlikely clique" in model.explain(graph.y.argmax()).reasons[0]
    assert roc_auc(graph.y, ensemble(graph, variant="no-clique").decision_score_) < 0.9


def test_one_wild_measurement_ranks_first():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(500, 3))
    x[7, 1] = 1e6
    model = ensemble(graph_of(rng.integers(500, size=(1500, 2)), 500, x))
    assert model.decision_score_.argmax() == 7 and "far from the usual" in repr(model.explain(7))


def test_purification_can_follow_the_ensembles_edge_ranking():
    graph = demo("standard")
    trace = gadcore.CVGAD(variant="ensemble", epochs=1, refine_epochs=1, edge_rounds=1, rounds=1).fit(graph).trace_
    removed = np.concatenate([iteration.removed_ids for iteration in trace])
    assert set(removed) == set(np.argsort(-ensemble(graph).edge_scores_)[: len(removed)])
    assert graph.interfering[removed].mean() > 0.9


@needs_shared
def test_cora_with_and_without_the_leak():
    for data, floor in (
        ({"source": "cora-injected"}, 0.98),
        ({"source": "cora", "injection": {"protocol": "leak-free"}}, 0.94),
    ):
        assert gadcore.run(gadcore.RunSpec(data=data, detector="node-ensemble")).auc > floor


def test_features_that_compare_nothing_count_as_none_and_a_lone_node_is_not_extreme():
    graph = graph_of(demo("standard").edges.T, 1503)
    plain = ensemble(graph)
    assert not plain.flagged_[1500:].any()
    for x in (sparse.eye_array(1503), np.ones((1503, 4)), np.tile(np.arange(50) % 7 == 0, (1503, 1))):
        np.testing.assert_array_equal(ensemble(graph_of(graph.edges.T, 1503, x)).decision_score_, plain.decision_score_)


def test_nodes_in_like_places_tie():
    grid = nx.convert_node_labels_to_integers(nx.grid_2d_graph(8, 8))
    scores = ensemble(graph_of(list(grid.edges), 64)).decision_score_.reshape(8, 8)
    assert (scores == scores.T).all() and (scores == scores[::-1]).all() and np.ptp(scores) > 1
