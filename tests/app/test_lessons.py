"""The numbers that a lesson shows, against the models' own and against each other."""

import re

import numpy as np
import pytest
from gadcore.app.lessons import benchmark, cvgad, gladc
from gadcore.app.lessons.lesson import Choice
from gadcore.app.links import as_query, spec_in
from scipy.special import expit, logsumexp

import gadcore
from gadcore.registry import entry_for

LESSONS = (cvgad.LESSON, gladc.LESSON, benchmark.LESSON)


def shown(step):
    return [np.array(re.findall(r"-?\d+\.\d+", equation), float) for equation in step.equations]


def near(values, within=0.0051):
    return pytest.approx(values, abs=within)


@pytest.mark.parametrize("paper", [0, 17, 35])
def test_cvgads_steps_follow_from_the_trained_weights(paper):
    result, choice = cvgad.trained(), Choice(paper, draw=paper)
    graph, weights = result.graph, {name.split(".")[1]: value for name, value in result.state.items()}
    walk = cvgad.walk(choice)
    nodes = [int(node) for node in re.findall(r"\d+", walk.equations[2])]
    path = walk.picture["walk"]["path"]
    assert list(dict.fromkeys(np.ravel(path))) == nodes and all(graph.adjacency[start, end] for start, end in path)
    assert f"({paper}) = {graph.degree[paper]}" in cvgad.plant(choice).equations[1]

    looped = graph.adjacency[nodes][:, nodes].toarray() + np.eye(len(nodes))
    normalised = looped / np.sqrt(np.outer(looped.sum(1), looped.sum(1)))
    assert shown(cvgad.mask(choice))[1] == near(normalised.ravel())

    def sigma(values):
        return np.where(values > 0, values, weights["slope"][0] * values)

    words = graph.x[nodes].toarray()
    projected = words / words.sum(1, keepdims=True) @ weights["weight"][:, :6]
    own, hidden = sigma(projected[0]), sigma(normalised[:, 1:] @ projected[1:])
    for numbers, expected in zip(shown(cvgad.embed(choice)), (own, hidden.ravel(), hidden.mean(0)), strict=True):
        assert numbers == near(expected)

    logit = own @ weights["bilinear"][0] @ hidden.mean(0) + weights["offset"][0].item()
    positive, negative, (gap,), (beta, first, rest, second, mixed) = shown(cvgad.contrast(choice))
    assert positive == near([logit, expit(logit)]) and gap == first == near(negative[1] - positive[1], 0.016)
    assert mixed == near(beta * first + rest * second, 0.011)

    (*ends, total), (cut,) = shown(step := cvgad.score_edges(choice))
    pair = step.picture["marks"][0]["pairs"][0]
    scores = result.trace[0].node_scores[pair]
    assert paper in pair and [*ends, total, cut] == near([*scores, scores.sum(), result.trace[0].cut])
    assert shown(cvgad.purify(choice))[1] == near([0.8, result.parts["contrast"][paper], 0.2, result.scores[paper]])


def test_walking_again_changes_the_numbers():
    assert len({str(cvgad.contrast(Choice(28, draw)).equations) for draw in range(4)}) == 4


@pytest.mark.parametrize("molecule", [1, 40])
def test_gladcs_steps_agree_with_the_run(molecule):
    result, choice = gladc.trained(), Choice(molecule, atom=2)
    model, member = result.model(result.fold_of(molecule)), result.collection.subset(np.array([molecule]))
    z, pooled = shown(gladc.encode(choice))
    assert pooled == near(model.inspect(member).embeddings[0]) and (z <= pooled).all()

    cosines, (loss,) = shown(gladc.perturb(choice))
    own, *others = cosines[::2] / cosines[1::2]
    assert loss == near(logsumexp(others) - own, 0.06)
    assert gladc.perturb(choice._replace(draw=1)).equations != gladc.perturb(choice).equations

    product, bond = shown(gladc.rebuild(choice))[0]
    assert (
        bond == near(model.rebuilt_adjacency(member)[2, member.whole.neighbours(2)[0]]) == near(expit(product), 0.007)
    )

    before, after, (error,) = shown(gladc.encode_again(choice))
    assert error == near(result.inside.node_errors[result.collection.starts[molecule] + 2], 0.0006)
    assert error == near(((before - after) ** 2).sum(), 0.01)
    terms = result.inside.node_term[molecule], result.inside.graph_term[molecule]
    assert shown(gladc.score(choice))[1] == near([*terms, sum(terms)], 0.0006)


def test_the_benchmark_lessons_numbers_bear_out_its_words():
    choice = Choice(4)
    graph = gadcore.inject(gadcore.load("demo"), cliques=1, swaps=15)
    plain = gadcore.detector("shortcut").fit(graph)
    for (value, mean, spread, z), part in zip(
        shown(benchmark.traces(choice)), plain.score_parts_.values(), strict=True
    ):
        assert z == near(part[4]) == near((value - mean) / spread, 0.03)
    assert shown(benchmark.shortcut(choice))[0][-1] == near(plain.decision_score_[4])
    learned, shortcut, _ = shown(benchmark.leak_free(choice))
    assert shortcut[0] > 0.9 and shortcut[1] < 0.6 and learned[1] > 0.8
    several, one = shown(benchmark.size(choice))
    assert several > 0.95 and several + one == near(1)
    published, untrained, ensemble = (numbers[-1] for numbers in shown(benchmark.swap_classes(choice)))
    assert [published, untrained] == near([1, 1], 0.25) and ensemble > 1.5


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.title)
def test_every_item_has_every_step_and_every_exercise_a_link(lesson):
    for item in list(lesson.items())[::7]:
        assert not any("nan" in "".join(step(Choice(item)).equations) for step in lesson.steps.values())
    for exercise in lesson.exercises:
        assert spec_in(as_query(exercise.spec), entry_for(exercise.spec.detector).task) == exercise.spec
