"""The charts of a study, for one dataset at a time."""

import numpy as np
import plotly.graph_objects as go

from gadcore.evaluation.records import FALSE_ALARM_RATES
from gadcore.evaluation.study import Study
from gadcore.evaluation.summary import Done, summarise
from gadcore.viz import palette
from gadcore.viz.figure import figure, literal, translucent
from gadcore.viz.purification_charts import interference_by_similarity, precision_by_iteration
from gadcore.viz.score_charts import empty_roc

DASHES = ("solid", "dash", "dot", "dashdot")
HEIGHT = 370


def study_charts(study: Study, done: Done) -> list[go.Figure]:
    """`done` holds one dataset's cells."""
    rows = list(summarise(done).dropna(subset="auc").itertuples())
    if not rows:
        return []
    if study.chart == "removal":
        return _removal(done)
    if study.chart == "dots":
        return [_dots(study, rows), _roc(study, rows)]
    return [_lines(study, rows) if study.chart == "lines" else _heat(study, rows)]


def _look(study: Study, series: str) -> dict[str, str]:
    """By its place in the study, so that a series keeps its look while others finish."""
    place = list(dict.fromkeys(arm.series for arm in study.arms)).index(series)
    return {"color": palette.SERIES[place % len(palette.SERIES)], "dash": DASHES[place % len(DASHES)]}


def _spreads(rows: list) -> dict[str, object]:
    return {"array": np.nan_to_num(np.array([row.spread for row in rows], float)), "color": palette.GUIDE}


def _dots(study: Study, rows: list) -> go.Figure:
    """Dots, not bars: the axis need not start at 0 for them to be read fairly."""
    chart = figure(study.question, "AUC, with its spread", "", HEIGHT)
    names = [literal(row.method) for row in rows]
    marker = {"color": [_look(study, row.method)["color"] for row in rows], "size": 13}
    chart.add_scatter(
        x=[row.auc for row in rows], y=names, error_x=_spreads(rows), mode="markers", marker=marker, showlegend=False
    )
    published = np.array([row.published for row in rows], float)
    if not np.isnan(published).all():
        marker = {"color": palette.GUIDE, "size": 11, "symbol": "diamond-open", "line": {"width": 2}}
        chart.add_scatter(x=published, y=names, mode="markers", marker=marker, name="published", showlegend=True)
    if min(row.auc for row in rows) < 0.6:
        chart.add_vline(0.5, line={"color": palette.GUIDE, "dash": "dot"}, annotation_text=" chance")
    return chart.update_yaxes(autorange="reversed", type="category").update_xaxes(showgrid=True)


def _roc(study: Study, rows: list) -> go.Figure:
    chart = empty_roc().update_layout(height=HEIGHT)
    for row in rows:
        name = literal(row.method.split(":")[0])
        chart.add_scatter(x=FALSE_ALARM_RATES, y=row.roc, name=name, mode="lines", line=_look(study, row.method))
    return chart


def _lines(study: Study, rows: list) -> go.Figure:
    chart = figure(study.question, study.axis, "AUC, with its spread", HEIGHT)
    for series in dict.fromkeys(row.method for row in rows):
        own = [row for row in rows if row.method == series]
        look, points = _look(study, series), {"x": [row.x for row in own], "y": [row.auc for row in own]}
        spreads = _spreads(own) | {"color": translucent(look["color"], 0.5)}
        chart.add_scatter(**points, error_y=spreads, name=series, mode="lines+markers", line=look, showlegend=True)
    chart.add_hline(0.5, line={"color": palette.GUIDE, "dash": "dot"}, annotation_text="chance")
    return chart.update_xaxes(tickvals=sorted({row.x for row in rows}))


def _heat(study: Study, rows: list) -> go.Figure:
    chart = figure(study.question, study.axis, "", HEIGHT)
    shades = [translucent(palette.MODEL, 0.05), translucent(palette.MODEL, 0.75)]
    x, y, z = zip(*((f"{row.x:g}", row.method, row.auc) for row in rows), strict=True)
    chart.add_heatmap(x=x, y=y, z=z, colorscale=shades, texttemplate="%{z:.3f}", colorbar={"title": "AUC"})
    return chart.update_xaxes(type="category")


def _removal(done: Done) -> list[go.Figure]:
    records = [record for _, record in done if record.removal_precision]
    if not records:
        return []
    precision = {
        name: np.mean([record.removal_precision[name] for record in records], axis=0).tolist()
        for name in records[0].removal_precision
    }
    by_similarity = [interference_by_similarity(np.array(bins), name) for name, bins in records[0].interference.items()]
    return [chart.update_layout(height=HEIGHT) for chart in (precision_by_iteration(precision), *by_similarity)]
