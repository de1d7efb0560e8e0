import tracemalloc

import numpy as np
import pytest
import torch
from scipy import sparse

import gadcore
from gadcore.data.graph import adjacency_from
from gadcore.evaluation.metrics import roc_auc
from gadcore.evaluation.removal import removal_precision, rival_rankings
from gadcore.node import engine
from tests.support import graph_of, needs_shared, pairs_of

SHORT = {"epochs": 2, "refine_epochs": 3, "rounds": 4, "edge_rounds": 2, "iterations": 3}


@pytest.fixture(scope="module")
def demo():
    return gadcore.inject(gadcore.load("demo"))


@pytest.fixture(scope="module")
def model(demo):
    return gadcore.CVGAD(preset="quick").fit(demo)


def test_the_default_is_the_papers_schedule(demo):
    model = gadcore.CVGAD().fit(demo)
    assert model.losses_.shape == (700, 5) and len(model.removed_edges_) == 5
    assert all(edges.shape == (2, round(0.01 * demo.num_edges / 2)) for edges in model.removed_edges_)


def test_each_iteration_removes_the_top_edges_of_eq_12_that_are_still_there(demo, model):
    remaining = pairs_of(demo.edge_index)
    for iteration in model.trace_:
        score = {(u, v): iteration.node_scores[u] + iteration.node_scores[v] for u, v in remaining}
        best = sorted(score, key=score.get, reverse=True)[: iteration.removed_edges.shape[1]]
        assert pairs_of(iteration.removed_edges) == set(best)
        assert iteration.cut == score[best[-1]] and np.isfinite(iteration.edge_scores).sum() == len(remaining)
        remaining -= set(best)


def test_the_score_is_eq_15_with_the_raw_count_of_removed_edges(model):
    counts = np.bincount(np.hstack(model.removed_edges_).ravel(), minlength=300)
    np.testing.assert_allclose(model.decision_score_, 0.8 * model.score_parts_["contrast"] + 0.2 * counts)
    mean = 0.6 * model.score_parts_["node-subgraph"] + 0.4 * model.score_parts_["node-node"]
    assert (model.score_parts_["contrast"] > mean).all()  # eq. 14 adds the spread


def test_the_weights_are_reset_after_each_removal(model):
    for iteration in model.trace_:
        assert iteration.losses[0, 0] == pytest.approx(np.log(2), abs=0.01) and iteration.losses[-1, 0] < 0.55


@pytest.mark.parametrize(
    ("variant", "expected"),
    [("full", "oc"), ("bano", "oo"), ("bcla", "cc"), ("ocla", "c")],
)
def test_variants_walk_their_views_and_score_on_the_original(demo, variant, expected, monkeypatch):
    walked, sample = [], engine.sample
    monkeypatch.setattr(engine, "sample", lambda views, *rest: walked.append(views) or sample(views, *rest))
    model = gadcore.CVGAD(variant=variant, **SHORT).fit(demo)
    original = adjacency_from(demo.edge_index.numpy(), 300)
    graphs = {"o": original, "c": original - adjacency_from(np.hstack(model.removed_edges_), 300)}
    refining, scoring = walked[-SHORT["rounds"] - 1], walked[-1]
    for view, letter in zip([*refining, *scoring], expected + "o", strict=True):
        assert (view.adjacency != graphs[letter]).nnz == 0


def test_ore_removes_as_many_edges_at_once_and_con_ignores_them(demo):
    full, ore, con = (gadcore.CVGAD(variant=variant, **SHORT).fit(demo) for variant in ("full", "ore", "con"))
    assert [edges.shape for edges in ore.removed_edges_] == [np.hstack(full.removed_edges_).shape]
    np.testing.assert_array_equal(con.decision_score_, full.score_parts_["contrast"])


def test_sim_removes_the_least_similar_edge():
    x = np.zeros((4, 40))
    x[[0, 1, 2], 0] = x[3, 1] = 1
    model = gadcore.CVGAD(variant="sim", **SHORT).fit(graph_of([(0, 1), (1, 2), (2, 3)], 4, x))
    assert pairs_of(model.removed_edges_[0]) == {(2, 3)}


def test_isolated_nodes_rank_midway_and_are_counted(demo):
    graph = demo.clone()
    graph.edge_index = graph.edge_index[:, (graph.edge_index >= 10).all(0)]
    model = gadcore.CVGAD(preset="quick").fit(graph)
    assert model.num_isolated_ >= 10
    assert (model.decision_score_[:10] < np.quantile(model.decision_score_, 0.7)).all()


def test_a_path_of_90000_nodes_with_wide_features_needs_nothing_dense():
    size = 90_000
    x = sparse.csr_array((np.ones(size), (np.arange(size), np.arange(size) % 5000)))
    graph = graph_of([(node, node + 1) for node in range(size - 1)], size, x)
    tracemalloc.start()
    model = gadcore.CVGAD(**dict.fromkeys(SHORT, 1), max_targets=3000).fit(graph)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.isfinite(model.decision_score_).all() and peak < 100e6


@pytest.mark.skipif(torch.cuda.is_available(), reason="this machine has the device")
def test_a_missing_device_is_named(demo):
    with pytest.raises(gadcore.GadcoreError, match="'cuda' is not available"):
        gadcore.CVGAD(device="cuda").fit(demo)


@needs_shared
def test_quick_finds_coras_anomalies_and_removes_better_edges_than_similarity():
    result = gadcore.run(gadcore.RunSpec(data={"source": "cora", "injection": {}}, preset="quick"))
    precision = removal_precision(result.graph.interfering, result.trace, rival_rankings(result.graph))
    assert roc_auc(result.graph.y, result.scores) > 0.92
    assert np.mean(precision["this run"]) > 0.72 > max(precision["raw similarity"] + precision["GCN similarity"])


def test_the_scores_are_the_same_on_any_number_of_threads(monkeypatch):
    graph, scores = gadcore.load("demo", size=9000), []
    for threads in (1, 3):
        monkeypatch.setattr("torch.get_num_threads", lambda threads=threads: threads)
        scores.append(
            gadcore.CVGAD(iterations=1, epochs=2, refine_epochs=2, edge_rounds=2, rounds=3).fit(graph).decision_score_
        )
    np.testing.assert_array_equal(*scores)


def test_hashed_feature_columns_still_find_anomalies_and_can_be_explained():
    result = gadcore.run(gadcore.RunSpec(data={"injection": {}}, preset="quick", settings={"max_features": 100}))
    assert len(result.state["network.weight"]) == 100 and result.auc > 0.85
    assert result.explain(int(result.scores.argmin())).matches.positive.mean() > 0.6
