"""Choose a graph, and plant anomalies in it."""

import streamlit as st

from gadcore.data.graph import Graph
from gadcore.data.injection import Injection
from gadcore.evaluation.spec import DataSpec
from gadcore.viz.network import view_data
from gadcore.viz.scene import overview_nodes
from gadcore.viz.training_charts import degree_histogram

from .. import caches
from ..state import DEMOS, Desk, desk_for
from ..widgets.chart import chart
from ..widgets.data_page import data_page
from ..widgets.form import settings_form
from ..widgets.graph_view import graph_view
from ..widgets.text import small_text

NO_INJECTION = "none"


def show() -> None:
    data_page(
        "node", lambda desk, source, graph: source.replace(injection=_pick_injection(desk, source, graph)), _describe
    )


def _pick_injection(desk: Desk, source: DataSpec, graph: Graph) -> Injection | None:
    if graph.has_anomalies:
        small_text("This graph comes with labelled anomalies, so none are injected.")
        return None
    current = desk.spec.data.injection
    if (source.source, source.size) != (desk.spec.data.source, desk.spec.data.size):
        is_demo = source == DEMOS["node"].data.as_read()
        # A benchmark is there to be injected; a user's own graph is to be searched as it is.
        current = DEMOS["node"].data.injection if is_demo else Injection() if source.dataset else None
    key = desk.key("injection", source.source, source.size)
    protocol = st.segmented_control(
        "Inject anomalies",
        ("standard", "leak-free", NO_INJECTION),
        default=current.protocol if current else NO_INJECTION,
        format_func=str.capitalize,
        required=True,
        help=Injection.model_fields["protocol"].description,
        key=key,
    )
    if protocol == NO_INJECTION:
        return None
    current = current or Injection()
    cliques, swaps = current.counts(graph)
    values = settings_form(
        current.replace(cliques=cliques, swaps=swaps), ("cliques", "clique_size", "swaps", "seed"), key
    )
    chosen = Injection(protocol=protocol, **values)
    usual = Injection(protocol=protocol, seed=chosen.seed)
    return usual if (*chosen.counts(graph), chosen.clique_size) == (*usual.counts(graph), usual.clique_size) else chosen


def _describe(graph: Graph) -> None:
    desk = desk_for("node")
    explains = desk.shown_spec.data == desk.spec.data  # or Explain would show a node of another graph
    graph_view(view_data(caches.scene_of(graph, overview_nodes(graph))), key="data-view", height=560, explains=explains)
    chart(degree_histogram(graph), "degrees")
