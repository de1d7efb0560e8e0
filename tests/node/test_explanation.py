import math

import numpy as np
import pytest

import gadcore
from gadcore.data.editing import apply_edits
from gadcore.data.graph import CONTEXTUAL, STRUCTURAL
from gadcore.evaluation.spec import DataSpec
from gadcore.node.cvgad import CVGADSettings
from gadcore.node.differences import feature_differences
from gadcore.node.probe import Probe
from tests.support import graph_of, needs_shared, pairs_of


@pytest.fixture(scope="module")
def demo():
    return gadcore.run(gadcore.RunSpec(data={"injection": {}}, preset="quick"))


@pytest.fixture(scope="module")
def cora():
    return gadcore.run(gadcore.RunSpec(data={"source": "cora", "injection": {}}, preset="quick"))


def test_a_round_on_four_nodes_worked_by_hand():
    """A star with its centre 0. One feature, already standardised; every weight is 1, and the slope is 1/2."""
    star = graph_of([(0, 1), (0, 2), (0, 3)], 4, [[1.0], [1.0], [-1.0], [-1.0]])
    shapes = {"weight": (1, 2), "bias": (2, 1), "slope": (2,), "bilinear": (2, 1, 1), "offset": (2, 1, 1, 1)}
    values = {"weight": 1, "bias": 0, "slope": 0.5, "bilinear": 1, "offset": 0}
    state = {f"network.{name}": np.full(shapes[name], values[name], np.float32) for name in shapes}
    seen = Probe(star, state, CVGADSettings(width=1)).one_round(0, seed=0)

    spoke = 1 / math.sqrt(4 * 2)
    rows = {0: 0.5 * spoke * (1 - 1 - 1), 1: 1 / 2, 2: 0.5 * -1 / 2, 3: 0.5 * -1 / 2}
    assert seen.nodes[0] == 0 and set(seen.path.ravel()) == set(seen.nodes) == {0, 1, 2, 3}
    np.testing.assert_allclose(seen.adjacency[0], [1 / 4, spoke, spoke, spoke], rtol=1e-6)
    np.testing.assert_allclose(seen.hidden[:, 0], [rows[node] for node in seen.nodes], rtol=1e-6)
    np.testing.assert_allclose(seen.summary[:, 0], [rows[0] / 4, rows[0]], rtol=1e-5)
    assert seen.own.tolist() == [[1], [1]]
    assert seen.similarity[:, 0] == pytest.approx([0.48895, 0.45592], abs=1e-5)


def test_fresh_rounds_agree_with_the_fits_contrast(demo):
    nodes = np.arange(300)
    assert np.abs(demo.contrast_after([], nodes) - demo.parts["contrast"]).mean() < 0.06


def test_a_model_and_a_result_explain_alike_but_only_the_result_knows_the_truth(demo):
    model, node = gadcore.CVGAD(preset="quick").fit(gadcore.inject(gadcore.load("demo"))), demo.scores.argmax()
    own, known = model.explain(f"paper {node}"), demo.explain(node)
    assert own.verdict == "Rank 1 of 300: flagged." and "Caught" in known.verdict
    assert own.features == known.features and own.reasons[:3] == known.reasons[:3]
    assert len(own.removed_edges) == own.parts["detection"] > 0
    for removal in own.removed_edges:
        assert set(model.removed_edges_[removal.iteration - 1][:, removal.rank - 1]) == {node, removal.neighbour}
        assert removal.own_score + removal.neighbour_score == pytest.approx(removal.edge_score)
        assert removal.edge_score >= removal.cut
    for wrong, message in ((300, "0 to 299"), (-1, "0 to 299"), ("nobody", "No node is named")):
        with pytest.raises(gadcore.GadcoreError, match=message):
            model.explain(wrong)


def test_differences_are_in_spreads_and_an_isolated_node_has_none():
    graph = graph_of([(0, 1), (0, 2)], 4, [[2, 1, 5], [0, 300, 5], [0, 300, 5], [2, 1, 5]])
    assert [(one.column, one.gap) for one in feature_differences(graph, 0)] == [(0, 2), (1, pytest.approx(-2))]
    assert "no neighbours" in repr(gadcore.detector("node-ensemble").fit(graph).explain(3))


def test_edits_change_the_graph_and_its_truth_and_the_last_word_counts(demo):
    graph = demo.graph
    first, second, third = np.flatnonzero(graph.y == 0)[[0, 100, 200]].tolist()
    friend = int(graph.neighbours(first)[0])
    edits = [("link", first, second), ("cut", first, friend), ("link", second, third), ("cut", third, second)]
    edited = apply_edits(graph, [*edits, ("copy", third, first)])
    assert pairs_of(edited.edges) ^ pairs_of(graph.edges) == pairs_of([[first, first], [second, friend]])
    assert (edited.x[[third]] != graph.x[[first]]).nnz == 0
    assert edited.anomaly_kind[[first, second, third]].tolist() == [STRUCTURAL, 0, CONTEXTUAL]
    assert (first, second) in pairs_of(edited.edges[:, edited.interfering])
    repaired = apply_edits(graph, [("cut", *ends) for ends in graph.injected_edges.T.tolist()])
    assert (repaired.y == (graph.anomaly_kind == CONTEXTUAL)).all()
    assert DataSpec(edits=edits).load().y is None
    with pytest.raises(gadcore.GadcoreError, match="from 0 to 299"):
        apply_edits(graph, [("link", 0, 300)])


def test_an_anomaly_planted_by_hand_is_caught_after_retraining(demo):
    node = int(demo.scores.argmin())
    strangers = np.flatnonzero(demo.graph.node_class != demo.graph.node_class[node])[::20].tolist()
    data = demo.spec.data.replace(edits=[("copy", node, strangers[0]), *(("link", node, other) for other in strangers)])
    assert "Caught" in gadcore.run(demo.spec.replace(data=data)).explain(node).verdict


@needs_shared
def test_on_cora_the_differing_features_come_from_the_swap(cora):
    before = DataSpec(source="cora").load().x.toarray()
    swapped = np.flatnonzero(cora.graph.anomaly_kind == CONTEXTUAL)
    named = [(node, one.column) for node in swapped for one in cora.explain(node).features if one.gap > 0]
    assert len(named) == 5 * 75 and np.mean([before[cell] == 0 for cell in named]) > 0.95


@needs_shared
def test_on_cora_cutting_the_cliques_lowers_their_members_scores(cora):
    members = np.flatnonzero(cora.graph.anomaly_kind == STRUCTURAL)
    cuts = [("cut", *ends) for ends in cora.graph.injected_edges.T.tolist()]
    change = cora.contrast_after(cuts, members) - cora.contrast_after([], members)
    assert (change < 0).mean() > 0.9 and change.mean() < -0.2
