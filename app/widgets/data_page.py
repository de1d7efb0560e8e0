"""The frame that both Data pages share."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from gadcore.evaluation.run import task_of
from gadcore.evaluation.spec import DataSpec
from gadcore.registry import Task

from .. import caches
from ..navigation import task_page
from ..state import Desk, desk_for
from .source_picker import pick_source
from .text import notice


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
        if task_of(as_read := caches.load(source)) != task:
            _offer_the_other_task(source, task_of(as_read))
            return
    with controls:
        data = pick_anomalies(desk, source, as_read)
    with picture:
        loaded = caches.load(data)
        desk.use_data(data)
        describe(loaded)
    with controls:
        if st.button("Next: train", type="primary", width="stretch"):
            st.switch_page(task_page(task, "train"))


def _offer_the_other_task(source: DataSpec, task: Task) -> None:
    what, section = ("one graph", "nodes") if task == "node" else ("a collection of graphs", "graphs")
    notice(f"This file holds {what}.", "warning")
    if st.button(f"Open it under Anomalous {section}", type="primary"):
        desk = desk_for(task)
        desk.use_data(source)
        desk.adopt(desk.spec)
        st.switch_page(task_page(task, "data"))


def count_metrics(data: Any, names: Sequence[str]) -> None:
    facts = data.summary()
    for column, name in zip(st.columns(len(names)), names, strict=True):
        column.metric(name.capitalize(), "unknown" if facts[name] is None else f"{facts[name]:,}")
