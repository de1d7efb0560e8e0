"""How alike linked nodes' features are, against how alike any two nodes' are."""

from typing import NamedTuple

import numpy as np
import torch
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from gadcore.data.features import are_words, reciprocal, row_dots, row_norms, scale_features, scale_rows, word_rarity
from gadcore.data.graph import Features, Graph
from gadcore.node.operations import sparse_product
from gadcore.ranking import z_scores
from gadcore.threads import fill_in_blocks

MAIN_AXES, TOPICS = 256, 128
SAMPLE = 20_000  # of nodes for the main axes, and of random pairs
NOISE = 1e-5  # rounding must not part nodes that are alike
TOPIC_POWER, DEGREE_POWER = 0.35, 0.75


class Likeness(NamedTuple):
    misfit: np.ndarray  # (n,): four measures of difference from the surroundings, as one z-score
    direct_misfit: np.ndarray  # (n,): the first of them, from the features as they are
    oddness: np.ndarray  # (m,): 1 where an edge's ends are no more alike than the median pair, down to 0


def can_compare(x: Features) -> bool:
    """Not if all the rows are equal, nor if no two nodes share a column, as in an identity matrix."""
    if isinstance(x, np.ndarray):
        return bool(np.ptp(x, axis=0).any())
    return (x.max(axis=0) != x.min(axis=0)).nnz > 0 and bool(np.bincount(x.indices).max() > 1)


def likeness(graph: Graph, x: Features, rng: np.random.Generator) -> Likeness:
    rows, edges, degree = _unit_rows(x), graph.edges, np.maximum(graph.degree, 1)
    step = scale_rows(graph.adjacency.multiply(degree**-0.5).tocsr(), degree**-0.5)
    main = _main_axes(rows, rng)
    near_main = _product(step, main)
    # Topics are the directions in which neighbours agree, each weighed by how much they do.
    agreement, directions = np.linalg.eigh(main.T @ near_main)
    main_fit = _fit_with_two_hops(main, near_main, step)
    del near_main  # a gigabyte for a million nodes
    topics = _unit(main @ (directions * np.maximum(agreement, 0) ** TOPIC_POWER)[:, -TOPICS:])
    alike, by_chance = (
        row_dots(topics, pairs).round(5) for pairs in (edges, rng.integers(graph.num_nodes, size=(2, SAMPLE)))
    )
    fits = [
        graph.sum_over_edges(_centred_cosine(rows, edges)) / degree**DEGREE_POWER,
        graph.sum_over_edges(alike) / degree,
        main_fit,
        _fit_with_two_hops(topics, _product(step, topics), step),
    ]
    misfits = [-z_scores(graph.neutral_for_isolated(fit.round(4))) for fit in fits]
    more_alike = 1 - np.searchsorted(np.sort(by_chance), alike) / SAMPLE
    return Likeness(z_scores(np.sum(misfits, axis=0)), misfits[0], np.minimum(2 * more_alike, 1))


def _unit(rows: Features) -> Features:
    lengths = row_norms(rows)
    return scale_rows(rows, reciprocal(lengths) * (lengths > NOISE))


def _unit_rows(x: Features) -> Features:
    """Words are weighed by their rarity. Measurements get a constant column, so that cosines tell their sizes too."""
    if are_words(x):
        rarity = 1 + word_rarity(x)
        return _unit(sparse.csr_array((np.log1p(x.data) * rarity[x.indices], x.indices, x.indptr), shape=x.shape))
    if isinstance(x := scale_features(x), np.ndarray):
        x = np.pad(x, ((0, 0), (0, 1)), constant_values=2)
    return _unit(x)


def _main_axes(rows: Features, rng: np.random.Generator) -> np.ndarray:
    """The centred rows, along at most `MAIN_AXES` axes."""
    if rows.shape[1] > MAIN_AXES:
        some = rows[rng.permutation(rows.shape[0])[:SAMPLE]]
        used = np.flatnonzero((some != 0).sum(axis=0) > 1)
        rows = rows[:, used] if len(used) else np.zeros((rows.shape[0], 1), np.float32)
        if len(used) > MAIN_AXES:
            axes = randomized_svd(some[:, used], MAIN_AXES, n_iter=2, random_state=rng.integers(2**31))[2]
            rows = _product(rows, axes.T)
    dense = rows if isinstance(rows, np.ndarray) else rows.toarray()
    mean = dense.mean(axis=0, dtype=np.float64).astype(np.float32)
    return fill_in_blocks(np.empty(dense.shape, np.float32), lambda block: _unit(dense[block] - mean))


def _centred_cosine(rows: Features, pairs: np.ndarray) -> np.ndarray:
    """After the mean row is taken away, without making sparse rows dense."""
    mean = rows.mean(axis=0, dtype=np.float64)
    shift = mean @ mean / 2 - rows @ mean.astype(np.float32)
    lengths = np.sqrt(np.maximum(row_norms(rows) ** 2 + 2 * shift, 1e-4))
    return (row_dots(rows, pairs) + shift[pairs].sum(axis=0)) / lengths[pairs].prod(axis=0)


def _fit_with_two_hops(rows: np.ndarray, one_hop: np.ndarray, step: sparse.csr_array) -> np.ndarray:
    """The cosine of each unit row with the sum of those within two hops, less its own echo."""
    echoes, table = step.power(2).sum(axis=1)[:, None], torch.from_numpy(one_hop)

    def fit(block: slice) -> np.ndarray:
        around = one_hop[block] + sparse_product(step[block], table).numpy() - echoes[block] * rows[block]
        return np.einsum("ij,ij->i", rows[block], around) / np.maximum(row_norms(around), 100 * NOISE)

    return fill_in_blocks(np.empty(len(rows)), fit)


def _product(matrix: Features, rows: np.ndarray) -> np.ndarray:
    if isinstance(matrix, np.ndarray):
        return matrix @ rows
    table, product = torch.from_numpy(rows).contiguous(), np.empty((matrix.shape[0], rows.shape[1]), np.float32)
    return fill_in_blocks(product, lambda block: sparse_product(matrix[block], table).numpy())
