"""All the numbers of one graph's pass through GLADC's trained network."""

from typing import NamedTuple

import numpy as np
import torch

from gadcore.data.collection import Collection
from gadcore.graph.autoencoder import Output, contrast, encode
from gadcore.graph.gladc import GLADC
from gadcore.learning import as_numpy


class Pass(NamedTuple):
    output: Output  # as arrays, without the batch's axis
    perturbed: np.ndarray  # (width,): Z_G from the noisy encoder
    cosines: np.ndarray  # (graphs,): of its projection with each graph's perturbed one, its own first
    contrast: float  # eq. 7, with these graphs as the batch


def one_pass(model: GLADC, collection: Collection, graphs: np.ndarray, seed: int) -> Pass:
    """Of the first of `graphs`. The others are its negatives."""
    alone = [model.trained(collection.subset(own)) for own in graphs[:, None]]
    network, parts = alone[0][0], [next(own) for _, own in alone]
    output, noisy = network(parts[0]), network.perturbed_encoder(model.settings.eta, np.random.default_rng(seed))
    pooled = torch.cat([part.chunk.max_over_nodes(encode(part, noisy)) for part in parts])
    own, perturbed = network.project(output.graph_embedding), network.project(pooled)
    loss = contrast(own, perturbed, torch.tensor([0], device=own.device), model.settings.tau)
    arrays = Output._make(as_numpy(value[0]) for value in output)
    return Pass(arrays, as_numpy(pooled[0]), as_numpy(perturbed @ own[0]), loss.item())
