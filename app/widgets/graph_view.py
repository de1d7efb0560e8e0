"""The graph view as a Streamlit component."""

from typing import Any

import streamlit as st
from gadcore.assets import asset_text

from gadcore.viz.network import view_script

_MOUNT = """
export default ({ parentElement, data }) => {
  const view = (parentElement.view ??= new GraphView(parentElement));
  view.show(data);
  return () => {
    view.destroy();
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


def graph_view(data: dict[str, Any], key: str, **options: Any) -> None:
    """The options are `height`, `autoplay`, and `centre`: a node to select."""
    component = st.components.v2.component("graph_view", js=view_script() + _MOUNT, css=asset_text("graph_view.css"))
    component(data=data | options, key=key)


def focus_edge(ends: list[int] | None) -> None:
    st.components.v2.component("focus_edge", js=_FOCUS)(data=ends, key="focus-edge", height=0)
