"""Which graphs are anomalous, and where in each the error lies."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from gadcore.evaluation.metrics import confusion, why_no_auc
from gadcore.evaluation.protocols import SPLIT_NAMES
from gadcore.evaluation.result import GraphResult
from gadcore.ranking import flags, ranks, threshold_of
from gadcore.registry import DETECTORS
from gadcore.viz import collection_charts, palette, score_charts
from gadcore.viz.score_charts import Scored

from .. import caches
from ..state import Desk, desk_for
from ..widgets.chart import chart
from ..widgets.gallery import show_gallery
from ..widgets.job_status import finished_result
from ..widgets.one_graph import draw_graph, graph_details
from ..widgets.score_panels import MOST_ROWS, auc_metric, confusion_line, flagged_share, ranked_table
from ..widgets.second_run import beside_ensemble
from ..widgets.text import notice, small_text

SHOWN = 24
YARDSTICKS = {
    "gladc-knn": ("GLADC-kNN", "GLADC's trained network: the distance to the nearest training graph."),
    "gladc": ("GLADC (eq. 11)", "The published score. It barely depends on training, and can be far below chance."),
    "untrained": ("Untrained", "Eq. 11 from the network before any training."),
    "graph-size": ("Graph size", "No learning: the number of nodes. If it does as well, the benchmark is too easy."),
}
LINES = {"untrained": (palette.STILL_THERE, "dashdot"), "graph-size": (palette.YARDSTICK, "dash")}


def show() -> None:
    desk = desk_for("graph")
    if not (result := finished_result(desk, "Results")):
        return
    with st.container(horizontal=True, gap="medium", vertical_alignment="center"):
        _show_yardsticks(result)
        if ensemble := not result.why_no_auc and beside_ensemble(desk, result.spec):
            auc_metric("Ensemble", ensemble.auc, DETECTORS["graph-ensemble"].summary)
        name = _pick_score(result)
    split = SPLIT_NAMES[result.spec.protocol.split_for(result.collection)]
    small_text(f"{result.collection.class_note} Scored by {split}.")
    panels: dict[str, Callable[[GraphResult, str], None]] = {
        "Graphs": partial(_graphs, desk),
        "Curves": _curves,
        "Map": partial(_map, desk),
        "Table": partial(_table, desk),
    }
    if not result.inside:
        del panels["Map"]
    tabs = st.tabs(list(panels), key=f"result-tabs-{len(panels)}", on_change="rerun")
    for tab, panel in zip(tabs, panels.values(), strict=True):
        if tab.open:
            with tab:
                panel(result, name)


def _show_yardsticks(result: GraphResult) -> None:
    if result.why_no_auc:
        notice(result.why_no_auc)
        return
    for name, scores in result.all_scores.items():
        title, help = YARDSTICKS.get(name) or (DETECTORS[name].title, "The mean over the folds.")
        auc_metric(f"**AUC, {title}**" if name == result.spec.detector else title, result.mean_over_folds(scores), help)
    auc_metric("Chance", 0.5)
    auc_metric("Published", result.published_auc, "GLADC's own figures chose their epochs on the test labels.")


def _pick_score(result: GraphResult) -> str:
    if not result.inside:
        return result.spec.detector
    titles = {"gladc-knn": "kNN", "gladc": "Eq. 11"}
    name = result.spec.detector
    chosen = st.segmented_control(
        "Rank by", titles, default=name, format_func=titles.__getitem__, required=True, key=f"by-{name}"
    )
    return chosen or name


def _graphs(desk: Desk, result: GraphResult, name: str) -> None:
    scores = result.all_scores[name]
    order = result.tested[np.argsort(-scores[result.tested], kind="stable")]
    left, right = st.columns([58, 42], gap="medium")
    with left:
        ends = "Most anomalous", "Least anomalous"
        end = st.segmented_control("Show", ends, default=ends[0], required=True, label_visibility="collapsed")
        places = np.arange(len(order))[:: 1 if end == ends[0] else -1][:SHOWN]
        rank, shown = ranks(scores[order])[places], order[places]
        chosen = desk.selected_among(result.tested, int(shown[0]))
        captions = [f"{place}. {title}" for place, title in zip(rank, result.collection.names_of(shown), strict=True)]
        show_gallery(caches.gallery(result.collection, shown, captions), "ranked", chosen=chosen, on_pick=desk.select)
    with right:
        draw_graph(result, scores, chosen)
    graph_details(result, chosen)


def _pick_fold(result: GraphResult, with_all: bool) -> int | None:
    options = [-1] * with_all + list(range(len(result.folds)))
    if len(result.folds) == 1:
        return 0
    fold = st.segmented_control(
        "Fold", options, default=options[0], format_func=lambda n: "All" if n < 0 else str(n + 1), required=True
    )
    return None if fold < 0 else fold


def _curves(result: GraphResult, name: str) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        fold = _pick_fold(result, with_all=True)
    with right:
        share = flagged_share("graph-share", result.settings["contamination"])
    graphs = result.tested if fold is None else result.folds[fold].test
    scores, (kinds, names) = result.all_scores[name][graphs], result.collection.kinds
    flagged, y = flags(scores, share), None if result.collection.y is None else result.collection.y[graphs]
    threshold = threshold_of(scores, flagged)
    spread = score_charts.distributions(scores, None if kinds is None else kinds[graphs], names, threshold, "graphs")
    if y is None or why_no_auc(y):
        chart(spread, "distributions")
        return
    counts = confusion(y, flagged)
    curves = [Scored(name, y, scores)] + [
        Scored(other, y, values[graphs], *LINES.get(other, (palette.WRONG, "solid")))
        for other, values in result.all_scores.items()
        if other != name
    ]
    for column, figure, key in zip(
        st.columns(2), (spread, score_charts.roc(curves, counts)), ("spread", "roc"), strict=True
    ):
        with column:
            chart(figure.update_layout(height=370), key)
    confusion_line(counts)
    by_fold = ", ".join(f"{auc:.3f}" for auc in result.by_fold(result.all_scores[name]))
    small_text(f"AUC by fold: {by_fold}. The figures at the top are means over the folds; All pools their scores.")


def _map(desk: Desk, result: GraphResult, name: str) -> None:
    left, right = st.columns([58, 42], gap="medium")
    with left:
        fold = _pick_fold(result, with_all=False) or 0
        chart(collection_charts.embedding_map(result, fold), "map", on_pick=desk.select)
    with right:
        scores, test = result.all_scores[name], result.folds[fold].test
        draw_graph(result, scores, desk.selected_among(range(len(scores)), int(test[scores[test].argmax()])))
        small_text("Click a dot to see its graph.")


def _table(desk: Desk, result: GraphResult, name: str) -> None:
    scores, share = result.all_scores[name], result.settings["contamination"]
    top = np.argsort(-scores[result.tested], kind="stable")[:MOST_ROWS]
    graphs, (kinds, names) = result.tested[top], result.collection.kinds
    table = pd.DataFrame(
        {"rank": ranks(scores[result.tested])[top], "graph": result.collection.names_of(graphs)}, graphs
    )
    table = table.assign(score=scores[graphs], flagged=flags(scores[result.tested], share)[top])
    if kinds is not None:
        table["truth"] = np.array(names)[kinds[graphs]]
    table["nodes"] = result.collection.sizes[graphs]
    if result.inside:
        table["node term"], table["graph term"] = result.inside.node_term[graphs], result.inside.graph_term[graphs]
    left, right = st.columns([58, 42], gap="medium")
    with left:
        ranked_table(table, partial(result.table, scores), desk.select)
    with right:
        draw_graph(result, scores, desk.selected_among(result.tested, int(graphs[0])))
