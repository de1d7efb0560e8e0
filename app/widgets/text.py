"""Text that may hold users' words. Streamlit would read it as Markdown, and fetch the images that it names."""

from collections.abc import Sequence
from html import escape
from typing import Literal

import streamlit as st


def notice(text: str, tone: Literal["error", "warning", "info"] = "info") -> None:
    st.html(f'<div class="notice {tone}" role="{"alert" if tone == "error" else "status"}">{escape(text)}</div>')


def small_text(*lines: str) -> None:
    if lines:
        st.html(f'<div class="small-text">{"<br>".join(map(escape, lines))}</div>')


def sentences(lines: Sequence[str]) -> None:
    if lines:
        st.html(f'<ul class="sentences">{"".join(f"<li>{escape(line)}</li>" for line in lines)}</ul>')


def duration(seconds: float) -> str:
    return f"{max(1, round(seconds))} s" if seconds < 90 else f"{round(seconds / 60)} min"
