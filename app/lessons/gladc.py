"""GLADC in five steps, on eighty molecules."""

from functools import cache
from typing import Any

import numpy as np

import gadcore
from gadcore.data.collection import KIND_NAMES
from gadcore.data.injection import Injection
from gadcore.evaluation.spec import DataSpec, RunSpec
from gadcore.graph.probe import one_pass
from gadcore.viz import collection_charts
from gadcore.viz.explanation_charts import bars, strips
from gadcore.viz.network import heat, member_view_data

from ..state import DEMOS
from .lesson import Choice, Exercise, Lesson, Step, matrix, number

SPEC = RunSpec(
    data=DataSpec(source="demo-molecules", size=80, injection=Injection()),
    detector="gladc",
    settings={"width": 5, "hidden_width": 32, "epochs": 20, "learning_rate": 0.01},
)
NEGATIVES = 3


@cache
def trained() -> Any:
    return gadcore.run(SPEC)


def _pass(choice: Choice) -> tuple[Any, int]:
    """Through the model that scored this molecule; and the chosen atom."""
    result = trained()
    fold = result.fold_of(choice.item)
    batch = np.array([choice.item, *result.folds[fold].train[:NEGATIVES]])
    atom = choice.atom if choice.atom < result.collection.sizes[choice.item] else 0
    return one_pass(result.model(fold), result.collection, batch, choice.draw), atom


def _picture(choice: Choice, atom: int) -> dict[str, Any]:
    return member_view_data(trained().collection, choice.item) | {"centre": atom, "colouring": "class"}


def molecules() -> dict[int, str]:
    kinds = trained().collection.anomaly_kind
    order = np.lexsort([kinds, kinds == 0]).tolist()
    return {graph: f"molecule {graph} ({KIND_NAMES[kinds[graph]]})" for graph in order}


def encode(choice: Choice) -> Step:
    (output, *_), atom = _pass(choice)
    return Step(
        "Here a whole graph may be the anomaly: a molecule with an odd atom or ring (*local*), or of another shape "
        "(*global*). GLADC trains on normal molecules alone.\n\nTwice, each atom mixes with its neighbours, which "
        f"gives it an embedding z of {output.z.shape[1]} numbers (eq. 1). The largest in each place, over all atoms, "
        "is the molecule's embedding. Click an atom.",
        [
            rf"z_{{{atom}}} = {matrix(output.z[atom])}",
            rf"Z_G = \max_i z_i = {matrix(output.graph_embedding)}",
        ],
        _picture(choice, atom),
    )


def perturb(choice: Choice) -> Step:
    seen, tau = _pass(choice)[0], trained().settings["tau"]
    own, *others = seen.cosines
    series = {"the encoder": seen.output.graph_embedding, "its noisy copy": seen.perturbed}
    places = [str(place + 1) for place in range(len(seen.perturbed))]
    total = " + ".join(rf"e^{{{number(cosine)}/{tau:g}}}" for cosine in others)
    return Step(
        "Changing a molecule could turn it into an anomaly, so GLADC shakes the *encoder* instead: a copy gets noisy "
        "weights (eq. 2). Training draws a molecule's two embeddings together, and pushes other molecules' away "
        f"(eq. 7). The fraction holds cosines: with its own noisy embedding above, and {len(others)} others' below.",
        [rf"L_2 = -\log \frac{{e^{{{number(own)}/{tau:g}}}}}{{{total}}}", rf"\approx {number(seen.contrast)}"],
        bars("The noise moves the molecule's embedding", "place in the embedding", "value", places, series),
        "New noise",
    )


def rebuild(choice: Choice) -> Step:
    (output, *_), atom = _pass(choice)
    linked = trained().collection.graph(choice.item).adjacency[[atom]].toarray()[0]
    pairs = {"bonded": linked.argmax(), "not bonded": (linked + (np.arange(len(linked)) == atom)).argmin()}
    return Step(
        "From the embeddings alone, the model guesses the molecule again. Two atoms get a bond as far as their "
        "embeddings point the same way (eq. 3), and a second network guesses each atom's element. L₁ is the squared "
        "error of both (eq. 6).\n\nMind the colour scale: the guess is weak. Like atoms get like rows, bonded or not.",
        [
            *(
                rf"\hat A_{{{atom},{other}}} = \text{{sigmoid}}({number(output.z[atom] @ output.z[other])}) "
                rf"= {number(output.rebuilt[atom, other])} \quad \text{{{name}}}"
                for name, other in pairs.items()
            ),
            rf"L_1 = \|A - \hat A\|^2 + \|X - \hat X\|^2 = {number(output.reconstruction)}",
        ],
        collection_charts.matrix(output.rebuilt, "Â: the stronger the colour, the surer the bond").update_traces(
            zauto=True, zmin=None, zmax=None
        ),
    )


def encode_again(choice: Choice) -> Step:
    (output, *_), atom = _pass(choice)
    return Step(
        "The rebuilt molecule goes through the same encoder. Training keeps each atom's new embedding close to its "
        "old one (eq. 8), but only for the normal molecules that it has seen.\n\nThe colour shows how far each atom "
        "moved. Click one.",
        [
            rf"z_{{{atom}}} = {matrix(output.z[atom])}",
            rf"\hat z_{{{atom}}} = {matrix(output.z_again[atom])}",
            rf"\|z_{{{atom}}} - \hat z_{{{atom}}}\|^2 = {number(output.node_errors[atom], 3)}",
        ],
        _picture(choice, atom) | heat("error", output.node_errors) | {"colouring": "score"},
    )


def score(choice: Choice) -> Step:
    result, output = trained(), _pass(choice)[0].output
    seen = result.model(result.fold_of(choice.item)).inspect(result.collection.subset(np.array([choice.item])))
    chart = strips(
        result.inside.node_term + result.inside.graph_term, result.collection.anomaly_kind, KIND_NAMES, choice.item
    )
    return Step(
        "The score adds the atoms' mean error to the error of the molecule's embedding (eq. 11). Here its AUC is "
        f"**{result.auc:.2f}**, where chance gives 0.5. Another score comes free: the distance d from $Z_G$ to the "
        f"nearest training molecule's. Its AUC is **{result.mean_over_folds(result.yardsticks['gladc-knn']):.2f}**.",
        [
            r"\text{score} = \text{mean}_i \|z_i - \hat z_i\|^2 + \|Z_G - \hat Z_G\|^2",
            rf"= {number(output.node_term, 3)} + {number(output.graph_term, 3)} \approx {number(seen.score[0], 3)}",
            rf"d = {number(seen.distance[0], 3)}",
        ],
        chart,
    )


DEMO = DEMOS["graph"]
ONLY_GLOBAL = DEMO.data.replace(injection=Injection(local_anomalies=0, global_anomalies=24))
LESSON = Lesson(
    "GLADC: odd graphs",
    "Molecule",
    molecules,
    {"Encode": encode, "Perturb": perturb, "Rebuild": rebuild, "Encode again": encode_again, "Score": score},
    [
        Exercise("Does eq. 11 do better on odd shapes alone?", "graph_results", DEMO.replace(data=ONLY_GLOBAL)),
        Exercise(
            "Leave out the contrast. Is it missed?", "graph_results", DEMO.replace(settings={"variant": "no-contrast"})
        ),
        Exercise("Which parts does the ensemble find rare?", "graph_results", DEMO.replace(detector="graph-ensemble")),
    ],
)
