"""The presenter's mode: large type, the controls out of the way, and the graph view over the whole window."""

import streamlit as st
from gadcore.assets import asset_text

WHOLE_WINDOW = "calc(100vh - 58px)"


def is_presenting() -> bool:
    return bool(st.session_state.get("present"))


def show_switch() -> None:
    st.sidebar.toggle("Presenter mode", key="present")
    if is_presenting():
        st.html(f"<style>{asset_text('presenter.css')}</style>")
        st.button("Stop presenting", key="stop-presenting", on_click=st.session_state.update, kwargs={"present": False})
