"""A plotly chart with a small toolbar that links to nothing outside."""

import plotly.graph_objects as go
import streamlit as st

CONFIG = {"displaylogo": False, "modeBarButtons": [["toImage", "resetScale2d"]], "toImageButtonOptions": {"scale": 3}}


def chart(figure: go.Figure, key: str) -> None:
    st.plotly_chart(figure, key=key, config=CONFIG, height=figure.layout.height)
