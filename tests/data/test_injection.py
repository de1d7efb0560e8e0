import numpy as np
import pytest
import torch

import gadcore
from gadcore.evaluation.metrics import roc_auc
from tests.support import data_of, needs_shared, pairs_of, ring


@pytest.fixture(scope="module")
def clean():
    return gadcore.load("demo", size=1200)


def test_standard_plants_cliques_and_copies_rows_and_knows_which_edges_interfere(clean):
    injected = gadcore.inject(clean, cliques=3, clique_size=6, swaps=10)
    structural, contextual = (set(np.flatnonzero(injected.anomaly_kind == kind)) for kind in (1, 2))
    assert (len(structural), len(contextual), injected.y.sum()) == (18, 10, 28) and clean.y is None
    before, after = pairs_of(clean.edge_index), pairs_of(injected.edge_index)
    assert before < after and after - before == pairs_of(injected.injected_edge_index)
    assert all(sum(node in edge and set(edge) <= structural for edge in after) >= 5 for node in structural)
    old, new = clean.x.to_dense(), injected.x.to_dense()
    assert set(np.flatnonzero((old != new).any(1))) == contextual
    assert all((old == new[node]).all(1).any() for node in contextual)
    expected = (after - before) | {edge for edge in after if contextual & set(edge)}
    assert pairs_of(injected.edge_index[:, injected.edge_interferes]) == expected


def test_a_swap_copies_the_farthest_row():
    injected = gadcore.inject(data_of(ring(11), torch.arange(11.0)[:, None] ** 2), cliques=0, swaps=6)
    assert all(injected.x[node] == (100 if node**2 < 50 else 0) for node in np.flatnonzero(injected.y))


def test_leak_free_keeps_every_degree_and_every_row_so_the_shortcut_fails(clean):
    injected = gadcore.inject(clean, "leak-free", cliques=6)
    assert torch.equal(injected.edge_index[0].bincount(), clean.edge_index[0].bincount())
    assert sorted(injected.x.to_dense().tolist()) == sorted(clean.x.to_dense().tolist())
    assert set(np.flatnonzero(injected.anomaly_kind == 1)) <= set(injected.injected_edge_index.flatten().tolist())
    shortcut = gadcore.detector("shortcut").fit(injected).decision_score_
    assert roc_auc(injected.y.numpy(), shortcut) == pytest.approx(0.5, abs=0.07)


def test_the_seed_decides_and_about_five_percent_are_planted(clean):
    first, again, other = (gadcore.inject(clean, seed=seed).y for seed in (1, 1, 2))
    assert torch.equal(first, again) and not torch.equal(first, other) and first.sum() == 60


def test_classes_in_y_are_not_taken_for_anomaly_labels():
    injected = gadcore.inject(data_of(ring(90), torch.eye(90), y=torch.arange(90) % 3))
    assert injected.y.sum() == 30 and injected.node_class.tolist() == [0, 1, 2] * 30


@pytest.mark.parametrize(
    ("graph", "settings", "message"),
    [
        (data_of(ring(20), torch.eye(20)), {}, "too small.*30 anomalies.*20 nodes"),
        (data_of(ring(4), torch.eye(4), y=torch.tensor([0, 1, 0, 0])), {}, "already has 1 labelled"),
        (data_of(ring(99)), {"swaps": 3}, "no features to swap"),
        (data_of(ring(99)), {"protocol": "other"}, "'standard' or 'leak-free'"),
        (data_of(ring(99)), {"cliques": 0}, "plants nothing"),
    ],
)
def test_refusals(graph, settings, message):
    with pytest.raises(gadcore.GadcoreError, match=message):
        gadcore.inject(graph, **settings)


@needs_shared
def test_citeseer_gets_the_published_number():
    assert gadcore.inject(gadcore.load("citeseer")).y.sum() == 150
