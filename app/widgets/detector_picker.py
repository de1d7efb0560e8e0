"""Choosing a detector and its settings."""

import streamlit as st

from gadcore.base import DetectorSettings
from gadcore.evaluation.protocols import Protocol
from gadcore.registry import DETECTORS, detector_names

from ..state import Desk
from .form import settings_form
from .text import small_text

PRESETS = {"quick": "quick", "full": None, "paper": "paper"}
PRESET_HELP = (
    "Quick is a short schedule for a demonstration. Full is the published schedule, with the same settings for all "
    "data. Paper adds the features and the settings that the paper used on each dataset."
)


def pick_preset(current: str | None, key: str) -> str | None:
    chosen = st.segmented_control(
        "Preset",
        PRESETS,
        default=current or "full",
        format_func=str.capitalize,
        required=True,
        help=PRESET_HELP,
        key=key,
    )
    return PRESETS[chosen]


def pick_detector(desk: Desk) -> None:
    """Show the form, and put its values into the desk's spec."""
    spec, names = desk.spec, detector_names(desk.task)
    name = st.selectbox(
        "Detector", names, names.index(spec.detector), lambda name: DETECTORS[name].title, key=desk.key("detector")
    )
    small_text(DETECTORS[name].summary)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        preset = pick_preset(spec.preset, desk.key("preset"))
        seed = st.number_input("Seed", 0, None, spec.seed, key=desk.key("seed"))
    plain = spec.replace(detector=name, preset=preset, seed=seed, settings={})
    unchanged = (name, preset) == (spec.detector, spec.preset)
    desk.spec = plain.replace(settings=spec.settings) if unchanged else plain
    defaults, current = plain.build_detector().settings, desk.spec.build_detector().settings

    above = st.container()
    own = [field for field in type(current).model_fields if field not in DetectorSettings.model_fields]
    if own:
        with st.expander("Advanced settings"):
            values = settings_form(current, own[::-1], desk.key(name, preset))
        changed = {field: value for field, value in values.items() if value != getattr(defaults, field)}
        defaults.replace(**changed)  # a bad value is refused before it reaches the spec
        desk.spec = plain.replace(settings=changed)
    if desk.task == "graph":
        with st.expander("Training and test sets"):
            values = settings_form(spec.protocol, Protocol.model_fields, desk.key("protocol", spec.data.source), 1)
        desk.spec = desk.spec.replace(protocol=Protocol(**values))
    with above:
        if st.button("Train", type="primary", width="stretch"):
            desk.train()
        titles = type(current).model_fields
        if changes := [f"{titles[field].title} = {value}" for field, value in desk.spec.settings.items()]:
            small_text(f"Changed from the preset: {', '.join(changes)}.")
