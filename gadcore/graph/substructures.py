"""A graph as counts of substructures: each node with its surroundings, out to 0, 1, 2 and 3 hops (Weisfeiler-Lehman).

A substructure's code is a hash of its content, so it is the same in every collection.
"""

import numpy as np
from scipy import sparse

from gadcore.data.collection import Collection

DEPTH = 3
LONGEST_SIDE_CHAIN = 30


def _scrambled(codes: np.ndarray) -> np.ndarray:
    """SplitMix64's output function."""
    codes = codes.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        codes = (codes ^ (codes >> np.uint64(shift))) * np.uint64(factor)
    return codes ^ (codes >> np.uint64(31))


def ring_degree(collection: Collection) -> np.ndarray:
    """Each node's degree once the side chains are trimmed away, which leaves the rings and the links between them."""
    degree = collection.whole.degree.astype(np.float32)
    for _ in range(LONGEST_SIDE_CHAIN):
        kept = (degree > 1).astype(np.float32)
        degree, before = kept * (collection.adjacency @ kept), degree
        if np.array_equal(degree, before):
            break
    return degree


def substructure_codes(collection: Collection, labels: np.ndarray, marks: np.ndarray | None = None) -> np.ndarray:
    """(1 + DEPTH, nodes). Nodes with unlike `marks` count as unlike, whatever their labels."""
    adjacency = sparse.csr_array(collection.adjacency, dtype=np.uint64)
    codes = [_scrambled(_scrambled(labels) + (0 if marks is None else marks.astype(np.uint64)))]
    for _ in range(DEPTH):
        codes.append(_scrambled(np.uint64(3) * codes[-1] + adjacency @ _scrambled(codes[-1])))
    return np.stack(codes)


def count_matrix(collection: Collection, codes: np.ndarray) -> tuple[np.ndarray, sparse.csr_array]:
    """The distinct codes, sorted, and (graphs, codes): how often each graph has each."""
    distinct, columns = np.unique(codes.ravel(), return_inverse=True)
    rows = np.tile(collection.graph_of, len(codes))
    counts = np.ones(len(rows), np.float32)
    return distinct, sparse.csr_array((counts, (rows, columns)), shape=(len(collection), len(distinct)))


def places_among(known: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Each code's place among the sorted `known` ones, or `len(known)` for a new one."""
    places = np.searchsorted(known, codes)
    return np.where(known[np.minimum(places, len(known) - 1)] == codes, places, len(known))
