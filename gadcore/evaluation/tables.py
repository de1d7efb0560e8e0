"""Results as tables."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from gadcore.data.graph import Graph
from gadcore.node.purification import Iteration
from gadcore.ranking import flags, ranks

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")


def score_table(ids: Sequence[object], scores: np.ndarray, contamination: float) -> pd.DataFrame:
    flagged = flags(scores, contamination).astype(int)
    return pd.DataFrame({"id": ids, "score": scores, "rank": ranks(scores), "flagged": flagged})


def removed_edge_table(graph: Graph, trace: Sequence[Iteration]) -> pd.DataFrame:
    ids = np.concatenate([iteration.removed_ids for iteration in trace])
    table = pd.DataFrame(
        {
            "iteration": np.repeat(np.arange(1, len(trace) + 1), [len(step.removed_ids) for step in trace]),
            "source": graph.names_of(graph.edges[0, ids]),
            "target": graph.names_of(graph.edges[1, ids]),
            "score": np.concatenate([step.edge_scores[step.removed_ids] for step in trace]),
        },
        index=ids,
    )
    return table if graph.interfering is None else table.assign(interferes=graph.interfering[ids])


def to_csv(table: pd.DataFrame) -> str:
    """CSV in which no text can run as a spreadsheet formula: such text gets an apostrophe in front."""
    text_columns = table.select_dtypes(exclude=["number", "bool"]).columns
    safe = table.assign(**{name: table[name].map(_defused) for name in text_columns})
    return safe.rename(columns=_defused).to_csv(index=False, lineterminator="\n")


def _defused(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell
