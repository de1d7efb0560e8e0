"""Every detector on a GPU, against itself on the CPU."""

import numpy as np
import pytest
import torch

from gadcore.data.tensors import unlabelled_collection
from gadcore.graph import batching
from gadcore.graph.probe import one_pass
from gadcore.registry import DETECTORS, detector_names
from tests.support import brief, data_of, ring

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")


@pytest.mark.parametrize("name", DETECTORS)
def test_the_scores_are_the_cpus_and_the_seed_repeats_them(name, data, monkeypatch):
    monkeypatch.setattr(batching, "GPU_CHUNK", batching.CPU_CHUNK)  # dropout draws its masks chunk by chunk
    on_cpu, on_gpu, again = (brief(name, device=device).fit(data) for device in ("cpu", "cuda", "cuda"))
    np.testing.assert_allclose(on_gpu.losses_, on_cpu.losses_, rtol=1e-3, atol=1e-5)
    np.testing.assert_allclose(on_gpu.decision_score_, on_cpu.decision_score_, rtol=1e-2, atol=1e-3)
    np.testing.assert_array_equal(again.decision_score_, on_gpu.decision_score_)


@pytest.mark.parametrize("name", detector_names("node"))
def test_dense_signed_features_train_as_on_the_cpu(name):
    graph = data_of(ring(301), np.random.default_rng(0).normal(size=(301, 120)))
    on_cpu, on_gpu = (brief(name, device=device).fit(graph) for device in ("cpu", "cuda"))
    np.testing.assert_allclose(on_gpu.losses_, on_cpu.losses_, rtol=1e-3, atol=1e-5)


def test_a_node_is_explained_after_training_on_the_gpu(demos):
    on_cpu, on_gpu = (brief("cvgad", device=device).fit(demos["node"]).explain(0) for device in ("cpu", "cuda"))
    np.testing.assert_allclose(on_gpu.matches.contrast, on_cpu.matches.contrast, atol=1e-2)


def test_a_graph_is_followed_through_the_network_on_the_gpu(demos):
    models = (brief("gladc", device=device).fit(demos["graph"]) for device in ("cpu", "cuda"))
    graphs = unlabelled_collection(demos["graph"])
    on_cpu, on_gpu = (one_pass(model, graphs, np.arange(4), seed=0) for model in models)
    assert on_gpu.contrast == pytest.approx(on_cpu.contrast, abs=1e-3)
