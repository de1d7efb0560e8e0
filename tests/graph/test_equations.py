"""The batched GLADC against a plain transcription of its equations, one graph at a time."""

import numpy as np
import pytest
import torch
from torch.nn.functional import cosine_similarity

import gadcore
from gadcore.data.tensors import unlabelled_collection
from gadcore.graph import batching
from gadcore.graph.autoencoder import Autoencoder, Inputs
from gadcore.graph.features import encode_features
from gadcore.learning import with_weights
from gadcore.progress import Tracker
from tests.support import data_of, ring


@pytest.fixture(scope="module")
def graphs():
    rng = np.random.default_rng(0)
    shapes = [(1, []), (3, [(0, 1)]), (6, ring(6)), (6, ring(5)), (40, rng.integers(40, size=(60, 2))), (9, ring(9))]
    return [
        data_of(
            np.array(pairs).tolist(), rng.normal(size=(size, 2)), node_label=torch.tensor(rng.integers(2, size=size))
        )
        for size, pairs in shapes
    ]


def plain_gcn(adjacency, hidden, weights):
    looped = adjacency + torch.eye(len(adjacency))
    root = torch.diag(looped.sum(1) ** -0.5)
    for number, weight in enumerate(weights):
        hidden = root @ looped @ root @ (hidden.relu() if number else hidden) @ weight.double()  # eq. 1
    return hidden


def plain_terms(network, noisy, adjacency, x):
    z = plain_gcn(adjacency, x, network.encoder)
    rebuilt = torch.sigmoid(z @ z.T)  # eq. 3
    rebuilt_x = plain_gcn(adjacency, z, [weight.T for weight in network.decoder][::-1])  # eq. 5
    again = plain_gcn(rebuilt, rebuilt_x, network.encoder)
    first, second = (weight.double() for weight in network.head)
    return {
        "l1": ((adjacency - rebuilt) ** 2).sum() + ((x - rebuilt_x) ** 2).sum(),  # eq. 6
        "errors": ((z - again) ** 2).sum(1),  # eq. 8
        "graph": ((z.amax(0) - again.amax(0)) ** 2).sum(),  # eq. 9
        "clean": (z.amax(0) @ first).relu() @ second,
        "noisy": (plain_gcn(adjacency, x, noisy).amax(0) @ first).relu() @ second,
        "rebuilt": rebuilt,
    }


@pytest.mark.parametrize("compiled", [True, False], ids=["kernels", "any device"])
@pytest.mark.parametrize(
    "settings",
    [
        {"features": "labels"},
        {"features": "attributes", "depth": 1},
        {"features": "all", "depth": 3},
        {"features": "published", "variant": "no-node"},
        {"variant": "no-graph"},
        {"variant": "no-contrast"},
    ],
    ids=str,
)
def test_losses_gradients_and_scores_equal_the_equations(graphs, settings, compiled, monkeypatch):
    monkeypatch.setattr(batching, "has_kernels", lambda tensor: compiled)
    monkeypatch.setattr(batching, "CPU_CHUNK", (1200, 20))
    model, collection = (
        gadcore.GLADC(epochs=2, width=8, hidden_width=12, **settings).fit(graphs),
        unlabelled_collection(graphs),
    )
    x, rng = encode_features(collection, model.state_), np.random.default_rng(0)
    inputs = Inputs(collection, x)
    network = with_weights(model._new_network(inputs, rng), model.state_)
    noisy, batch = network.perturbed_encoder(1.0, rng), rng.permutation(len(graphs))
    fast = model._backpropagate(
        network, lambda: map(inputs, batching.chunks(collection, batch, torch.device("cpu"))), noisy, Tracker()
    )

    terms = [
        plain_terms(network, noisy, torch.tensor(collection.graph(i).adjacency.toarray()).double(), own_x.double())
        for i, own_x in enumerate(torch.tensor(x).split(collection.sizes.tolist()))
    ]
    variant = settings.get("variant")
    scores = torch.stack(
        [t["errors"].mean() * (variant != "no-node") + t["graph"] * (variant != "no-graph") for t in terms]
    )
    l2 = 0
    for own in terms:  # eq. 7
        pull = [(cosine_similarity(own["clean"], other["noisy"], dim=0) / 0.2).exp() for other in terms]
        positive = next(value for value, other in zip(pull, terms, strict=True) if other is own)
        l2 = l2 - torch.log(positive / (sum(pull) - positive)) / len(terms) * (variant != "no-contrast")
    plain = torch.stack([sum(t["l1"] for t in terms) / len(terms), l2, scores.mean()])

    torch.testing.assert_close(fast, plain.detach().float(), rtol=1e-4, atol=1e-5)
    gradients = torch.autograd.grad(plain.sum(), list(network.parameters()))
    torch.testing.assert_close([p.grad for p in network.parameters()], list(gradients), rtol=1e-3, atol=1e-3)
    seen = model.inspect(graphs)
    np.testing.assert_allclose(seen.score, scores.detach(), rtol=1e-4)  # eq. 11
    np.testing.assert_allclose(seen.node_errors, torch.cat([t["errors"] for t in terms]).detach(), rtol=1e-3)
    np.testing.assert_allclose(model.rebuilt_adjacency(graphs[2]), terms[2]["rebuilt"].detach(), rtol=1e-4)


def test_the_perturbation_has_the_spread_of_each_layer_and_no_gradient():
    rng = np.random.default_rng(0)
    network = Autoencoder([40, 256, 128], rng)
    for weight, noisy in zip(network.encoder, network.perturbed_encoder(0.5, rng), strict=True):
        assert not noisy.requires_grad
        assert ((noisy - weight).std() / weight.std()).item() == pytest.approx(0.5, rel=0.03)


def test_knn_is_the_distance_to_the_nearest_other_training_graph(graphs):
    model = gadcore.detector("gladc-knn", epochs=2).fit(graphs[:4])
    embeddings = model.inspect(graphs).embeddings
    distances = np.linalg.norm(embeddings[:, None] - embeddings[:4], axis=2)
    np.testing.assert_allclose(model.decision_function(graphs), distances.min(1), rtol=1e-4)
    np.testing.assert_allclose(model.decision_score_, np.sort(distances[:4])[:, 1], rtol=1e-4)


def test_a_large_graph_pads_no_other():
    collection = unlabelled_collection([data_of(ring(size)) for size in [10] * 50 + [600] + [12] * 50])
    slots = sum(chunk.nodes.size for chunk in batching.chunks(collection, np.arange(101), torch.device("cpu")))
    assert slots <= 100 * 12 + 600
