"""The downloads of a finished run, and how to make it again."""

from functools import partial
from typing import Any

import streamlit as st

from gadcore.data.stored import RUN_ENDING
from gadcore.evaluation import exports
from gadcore.evaluation.reproduce import as_command, as_python
from gadcore.evaluation.result import NodeResult, Result
from gadcore.evaluation.tables import to_csv
from gadcore.runs import packed
from gadcore.viz.report import report_html


def take_away(result: Result) -> None:
    """Each file is made only when it is asked for."""
    files: dict[str, tuple[str, Any]] = {
        "Report (HTML)": ("report.html", report_html),
        "Scores (CSV)": ("scores.csv", lambda result: to_csv(result.table())),
    }
    if isinstance(result, NodeResult) and result.trace:
        files["Removed edges (CSV)"] = "removed-edges.csv", exports.removed_csv
        files["Purified graph (CSV)"] = "purified.csv", exports.purified_csv
        files["Purified graph (GraphML)"] = "purified.graphml", exports.purified_graphml
    files["The whole run"] = f"run{RUN_ENDING}", packed
    with st.popover("Export"):
        for label, (name, make) in files.items():
            st.download_button(label, partial(make, result), name, on_click="ignore", width="stretch")
    with st.popover("Reproduce this run"):
        st.code(as_command(result.spec), "bash", wrap_lines=True)
        st.code(as_python(result.spec), "python", wrap_lines=True)
