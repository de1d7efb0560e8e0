"""Detectors side by side, and the papers' studies."""

from functools import partial

import streamlit as st

from gadcore.data.catalogue import CATALOGUE, dataset_names
from gadcore.data.download import is_available
from gadcore.evaluation.bench import labelled
from gadcore.evaluation.papers import STUDIES
from gadcore.evaluation.spec import DataSpec
from gadcore.evaluation.study import Study, comparison
from gadcore.evaluation.summary import FORMATS, readable, summarise
from gadcore.registry import DETECTORS, Task, detector_names
from gadcore.viz.study_charts import study_charts

from .. import caches
from ..comparing import Comparison, expected_seconds
from ..state import Desk, desk_for
from ..widgets.chart import chart
from ..widgets.detector_picker import pick_preset
from ..widgets.text import duration, notice, small_text

TASKS: dict[Task, str] = {"node": "Nodes", "graph": "Graphs"}
USUAL_DETECTORS = {
    "node": ["cvgad", "node-ensemble", "cola", "prem", "shortcut"],
    "graph": ["gladc", "gladc-knn", "graph-ensemble", "fgsd-if", "graph-size"],
}
FREE, CURRENT = "Detectors side by side", "From the Data page"
POLL_SECONDS = 0.5


def show() -> None:
    controls, picture = st.columns([28, 72], gap="medium")
    with controls:
        st.title("Compare", anchor=False)
        task = st.segmented_control(
            "Task",
            TASKS,
            default=st.session_state.get("compared", "node"),
            format_func=TASKS.__getitem__,
            required=True,
            label_visibility="collapsed",
            key="compare-task",
        )
        st.session_state.compared = task
        desk = desk_for(task)
        _pick_and_start(desk)
    with picture:
        st.space(24)
        if not desk.comparison:
            notice("Press Compare. Each run appears here as it finishes.")
            return
        if desk.comparison.is_active:
            _follow(desk.comparison, len(desk.comparison.done))
        _show_results(desk.comparison)


def _pick_study(desk: Desk) -> Study | None:
    studies = {study.title: study for study in STUDIES.values() if study.task == desk.task}
    title = st.selectbox("Study", [FREE, *studies], key=f"study-{desk.task}")
    if title != FREE:
        return studies[title]
    titles, usual = {name: DETECTORS[name].title for name in detector_names(desk.task)}, USUAL_DETECTORS[desk.task]
    names = st.pills(
        "Detectors", titles, selection_mode="multi", wrap=True, default=usual, format_func=titles.__getitem__
    )
    return comparison(names) if names else None


def _pick_and_start(desk: Desk) -> None:
    study = _pick_study(desk)
    benchmarks = [name for name in dataset_names(desk.task) if CATALOGUE[name].files and is_available(CATALOGUE[name])]
    sources = st.multiselect(
        "Data",
        [CURRENT, *benchmarks],
        [CURRENT],
        lambda name: CATALOGUE[name].title if name in CATALOGUE else name,
        help="Benchmarks are listed once the Data page has downloaded them.",
        key=f"sources-{desk.task}",
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        preset = pick_preset("quick", "compare-preset")
        seeds = st.number_input("Seeds", 1, 20, 3)
    if not study or not sources:
        notice("Choose at least one detector and one dataset.")
        return
    if CURRENT in sources and caches.load(desk.spec.data).y is None:
        notice("A comparison needs anomaly labels. Inject some on the Data page, or choose a benchmark.", "warning")
        return
    data = [
        desk.spec.data if name == CURRENT else labelled(DataSpec(source=name), caches.load, preset == "paper")
        for name in sources
    ]
    cells = study.cells(list({own.label: own for own in data}.values()), preset, seeds)
    small_text(f"{len(cells):,} runs: roughly {duration(sum(expected_seconds(cells)))}.")
    if st.button("Compare", type="primary", width="stretch"):
        if desk.comparison:
            desk.comparison.cancel()
        desk.comparison = Comparison(study, cells, desk.owner)


@st.fragment(run_every=POLL_SECONDS)
def _follow(running: Comparison, shown: int) -> None:
    if not running.is_active or len(running.done) != shown:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        text = f"{shown} of {len(running.cells)} runs, about {duration(running.seconds_left)} left"
        st.progress(running.fraction, text)
        if st.button("Cancel"):
            running.cancel()
            st.rerun()


def _show_results(finished: Comparison) -> None:
    if not (done := finished.done):
        return
    titles = {cell.spec.data.label: cell.spec.data.title for cell in finished.cells}
    label = st.selectbox("Charts of", titles, format_func=titles.__getitem__) if len(titles) > 1 else next(iter(titles))
    own = [(cell, record) for cell, record in done if cell.spec.data.label == label]
    state = "" if finished.is_active else f" Finished: {len(done)} of {len(finished.cells)} runs."
    small_text(f"{finished.study.title}, on {titles[label]}. {own[0][1].truth if own else ''}{state}")
    if figures := study_charts(finished.study, own):
        for number, (column, figure) in enumerate(zip(st.columns(len(figures)), figures, strict=True)):
            with column:
                chart(figure, f"study-{number}")
    summary = summarise(done)
    summary["data"] = summary["data"].map(titles)
    table = readable(summary)
    st.dataframe(table if len(titles) > 1 else table.drop(columns="Data"), hide_index=True)
    for row in summary[summary["error"] != ""].head(5).itertuples():
        notice(f"{row.method} on {row.data}. {row.error}", "error")
    with st.container(horizontal=True):
        for (ending, as_text), name in zip(FORMATS.items(), ("CSV", "Markdown", "LaTeX"), strict=True):
            st.download_button(name, partial(as_text, summary), f"comparison.{ending}", on_click="ignore")
