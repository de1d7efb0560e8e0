"""Finding where a grid of cells begins and ends: titles, the header, empty rows and closing remarks."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from gadcore.data.cleaning import counted
from gadcore.data.reading import Reading
from gadcore.data.tables import vocabulary
from gadcore.data.tables.numbers import is_missing, is_number, share_of_numbers
from gadcore.data.tables.table import Table, distinct_names
from gadcore.data.tables.vocabulary import key
from gadcore.errors import GadcoreError

SEARCHED_ROWS = 30
_REMARK = re.compile(
    r"((grand |sub)?totals?|sum|count)\W*$"
    r"|(total|source|notes?|generated|exported|printed|end of)\b:? \w"
    r"|\(?\d+ (rows?|records?)",
    re.IGNORECASE,
)


def trimmed(table: Table) -> Table:
    """Without empty rows and columns, the titles above the table, and the remarks below it."""
    if table.has_header:
        return table
    filled = (table.cells != "").to_numpy()
    table = replace(table, cells=table.cells.loc[filled.any(axis=1), filled.any(axis=0)])
    if not len(table):
        raise GadcoreError(f"{table.title} holds no rows.")
    head, tail = table.cells.iloc[:SEARCHED_ROWS].to_numpy().tolist(), table.cells.iloc[-5:].to_numpy().tolist()
    start, end = _title_rows(head, table.separator), len(table)
    while tail and end - start > 2 and _is_remark(tail.pop(), table.separator, table.cells.iloc[start:end, 0]):
        end -= 1
    if skipped := len(table) - (end - start):
        cells, note = (
            table.cells.iloc[start:end],
            f"{table.title}: {counted(skipped, 'row')} of titles or remarks skipped.",
        )
        return replace(table, cells=cells.loc[:, (cells != "").any()], comment=(), notes=(*table.notes, note))
    return table


def _title_rows(head: list[list[str]], separator: str) -> int:
    counts = [sum(map(bool, row)) for row in head]
    usual = Counter(counts[len(counts) // 3 :]).most_common(1)[0][0]
    for place, row in enumerate(head):
        is_named = vocabulary.named_ends(row) or vocabulary.first_named(row, ("id", "nodeid", "smiles"))
        # Ids can be any words, so a header this far down needs rows above it that are plainly not data.
        if is_named and counts[place] >= usual and (not place or counts[:place].count(counts[place]) < max(place, 2)):
            return place if not place or counts[place - 1] != counts[place] or not is_number(head[place - 1][1]) else 0
    for place, row in enumerate(head[:-1]):
        is_wordy = separator == " " and counts[place] != usual and not any(map(is_number, row[:2]))
        is_lone = counts[place] == 1 < usual and bool(row[0])
        if not (is_lone or is_wordy or (row[0].endswith(":") and counts[place] <= 2)):
            return place
    return 0 if len(head) == 1 else len(head) - 1


def _is_remark(row: list[str], separator: str, first_column: pd.Series) -> bool:
    first = " ".join(row).strip() if separator == " " else row[0]
    has_text_beside = separator != " " and any(cell and not is_number(cell) for cell in row[1:])
    return bool(_REMARK.match(first)) and not has_text_beside and (first_column == row[0]).sum() == 1


def with_header(table: Table, is_header: Callable[[list[str]], bool]) -> Table:
    """Name the columns: by the first row if `is_header` says so, else by a comment above it, else by their places."""
    if table.has_header:
        return table
    cells, first = table.cells, table.cells.iloc[0].tolist()
    if not is_header(first):
        is_named = len(table.comment) == len(first) and any(
            key(name) in vocabulary.HEADER_WORDS for name in table.comment
        )
        names = list(table.comment) if is_named else [""] * len(first)
        return replace(table, cells=cells.set_axis(distinct_names(names), axis=1), has_header=True)
    cells = cells.iloc[1:]
    if (again := cells.iloc[:, -1] == first[-1]).any():  # files that were joined repeat their header
        cells = cells[~(again & (cells == first).all(axis=1))]
    table = replace(table, cells=cells, has_header=True)
    if len(first) > 1 and not first[-1] and table.separator and len(cells):
        overflows = (cells.iloc[:, -1] != "").to_numpy()
        if overflows.all() and table.separator in " \t":  # R leaves the column of row names out of its header
            first = ["", *first[:-1]]
        elif overflows.any():
            raise table.problem(
                overflows.argmax(),
                "it has more cells than the header. Quote cells that hold the separator, or name the column.",
            )
    return replace(table, cells=cells.set_axis(distinct_names(name.lstrip("#% ") for name in first), axis=1))


def has_known_words(row: list[str]) -> bool:
    return bool(vocabulary.named_ends(row)) or any(key(cell) in vocabulary.HEADER_WORDS for cell in row)


def _heads_numbers(table: Table) -> bool:
    """Whether some column has a word above its numbers."""
    head = table.cells.iloc[:200, :50]
    return any(
        not is_number(first) and not is_missing(first) and share_of_numbers(rest) == 1
        for first, *rest in head.to_numpy().T.tolist()
    )


def edge_header(table: Table, reading: Reading, nodes: Table | None) -> Callable[[list[str]], bool]:
    def is_header(row: list[str]) -> bool:
        ends = row[:2]
        if reading.header is not None or len(row) < 2:
            return bool(reading.header)
        recurs = table.cells.iloc[1:, :2].isin(ends).any(axis=1) & (table.cells.iloc[1:, :2] != ends).any(axis=1)
        if vocabulary.named_ends(row) and (recurs.sum() < 1 or any(len(cell) > 1 for cell in ends)):
            return True
        if any(key(name) == key(cell) for name in reading.edge_columns for cell in row) or not row[0]:
            return True
        if recurs.any() or (nodes is not None and nodes.cells.iloc[1:, :5].isin(ends).to_numpy().any()):
            return False
        if any(map(is_number, row)):
            return False
        if _heads_numbers(table) or has_known_words(row) or nodes is not None:
            return True
        shapes = {_shape(cell) for cell in table.cells.iloc[1:200, :2].to_numpy().ravel()}
        if len(shapes) == 1 and (_shape(ends[0]) not in shapes or "9" in shapes.pop()):
            return _shape(ends[0]) != _shape(table.cells.iloc[1, 0])
        raise table.problem(
            0,
            f"'{ends[0][:30]}' and '{ends[-1][:30]}' may be a header or an edge. Say which (--header or --no-header).",
        )

    return is_header


def _shape(cell: str) -> str:
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d_]+( [^\W\d_]+)*", "a", cell))


def node_header(table: Table, ids: pd.Index) -> Callable[[list[str]], bool]:
    def is_header(row: list[str]) -> bool:
        if _heads_numbers(table) and row[0] not in ids:
            return True
        is_counting = not row[0] or (len(row) > 2 and row == list(map(str, range(len(row)))))  # as pandas names columns
        return is_counting or not (row[0] in ids or (np.any(list(map(is_number, row))) and not has_known_words(row)))

    return is_header
