"""The lessons, a step at a time."""

import threading
from functools import partial

import plotly.graph_objects as go
import streamlit as st

from .. import address
from ..lessons import benchmark, cvgad, gladc
from ..lessons.lesson import Choice, Lesson, Step
from ..links import as_query
from ..navigation import page
from ..presenter import is_presenting
from ..widgets.chart import chart
from ..widgets.graph_view import graph_view

LESSONS = {"cvgad": cvgad.LESSON, "gladc": gladc.LESSON, "benchmark": benchmark.LESSON}
MOST_DRAWS = 1_000
MOST_ATOMS = 100
_training = threading.Lock()  # a class that opens a lesson together trains its models once


def show() -> None:
    state = st.session_state
    address.bind("lesson", LESSONS)
    state.setdefault("lesson", "cvgad")
    with st.sidebar if is_presenting() else st.container(horizontal=True, vertical_alignment="center"):
        st.title("Learn", width="content", anchor=False)
        st.segmented_control(
            "Lesson",
            LESSONS,
            format_func=lambda name: LESSONS[name].title,
            required=True,
            key="lesson",
            on_change=_start_afresh,
            label_visibility="collapsed",
        )
    lesson = LESSONS[name := state.lesson]
    with st.spinner("Training this lesson's small models"), _training:
        items = lesson.items()
    steps = range(1, len(lesson.steps) + 1)
    for key, choices in (("step", steps), ("pick", items), ("draw", range(MOST_DRAWS)), ("atom", range(MOST_ATOMS))):
        address.bind(key, choices)
        if key in ("step", "pick") and state.get(key) not in choices:
            state[key] = next(iter(choices))
    _step_bar(lesson)
    choice = Choice(state.pick, state.get("draw", 0), state.get("atom", 0))
    step = list(lesson.steps.values())[state.step - 1](choice)
    picture, words = st.columns([54, 46], gap="medium")
    with picture:
        _show_picture(step, name)
    with words:
        _show_words(lesson, step, items)
    with st.container(key="invisible-chart"):  # the browser loads plotly while the first step is read
        chart(go.Figure(layout={"height": 10}), "first-chart")


def _start_afresh() -> None:
    st.session_state.update(step=1, pick=None, draw=0, atom=0)


def _step_bar(lesson: Lesson) -> None:
    titles, now = dict(enumerate(lesson.steps, 1)), st.session_state.step
    with st.container(horizontal=True, vertical_alignment="center"):
        st.segmented_control(
            "Step",
            titles,
            format_func=lambda number: f"{number} {titles[number]}",
            required=True,
            key="step",
            label_visibility="collapsed",
        )
        for label, key, to in (("Back", "Left", now - 1), ("Next", "Right", now + 1)):
            go = partial(st.session_state.update, step=to)
            st.button(
                label,
                label,
                shortcut=key,
                type="primary" if to > now else "secondary",
                disabled=to not in titles,
                on_click=go,
            )


def _show_picture(step: Step, lesson: str) -> None:
    height = 560
    if not isinstance(step.picture, dict):
        chart(step.picture.update_layout(height=height - 40), "lesson-chart")
        return
    key, picked = "timeline" if step.picture["steps"] else "plain", "atom" if lesson == "gladc" else "pick"
    graph_view(
        step.picture, f"{lesson}-{key}", lambda nodes: st.session_state.update({picked: nodes[0]}), height=height
    )


def _show_words(lesson: Lesson, step: Step, items: dict[int, str]) -> None:
    state = st.session_state
    with st.container(horizontal=True, key=None if step.is_about_one else "invisible-picker"):
        st.selectbox(lesson.item_name, items, format_func=items.__getitem__, key="pick", label_visibility="collapsed")
        if step.again:
            st.button(step.again, on_click=state.update, kwargs={"draw": (state.get("draw", 0) + 1) % MOST_DRAWS})
    st.markdown(step.text)
    st.latex(
        r"\begin{array}{l}" + r" \\[1.1em] ".join(rf"\displaystyle {line}" for line in step.equations) + r"\end{array}"
    )
    if state.step == len(lesson.steps):
        with st.container(gap=None):
            st.markdown("**Things to try**")
            for exercise in lesson.exercises:
                query = as_query(exercise.spec) | (exercise.more or {})
                st.page_link(
                    page(exercise.page), label=exercise.question, icon=":material/arrow_forward:", query_params=query
                )
