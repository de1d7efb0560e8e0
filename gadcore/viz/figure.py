"""What all charts share."""

from html import escape
from textwrap import wrap

import numpy as np
import plotly.graph_objects as go

MOST_POINTS = 400
CONFIG = {"displaylogo": False, "modeBarButtons": [["toImage", "resetScale2d"]], "toImageButtonOptions": {"scale": 3}}


def figure(title: str, x: str, y: str, height: int = 320, title_width: int = 52) -> go.Figure:
    """An empty chart. The title says what to look for; plotly would cut it off rather than wrap it."""
    lines = wrap(title, title_width)
    return go.Figure(
        layout={
            "title": {"text": "<br>".join(map(literal, lines)), "font": {"size": 15}, "x": 0, "xref": "container"}
            | {"y": 1, "yref": "container", "yanchor": "top", "pad": {"t": 6 if len(lines) == 1 else 18}},
            "xaxis": {"title": {"text": x, "standoff": 6}, "automargin": True},
            "yaxis": {"title": {"text": y, "standoff": 6}, "automargin": True},
            "legend": {"orientation": "h", "x": 0, "y": 0, "yref": "container", "yanchor": "bottom"},
            "margin": {"l": 8, "r": 12, "t": 20 + 20 * len(lines), "b": 8},
            "height": height,
        }
    )


def literal(text: str) -> str:
    """Users' text, which plotly would otherwise read as tags."""
    return escape(text, quote=False)


def thinned(count: int) -> np.ndarray:
    """The indices of at most `MOST_POINTS` evenly spaced points, with both ends: a chart sends a summary."""
    return np.unique(np.linspace(0, count - 1, min(count, MOST_POINTS)).round().astype(int))


def translucent(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def step_outline(bins: np.ndarray, heights: np.ndarray, name: str, colour: str, dash: str = "solid") -> go.Scatter:
    """A histogram as a filled outline, so that several can overlap."""
    return go.Scatter(
        x=np.repeat(bins, 2),
        y=np.concatenate([[0], np.repeat(heights, 2), [0]]),
        name=literal(name),
        mode="lines",
        line={"color": colour, "width": 2, "dash": dash},
        fill="tozeroy",
        fillcolor=translucent(colour, 0.22),
    )
