"""Widgets made from a settings class, which holds each setting's name, help and bounds."""

from collections.abc import Iterable
from typing import Any, Literal, get_args, get_origin

import streamlit as st
from pydantic.fields import FieldInfo

from gadcore.settings import Settings


def settings_form(settings: Settings, names: Iterable[str], key: str, columns: int = 2) -> dict[str, Any]:
    """Show these settings in a grid, starting from their present values, and return the values as edited."""
    values: dict[str, Any] = {}
    for place, name in enumerate(names):
        if place % columns == 0:
            row = st.columns(columns, vertical_alignment="bottom")
        with row[place % columns]:
            values[name] = _widget(type(settings).model_fields[name], getattr(settings, name), f"{key}-{name}")
    return values


def _widget(field: FieldInfo, value: Any, key: str) -> Any:
    label = field.title or ""
    shared: dict[str, Any] = {"key": key, "help": field.description}
    if get_origin(field.annotation) is Literal:
        choices = get_args(field.annotation)
        return st.selectbox(label, choices, choices.index(value), **shared)
    if field.annotation is bool:
        return st.checkbox(label, value, **shared)
    limits = {
        name: getattr(rule, name) for rule in field.metadata for name in ("ge", "gt", "le", "lt") if hasattr(rule, name)
    }
    low, high = limits.get("ge", limits.get("gt")), limits.get("le", limits.get("lt"))
    if field.annotation is float:
        low, high = (None if limit is None else float(limit) for limit in (low, high))
        step = 0.1 if value >= 0.1 or value == 0 else 10 ** int(f"{value:e}".split("e")[1])
        return st.number_input(label, low, high, float(value), float(step), format="%g", **shared)
    return st.number_input(label, low, high, value, 1, placeholder="automatic", **shared)
