"""Numbers as people write them: 1.5, 1,5, 1,234.5, 1.234,5, 1 234, $12, 12 %, (12) and −12."""

import re
from functools import cached_property
from unicodedata import normalize

import numpy as np
import pandas as pd

from gadcore.data.tables.table import Table
from gadcore.data.tables.vocabulary import MISSING

_DECORATION = re.compile(r"[$€£¥₹%\s'’]|\b(?:USD|EUR|GBP|CHF)\b")
_PLAIN = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|[+-]?inf(?:inity)?"
_WITH_POINT = re.compile(rf"{_PLAIN}|[+-]?[1-9]\d{{0,2}}(?:,\d\d)*(?:,\d{{3}})+(?:\.\d*)?", re.IGNORECASE)
_SWAP_MARKS = str.maketrans(".,", ",.")
_SAMPLE = 2_000


def _read(cell: str, decimal: str) -> float:
    """NaN where the cell is no number with this decimal mark."""
    if re.search(r"\d\s+(?!\d{3}(?!\d))\d", cell):  # a space may only part thousands
        return np.nan
    bare = (
        re.sub(r"^\((.*)\)$", r"-\1", _DECORATION.sub("", normalize("NFKC", cell))).replace("−", "-").replace("–", "-")
    )
    bare = bare.translate(_SWAP_MARKS) if decimal == "," else bare
    return float(bare.replace(",", "")) / (100 if "%" in cell else 1) if _WITH_POINT.fullmatch(bare) else np.nan


def is_number(cell: str) -> bool:
    return not np.isnan(_read(cell, ".")) or not np.isnan(_read(cell, ","))


def is_missing(cell: str) -> bool:
    return cell.strip().casefold() in MISSING


def share_of_numbers(cells: list[str]) -> float:
    present = [cell for cell in cells[:_SAMPLE] if not is_missing(cell)]
    return sum(map(is_number, present)) / max(len(present), 1)


def _proven_marks(cells: list[str]) -> set[str]:
    """The decimal marks that some cell can only be read with."""
    readable = (
        {mark for mark in ".," if not np.isnan(_read(cell, mark))} for cell in cells if "." in cell or "," in cell
    )
    return {marks.pop() for marks in readable if len(marks) == 1}


class Numbers:
    """Reads a table's columns. Where a column leaves its decimal mark open, the other columns settle it."""

    def __init__(self, table: Table, decimal: str | None) -> None:
        self._table, self._decimal = table, decimal

    def __call__(self, column: str) -> np.ndarray:
        """NaN for an empty cell."""
        values = self._table.cells[column]
        if values.dtype.kind in "iuf":
            numbers = values.to_numpy(np.float64)
        else:
            codes, distinct = pd.factorize(values)
            numbers = self._distinct(column, distinct.tolist(), codes)[codes]
        if (infinite := np.isinf(numbers)).any():
            raise self._table.problem(infinite.argmax(), f"'{column}' is infinite. Put a number there, or nothing.")
        return numbers

    def _distinct(self, column: str, cells: list[str], codes: np.ndarray) -> np.ndarray:
        mark = self._decimal or self._mark_of(column, cells, codes)
        plain = pd.Series(cells, dtype="str")
        plain = plain.str.replace(".", "!").str.replace(",", ".") if mark == "," else plain
        numbers = plain.where(plain.str.fullmatch(_PLAIN, case=False)).to_numpy(object, na_value=np.nan).astype(float)
        for place in np.flatnonzero(np.isnan(numbers)).tolist():
            numbers[place] = _read(cells[place], mark)
            if np.isnan(numbers[place]) and not is_missing(cells[place]):
                what = f"a number with the decimal mark '{mark}'" if is_number(cells[place]) else "a number"
                raise self._table.problem(
                    (codes == place).argmax(),
                    f"'{cells[place][:40]}' in the column '{column}' is not {what}. "
                    f"Correct it, or give the column another role (--column).",
                )
        return numbers

    def _mark_of(self, column: str, cells: list[str], codes: np.ndarray) -> str:
        marked = [cell for cell in cells if "." in cell or "," in cell][:_SAMPLE]
        if not marked:
            return "."
        if proven := _proven_marks(marked) or (self._table_marks if len(self._table_marks) == 1 else set()):
            return max(proven)  # with both proven, the point: a cell with a comma is then named
        mark = "," if any("," in cell for cell in marked) else "."
        is_usual = mark == ("," if self._table.separator == ";" else ".")
        # If every cell has the mark, the two readings differ only by a unit.
        if is_usual or all(mark in cell or is_missing(cell) for cell in cells):
            return mark
        raise self._table.problem(
            (codes == cells.index(marked[0])).argmax(),
            f"'{marked[0]}' in the column '{column}' may have decimals or thousands. Name the mark with --decimal.",
        )

    @cached_property
    def _table_marks(self) -> set[str]:
        head = self._table.cells.iloc[:200, :100].select_dtypes("str")
        columns = [head[column].tolist() for column in head]
        return _proven_marks([cell for cells in columns if share_of_numbers(cells) > 0.8 for cell in cells])
