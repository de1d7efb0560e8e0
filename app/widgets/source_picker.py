"""Choosing the demo, a benchmark or a file."""

import streamlit as st

from gadcore.data.catalogue import CATALOGUE, Dataset, dataset_names
from gadcore.data.download import fetch, is_available
from gadcore.data.readers.files import ENDINGS
from gadcore.data.reading import Reading
from gadcore.evaluation.spec import DataSpec

from .. import uploads
from ..owner import is_shared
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
        most //= 10 if is_shared() else 1  # the server itself makes and draws the data
        size = st.number_input(label, least, most, min(max(data.size or usual, least), most), 100, key=desk.key("size"))
        return DataSpec(source=demo, size=None if size == usual else size)
    if kind == BENCHMARK:
        names = [name for name in dataset_names(task) if name != demo]
        index = names.index(data.source) if data.source in names else 0
        name = st.selectbox("Benchmark", names, index, lambda name: CATALOGUE[name].title, key=desk.key("benchmark"))
        small_text(f"{CATALOGUE[name].summary} From {CATALOGUE[name].credit}.")
        return DataSpec(source=name) if _downloaded(CATALOGUE[name]) else None
    return _pick_files(desk, data.as_read() if now == OWN else None)


def _pick_files(desk: Desk, in_use: DataSpec | None) -> DataSpec | None:
    """Only uploads: a visitor never names a path on the server."""
    what = "Edges, or a whole graph" if desk.task == "node" else "Graphs or molecules"
    main = st.file_uploader(what, help=f"One of: {', '.join(ENDINGS)}", key=desk.key("upload"))
    nodes = st.file_uploader("Node table (optional)", help="With features, names or labels.", key=desk.key("nodes"))
    if main:
        files = DataSpec(source=uploads.keep(main), nodes=uploads.keep(nodes) if nodes else None)
    elif in_use:
        small_text(f"In use: {', '.join(path.name for path in in_use.paths)}")
        files = in_use.replace(reading=Reading(), nodes=uploads.keep(nodes) if nodes else in_use.nodes)
    else:
        return None
    if (files.source, files.nodes) != desk.corrected_files:
        desk.corrected_files, desk.reading = (files.source, files.nodes), Reading()
    return files.replace(reading=desk.reading)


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
