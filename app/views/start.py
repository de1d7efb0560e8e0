"""The first page. It imports little, so that it is drawn at once."""

import streamlit as st
from gadcore.assets import asset_text

from ..navigation import page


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
                _run_demo()
            st.page_link(page("data"), label="Choose other data")
    with graphs:
        st.subheader("Anomalous graphs in a collection", anchor=False)
        st.image(asset_text("graphs.svg"), width="stretch")
    st.caption("The demo uses synthetic data and needs no connection.")


def _run_demo() -> None:
    from ..state import DEMOS, desk_for

    desk = desk_for("node")
    desk.adopt(DEMOS["node"])
    desk.train()
    st.session_state.autoplay = True
    st.switch_page(page("purification"))
