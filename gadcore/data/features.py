"""Feature matrices, dense or sparse: scaling, stand-ins and row arithmetic."""

from typing import TypeGuard

import numpy as np
from scipy import sparse

from gadcore.data.graph import Features, Graph

WIDE_FROM = 32  # columns
_CELLS_AT_ONCE = 500_000


def features_of(graph: Graph) -> Features:
    return structural_features(graph) if graph.x is None else graph.x


def structural_features(graph: Graph) -> np.ndarray:
    """(n, 5): log degree, and the mean, spread, minimum and maximum of the neighbours' log degrees."""
    own = np.log1p(graph.degree)
    linked = graph.degree > 0
    around, starts, counts = own[graph.adjacency.indices], graph.adjacency.indptr[:-1][linked], graph.degree[linked]
    features = np.zeros((graph.num_nodes, 5), np.float32)
    if linked.any():
        mean = np.add.reduceat(around, starts) / counts
        spread = np.sqrt(np.add.reduceat((around - np.repeat(mean, counts)) ** 2, starts) / counts).round(6)
        extremes = np.minimum.reduceat(around, starts), np.maximum.reduceat(around, starts)
        features[linked] = np.column_stack([own[linked], mean, spread, *extremes])
    return features


def scale_features(x: Features) -> Features:
    """Divide wide, sparse, non-negative rows (words) by their sums; standardise the columns of anything else.

    Wide sparse columns with signs are scaled but not centred, which would make them dense.
    """
    if isinstance(x, np.ndarray):
        return standardise(x)
    if x.shape[1] < WIDE_FROM:
        return standardise(x.toarray())
    wide = x.astype(np.float64)
    if are_words(x):
        return scale_rows(wide, reciprocal(wide.sum(axis=1)))
    return sparse.csr_array(wide @ sparse.diags_array(reciprocal(column_spreads(x))), dtype=np.float32)


def fold_columns(x: Features, most: int | None) -> Features:
    """Sparse columns past `most` are hashed together."""
    if isinstance(x, np.ndarray) or most is None or x.shape[1] <= most:
        return x
    places = np.random.default_rng(0).permutation(x.shape[1]).astype(x.indices.dtype) % most
    return sparse.csr_array((x.data, places[x.indices], x.indptr), shape=(x.shape[0], most))


def column_spreads(x: Features) -> np.ndarray:
    if isinstance(x, np.ndarray):
        return x.std(axis=0, dtype=np.float64)
    wide = x.astype(np.float64)
    return np.sqrt(np.maximum(wide.power(2).mean(axis=0) - wide.mean(axis=0) ** 2, 0))


def are_words(x: Features) -> TypeGuard[sparse.csr_array]:
    return not isinstance(x, np.ndarray) and x.shape[1] >= WIDE_FROM and x.data.min(initial=0) >= 0


def word_rarity(x: sparse.csr_array) -> np.ndarray:
    """The inverse document frequency of each column."""
    return np.log((1 + x.shape[0]) / (1 + np.bincount(x.indices, minlength=x.shape[1])))


def unscaled_words(x: Features) -> Features:
    """Word counts as they are. Other columns have units, so they are still scaled."""
    return x if are_words(x) else scale_features(x)


def standardise(x: np.ndarray) -> np.ndarray:
    centred = x - x.mean(axis=0, dtype=np.float64)
    centred *= reciprocal(centred.std(axis=0))
    return centred.astype(np.float32)


def reciprocal(values: np.ndarray) -> np.ndarray:
    """1 / values, and 0 for 0."""
    return np.divide(1.0, values, out=np.zeros(values.shape), where=values != 0)


def scale_rows(x: Features, factors: np.ndarray) -> Features:
    if isinstance(x, np.ndarray):
        return np.multiply(x, factors[:, None], dtype=np.float32)
    values = (x.data * np.repeat(factors, np.diff(x.indptr))).astype(np.float32)
    return sparse.csr_array((values, x.indices, x.indptr), shape=x.shape)


def row_norms(x: Features) -> np.ndarray:
    return np.sqrt(_dots(x, x))


def row_dots(x: Features, pairs: np.ndarray) -> np.ndarray:
    """x[a] · x[b] for each of the (2, k) pairs, a slice at a time to bound the memory."""
    if not isinstance(x, np.ndarray) and 4 * x.nnz > x.shape[0] * x.shape[1]:
        x = x.toarray()
    cells = np.full(pairs.shape[1], x.shape[1]) if isinstance(x, np.ndarray) else np.diff(x.indptr)[pairs].max(axis=0)
    slices = np.split(pairs, np.flatnonzero(np.diff(np.cumsum(cells) // _CELLS_AT_ONCE)) + 1, axis=1)
    return np.concatenate([_dots(x[first], x[second]) for first, second in slices])


def _dots(first: Features, second: Features) -> np.ndarray:
    """In double precision, where the square of any float32 fits."""
    if isinstance(first, np.ndarray):
        return np.einsum("ij,ij->i", first, second, dtype=np.float64)
    return (first.astype(np.float64) * second).sum(axis=1)


def cosine_similarity(x: Features, pairs: np.ndarray) -> np.ndarray:
    return row_dots(x, pairs) * reciprocal(row_norms(x))[pairs].prod(axis=0)


def gcn_matrix(adjacency: sparse.csr_array) -> sparse.csr_array:
    """D̃^(-1/2) (A + I) D̃^(-1/2), where D̃ holds the degrees of A + I."""
    looped = adjacency + sparse.eye_array(adjacency.shape[0], dtype=np.float32)
    scale = sparse.diags_array(looped.sum(axis=1) ** -0.5)
    return sparse.csr_array(scale @ looped @ scale, dtype=np.float32).sorted_indices()
