"""A run as one HTML file that works offline."""

import json
from html import escape
from typing import Any

import numpy as np
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from gadcore.assets import asset_text
from gadcore.evaluation.metrics import confusion, why_no_auc
from gadcore.evaluation.removal import QUICK_RIVALS, removal_precision, rival_rankings
from gadcore.evaluation.reproduce import as_command
from gadcore.evaluation.result import GraphResult, NodeResult, Result
from gadcore.node.purification import best_removals
from gadcore.ranking import flags, threshold_of
from gadcore.viz import palette, purification_charts, score_charts
from gadcore.viz.figure import CONFIG
from gadcore.viz.gallery import gallery
from gadcore.viz.network import heat, view_data, view_script
from gadcore.viz.scene import make_scene, removal_nodes, surroundings
from gadcore.viz.score_charts import Scored
from gadcore.viz.training_charts import loss_curves

TOP = 24
POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"


def report_html(result: Result) -> str:
    picture, view = _node_picture(result) if isinstance(result, NodeResult) else (_galleries(result), None)
    charts = [
        json.loads(chart.update_layout(template="plotly_white", height=360).to_json()) for chart in _charts(result)
    ]
    data = json.dumps({"view": view, "charts": charts, "config": CONFIG}).replace("<", "\\u003c")
    top = result.table().sort_values("rank", kind="stable").head(TOP)
    if isinstance(result, NodeResult) and result.graph.node_names:
        top.insert(1, "name", result.graph.names_of(top.index.to_numpy()))
    styles = "".join(map(asset_text, ("graph_view.css", "gallery.css", "report.css")))
    scripts = [get_plotlyjs(), f"{view_script() if view else ''}\n{asset_text('report.js')}"]
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<title>{escape(result.spec.title)}</title><link rel="icon" href="data:,"><style>{styles}</style></head>
<body><main><h1>{escape(result.spec.title)}</h1><p>{escape(result.report()[-1])}</p>
{picture}
<h2>Charts</h2><div class="charts"></div>
<h2>The top of the ranking</h2>{top.to_html(index=False, border=0, float_format="{:.3f}".format)}
<h2>Notes</h2><ul>{"".join(f"<li>{escape(line)}</li>" for line in result.report()[:-1])}</ul>
<h2>Reproduce this run</h2><pre>{escape(as_command(result.spec))}</pre></main>
<script id="data" type="application/json">{data}</script>
{"".join(f"<script>{script}</script>" for script in scripts)}
</body></html>
"""


def _node_picture(result: NodeResult) -> tuple[str, dict[str, Any]]:
    graph, removed = result.graph, best_removals(result.trace)
    nodes = removal_nodes(graph, removed)
    if nodes is not None and not result.trace:
        nodes = surroundings(graph, np.argsort(-result.scores)[:100], 1)
    scene = make_scene(graph, nodes, removed)
    view = (
        view_data(scene, result.trace) if result.trace else view_data(scene) | heat("score", result.scores[scene.nodes])
    )
    return '<div id="view"></div>', view | {"height": 620}


def _galleries(result: GraphResult) -> str:
    order = result.tested[np.argsort(-result.scores[result.tested], kind="stable")]
    ends = {"The most anomalous graphs": order[:TOP], "The least anomalous graphs": order[::-1][: TOP // 3]}
    return "".join(f"<h2>{title}</h2>{gallery(result.collection, graphs)}" for title, graphs in ends.items())


def _charts(result: Result) -> list[go.Figure]:
    is_nodes = isinstance(result, NodeResult)
    tested = slice(None) if isinstance(result, NodeResult) else result.tested
    scores, y, (kinds, names) = result.scores[tested], result.data.y, result.data.kinds
    flagged = flags(scores, result.settings["contamination"])
    kinds = None if kinds is None else kinds[tested]
    charts = [
        score_charts.distributions(
            scores, kinds, names, threshold_of(scores, flagged), "nodes" if is_nodes else "graphs"
        )
    ]
    if y is not None and not why_no_auc(y[tested]):
        name, plain = (
            ("shortcut", result.shortcut) if isinstance(result, NodeResult) else ("graph-size", result.collection.sizes)
        )
        curves = [
            Scored(result.spec.detector, y[tested], scores),
            Scored(name, y[tested], plain[tested], palette.YARDSTICK, "dash"),
        ]
        counts = confusion(y[tested], flagged)
        charts += [score_charts.roc(curves, counts), score_charts.precision_recall(curves, counts)]
    trace = result.trace if isinstance(result, NodeResult) else []
    if trace and isinstance(result, NodeResult):
        interfering = result.graph.interfering
        charts.append(purification_charts.edge_scores(trace[0], interfering))
        if interfering is not None:
            rivals = rival_rankings(result.graph) if result.graph.num_edges <= QUICK_RIVALS else {}
            precision = removal_precision(interfering, trace, rivals)
            charts.append(purification_charts.precision_by_iteration(precision))
    return charts + ([loss_curves(result.losses, trace, narrow=True)] if result.losses else [])
