import numpy as np
from hypothesis import given, strategies
from scipy.sparse.csgraph import connected_components

from gadcore.node.sampler import EMPTY, View, sample
from tests.support import graph_of, small_graphs


def draw(graph, targets, size=4, restart=0.5, seed=0):
    return sample([View(graph.adjacency, restart)], np.array(targets, np.int32), size, np.random.default_rng(seed))


@given(small_graphs(), strategies.integers(2, 6), strategies.sampled_from([0.0, 0.5, 1.0]))
def test_a_subgraph_is_connected_holds_no_node_twice_and_is_normalised_as_in_eq_1(graph, size, restart):
    subgraphs = draw(graph, range(graph.num_nodes), size, restart)
    for target, (slots, weights) in enumerate(zip(subgraphs.nodes[0], subgraphs.weights[0], strict=True)):
        nodes = slots[slots != EMPTY]
        assert list(slots[: len(nodes)]) == list(nodes) and nodes[0] == target and len(set(nodes)) == len(nodes)
        looped = graph.adjacency.toarray()[np.ix_(nodes, nodes)] + np.eye(len(nodes))
        assert connected_components(looped)[0] == 1
        expected = np.zeros((size, size))
        expected[: len(nodes), : len(nodes)] = looped / np.sqrt(np.outer(looped.sum(1), looped.sum(1)))
        np.testing.assert_allclose(weights, expected, rtol=1e-5)


def test_slots_that_cannot_be_filled_stay_empty():
    nodes = draw(graph_of([(0, 1)], 3), [0, 1, 2]).nodes[0]
    assert nodes.tolist() == [[0, 1, EMPTY, EMPTY], [1, 0, EMPTY, EMPTY], [2, EMPTY, EMPTY, EMPTY]]


def test_a_leaf_reaches_past_its_hub_and_a_hub_picks_its_leaves_evenly():
    star = graph_of([(0, leaf) for leaf in range(1, 11)], 11)
    from_leaf = draw(star, [1] * 200).nodes[0]
    assert (from_leaf[:, 1] == 0).all() and (from_leaf != EMPTY).mean() > 0.99
    shares = np.bincount(draw(star, [0] * 20_000).nodes[0, :, 1:].ravel())[1:] / 60_000
    np.testing.assert_allclose(shares, 0.1, atol=0.005)


def test_the_restart_probability_is_what_it_says():
    # On the path 0-1-2 with 0-3, after a first step to 1 the walk meets 2 before 3 with a chance of p = 1/4 + 3p/8.
    nodes = draw(graph_of([(0, 1), (1, 2), (0, 3)], 4), [0] * 40_000, size=3).nodes[0]
    assert abs((nodes[nodes[:, 1] == 1, 2] == 2).mean() - 0.4) < 0.012
