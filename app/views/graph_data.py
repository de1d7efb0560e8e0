"""Choose a collection of graphs, and which of them count as anomalous."""

import numpy as np
import streamlit as st

from gadcore.data.collection import Collection
from gadcore.data.injection import Injection
from gadcore.evaluation.spec import DataSpec
from gadcore.viz.collection_charts import size_histogram

from .. import caches
from ..state import Desk
from ..widgets.chart import chart
from ..widgets.data_page import data_page
from ..widgets.form import settings_form
from ..widgets.gallery import show_gallery
from ..widgets.text import small_text

SHOWN, MOST_CLASSES = 24, 12


def show() -> None:
    data_page("graph", _pick_anomalies, _describe)


def _pick_anomalies(desk: Desk, source: DataSpec, collection: Collection) -> DataSpec:
    now = desk.spec.data
    is_same = now.as_read() == source
    key = desk.key("anomalies", source.source, source.size)
    if collection.y is not None:
        return source.replace(anomalous_class=_pick_class(source, collection, now.anomalous_class if is_same else None))
    is_demo = source.dataset is not None
    if not st.toggle("Inject anomalies", now.injection is not None if is_same else is_demo, key=key):
        return source
    current = now.injection if is_same and now.injection else Injection()
    local, reshaped = current.graph_counts(collection)
    filled = current.replace(local_anomalies=local, global_anomalies=reshaped)
    chosen = Injection(**settings_form(filled, ("local_anomalies", "global_anomalies", "seed"), key))
    usual = Injection(seed=chosen.seed)
    return source.replace(
        injection=usual if chosen.graph_counts(collection) == usual.graph_counts(collection) else chosen
    )


def _pick_class(source: DataSpec, collection: Collection, current: int | None) -> int | None:
    """None for the default class."""
    counts, default = collection.class_counts, collection.anomalous_class
    papers = source.dataset and source.dataset.paper_class

    def describe(label: int) -> str:
        remarks = ["the rarest"] * (label == default) + ["the paper's"] * (label == papers)
        return ", ".join([f"{label}: {counts[label]:,} graphs", *remarks])

    index = next(place for place, label in enumerate(counts) if label == (current if current in counts else default))
    help = "Its graphs are left out of training. The others count as normal."
    chosen = st.selectbox("Anomalous class", counts, index, describe, help=help, key=f"class-{collection.fingerprint}")
    return None if chosen == default else chosen


def _describe(collection: Collection) -> None:
    small_text(collection.class_note)
    groups = _groups(collection)
    for number, (title, members) in enumerate(groups.items()):
        st.markdown(f"**{title}** · {len(members):,} graphs")
        some = np.sort(np.random.default_rng(0).permutation(members)[: max(6, SHOWN // len(groups) // 6 * 6)])
        show_gallery(caches.gallery(collection, some), f"class-gallery-{number}", card=108)
    chart(size_histogram(collection), "sizes")


def _groups(collection: Collection) -> dict[str, np.ndarray]:
    kinds, names = collection.kinds
    if collection.anomaly_kind is not None:
        groups = {name.capitalize(): np.flatnonzero(kinds == kind) for kind, name in enumerate(names)}
        return {title: members for title, members in groups.items() if len(members)}
    anomalous_first = sorted(collection.class_counts, key=lambda label: label != collection.anomalous_class)
    return {
        f"Class {label}": np.flatnonzero(collection.graph_label == label) for label in anomalous_first[:MOST_CLASSES]
    } or {"A sample": np.arange(len(collection))}
