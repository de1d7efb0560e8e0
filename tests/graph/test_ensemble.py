from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy import sparse
from scipy.spatial.distance import cdist

import gadcore
from gadcore.data.demo_molecules import molecule_demo
from gadcore.data.tensors import unlabelled_collection
from gadcore.evaluation.spec import DataSpec
from gadcore.graph import ensemble
from gadcore.graph.explanation import rare_parts, reasons
from gadcore.graph.neighbours import nearest_distance
from gadcore.graph.substructures import count_matrix, ring_degree, substructure_codes
from tests.support import data_of, ring


def test_substructures_of_a_path_and_a_ring_by_hand():
    graphs = unlabelled_collection([data_of([(0, 1), (1, 2)]), data_of([*ring(3), (0, 3)])])
    assert ring_degree(graphs).tolist() == [0, 0, 0, 2, 2, 2, 0]
    path, ringed = count_matrix(graphs, substructure_codes(graphs, np.zeros(7, int))[:2])[1].toarray()
    # All nodes alike; then by their number of neighbours: 1, 2 and 3.
    assert sorted(zip(path, ringed, strict=True)) == [(0, 1), (1, 2), (2, 1), (3, 4)]


def test_the_nearest_row_is_that_of_all_the_distances():
    rng = np.random.default_rng(0)
    rows = np.float32(rng.random((300, 80)) * (rng.random((300, 80)) < np.geomspace(0.005, 0.9, 80)))
    distances = cdist(rows, rows) + np.diag([np.inf] * 300)
    matrix = sparse.csr_array(rows)
    distance = nearest_distance(matrix, matrix, (rows.astype(float) ** 2).sum(axis=1), np.arange(300))
    np.testing.assert_allclose(distance, distances.min(axis=1), rtol=1e-5)


def test_the_rarest_part_is_the_planted_atom():
    graphs = DataSpec(source="demo-molecules", injection={}).load()
    model = gadcore.detector("graph-ensemble").fit(graphs.subset(np.flatnonzero(graphs.y == 0)))
    atom = graphs.node_label.argmax()
    number = graphs.graph_of[atom]
    evidence, graph = model.evidence(graphs.subset(np.array([number]))), graphs.graph(number)
    assert rare_parts(graph, evidence)[0][:3] == (atom - graphs.starts[number], 0, 0)
    assert "The label odd is in 0 of 216 training graphs." in reasons(graph, evidence)
    assert sum(evidence.signals.values()) == pytest.approx(model.decision_function(graphs)[number])


def test_attributes_tell_graphs_of_one_shape_apart_in_any_unit():
    noise = torch.randn(31, 6, 2, generator=torch.Generator().manual_seed(0))
    noise[30] += 5
    noise[:30, :, 0] = 0.1  # constant in training
    scores = [
        gadcore.detector("graph-ensemble").fit(graphs[:20]).decision_function(graphs[20:])
        for graphs in ([data_of(ring(6), x * torch.tensor([unit, 1])) for x in noise] for unit in (1, 1e4))
    ]
    assert scores[0].argmax() == 10
    np.testing.assert_allclose(*scores, atol=1e-3)


def test_a_large_collection_is_compared_with_a_sample_and_no_graph_with_itself(monkeypatch):
    monkeypatch.setattr(ensemble, "MOST_REFERENCES", 40)
    graphs = molecule_demo(100)
    graphs = replace(graphs, x=np.random.default_rng(0).random((graphs.sizes.sum(), 2), np.float32))
    model = gadcore.detector("graph-ensemble").fit(graphs)
    kept, again = np.isin(np.arange(100), model.state_["kept"]), model.decision_function(graphs)
    np.testing.assert_allclose(model.decision_score_[~kept], again[~kept])
    assert kept.sum() == 40 and (model.decision_score_[kept] > again[kept]).all()
