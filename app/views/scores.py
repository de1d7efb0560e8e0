"""The nodes' scores: their distributions, their curves, and the ranking."""

import numpy as np
import pandas as pd
import streamlit as st

from gadcore.data.graph import CONTEXTUAL, KIND_NAMES, STRUCTURAL
from gadcore.evaluation.metrics import auc_of_kind, confusion, roc_auc, why_no_auc
from gadcore.evaluation.result import NodeResult
from gadcore.evaluation.tables import score_table
from gadcore.node.purification import combine_scores
from gadcore.ranking import flags, ranks, threshold_of
from gadcore.registry import DETECTORS
from gadcore.viz import palette, score_charts
from gadcore.viz.score_charts import Scored

from ..state import desk_for
from ..widgets.chart import chart
from ..widgets.graph_view import explain
from ..widgets.job_status import finished_result
from ..widgets.score_panels import MOST_ROWS, auc_metric, confusion_line, flagged_share, ranked_table
from ..widgets.second_run import beside_ensemble
from ..widgets.text import notice, small_text


def show() -> None:
    result = finished_result(desk := desk_for("node"), "Scores")
    if not result:
        return
    graph, yardsticks = result.graph, st.container(horizontal=True, gap="medium", vertical_alignment="center")
    left, right = st.columns(2, gap="large")
    with left:
        share = flagged_share("share", result.settings["contamination"])
    with right:
        scores = _recombined(result)
    flagged = flags(scores, share)
    kinds, names = graph.kinds
    spread = score_charts.distributions(scores, kinds, names, threshold_of(scores, flagged))
    with yardsticks:
        _show_yardsticks(result, scores)
        if ensemble := not why_no_auc(graph.y) and beside_ensemble(desk, result.spec):
            auc_metric("Ensemble", ensemble.auc, DETECTORS["node-ensemble"].summary)
    if why_no_auc(graph.y):
        chart(spread, "distributions")
    else:
        counts = confusion(graph.y, flagged)
        curves = [Scored(DETECTORS[result.spec.detector].title, graph.y, scores)]
        if result.spec.detector != "shortcut":
            curves.append(Scored("shortcut", graph.y, result.shortcut, palette.YARDSTICK, "dash"))
        if ensemble:
            curves.append(Scored("ensemble", graph.y, ensemble.scores, palette.WRONG, "longdash"))
        figures = spread, score_charts.roc(curves, counts), score_charts.precision_recall(curves, counts)
        for column, figure, key in zip(st.columns(3), figures, ("distributions", "roc", "recall"), strict=True):
            with column:
                chart(figure.update_layout(height=390), key)
        confusion_line(counts)
    _show_ranking(result, scores, flagged, share)


def _recombined(result: NodeResult) -> np.ndarray:
    if "detection" not in result.parts:
        return result.scores
    trained = 1.0 if result.settings["variant"] == "con" else result.settings["gamma"]
    help = "Score = γ × contrast + (1 − γ) × removed edges (eq. 15). β also drives training, so it needs a new run."
    gamma = st.slider("Score balance γ", 0.0, 1.0, trained, 0.01, help=help, key=f"gamma-{trained}")
    return combine_scores(result.parts["contrast"], result.parts["detection"], gamma)


def _show_yardsticks(result: NodeResult, scores: np.ndarray) -> None:
    graph = result.graph
    if reason := why_no_auc(graph.y):
        notice(reason)
        return
    auc_metric("**AUC**", roc_auc(graph.y, scores), "The chance that an anomaly scores higher than a normal node.")
    auc_metric("Chance", 0.5)
    shortcut_help = "No learning: degree or feature size. If it does as well, the benchmark is too easy."
    auc_metric("Shortcut", roc_auc(graph.y, result.shortcut), shortcut_help)
    auc_metric("Published", result.published_auc, "The paper's figure, with its own injection and schedule.")
    if graph.anomaly_kind is not None:
        for kind in (STRUCTURAL, CONTEXTUAL):
            auc_metric(f"{KIND_NAMES[kind].capitalize()} only", auc_of_kind(graph.anomaly_kind, scores, kind))


def _show_ranking(result: NodeResult, scores: np.ndarray, flagged: np.ndarray, share: float) -> None:
    graph, top = result.graph, np.argsort(-scores, kind="stable")[:MOST_ROWS]
    table = pd.DataFrame({"rank": ranks(scores)[top], "node": graph.names_of(top), "score": scores[top]}, top)
    table["flagged"] = flagged[top]
    kinds, names = graph.kinds
    if kinds is not None:
        table["truth"] = np.array(names)[kinds[top]]
    table = table.assign(**{"degree": graph.degree[top]} | {name: part[top] for name, part in result.parts.items()})
    st.subheader("The most anomalous nodes", anchor=False)
    small_text("Click a row to have that node explained.")
    ranked_table(table, lambda: score_table(graph.ids, scores, share), explain)
    if isolated := int((graph.degree == 0).sum()):
        small_text(f"Nodes with no neighbours: {isolated:,}. A comparison with neighbours has no evidence on them.")
