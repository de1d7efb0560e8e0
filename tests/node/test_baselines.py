"""The baselines' sparse and fused steps against dense arithmetic."""

import numpy as np
import pytest
import torch
from scipy import sparse

import gadcore
from gadcore.data.features import gcn_matrix
from gadcore.learning import BestWeights
from gadcore.node import engine
from gadcore.node.baselines import decoding, dominant, family, hcm, prem, sl_gad, sub_cr
from gadcore.node.sampler import EMPTY, View, sample
from tests.support import data_of, graph_of, ring


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def graph(rng):
    return graph_of(rng.integers(28, size=(50, 2)), 30, sparse.random_array((30, 60), density=0.12, rng=rng))


def test_subgraphs_take_their_block_of_the_whole_graphs_matrix_and_direct_neighbours_first(graph, rng):
    degree, targets = np.maximum(graph.degree, 1), np.arange(30, dtype=np.int32)
    dense = graph.adjacency.toarray() / np.sqrt(np.outer(degree, degree)) + np.eye(30)
    view = View(graph.adjacency, 0.9, near_first=True, matrix=family.propagation(graph.adjacency))
    nodes, weights = sample([view, View(graph.adjacency, matrix=2 * view.matrix, same_nodes=True)], targets, 4, rng)
    for slots, block in zip(nodes[0], weights[0], strict=True):
        filled = slots[slots != EMPTY]
        np.testing.assert_allclose(block, np.pad(dense[np.ix_(filled, filled)], (0, 4 - len(filled))), rtol=1e-6)
        assert graph.degree[slots[0]] < 5 or dense[slots[0], slots].all()
    assert (nodes[1] == nodes[0]).all() and (weights[1] == 2 * weights[0]).all()


@pytest.mark.parametrize("power", [1, 2])
def test_the_sliced_decoder_has_the_errors_and_gradients_of_the_plain_one(graph, rng, power, monkeypatch):
    monkeypatch.setattr(decoding, "CELLS_AT_ONCE", 1)
    decoder, rows = decoding.Decoder(graph.x, 5, rng), rng.integers(30, size=300)
    hidden = torch.tensor(rng.normal(size=(300, 5)), dtype=torch.float32, requires_grad=True)

    def outcome():
        total, norms = decoder(hidden, rows, power)
        return total, norms, torch.autograd.grad(0.3 * total, [hidden, *decoder.parameters()])

    fast = outcome()
    monkeypatch.setattr(decoding, "has_kernels", lambda tensor: False)
    torch.testing.assert_close(fast, outcome(), rtol=1e-4, atol=1e-4)


def test_sl_gad_rebuilds_the_unscaled_target_from_its_masked_subgraph(graph, rng):
    runner = engine.Engine(graph, gadcore.detector("sl-gad", width=6).settings, None)
    network, matrix = sl_gad.Network(runner, graph), family.propagation(graph.adjacency)
    subgraphs = sample([View(graph.adjacency, matrix=matrix)], runner.nodes, 4, rng)
    errors = network.errors(subgraphs, subgraphs.nodes, network.project(runner.nodes))[1]
    x, prelu = torch.tensor(graph.x.toarray()), torch.nn.functional.prelu
    for slots, error in zip(subgraphs.nodes[0], errors, strict=True):
        nodes = slots[slots != EMPTY]
        block, masked = torch.tensor(matrix.toarray()[np.ix_(nodes, nodes)]), x[nodes]
        masked[0] = 0
        hidden = prelu(block @ masked @ network.weight + network.bias, network.slope)
        rebuilt = prelu(network.decoder.linear(block @ hidden), network.decoder.slope)[0]
        torch.testing.assert_close(error, (rebuilt - x[nodes[0]]).norm())


def test_the_diffusion_series_approaches_the_inverse_and_stays_sparse_at_a_hub(graph):
    exact = 0.15 * np.linalg.inv(np.eye(30) - 0.85 * gcn_matrix(graph.adjacency).toarray())
    np.testing.assert_allclose(sub_cr.diffusion(graph.adjacency, 0.15, 1e-8).toarray(), exact, atol=1e-5)
    star = graph_of([(0, leaf) for leaf in range(1, 5000)], 5000)
    assert sub_cr.diffusion(star.adjacency, 0.15).nnz < 4 * 5000


def test_prems_context_and_dominants_structure_error_equal_their_dense_forms(graph, rng):
    z, step = rng.normal(size=(30, 4)).astype(np.float32), gcn_matrix(graph.adjacency)
    twice = (step @ step).toarray()
    context = prem.two_hop_context(step, torch.tensor(z))
    np.testing.assert_allclose(context, (twice - np.diag(twice.diagonal())) @ z, atol=1e-5)
    dense = np.linalg.norm(graph.adjacency.toarray() + np.eye(30) - z @ z.T, axis=1)
    np.testing.assert_allclose(dominant.structure_errors(graph.adjacency, torch.tensor(z)), dense, rtol=1e-4)


def test_hcms_pairs_are_as_far_apart_as_their_class_says(graph, rng):
    hops = sparse.csgraph.shortest_path(graph.adjacency)
    for expected, pairs in enumerate(hcm.hop_pairs(graph, 20, rng), 1):
        assert pairs.shape == (2, 20) and (np.minimum(hops[tuple(pairs)], 3) == expected).all()


def test_nlgad_refines_on_the_most_normal_nodes_alone(monkeypatch):
    data, train, kept = gadcore.inject(gadcore.load("demo")), engine.Engine.train, []

    def spy(self, *arguments, among=None, **options):
        kept.append(among)
        train(self, *arguments, among=among, **options)

    monkeypatch.setattr(engine.Engine, "train", spy)
    gadcore.detector("nlgad", preset="quick", rounds=1).fit(data)
    assert len(kept[-1]) == 240 and data.y[kept[-1]].float().mean() < 0.7 * data.y.float().mean()


def test_the_weights_of_the_least_loss_come_back():
    layer = torch.nn.PReLU()
    best = BestWeights(layer)
    for weight, loss in ((1.0, 5), (2.0, 3), (3.0, 4)):
        layer.weight.data.fill_(weight)
        best.offer(loss)
    best.restore()
    assert layer.weight.item() == 2


@pytest.mark.parametrize("name", ["sub-cr", "gradate", "hcm", "prem", "dominant"])
def test_nothing_is_n_by_n(name):
    """A dense matrix over these nodes would take 32 GB."""
    short = {"epochs": 1, "width": 4} | ({"rounds": 1, "max_targets": 600} if name in ("sub-cr", "gradate") else {})
    assert gadcore.detector(name, **short).fit(data_of(ring(90_000))).decision_score_.shape == (90_000,)
