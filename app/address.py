"""The browser's address holds the page, the spec and the selection, so that it can be passed on."""

from collections.abc import Iterable
from typing import Any

import streamlit as st

from gadcore.errors import GadcoreError
from gadcore.registry import Task

from .widgets.text import notice
lazy from .links import as_query, spec_in
lazy from .state import desk_for, is_short


def begin() -> None:
    """A query that this session did not write is a link."""
    query = st.query_params.to_dict()
    st.session_state.link = {} if query == st.session_state.get("address") else query
    st.session_state.address, st.session_state.bound = query, []
    bind("present", (False, True))


def bind(key: str, choices: Iterable[Any]) -> None:
    """Keep a widget's value in the address. Call this before the widget is made."""
    st.session_state.bound.append(key)
    if (text := st.session_state.link.get(key)) is not None:
        for choice in (choice for choice in choices if _as_text(choice) == text):
            st.session_state[key] = choice


def follow_link(task: Task, is_form: bool) -> None:
    link, desk = st.session_state.link, desk_for(task)
    try:
        spec = spec_in(link, task)
    except GadcoreError as error:
        notice(f"This link was not followed. {error}", "error")
        return
    if spec and spec != (desk.spec if is_form else desk.shown_spec):
        desk.take_up(spec)
    if spec and not is_form and spec != desk.shown_spec:
        notice("Another job of yours is running. Cancel it, or let it finish; then train the link's run.", "warning")
        return
    if spec and not (is_form or desk.result or desk.running) and is_short(spec):
        desk.train()
        st.session_state.autoplay = True
    if (pick := link.get("pick", "")).isdecimal() and len(pick) < 10:
        desk.select(int(pick))


def write(task: Task | None, is_form: bool) -> None:
    query = {}
    if task:
        desk = desk_for(task)
        query = as_query(desk.spec if is_form else desk.shown_spec)
        if query and desk.selected is not None and not is_form:
            query["pick"] = str(desk.selected)
    values = {key: st.session_state.get(key) for key in st.session_state.bound}
    query |= {key: _as_text(value) for key, value in values.items() if value or (key, value) == ("pick", 0)}
    if query != st.query_params.to_dict():
        st.query_params.from_dict(query)
    st.session_state.address = query


def _as_text(value: object) -> str:
    return str(int(value) if isinstance(value, bool) else value)
