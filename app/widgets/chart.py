"""A plotly chart with a small toolbar that links to nothing outside."""

from collections.abc import Callable

import plotly.graph_objects as go
import streamlit as st

from gadcore.viz.figure import CONFIG

from ..presenter import is_presenting

LARGE_AXIS = {"tickfont": {"size": 15}, "title": {"font": {"size": 16}}}


def chart(figure: go.Figure, key: str, on_pick: Callable[[int], object] | None = None) -> None:
    """`on_pick` gets the `customdata` of a point that is clicked."""

    def picked() -> None:
        if on_pick and (points := st.session_state[key].selection.points):
            on_pick(points[0]["customdata"])

    if is_presenting():
        figure.update_layout(title_font_size=18, legend_font_size=16)
        figure.update_xaxes(LARGE_AXIS).update_yaxes(LARGE_AXIS)
    st.plotly_chart(
        figure,
        key=key,
        config=CONFIG,
        height=figure.layout.height,
        on_select=picked if on_pick else "ignore",
        selection_mode="points",
    )
