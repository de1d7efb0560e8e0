"""The frame that both Data pages share."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from gadcore.data.stored import RUN_ENDING
from gadcore.errors import GadcoreError
from gadcore.evaluation.run import task_of
from gadcore.evaluation.spec import DataSpec
from gadcore.registry import Task

from .. import caches
from ..navigation import task_page
from ..state import Desk, desk_for
from .reading_panel import correct_reading, show_previews
from .source_picker import pick_source
from .text import notice, small_text


def data_page(
    task: Task, pick_anomalies: Callable[[Desk, DataSpec, Any], DataSpec], describe: Callable[[Any], None]
) -> None:
    desk = desk_for(task)
    controls, picture = st.columns([3, 7], gap="medium")
    with controls:
        st.title("Data", anchor=False)
        source = pick_source(desk)
    with picture:
        if source is None:
            notice("The data will be drawn here once it is uploaded or downloaded.")
            return
        try:
            as_read = caches.load(source)
        except GadcoreError as error:
            notice(str(error), "error")
            if not source.dataset:
                correct_reading(desk, (), expanded=True)
            return
        if task_of(as_read) != task:
            _offer_the_other_task(source, task_of(as_read))
            correct_reading(desk, as_read.previews, expanded=False)
            return
    with controls:
        data = pick_anomalies(desk, source, as_read)
    with picture:
        caches.load(data)  # data that cannot be made does not reach the spec
        desk.use_data(data)
        loaded = caches.load(desk.spec.data)
        _count_metrics(loaded, ("nodes", "edges", "features") if task == "node" else ("graphs", "nodes", "edges"))
        if as_read.previews and not source.source.endswith(RUN_ENDING):
            show_previews(as_read.previews)
            correct_reading(desk, as_read.previews, expanded=False)
        if not source.dataset:
            small_text(*loaded.notes)
        describe(loaded)
        if source.dataset:
            small_text(*loaded.notes)
    with controls:
        if desk.spec.data.edits and st.button("Drop the edits made by hand", width="stretch"):
            desk.adopt(desk.spec.replace(data=data))
            st.rerun()
        if st.button("Next: train", type="primary", width="stretch"):
            st.switch_page(task_page(task, "train"))


def _offer_the_other_task(source: DataSpec, task: Task) -> None:
    what, section = ("one graph", "nodes") if task == "node" else ("a collection of graphs", "graphs")
    notice(f"This file holds {what}.", "warning")
    if st.button(f"Open it under Anomalous {section}", type="primary"):
        desk = desk_for(task)
        desk.use_data(source)
        desk.adopt(desk.spec)
        desk.corrected_files, desk.reading = (source.source, source.nodes), source.reading
        st.switch_page(task_page(task, "data"))


def _count_metrics(data: Any, sizes: Sequence[str]) -> None:
    facts, names = data.summary(), (*sizes, "anomalies")
    for column, name in zip(st.columns(len(names)), names, strict=True):
        column.metric(name.capitalize(), "unknown" if facts[name] is None else f"{facts[name]:,}")
