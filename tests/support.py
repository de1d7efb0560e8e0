import socket
import time
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import strategies
from torch_geometric.data import Data

import gadcore
from gadcore.data.cleaning import build_graph
from gadcore.registry import detector_class

ROOT = Path(__file__).resolve().parent.parent
SHARED_DATA = ROOT.parent / "shared" / "data"
needs_shared = pytest.mark.skipif(not SHARED_DATA.is_dir(), reason="the benchmark files are not here")

AWKWARD_NAMES = ["href", "</script><script>window.ran=1</script>", "![x](http://127.0.0.1:9/y)", "$x$", "<b>b</b>"]


def brief(name, **settings):
    """The detector on the shortest schedule that still runs all its parts."""
    fields = detector_class(name).Settings.model_fields
    short = {field: 2 for field in fields if field.endswith(("epochs", "rounds", "iterations"))}
    return gadcore.detector(name, **short | settings)


def graph_of(pairs, num_nodes, x=None):
    return build_graph(np.array(pairs, dtype=np.int64).reshape(-1, 2).T, num_nodes, x)


def data_of(pairs, x=None, **more):
    edge_index = torch.tensor(pairs, dtype=torch.long).reshape(-1, 2).T
    return Data(edge_index=edge_index, x=None if x is None else torch.as_tensor(x), **more)


def ring(size):
    return [(node, (node + 1) % size) for node in range(size)]


def pairs_of(edges):
    return {tuple(sorted(pair)) for pair in np.asarray(edges).T.tolist()}


@strategies.composite
def small_graphs(draw, least=2, most=12):
    size = draw(strategies.integers(least, most))
    node = strategies.integers(0, size - 1)
    return graph_of([(0, 1), *draw(strategies.lists(strategies.tuples(node, node), max_size=30))], size)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.05)


def named_edges(graph):
    return {tuple(sorted(str(graph.ids[end]) for end in pair)) for pair in graph.edges.T.tolist()}
