"""A gallery of graphs as a Streamlit component."""

from collections.abc import Callable

import streamlit as st
from gadcore.assets import asset_text

# The HTML comes from `viz.gallery`, which escapes users' text.
_MOUNT = """
export default ({ parentElement, data, setTriggerValue }) => {
  const root = (parentElement.root ??= parentElement.appendChild(document.createElement("div")));
  if (root.html !== data.html) root.innerHTML = root.html = data.html;
  root.className = data.pickable ? "pickable" : "";
  root.style.setProperty("--card", `${data.card}px`);
  for (const card of root.querySelectorAll("button")) {
    card.disabled = !data.pickable;
    card.ariaPressed = data.pickable ? Number(card.value) === data.chosen : null;
    card.onclick = () => setTriggerValue("picked", Number(card.value));
  }
};"""


def show_gallery(
    html: str, key: str, card: int = 92, chosen: int | None = None, on_pick: Callable[[int], object] | None = None
) -> None:
    """`card` is a drawing's least width, in pixels."""

    def picked() -> None:
        if on_pick:
            on_pick(st.session_state[key]["picked"])

    component = st.components.v2.component("gallery", js=_MOUNT, css=asset_text("gallery.css"))
    component(
        data={"html": html, "card": card, "chosen": chosen, "pickable": on_pick is not None},
        key=key,
        on_picked_change=picked,
    )
