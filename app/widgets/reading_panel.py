"""What was understood of a user's tables, and the controls that correct it."""

from collections.abc import Sequence
from html import escape
from typing import Any

import streamlit as st

from gadcore.data.graph import digest
from gadcore.data.reading import Preview, Reading

from ..state import Desk

ROLES = {
    "edge_columns": ("source", "target", "graph", "label", "ignore"),
    "columns": ("id", "name", "label", "class", "number", "category", "text", "smiles", "graph", "ignore"),
}
SINGLE = ("source", "target", "graph", "id", "name", "label", "smiles")
CHOICES: dict[str, dict[Any, str]] = {
    "header": {True: "yes", False: "no"},
    "matrix": {True: "yes", False: "no"},
    "ignore_case": {True: "yes", False: "no"},
    "separator": {mark: mark for mark in (",", ";", "tab", "|", "space")},
    "decimal": {".": "point", ",": "comma"},
}


def show_previews(previews: Sequence[Preview]) -> None:
    for preview in previews:
        head = "".join(
            f'<th>{escape(name)}<br><span class="role {role}">{role}</span></th>'
            for name, role in preview.roles.items()
        )
        rows = "".join(f"<tr>{''.join(f'<td>{escape(cell)}</td>' for cell in row)}</tr>" for row in preview.rows[:3])
        st.html(
            f'<div class="preview" tabindex="0"><table><caption>{escape(preview.title)}</caption>'
            f"<tr>{head}</tr>{rows}</table></div>"
        )


def correct_reading(desk: Desk, previews: Sequence[Preview], expanded: bool) -> None:
    """With no previews, as after a refusal, a column is named by typing."""
    key = desk.key("reading", digest(desk.corrected_files, desk.reading))

    def change(name: str) -> None:
        desk.reading = desk.reading.replace(
            **{name: None if (value := st.session_state[f"{key}-{name}"]) == "" else value}
        )

    with st.expander("Correct how the files are read", expanded=expanded):
        for preview in previews or [Preview("the node table", "columns", {}, [])]:
            _correct_roles(desk, preview, f"{key}-{preview.setting}")
        with st.container(horizontal=True):
            for name in (*CHOICES, "anomalous", "encoding"):
                field, value = Reading.model_fields[name], getattr(desk.reading, name)
                shared: dict[str, Any] = {"key": f"{key}-{name}", "on_change": change, "args": (name,), "width": 200}
                shared |= {"label": field.title, "help": field.description, "placeholder": "automatic"}
                if options := CHOICES.get(name):
                    index = None if value is None else list(options).index(value)
                    st.selectbox(options=options, index=index, format_func=options.__getitem__, **shared)
                else:
                    st.text_input(value=value or "", **shared)
        st.button(
            "Undo all corrections",
            on_click=setattr,
            args=(desk, "reading", Reading()),
            disabled=desk.reading == Reading(),
        )


def _correct_roles(desk: Desk, preview: Preview, key: str) -> None:
    kind = "Edge" if preview.setting == "edge_columns" else "Node"
    with st.container(horizontal=True):
        column = st.selectbox(
            f"{kind} column", preview.roles, None, accept_new_options=True, width=200, key=f"{key}-column"
        )

        def assign() -> None:
            role, roles = st.session_state[f"{key}-role"], getattr(desk.reading, preview.setting)
            kept = {name: own for name, own in roles.items() if own != role or role not in SINGLE}
            desk.reading = desk.reading.replace(**{preview.setting: kept | {column: role}})

        roles = ROLES[preview.setting]
        st.selectbox(
            f"{kind} column's role", roles, None, on_change=assign, disabled=not column, width=200, key=f"{key}-role"
        )
