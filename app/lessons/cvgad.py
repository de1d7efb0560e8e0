"""CVGAD in seven steps, on sixty papers."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

import gadcore
from gadcore.data.graph import CONTEXTUAL, KIND_NAMES, STRUCTURAL
from gadcore.data.injection import Injection
from gadcore.evaluation.spec import DataSpec, RunSpec
from gadcore.node.purification import mix_scales
from gadcore.viz import palette
from gadcore.viz.explanation_charts import bars
from gadcore.viz.network import heat, mark, view_data
from gadcore.viz.scene import Scene, make_scene

from ..state import DEMOS
from .lesson import Choice, Exercise, Lesson, Step, matrix, number, term

# Embeddings of six numbers fit on a slide, and need larger steps to learn.
SETTINGS = {"width": 6, "learning_rate": 0.03, "epochs": 30, "refine_epochs": 30, "min_batches": 2}
SPEC = RunSpec(
    data=DataSpec(size=60, injection=Injection(cliques=1, clique_size=4, swaps=3)),
    preset="quick",
    settings=SETTINGS | {"iterations": 3, "removal_share": 0.03},
)


@cache
def trained() -> Any:
    return gadcore.run(SPEC)


@cache
def _scene() -> Scene:
    return make_scene(replace(trained().graph, node_names=None))


def _picture(choice: Choice, colouring: str = "class", **more: Any) -> dict[str, Any]:
    plain = {"small": True, "centre": choice.item, "colouring": colouring, "interfering": None}
    return view_data(_scene()) | plain | more


def _subgraph(name: str, nodes: np.ndarray, colour: str, dash: bool = False) -> dict[str, Any]:
    edges = trained().graph.edges
    return mark(_scene().nodes, name, edges[:, np.isin(edges, nodes).all(axis=0)].T, colour, dash)


def papers() -> dict[int, str]:
    kinds = trained().graph.anomaly_kind
    return {node: f"paper {node} ({KIND_NAMES[kinds[node]]})" for node in np.argsort(-kinds, kind="stable").tolist()}


def plant(choice: Choice) -> Step:
    graph, node = trained().graph, choice.item
    words = ", ".join(f"*{graph.feature_names[column]}*" for column in graph.x[[node]].indices[:5])
    counts = np.bincount(graph.anomaly_kind)
    return Step(
        "Each dot is a paper, each line a citation, and each colour a topic. Papers mostly cite their own topic. "
        f"We plant two kinds of anomaly: {counts[STRUCTURAL]} strangers who all cite each other (*structural*), and "
        f"{counts[CONTEXTUAL]} papers that get another paper's words (*contextual*). The detector is never told which."
        f"\n\nClick any paper. Paper {node} uses {words} and more.",
        [
            rf"|V| = {graph.num_nodes}, \quad |E| = {graph.num_edges}",
            rf"\deg({node}) = {graph.degree[node]}",
            rf"x_{{{node}}} \text{{ has {graph.x[[node]].nnz} of {graph.num_features} words}}",
        ],
        _picture(choice) | {"marks": [mark(_scene().nodes, "planted edges", graph.injected_edges.T, palette.ANOMALY)]},
    )


def walk(choice: Choice) -> Step:
    seen = trained().probe.one_round(choice.item, choice.draw)
    route = [str(choice.item)]
    for (start, end), before in zip(seen.path.tolist(), [choice.item, *seen.path[:-1, 1].tolist()], strict=False):
        route.append(rf"\to {end}" if start == before else rf"\curvearrowleft {start} \to {end}")
    settings = trained().settings
    return Step(
        f"To sample a paper's surroundings, walk from it along random citations, until {settings['subgraph_size'] - 1} "
        "other papers have been met. After each step the walker may jump back to the start (↶), which keeps it close."
        "\n\nEvery walk gives another small subgraph. The model sees hundreds of them for each paper.",
        [
            rf"P(\curvearrowleft) = {settings['restart']}",
            " ".join(route[:5]) + r" \dots" * (len(route) > 5),
            rf"\text{{subgraph}} = \{{{', '.join(map(str, seen.nodes))}\}}",
        ],
        _picture(choice, walk={"id": f"{choice}", "path": seen.path.tolist()}),
        "Walk again",
    )


def mask(choice: Choice) -> Step:
    seen = trained().probe.one_round(choice.item, choice.draw)
    rows = r" \\ ".join([r"\mathbf{0}", *(f"x_{{{node}}}" for node in seen.nodes[1:])])
    return Step(
        f"Now hide paper {choice.item}'s own words: its row of X becomes zero. If the others can still tell what it "
        "is about, it belongs here.\n\nÂ says who passes words to whom. A link counts for less between papers with "
        "many links (eq. 1).",
        [
            r"\hat A = \tilde D^{-1/2} (A + I)\, \tilde D^{-1/2}",
            rf"\hat A = {matrix(seen.adjacency)} \quad X = {{\footnotesize\begin{{bmatrix}} {rows} \end{{bmatrix}}}}",
        ],
        _picture(choice, marks=[_subgraph("its subgraph", seen.nodes, palette.MODEL)]),
        "Walk again",
    )


def embed(choice: Choice) -> Step:
    seen = trained().probe.one_round(choice.item, choice.draw)
    places = [str(place + 1) for place in range(seen.own.shape[1])]
    series = {"n: the paper": seen.own[0], "h: its masked subgraph": seen.summary[0]}
    return Step(
        f"Learned weights W turn words into {len(places)} numbers, an *embedding*. The paper alone gives n. Its masked "
        "subgraph gives a row per paper, and their mean is h (eq. 1 to 3).",
        [
            rf"n = \sigma(xW) = {matrix(seen.own[0])}",
            rf"\sigma(\hat A X W) = {matrix(seen.hidden)}",
            rf"h = \text{{mean}} = {matrix(seen.summary[0])}",
        ],
        bars(
            "For a paper that belongs, n and h rise and fall together",
            "place in the embedding",
            "value",
            places,
            series,
        ),
        "Walk again",
    )


def contrast(choice: Choice) -> Step:
    seen, beta = trained().probe.one_round(choice.item, choice.draw), trained().settings["beta"]
    (positive, negative), (subgraph, node) = seen.similarity[0], seen.similarity[:, 1] - seen.similarity[:, 0]
    marks = [
        _subgraph("its subgraph", seen.nodes, palette.MODEL),
        _subgraph("a stranger's", seen.stranger, palette.WRONG, dash=True),
    ]
    return Step(
        "Training teaches the model to match each paper with its own subgraph (s⁺ near 1), and not with a stranger's "
        "(s⁻ near 0). So s⁻ − s⁺ is near −1 for a paper that belongs, and near 0 for one that does not.\n\nA second "
        "scale does the same with the masked paper's row in place of the mean, and β mixes the two (eq. 4 to 11).",
        [
            rf"s^+ = \text{{sigmoid}}({number(seen.logits[0, 0])}) = {number(positive)}",
            rf"s^- = \text{{sigmoid}}({number(seen.logits[0, 1])}) = {number(negative)}",
            rf"s^- - s^+ \approx {number(subgraph)}",
            rf"s = {beta:g} \cdot {term(subgraph)} + {1 - beta:g} \cdot {term(node)} "
            rf"\approx {number(mix_scales(subgraph, node, beta))}",
        ],
        _picture(choice, marks=marks),
        "Walk again",
    )


def score_edges(choice: Choice) -> Step:
    graph, first = trained().graph, trained().trace[0]
    own = np.flatnonzero((graph.edges == choice.item).any(axis=0))
    edge = own[first.edge_scores[own].argmax()]
    (one, other), ends = graph.edges[:, edge], first.node_scores[graph.edges[:, edge]]
    fate = "goes" if edge in first.removed_ids else "stays"
    return Step(
        "Averaged over many walks, each paper gets a score. An edge that should not be there spoils the walks from "
        "both of its ends, so an edge scores the sum of its ends' scores (eq. 12).\n\n"
        f"The top {len(first.removed_ids)} edges are removed. Paper {choice.item}'s most suspect edge **{fate}**.",
        [
            rf"s_{{{one}}} + s_{{{other}}} = {number(ends[0])} + {term(ends[1])} "
            rf"\approx {number(first.edge_scores[edge])}",
            rf"\text{{the cut}} = {number(first.cut)}",
        ],
        _picture(choice, "score", marks=[mark(_scene().nodes, "its most suspect edge", [[one, other]], palette.WRONG)])
        | heat("score", first.node_scores),
    )


def purify(choice: Choice) -> Step:
    result, node = trained(), choice.item
    gamma, explanation = result.settings["gamma"], result.explain(node)
    parts = explanation.parts
    return Step(
        f"Now forget the weights, train again with the cleaner graph too, and remove more edges: {len(result.trace)} "
        "times in all. A paper's final score mixes its contrast with the number of edges that it lost (eq. 15)."
        f"\n\n**Paper {node}.** {explanation.verdict} A random anomaly outranks a random normal paper "
        f"{result.auc:.0%} of the time. That is the *AUC*.",
        [
            r"\text{score} = \gamma \cdot \text{contrast} + (1 - \gamma) \cdot \text{edges lost}",
            rf"= {gamma:g} \cdot {term(parts['contrast'])} + {1 - gamma:g} \cdot {parts['detection']:g} "
            rf"\approx {number(explanation.score)}",
        ],
        view_data(_scene(), result.trace) | {"small": True, "centre": node, "autoplay": True, "noKeys": True},
    )


DEMO = DEMOS["node"]
LESSON = Lesson(
    "CVGAD: odd nodes",
    "Paper",
    papers,
    {
        "Plant": plant,
        "Walk": walk,
        "Mask": mask,
        "Embed": embed,
        "Contrast": contrast,
        "Score edges": score_edges,
        "Purify": purify,
    },
    [
        Exercise(
            "Remove five times as many edges. When do the removals turn wrong?",
            "purification",
            DEMO.replace(settings={"removal_share": 0.1}),
        ),
        Exercise("Is step by step better than all at once?", "side_by_side", DEMO, {"against": "ore"}),
        Exercise(
            "Give a normal paper a stranger's words, and retrain. Is it caught?", "explain", DEMO, {"pick": "100"}
        ),
    ],
)
