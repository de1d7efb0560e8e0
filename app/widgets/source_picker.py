"""Choosing the demo, a benchmark or a file."""

from pathlib import Path

import streamlit as st

from gadcore.data.catalogue import CATALOGUE, Dataset, dataset_names
from gadcore.data.download import fetch, is_available
from gadcore.data.sources import READERS
from gadcore.evaluation.spec import DataSpec

from .. import uploads
from ..state import DEMOS, Desk
from .text import small_text

DEMO, BENCHMARK, OWN = "Demo", "Benchmark", "Your file"
DEMO_SIZES = {"node": ("Papers", 50, 1_000_000, 300), "graph": ("Molecules", 20, 100_000, 240)}


def pick_source(desk: Desk) -> DataSpec | None:
    """The chosen source, without an injection; None while it still needs an upload or a download."""
    task, data = desk.task, desk.spec.data
    demo = DEMOS[task].data.source
    now = DEMO if data.source == demo else BENCHMARK if data.dataset else OWN
    kind = st.segmented_control(
        "Source", (DEMO, BENCHMARK, OWN), default=now, required=True, key=desk.key("kind"), label_visibility="collapsed"
    )
    if kind == DEMO:
        small_text(f"Synthetic. {CATALOGUE[demo].summary}")
        label, least, most, usual = DEMO_SIZES[task]
        size = st.number_input(label, least, most, data.size or usual, 100, key=desk.key("size"))
        return DataSpec(source=demo, size=None if size == usual else size)
    if kind == BENCHMARK:
        names = [name for name in dataset_names(task) if name != demo]
        index = names.index(data.source) if data.source in names else 0
        name = st.selectbox("Benchmark", names, index, lambda name: CATALOGUE[name].title, key=desk.key("benchmark"))
        small_text(f"{CATALOGUE[name].summary} From {CATALOGUE[name].credit}.")
        return DataSpec(source=name) if _downloaded(CATALOGUE[name]) else None
    if upload := st.file_uploader(f"A file: {', '.join(READERS)}", key=desk.key("upload")):
        return DataSpec(source=uploads.keep(upload))
    if now == OWN:
        small_text(f"In use: {Path(data.source).name}")
        return data.as_read()
    return None


def _downloaded(dataset: Dataset) -> bool:
    if is_available(dataset):
        return True
    if st.button("Download", type="primary", help="It is fetched once, checked, and kept on this computer."):
        bar = st.progress(0.0, "Connecting")
        st.button("Cancel")  # any click reruns the page, which ends the download
        for name in dataset.files:
            fetch(dataset, name, lambda report: bar.progress(report.fraction, report.stage))
        st.rerun()
    return False
