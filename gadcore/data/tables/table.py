"""A table of cells, as every reader of tables gives it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from gadcore.data.limits import check_limit
from gadcore.data.reading import Preview, Roles
from gadcore.data.tables.vocabulary import key
from gadcore.errors import GadcoreError, unknown_name

PREVIEW_ROWS, PREVIEW_COLUMNS = 5, 40


@dataclass(frozen=True, eq=False)
class Table:
    """A column holds text, with "" for an empty cell, or numbers. The index counts the file's rows from 1."""

    cells: pd.DataFrame
    title: str
    has_header: bool = True  # else a header, if there is one, is still among the rows
    separator: str = ""
    comment: tuple[str, ...] = ()  # the cells of the comment line just above the rows
    notes: tuple[str, ...] = ()

    @property
    def columns(self) -> list[str]:
        return list(self.cells.columns)

    def __len__(self) -> int:
        return len(self.cells)

    def text(self, column: str) -> pd.Series:
        """Whole numbers lose the .0 that a program with no integer type gave them."""
        values = self.cells[column]
        if values.dtype.kind == "f":
            distinct = values.dropna().unique()
            return (
                values.map(dict(zip(distinct, map(cell_text, distinct.tolist()), strict=True))).fillna("").astype(str)
            )
        values = values.astype(str)
        if values.iloc[:1].str.endswith(".0").all() and values.str.fullmatch(r"(\d+\.0)?").all():
            return values.str.removesuffix(".0")
        return values

    def find(self, name: str) -> str | None:
        """By its name, in any letter case."""
        return name if name in self.cells else next((own for own in self.cells if key(own) == key(name)), None)

    def given(self, roles: Roles) -> Roles:
        """The user's roles, under the table's own spelling of the columns."""
        for name in roles:
            if self.find(name) is None:
                raise GadcoreError(f"{self.title}: {unknown_name('column', name, self.columns[:PREVIEW_COLUMNS])}")
        return {self.find(name) or name: role for name, role in roles.items()}

    def rows(self, kept: Any, *notes: str) -> Self:
        return replace(self, cells=self.cells[kept], notes=(*self.notes, *notes))

    def problem(self, row: int, message: str) -> GadcoreError:
        """`row` is a position."""
        return GadcoreError(f"{self.title}, row {self.cells.index[row]:,}: {message}")

    def preview(self, setting: str, roles: Roles) -> Preview:
        head = self.cells.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS]
        rows = [[cell_text(cell)[:80] for cell in row] for row in head.astype(object).to_numpy().tolist()]
        return Preview(self.title, setting, {name: roles.get(name, "ignore") for name in head}, rows)


class Tables(NamedTuple):
    edges: Table
    nodes: Table | None = None
    is_directed: bool = True  # unless the format says otherwise


def cell_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, float | np.floating):
        number = float(value)
        return (
            "" if np.isnan(number) else str(int(number)) if number.is_integer() and abs(number) < 1e16 else repr(number)
        )
    return "" if value is None or value is pd.NA or value is pd.NaT else str(value)


def distinct_names(names: Iterable[str]) -> list[str]:
    seen: Counter[str] = Counter()
    distinct = []
    for place, name in enumerate(names):
        name = name or f"column {place + 1}"
        while seen[name]:
            seen[name] += 1
            name = f"{name} ({seen[name]})"
        seen[name] += 1
        distinct.append(name)
    return distinct


def from_frame(frame: pd.DataFrame, title: str) -> Table:
    """A column of equally long lists of numbers, such as an embedding, becomes a column for each place."""
    check_limit("columns", frame.shape[1], title)
    if any(frame.index.names) or frame.index.dtype.kind not in "iu":
        frame = frame.reset_index(allow_duplicates=True, names=None if any(frame.index.names) else "id")
    columns: dict[str, Any] = {}
    for name, (_, values) in zip(distinct_names(str(name).strip() for name in frame), frame.items(), strict=True):
        if isinstance(values.dtype, np.dtype) and values.dtype.kind in "iuf":
            columns[name] = values.to_numpy()
        elif values.dtype == "str":
            columns[name] = values.fillna("").array
        elif (vectors := _vectors(values.tolist())) is not None:
            check_limit("columns", len(columns) + vectors.shape[1], title)
            columns |= {f"{name}[{place}]": own for place, own in enumerate(vectors.T)}
        else:
            columns[name] = pd.array(list(map(cell_text, values.astype(object).tolist())), dtype="str")
    return Table(pd.DataFrame(columns, index=pd.RangeIndex(1, len(frame) + 1)), title)


def from_records(records: list[dict[str, Any]], title: str) -> Table:
    """Keys that differ only in letter case or outer spaces are one column."""
    by_case: dict[str, str] = {}
    keys = dict.fromkeys(name for record in records for name in record)
    names = {name: by_case.setdefault(str(name).strip().casefold(), name) for name in keys}
    check_limit("columns", len(by_case), title)
    check_limit("cells", len(by_case) * len(records), title)
    if len(by_case) < len(names) and all(len({names[name] for name in own}) == len(own) for own in records):
        records = [{names[name]: value for name, value in record.items()} for record in records]
    return from_frame(pd.DataFrame(records, dtype=object), title)


def _vectors(values: list[Any]) -> np.ndarray | None:
    first = next((value for value in values if isinstance(value, list | np.ndarray)), None)
    if first is None:
        return None
    try:
        rows = [value if isinstance(value, list | np.ndarray) else np.full(len(first), np.nan) for value in values]
        return np.array(rows, dtype=float).reshape(len(values), len(first))
    except ValueError, TypeError:
        return None
