"""What every detector promises."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

import gadcore
from gadcore.evaluation.metrics import roc_auc
from gadcore.registry import DETECTORS, detector_names
from tests.support import brief, data_of, ring

every_detector = pytest.mark.parametrize("name", DETECTORS)
node_detectors = pytest.mark.parametrize("name", detector_names("node"))
graph_detectors = pytest.mark.parametrize("name", detector_names("graph"))


def graphs_in(data):
    return data if isinstance(data, list) else [data]


def each(data, change):
    return [change(graph) for graph in data] if isinstance(data, list) else change(data)


@every_detector
def test_one_finite_score_each_and_the_top_share_flagged(name, data):
    model = brief(name, contamination=0.1)
    assert model.fit(data) is model
    scores, flagged = model.decision_score_, model.flagged_
    assert scores.shape == (len(data) if isinstance(data, list) else data.num_nodes,) and np.isfinite(scores).all()
    assert scores[flagged].min() > scores[~flagged].max() and 0.03 < flagged.mean() < 0.17


@every_detector
def test_the_seed_decides_the_scores_on_a_refit_and_beside_other_threads(name, data):
    model = brief(name, seed=3)
    torch_state, numpy_state = torch.get_rng_state(), np.random.get_state()[1].copy()  # noqa: NPY002
    first = model.fit(data).decision_score_
    assert torch.equal(torch_state, torch.get_rng_state()) and (numpy_state == np.random.get_state()[1]).all()  # noqa: NPY002
    with ThreadPoolExecutor(2) as pool:
        for again in pool.map(lambda detector: detector.fit(data), [model, brief(name, seed=3)]):
            np.testing.assert_array_equal(again.decision_score_, first)
    if len(model.losses_):
        assert not np.array_equal(brief(name, seed=4).fit(data).decision_score_, first)


@every_detector
def test_labels_are_never_read_and_the_input_is_never_changed(name, data):
    class Guarded(type(graphs_in(data)[0])):
        def __getattr__(self, key):
            assert key not in ("y", "anomaly_kind", "edge_interferes", "graph_label", "node_class")
            return super().__getattr__(key)

    guarded = each(data, lambda graph: Guarded(**graph.clone().to_dict()))
    np.testing.assert_array_equal(brief(name).fit(guarded).decision_score_, brief(name).fit(data).decision_score_)
    for before, after in zip(graphs_in(data), graphs_in(guarded), strict=True):
        assert set(before.keys()) == set(after.keys())
        assert all(
            torch.equal(value.to_dense(), after[key].to_dense()) for key, value in before if torch.is_tensor(value)
        )


@every_detector
def test_mistakes_are_named(name):
    with pytest.raises(gadcore.GadcoreError, match="call fit first"):
        gadcore.detector(name).decision_score_  # noqa: B018
    with pytest.raises(gadcore.GadcoreError, match=r"Unknown setting 'sede'.*Did you mean 'seed'"):
        gadcore.detector(name, sede=1)
    with pytest.raises(gadcore.GadcoreError, match="'contamination' cannot be 2"):
        gadcore.detector(name, contamination=2)
    with pytest.raises(gadcore.GadcoreError, match="Unknown preset 'fast'"):
        gadcore.detector(name, preset="fast")
    with pytest.raises(gadcore.GadcoreError, match="Expected"):
        gadcore.detector(name).fit("cora")


@every_detector
def test_progress_rises_to_the_end_and_cancelling_leaves_no_result(name, data):
    reports, model, cancel = [], brief(name), threading.Event()
    model.fit(data, progress=reports.append)
    fractions = [report.fraction for report in reports]
    assert fractions == sorted(fractions) and fractions[-1] == pytest.approx(1)
    assert sum(report.losses is not None for report in reports) == len(model.losses_)
    cancel.set()
    with pytest.raises(gadcore.Cancelled):
        model.fit(data, cancel=cancel)
    assert not hasattr(model, "decision_score_")


@node_detectors
def test_higher_means_more_anomalous(name, data):
    floor = 0.5 if name == "hcm" else 0.7  # HCM's published figures are near 0.6
    assert roc_auc(data.y.numpy(), gadcore.detector(name, preset="quick").fit(data).decision_score_) > floor


@node_detectors
def test_storage_direction_and_edge_order_do_not_matter(name, data):
    one_way = data.edge_index[:, data.edge_index[0] > data.edge_index[1]].flip(1)
    other = type(data)(x=data.x.to_dense().double(), edge_index=torch.cat([one_way, one_way[:, :5]], dim=1))
    np.testing.assert_array_equal(brief(name).fit(other).decision_score_, brief(name).fit(data).decision_score_)


AWKWARD_GRAPHS = {
    "two nodes": data_of([(0, 1)], [[1.0], [2.0]]),
    "no features": data_of(ring(9)),
    "301 nodes": data_of(ring(301), np.random.default_rng(0).normal(size=(301, 3))),
    "a star and a stray": data_of([(0, leaf) for leaf in range(1, 7)], torch.eye(8, 40)),
    "a clique": data_of([(a, b) for a in range(5) for b in range(a)], torch.zeros(5, 50)),
    "odd columns": data_of(ring(4), [[1, -1, 7, 2e5], [0, 0, 7, 0], [np.nan, 2, 7, 1e5], [3, 1, 7, 2e5]]),
}


@node_detectors
@pytest.mark.parametrize("case", AWKWARD_GRAPHS)
def test_awkward_graphs_get_finite_scores(name, case):
    assert np.isfinite(brief(name).fit(AWKWARD_GRAPHS[case]).decision_score_).all()


@node_detectors
def test_a_single_node_is_refused_with_the_minimum(name):
    with pytest.raises(gadcore.GadcoreError, match="at least 2 nodes"):
        gadcore.detector(name).fit(data_of([], [[1.0]]))


@graph_detectors
def test_a_score_does_not_depend_on_batch_mates_graph_order_or_node_order(name, data):
    def shuffled(graph):
        new_of = torch.randperm(graph.num_nodes, generator=torch.Generator().manual_seed(0))
        return type(graph)(edge_index=new_of[graph.edge_index], node_label=graph.node_label[new_of.argsort()])

    model, others = brief(name).fit(data[:40]), data[40:]
    scores = model.decision_function(others)
    alone = [model.decision_function([graph])[0] for graph in others]
    for same in (alone, model.decision_function(others[::-1])[::-1], model.decision_function(each(others, shuffled))):
        np.testing.assert_allclose(same, scores, rtol=1e-3, atol=1e-6)
    np.testing.assert_array_equal(brief(name).restore(model.state_).decision_function(others), scores)


@graph_detectors
def test_a_graph_unlike_all_the_training_graphs_scores_above_most_of_them(name):
    training = gadcore.load("demo-molecules", size=60)
    odd = data_of(ring(70) + [(0, leaf) for leaf in range(70, 90)], node_label=torch.full((90,), 17))
    scores = gadcore.detector(name, preset="quick").fit(training[:40]).decision_function([odd, *training[40:]])
    assert scores[0] > np.median(scores[1:])


@graph_detectors
def test_single_nodes_missing_edges_and_unseen_labels_get_finite_scores(name, data):
    odd = [data_of([], node_label=torch.tensor([6])), data_of([(0, 1)], node_label=torch.tensor([99, -4, 6]))]
    assert np.isfinite(brief(name).fit(data).decision_function(odd)).all()
    assert np.isfinite(brief(name).fit(odd).decision_function(data)).all()
    with pytest.raises(gadcore.GadcoreError, match=r"Graph 1 .*has no nodes"):
        brief(name).fit([odd[0], data_of([], num_nodes=0)])
