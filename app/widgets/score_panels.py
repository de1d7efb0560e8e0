"""The parts that the node and the graph score pages share."""

import numpy as np
import streamlit as st

from gadcore.evaluation.metrics import Confusion


def auc_metric(label: str, auc: float | None, help: str | None = None) -> None:
    if auc is not None:
        st.metric(label, f"{auc:.3f}", help=help, width="content")


def flagged_share(key: str, default: float) -> float:
    help = "The top share of the scores is flagged. Labels take no part in this."
    return st.slider("Share flagged", 0.5, 50.0, 100 * default, 0.5, format="%g%%", key=key, help=help) / 100


def threshold_of(scores: np.ndarray, flagged: np.ndarray) -> float | None:
    return float(scores[flagged].min()) if flagged.any() else None


def confusion_line(counts: Confusion) -> None:
    st.markdown(
        f"**{counts.hits:,}** caught · **{counts.false_alarms:,}** false alarms · **{counts.missed:,}** missed · "
        f"**{counts.passed:,}** rightly passed · precision **{counts.precision:.0%}** · "
        f"recall **{counts.recall:.0%}** · F1 **{counts.f1:.3f}**"
    )
