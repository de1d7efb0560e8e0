"""The first page. It imports little, so that it is drawn at once."""

import streamlit as st
from gadcore.assets import asset_text

from gadcore.registry import Task

from ..navigation import page
from ..widgets.text import small_text


def show() -> None:
    st.title("gadcore: watch graph anomaly detection at work", anchor=False)
    st.markdown(
        "A graph is a set of things and the links between them: papers and citations, atoms and bonds.  \n"
        "An anomaly is a part that does not fit the rest, such as a paper that cites nothing like itself.  \n"
        "A detector learns what is usual, with no examples of anomalies, and ranks everything by how odd it is."
    )
    nodes, graphs = st.columns(2, border=True)
    with nodes:
        st.subheader("Anomalous nodes in one graph", anchor=False)
        st.image(asset_text("nodes.svg"), width="stretch")
        st.markdown(
            "**CVGAD** asks whether a node's neighbours can tell what it is about. Step by step it removes "
            "the edges that get in the way, and you can watch them go."
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            if st.button("Run the demo", type="primary"):
                _run_demo("node", "purification")
            st.page_link(page("data"), label="Choose other data")
    with graphs:
        st.subheader("Anomalous graphs in a collection", anchor=False)
        st.image(asset_text("graphs.svg"), width="stretch")
        st.markdown(
            "**GLADC** learns to rebuild normal graphs, such as molecules. You can see which graphs it finds "
            "odd, and where in each one the error lies."
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            if st.button("Run the molecule demo", type="primary"):
                _run_demo("graph", "graph_results")
            st.page_link(page("graph_data"), label="Choose other graphs")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.page_link(page("learn"), label="New to this? Learn both methods step by step", icon=":material/school:")
        small_text("The demos and the lessons use synthetic data, and need no connection.")


def _run_demo(task: Task, destination: str) -> None:
    from ..state import DEMOS, desk_for

    desk = desk_for(task)
    desk.adopt(DEMOS[task])
    desk.train()
    st.session_state.autoplay = task == "node"
    st.switch_page(page(destination))
