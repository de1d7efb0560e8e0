import numpy as np
import pytest
import torch

import gadcore
from gadcore.data.tensors import unlabelled_collection
from gadcore.graph.baselines.fgsd import descriptors, spectral_distances
from gadcore.progress import Tracker
from tests.support import data_of, ring


def test_spectral_distances_of_a_triangle_and_of_an_edge_beside_a_stray_node():
    # In a regular graph of degree d, the distance is d times the effective resistance: 2 × 2/3 in a triangle.
    triangle, edge = 1 - np.eye(3), np.array([[0, 1, 0], [1, 0, 0], [0, 0, 0]])
    np.testing.assert_allclose(spectral_distances(triangle[None])[0], 4 / 3 * triangle, atol=1e-12)
    np.testing.assert_allclose(spectral_distances(edge[None])[0, 0], [0, 1, 0.25], atol=1e-12)
    counts = descriptors(unlabelled_collection([data_of(ring(3))]), Tracker())[0]
    assert {place: count for place, count in enumerate(counts) if count} == {0: 3, 13: 6}


def test_glocalkd_scores_equal_its_layers_written_out():
    graphs = [data_of(ring(size), torch.linspace(-1, 2, 2 * size).view(size, 2)) for size in (3, 5, 8)]
    model = gadcore.detector("glocalkd", preset="paper", epochs=2, hidden_width=6, width=4).fit(graphs)

    def plain(network, graph):
        looped, hidden = np.eye(graph.num_nodes), graph.x.numpy()
        looped[tuple(graph.edge_index)] = looped[tuple(graph.edge_index.flip(0))] = 1
        for layer in range(3):
            weight, bias = (model.state_[f"network.{network}.{kind}.{layer}"] for kind in ("weights", "biases"))
            hidden = looped @ hidden @ weight + bias
            if layer < 2:
                hidden = np.maximum(hidden, 0)
                hidden = (hidden - hidden.mean(1, keepdims=True)) / np.sqrt(hidden.var(1, keepdims=True) + 1e-5)
        return hidden / np.linalg.norm(hidden, axis=1, keepdims=True)

    for graph, score in zip(graphs, model.decision_score_, strict=True):
        teacher, student = plain(0, graph), plain(1, graph)
        assert score == pytest.approx(
            np.mean((teacher - student) ** 2) + np.mean((teacher.max(0) - student.max(0)) ** 2), 1e-3
        )


@pytest.mark.parametrize("name", ["gladc", "glocalkd", "fgsd-if"])
def test_a_graph_too_large_for_a_dense_matrix_and_a_lone_graph_are_refused_with_the_limit(name):
    with pytest.raises(gadcore.GadcoreError, match="4,001 nodes, and the limit is 4,000"):
        gadcore.detector(name).fit([data_of(ring(3)), data_of(ring(4001))])
    with pytest.raises(gadcore.GadcoreError, match="at least 2 training graphs"):
        gadcore.detector(name).fit([data_of(ring(3))])
