"""The first page. It imports little, so that it is drawn at once."""

from typing import NamedTuple

import streamlit as st
from gadcore.assets import asset_text

from gadcore.registry import Task

from ..navigation import page, task_page
from ..widgets.text import small_text
lazy from ..state import DEMOS, desk_for


class Card(NamedTuple):
    title: str
    text: str
    button: str
    destination: str


CARDS: dict[Task, Card] = {
    "node": Card(
        "Anomalous nodes in one graph",
        "**CVGAD** asks whether a node's neighbours can tell what it is about. Step by step it removes "
        "the edges that get in the way, and you can watch them go.",
        "Run the demo",
        "purification",
    ),
    "graph": Card(
        "Anomalous graphs in a collection",
        "**GLADC** learns to rebuild normal graphs, such as molecules. You can see which graphs it finds "
        "odd, and where in each one the error lies.",
        "Run the molecule demo",
        "graph_results",
    ),
}


def show() -> None:
    st.title("gadcore: watch graph anomaly detection at work", anchor=False)
    st.markdown(
        "A graph is a set of things and the links between them: papers and citations, atoms and bonds.  \n"
        "An anomaly is a part that does not fit the rest, such as a paper that cites nothing like itself.  \n"
        "A detector learns what is usual, with no examples of anomalies, and ranks everything by how odd it is."
    )
    for column, (task, card) in zip(st.columns(2, border=True), CARDS.items(), strict=True):
        with column:
            _show_card(task, card)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.page_link(page("learn"), label="New to this? Learn both methods step by step", icon=":material/school:")
        small_text("The demos and the lessons use synthetic data, and need no connection.")


def _show_card(task: Task, card: Card) -> None:
    st.subheader(card.title, anchor=False)
    st.image(asset_text(f"{task}s.svg"), width="stretch")
    st.markdown(card.text)
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button(card.button, type="primary"):
            _run_demo(task, card.destination)
        st.page_link(task_page(task, "data"), label="Choose other data")


def _run_demo(task: Task, destination: str) -> None:
    desk = desk_for(task)
    desk.adopt(DEMOS[task])
    desk.train()
    st.session_state.autoplay = task == "node"
    st.switch_page(page(destination))
