"""Node features for the graph-level networks. What is learned from the training graphs is a dictionary of arrays."""

from typing import Literal

import numpy as np
from scipy import sparse

from gadcore.data.collection import Collection
from gadcore.data.features import reciprocal, structural_features
from gadcore.errors import GadcoreError

Choice = Literal["auto", "published", "labels", "attributes", "degree", "all"]
CHOICE_HELP = (
    "auto: node labels, else attributes, else degrees. published: raw attributes, else the raw degree, as in the "
    "papers. all: labels, attributes and degrees together. Numbers are standardised unless published."
)
MOST_LABELS = 256
MOST_ATTRIBUTES = 10_000
SOURCES = ("labels", "attributes", "degree", "raw attributes", "raw degree")

State = dict[str, np.ndarray]


def learn_features(collection: Collection, choice: Choice) -> State:
    there = {"labels": collection.node_label is not None, "attributes": collection.x is not None, "degree": True}
    available = [source for source, is_there in there.items() if is_there]
    special = {
        "auto": available[:1],
        "all": available,
        "published": ["raw attributes" if there["attributes"] else "raw degree"],
    }
    sources = special.get(choice, [choice])
    state = {"sources": np.array([SOURCES.index(source) for source in sources])}
    for source in sources:
        values = node_values(collection, source)
        if source == "labels":
            state["labels"] = np.sort(collection.label_order[:MOST_LABELS])
        else:
            varies = np.ptp(values, axis=0) > 0
            mean = np.where(varies, values.mean(axis=0, dtype=np.float64), values[0])
            scale = varies * reciprocal(values.std(axis=0, dtype=np.float64))
            as_given = [np.zeros_like(scale), np.ones_like(scale)]
            state[source] = np.stack(as_given if source.startswith("raw") else [mean, scale])
    return state


def encode_features(collection: Collection, state: State) -> np.ndarray:
    """(nodes, d). Labels are one-hot, with one more column for any label that training did not meet."""
    blocks = []
    for source in (SOURCES[number] for number in state["sources"]):
        values, learned = node_values(collection, source), state[source]
        if source == "labels":
            column = np.where(np.isin(values, learned), np.searchsorted(learned, values), len(learned))
            blocks.append(np.eye(len(learned) + 1, dtype=np.float32)[column])
        elif values.shape[1] != learned.shape[1]:
            raise GadcoreError(f"These graphs have {values.shape[1]} attributes, but training had {learned.shape[1]}.")
        else:
            # A column that was constant in training has no scale, so any departure counts as 1, whatever its unit.
            centred = values - learned[0]
            blocks.append(np.where(learned[1] > 0, centred * learned[1], np.sign(centred)))
    return np.hstack(blocks, dtype=np.float32)


def node_values(collection: Collection, source: str) -> np.ndarray:
    if source == "degree":
        return structural_features(collection.whole)
    if source == "raw degree":
        return collection.whole.degree[:, None]
    values = collection.node_label if source == "labels" else collection.x
    if values is None:
        wanted = "node labels (node_label)" if source == "labels" else "node attributes (x)"
        raise GadcoreError(f"These graphs have no {wanted}, which the detector's features need.")
    if values.ndim == 2 and values.shape[1] > MOST_ATTRIBUTES:
        raise GadcoreError(f"The nodes have {values.shape[1]:,} attributes, and the limit is {MOST_ATTRIBUTES:,}.")
    return sparse.csr_array(values).toarray() if sparse.issparse(values) else values
