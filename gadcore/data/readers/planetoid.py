"""Cora, CiteSeer and PubMed as Planetoid publishes them.

These files are pickles. Only the catalogue reads them, after their hashes have matched; a user's path never gets here.
"""

import pickle
import warnings
from dataclasses import replace

import numpy as np
from scipy import sparse

from gadcore.data.cleaning import build_graph
from gadcore.data.graph import Graph


def read_planetoid(contents: dict[str, bytes]) -> Graph:
    parts = {name.split(".", 2)[2]: content for name, content in contents.items()}
    test_nodes = np.array(parts.pop("test.index").split(), dtype=np.int64)
    with warnings.catch_warnings(action="ignore"):  # the pickles name modules that SciPy has since moved
        loaded = {part: pickle.loads(content, encoding="latin1") for part, content in parts.items()}
    neighbours = loaded["graph"]
    edges = np.array([(node, other) for node, others in neighbours.items() for other in others]).T

    # CiteSeer lists some nodes in neither part: they keep empty features and no class.
    listed = np.concatenate([np.arange(loaded["allx"].shape[0]), test_nodes])
    rows = sparse.vstack([loaded["allx"], loaded["tx"]]).tocoo()
    x = sparse.csr_array((rows.data, (listed[rows.row], rows.col)), shape=(len(neighbours), rows.shape[1]))
    node_class = np.full(len(neighbours), -1)
    node_class[listed] = np.vstack([loaded["ally"], loaded["ty"]]).argmax(axis=1)
    class_names = [f"class {number}" for number in range(node_class.max() + 1)]
    return replace(build_graph(edges, len(neighbours), x), node_class=node_class, class_names=class_names)
