"""The fast path against a plain, dense transcription of CVGAD's equations."""

import numpy as np
import pytest
import torch
from scipy import sparse

import gadcore
from gadcore.data.graph import adjacency_from
from gadcore.learning import Adam
from gadcore.node import engine, operations
from gadcore.node.cvgad import CVGAD
from gadcore.node.network import contrast_score
from gadcore.node.sampler import EMPTY, View, sample
from tests.support import graph_of

ALPHA, BETA, WIDTH = 0.7, 0.6, 70  # one full set of a kernel's lanes, and a part of another


def plain_similarities(network, x, adjacency, subgraphs, scale):
    """s⁺ and s⁻ of every target, one subgraph at a time."""
    weight = network.weight[:, scale * WIDTH : (scale + 1) * WIDTH].double()

    def sigma(value):
        value = value + network.bias[scale]
        return torch.where(value > 0, value, network.slope[scale] * value)

    own, summaries = [], []
    for slots in subgraphs:
        nodes = slots[slots != EMPTY]
        looped = torch.tensor(adjacency.toarray()[np.ix_(nodes, nodes)] + np.eye(len(nodes)))
        root = torch.diag(looped.sum(1) ** -0.5)
        masked = x[nodes].clone()
        masked[0] = 0
        hidden = sigma(root @ looped @ root @ masked @ weight)  # eq. 1 and 6
        own.append(sigma(x[nodes[0]] @ weight))  # eq. 2 and 7
        summaries.append(hidden.mean(0) if scale == 0 else hidden[0])  # eq. 3 and 8

    def bilinear(i, j):  # eq. 4 and 9
        return torch.sigmoid(own[i] @ network.bilinear[scale].double() @ summaries[j] + network.offset[scale].sum())

    targets = range(len(own))
    return torch.stack([bilinear(i, i) for i in targets]), torch.stack([bilinear(i, i - 1) for i in targets])


@pytest.fixture(params=["sparse", "dense"])
def graph(request):
    rng = np.random.default_rng(0)
    x = sparse.random_array((30, 60), density=0.12, rng=rng) if request.param == "sparse" else rng.normal(size=(30, 7))
    return graph_of([*rng.integers(26, size=(45, 2)), (26, 27)], 30, x)  # with a lone edge and isolated nodes


@pytest.mark.parametrize("compiled", [True, False], ids=["kernels", "any device"])
def test_loss_gradients_and_scores_equal_the_equations(graph, compiled, monkeypatch):
    monkeypatch.setattr(operations, "has_kernels", lambda tensor: compiled)
    captured = {}
    monkeypatch.setattr(engine.Engine, "train", lambda _, *arguments: captured.update(arguments=arguments))
    model, kept = CVGAD(alpha=ALPHA, beta=BETA, width=WIDTH), np.arange(graph.num_edges) % 3 > 0
    runner = engine.Engine(graph, model.settings, None)
    network = model._train(runner, graph, kept, 1)
    _, views, _, loss, _ = captured["arguments"]
    with torch.no_grad():
        for parameter in (network.bias.requires_grad_(), network.offset, network.slope):
            parameter += torch.linspace(-0.2, 0.3, parameter.numel()).view_as(parameter)
    subgraphs = sample(views, runner.rng.permutation(runner.nodes), 4, runner.rng)

    x = torch.tensor(runner.x.toarray() if sparse.issparse(runner.x) else runner.x).double()
    plain_loss, plain_scores = 0, []
    clean = adjacency_from(graph.edges[:, kept], 30)
    for scale, scale_weight in enumerate([BETA, 1 - BETA]):
        for view, (adjacency, view_weight) in enumerate([(graph.adjacency, ALPHA), (clean, 1 - ALPHA)]):
            positive, negative = plain_similarities(network, x, adjacency, subgraphs.nodes[view], scale)
            term = -torch.cat([positive.log(), (1 - negative).log()]).mean()  # eq. 5
            plain_loss = plain_loss + scale_weight * view_weight * term  # eq. 13
            plain_scores.append(negative - positive)  # eq. 10

    fast_loss, parameters = loss(subgraphs)[0], list(network.parameters())
    torch.testing.assert_close(fast_loss, plain_loss.float())
    plain_gradients = torch.autograd.grad(plain_loss, parameters)
    assert all(gradient.abs().max() > 1e-5 for gradient in plain_gradients)
    torch.testing.assert_close(torch.autograd.grad(fast_loss, parameters), plain_gradients, rtol=1e-4, atol=1e-7)
    scores = contrast_score(network.compare(network.embed(subgraphs, network.project(runner.nodes))))
    torch.testing.assert_close(scores.flatten(0, 1), torch.stack(plain_scores).float())


def test_rounds_give_each_node_its_own_mean_and_spread(graph):
    runner = engine.Engine(graph, CVGAD().settings, engine.Tracker())
    offsets = iter([1.0, 3.0])
    rounds = runner.score([View(graph.adjacency)], 2, lambda batch: torch.tensor(batch.nodes[:, :, 0]) + next(offsets))
    np.testing.assert_allclose(rounds.mean[0], np.arange(30) + 2)
    np.testing.assert_allclose(rounds.spread[0], 1)


def test_a_negative_is_never_the_target_itself():
    ones, summary = torch.ones(1, 3, 1), torch.arange(3.0).view(1, 1, 3, 1)
    partners = operations.pair(ones, summary, negatives=6)[0, 0]
    assert partners[0].tolist() == [0, 1, 2] and (partners[1:] != partners[0]).all()


def test_adam_steps_as_torch_does():
    ours, theirs = (torch.linspace(-1, 2, 50).requires_grad_() for _ in range(2))
    adam, reference = Adam([ours], 0.05), torch.optim.Adam([theirs], 0.05)
    for _ in range(5):
        (ours**4).sum().backward()
        adam.step(max_norm=3)
        reference.zero_grad()
        (theirs**4).sum().backward()
        torch.nn.utils.clip_grad_norm_(theirs, 3)
        reference.step()
    torch.testing.assert_close(ours, theirs)


@pytest.mark.parametrize(("variant", "width"), [("full", 64), ("ocla", 128)])
def test_fused_training_takes_the_steps_that_autograd_does(variant, width, monkeypatch):
    graph = gadcore.load("demo", size=101)
    brief = {"iterations": 1, "epochs": 2, "refine_epochs": 4, "rounds": 1, "min_batches": 3}
    model = CVGAD(alpha=ALPHA, beta=BETA, variant=variant, width=width, **brief)
    with monkeypatch.context() as patch:
        patch.setattr(engine.Engine, "train", None)  # so this is the fused path
        losses, state = model.fit(graph).losses_, model.state_
    monkeypatch.setattr(engine, "can_fuse", lambda network: False)
    np.testing.assert_allclose(losses, model.fit(graph).losses_, rtol=1e-5)
    for name, weights in model.state_.items():
        # A step is 1e-3. Rounding can put a value on the other side of the PReLU's kink, which moves a few weights.
        assert np.quantile(np.abs(state[name] - weights), 0.99) < 2e-5
