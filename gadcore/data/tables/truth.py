"""Reading a column of labels: 1 for an anomaly, 0 for a normal item, and −1 where the cell is empty."""

import re
from unicodedata import normalize

import numpy as np
import pandas as pd

from gadcore.data.cleaning import counted, listed
from gadcore.data.tables import vocabulary
from gadcore.data.tables.numbers import is_missing
from gadcore.errors import GadcoreError


def folded(cell: str) -> str:
    """The same for cells that differ in letter case, spacing, or a decimal zero; empty for a missing one."""
    return (
        ""
        if is_missing(cell)
        else re.sub(r"^(-?\d+)[.,]0{1,2}$", r"\1", " ".join(normalize("NFKC", cell).casefold().split()))
    )


def as_flags(values: pd.Series) -> np.ndarray | None:
    """None unless every cell is a yes, a no or empty. A column of only yeses and empty cells marks the anomalies."""
    codes, cells = pd.factorize(values)
    meaning = {"": -1} | dict.fromkeys(vocabulary.NORMAL, 0) | dict.fromkeys(vocabulary.ANOMALOUS, 1)
    if len(cells) > 30 or any(folded(cell) not in meaning for cell in cells):
        return None
    flags = np.array([meaning[folded(cell)] for cell in cells], int)[codes]
    return flags if (flags == 0).any() else np.maximum(flags, 0)


def categories(values: pd.Series) -> tuple[np.ndarray, list[str]]:
    """Each cell's place among the sorted categories, or −1; and each category as it is first spelled."""
    codes, cells = pd.factorize(values)
    keys = list(map(folded, cells.tolist()))
    spelling = dict(zip(keys[::-1], cells.tolist()[::-1], strict=True))
    order = {own: place for place, own in enumerate(sorted(set(keys) - {""}))}
    return np.array([order.get(own, -1) for own in keys], int)[codes], [spelling[own].strip() for own in order]


def read_truth(values: pd.Series, column: str, anomalous: str | None) -> tuple[np.ndarray, list[str]]:
    flags, what = None if anomalous else as_flags(values), ""
    if flags is None:
        codes, names = categories(values)
        keys = list(map(folded, names))
        if anomalous is None or folded(anomalous) not in keys:
            raise GadcoreError(
                f"The column '{column}' holds {listed(names, 12)}. "
                "Name the value that marks an anomaly (--anomalous), or use another label column."
            )
        flags, what = np.where(codes < 0, -1, codes == keys.index(folded(anomalous))), f" = {anomalous}"
    notes = [f"The truth is '{column}'{what}: {(flags == 1).sum():,} anomalous. It is never a feature."]
    if unknown := int((flags < 0).sum()):
        notes.append(f"{counted(unknown, 'empty label')}: scored, but left out of the AUC.")
    return flags, notes
