"""What a lesson is made of, and numbers as LaTeX."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go

from gadcore.evaluation.spec import RunSpec


class Choice(NamedTuple):
    """What the student has chosen."""

    item: int  # a paper or a molecule
    draw: int = 0  # the seed of the walk, or of the noise
    atom: int = 0


class Step(NamedTuple):
    text: str  # Markdown
    equations: list[str]  # LaTeX
    picture: dict[str, Any] | go.Figure  # a graph view's data, or a chart
    again: str = ""  # the label of a button that draws afresh
    is_about_one: bool = True  # paper or molecule


class Exercise(NamedTuple):
    question: str
    page: str
    spec: RunSpec
    more: dict[str, str] | None = None  # for the link's query


class Lesson(NamedTuple):
    title: str
    item_name: str
    items: Callable[[], dict[int, str]]  # the first is the default; this call trains the lesson's models
    steps: dict[str, Callable[[Choice], Step]]
    exercises: Sequence[Exercise]


def number(value: float, places: int = 2) -> str:
    return f"{round(float(value), places) + 0.0:.{places}f}"


def term(value: float, places: int = 2) -> str:
    """In brackets where its sign would meet an operator."""
    text = number(value, places)
    return f"({text})" if text.startswith("-") else text


def matrix(values: np.ndarray) -> str:
    rows = r" \\ ".join(" & ".join(map(number, row)) for row in np.atleast_2d(values))
    return rf"{{\footnotesize\begin{{bmatrix}} {rows} \end{{bmatrix}}}}"
