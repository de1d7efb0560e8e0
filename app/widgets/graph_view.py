"""The graph view as a Streamlit component."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from gadcore.assets import asset_text

from gadcore.viz.network import view_script

from ..navigation import page
from ..presenter import is_presenting
from ..state import desk_for

_MOUNT = """
export default ({ parentElement, data, setTriggerValue }) => {
  const view = (parentElement.view ??= new (data.sides ? LinkedViews : GraphView)(parentElement, setTriggerValue));
  view.show(data);
  return () => {
    if (parentElement.isConnected) return; // a newer call overtook this one, and shows the same view
    parentElement.view?.destroy();
    parentElement.view = null;
  };
};"""

# Apart from the view, because any change to a component's data sends the whole component again.
_FOCUS = """
export default ({ parentElement, data }) => {
  const isNew = data && `${data}` !== parentElement.sent;
  if (isNew) window.dispatchEvent(new CustomEvent("gadcore-focus", { detail: data }));
  parentElement.sent = `${data}`;
};"""


def graph_view(
    data: dict[str, Any], key: str, on_pick: Callable[[list[int]], object] | None = None, **options: Any
) -> None:
    """The options are `height`, `autoplay`, `centre`: a node to select, and `explains`: whether to offer Explain.

    `on_pick` gets a clicked node; with `picks="edges too"`, it may get the two ends of an edge.
    """

    def picked() -> None:
        if on_pick and (nodes := st.session_state[key]["picked"]):
            on_pick(nodes)

    component = st.components.v2.component("graph_view", js=view_script() + _MOUNT, css=asset_text("graph_view.css"))
    shown = data | {"picks": on_pick is not None, "large": is_presenting()} | options
    if (
        node := component(data=shown, key=key, on_picked_change=picked, on_explain_change=lambda: None).explain
    ) is not None:
        explain(node)


def explain(node: int) -> None:
    desk_for("node").select(node)
    st.switch_page(page("explain"))


def focus_edge(ends: list[int] | None) -> None:
    st.components.v2.component("focus_edge", js=_FOCUS)(data=ends, key="focus-edge", height=0)
