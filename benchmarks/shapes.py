"""Generated graphs of awkward shapes. All have communities, so that an injection into them can be found."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import sparse

from gadcore.data.cleaning import build_graph
from gadcore.data.graph import Graph

COMMUNITIES, INSIDE = 20, 0.9


def _edges(size: int, count: int, rng: np.random.Generator) -> np.ndarray:
    """Node i is in community i mod 20."""
    source, anywhere = rng.integers(size, size=(2, count))
    within = anywhere - anywhere % COMMUNITIES + source % COMMUNITIES
    return np.stack([source, np.where(rng.random(count) < INSIDE, within, anywhere)])


def _words(size: int, columns: int, rng: np.random.Generator) -> sparse.csr_array:
    rows = np.repeat(np.arange(size, dtype=np.int32), rng.integers(10, 30, size))
    words = (columns * rng.random(len(rows), np.float32) ** 3).astype(np.int32) % columns
    own = words - words % COMMUNITIES + rows % COMMUNITIES
    cells = rows, np.where(rng.random(len(rows), np.float32) < 0.7, own, words)
    return sparse.csr_array((np.ones(len(rows), bool), cells), shape=(size, columns)).astype(np.float32)


def communities(size: int, edges_per_node: int = 5, columns: int = 1_000) -> Graph:
    rng = np.random.default_rng(0)
    return build_graph(_edges(size, edges_per_node * size, rng), size, _words(size, columns, rng))


def hubs(size: int = 120_000) -> Graph:
    rng = np.random.default_rng(0)
    spokes = [np.stack([np.full(100_000, hub), rng.permutation(size)[:100_000]]) for hub in range(3)]
    return build_graph(np.hstack([_edges(size, 4 * size, rng), *spokes]), size, _words(size, 1_000, rng))


def many_pieces(size: int = 20_000) -> Graph:
    """Five nodes each."""
    rng, source = np.random.default_rng(0), np.repeat(np.arange(size), 2)
    piece, place = np.divmod(source, 5 * COMMUNITIES)
    target = piece * 5 * COMMUNITIES + (place + COMMUNITIES * rng.integers(1, 5, len(source))) % (5 * COMMUNITIES)
    return build_graph(np.stack([source, target]), size, _words(size, 1_000, rng))


def dense_signed(size: int = 20_000, columns: int = 500) -> Graph:
    rng = np.random.default_rng(0)
    x = rng.normal(size=(COMMUNITIES, columns))[np.arange(size) % COMMUNITIES] + 3 * rng.normal(size=(size, columns))
    return build_graph(_edges(size, 5 * size, rng), size, x)


SHAPES: dict[str, Callable[[], Graph]] = {
    "300": partial(communities, 300),
    "10k": partial(communities, 10_000),
    "100k": partial(communities, 100_000),
    "1m": partial(communities, 1_000_000),
    "hubs": hubs,
    "dense": partial(communities, 3_000, 400),
    "pieces": many_pieces,
    "wide": partial(communities, 20_000, columns=100_000),
    "signed": dense_signed,
}
