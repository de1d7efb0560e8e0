"""A study's finished cells as one table, and that table as CSV, Markdown and LaTeX."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from gadcore.evaluation.records import Record
from gadcore.evaluation.study import Cell
from gadcore.evaluation.tables import to_csv

Done = Sequence[tuple[Cell, Record]]
COLUMNS = [
    "data",
    "method",
    "x",
    "auc",
    "spread",
    "average_precision",
    "seconds",
    "seeds",
    "published",
    "truth",
    "error",
]
_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "±": r"$\pm$"}
_LATEX |= {"β": r"$\beta$", "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "\n": " "}
_LATEX |= {mark: f"\\{mark}" for mark in "&%$#_{}"}


def summarise(done: Done) -> pd.DataFrame:
    """A row per dataset and arm. The spread is the standard deviation over the seeds, and a collection's folds."""
    groups: dict[tuple[str, str], list[tuple[Cell, Record]]] = {}
    for cell, record in done:
        groups.setdefault((cell.spec.data.label, cell.arm.label), []).append((cell, record))
    return pd.DataFrame([_row(data, group) for (data, _), group in groups.items()], columns=[*COLUMNS, "roc"])


def _row(data: str, group: Done) -> dict[str, object]:
    arm, records = group[0][0].arm, [record for _, record in group if not record.error]
    errors = [f"Seed {cell.spec.seed}: {record.error}" for cell, record in group if record.error]
    row: dict[str, object] = {
        "data": data,
        "method": arm.series,
        "x": arm.x,
        "seeds": len(records),
        "error": next(iter(errors), ""),
    }
    if not records:
        return row
    measures = [record.measures[arm.measure or arm.detector] for record in records]
    row |= {"seconds": np.mean([record.seconds for record in records]), "truth": records[0].truth}
    if not (aucs := [auc for own in measures for auc in own.aucs]):
        return row | {"error": "The labels do not hold both normal and anomalous items, so there is no AUC."}
    is_as_published = not arm.measure and not arm.settings and group[0][0].spec.detector != "gladc-knn"
    return row | {
        "auc": np.mean(aucs),
        "spread": np.std(aucs, ddof=1) if len(aucs) > 1 else None,
        "average_precision": np.mean([value for own in measures for value in own.average_precisions]),
        "published": records[0].published_auc if is_as_published else None,
        "roc": np.mean([own.roc for own in measures if own.roc], axis=0),
    }


def readable(summary: pd.DataFrame) -> pd.DataFrame:
    """The summary as text, without its empty columns."""

    def digits(column: str, places: int = 3) -> list[str]:
        return ["" if pd.isna(value) else f"{value:.{places}f}" for value in summary[column]]

    table = pd.DataFrame(
        {
            "Data": summary["data"],
            "Method": summary["method"],
            "Value": ["" if pd.isna(x) else f"{x:g}" for x in summary["x"]],
            "AUC": [
                f"{auc} ± {spread}" if spread else auc or "not measured"
                for auc, spread in zip(digits("auc"), digits("spread"), strict=True)
            ],
            "Published": digits("published"),
            "Average precision": digits("average_precision"),
            "Seconds": digits("seconds", 1),
            "Seeds": summary["seeds"].astype(str),
        }
    )
    return table.loc[:, (table != "").any()]


def as_csv(summary: pd.DataFrame) -> str:
    return to_csv(summary[COLUMNS])


def as_markdown(summary: pd.DataFrame) -> str:
    def line(cells: Iterable[str]) -> str:
        return (
            "| "
            + " | ".join(re.sub(r"([\\`*_\[\]<>|$&!~])", r"\\\1", " ".join(cell.split())) for cell in cells)
            + " |\n"
        )

    table = readable(summary)
    return "".join(map(line, [table.columns, ["---"] * table.shape[1], *table.to_numpy()]))


def as_latex(summary: pd.DataFrame) -> str:
    """A tabular for the booktabs package."""

    def line(cells: Iterable[str]) -> str:
        return " & ".join(f"{{{cell.translate(str.maketrans(_LATEX))}}}" for cell in cells) + r" \\"

    table = readable(summary)
    head = [f"\\begin{{tabular}}{{ll{'r' * (table.shape[1] - 2)}}}", r"\toprule", line(table.columns), r"\midrule"]
    return "\n".join([*head, *map(line, table.to_numpy()), r"\bottomrule", r"\end{tabular}", ""])


FORMATS = {"csv": as_csv, "md": as_markdown, "tex": as_latex}
