"""The parts that the node and the graph score pages share."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from gadcore.evaluation.metrics import Confusion
from gadcore.evaluation.tables import to_csv

MOST_ROWS = 2_000


def auc_metric(label: str, auc: float | None, help: str | None = None) -> None:
    if auc is not None:
        st.metric(label, f"{auc:.3f}", help=help, width="content")


def flagged_share(key: str, default: float) -> float:
    help = "The top share of the scores is flagged. Labels take no part in this."
    return st.slider("Share flagged", 0.5, 50.0, 100 * default, 0.5, format="%g%%", key=key, help=help) / 100


def confusion_line(counts: Confusion) -> None:
    st.markdown(
        f"**{counts.hits:,}** caught · **{counts.false_alarms:,}** false alarms · **{counts.missed:,}** missed · "
        f"**{counts.passed:,}** rightly passed · precision **{counts.precision:.0%}** · "
        f"recall **{counts.recall:.0%}** · F1 **{counts.f1:.3f}**"
    )


def ranked_table(top: pd.DataFrame, all_scores: Callable[[], pd.DataFrame], on_pick: Callable[[int], None]) -> None:
    """`on_pick` gets the index of a row that is clicked."""
    formats = {name: st.column_config.NumberColumn(format="%.3f") for name in top.select_dtypes(float)}
    picked = st.dataframe(top, hide_index=True, column_config=formats, on_select="rerun", selection_mode="single-cell")
    for row, _ in picked.selection.cells:
        on_pick(int(top.index[row]))
    st.download_button("Download all scores", lambda: to_csv(all_scores()), "scores.csv", "text/csv", on_click="ignore")
