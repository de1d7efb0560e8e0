"""What each column of a node table is for."""

import re

import numpy as np

from gadcore.data.cleaning import listed
from gadcore.data.reading import Reading, Role, Roles
from gadcore.data.tables import vocabulary as words
from gadcore.data.tables.numbers import is_missing, share_of_numbers
from gadcore.data.tables.table import Table, cell_text
from gadcore.data.tables.truth import as_flags
from gadcore.data.tables.vocabulary import first_named, key

FEATURES = ("number", "category", "text")
NUMERIC_FROM = 0.6  # this share of numbers makes a column one of numbers, and its other cells mistakes
RARE_UP_TO = 0.25  # two classes under a plain name such as `label` are anomaly labels only if one is this rare
FEW = 20
_DATE = re.compile(
    r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}([ T,].*)?"
    r"|(\d{1,2}\w{0,2}[ -])?[A-Za-z]{3,9}\.?[ -](\d{1,2}\w{0,2},? )?\d{4}"
    r"|\d{1,2}-[A-Za-z]{3}-\d\d"
)


def column_with(roles: Roles, role: Role) -> str | None:
    return next((column for column, own in roles.items() if own == role), None)


def given_roles(table: Table, reading: Reading) -> Roles:
    return table.given(reading.columns) | table.given({reading.label: "label"} if reading.label else {})


def node_roles(table: Table, given: Roles) -> tuple[Roles, list[str]]:
    """Every column's role, and notes on those that are not used. `given` holds the roles that are settled."""
    roles = dict(given)
    reasons: dict[str, list[str]] = {}
    drawing = _drawing_columns(table)
    for column in table.columns:
        if column not in roles:
            roles[column], reason = ("ignore", "for drawing") if column in drawing else _role_of(table, column, roles)
            if reason:
                reasons.setdefault(reason, []).append(column)
    notes = [f"Not features, being {reason}: {listed(columns)}." for reason, columns in reasons.items()]
    return {column: roles[column] for column in table.columns}, notes


def _drawing_columns(table: Table) -> set[str]:
    by_key = {key(column): column for column in table.columns}
    drawing = {column for column in table.columns if key(column.split("[")[0]) in words.DRAWING}
    if {"x", "y"} <= by_key.keys() and as_flags(table.text(by_key["y"])) is None:
        drawing |= {by_key[name] for name in ("x", "y", "z") if name in by_key}
    if {"r", "g", "b"} <= by_key.keys() and drawing:
        drawing |= {by_key[name] for name in ("r", "g", "b", "size") if name in by_key}
    return drawing


def _role_of(table: Table, column: str, taken: Roles) -> tuple[Role, str]:
    """The role, and why the column is no feature if that needs saying."""
    name, counts = key(column), table.cells[column].value_counts(sort=False)
    cells = [cell for cell in map(cell_text, counts.index[:3000].tolist()) if not is_missing(cell)]
    if not cells:
        return "ignore", "empty"
    is_numeric = table.cells[column].dtype.kind in "iuf" or share_of_numbers(cells) >= NUMERIC_FROM
    is_distinct = len(counts) > max(0.5 * len(table), 2) or len(counts) == len(table)
    if words.TRUTH.search(name) or name in words.MAYBE_TRUTH:
        flags = as_flags(table.text(column))
        is_plain = not words.TRUTH.search(name)
        if flags is not None and (not is_plain or _is_rare(flags, cells)) and not column_with(taken, "label"):
            return "label", ""
        if not is_plain:
            return "ignore", "a likely copy of the truth"
        if not is_distinct or flags is not None or (is_numeric and name != "y" and len(counts) < len(table)):
            return "class", "classes (to take one for the truth, use --label)"
    is_wordy = sum(len(cell.split()) for cell in cells) >= 3 * len(cells)
    if name in words.NAME and not (name == "title" and is_wordy) and (is_distinct or name != "title"):
        is_best = column == first_named((own for own in table.columns if taken.get(own, "name") == "name"), words.NAME)
        return ("name", "") if is_best or not column_with(taken, "name") else ("ignore", "names or ids")
    if name in words.ID or words.IDENTIFIES.search(column) or column.endswith(("Id", "ID")):
        return ("ignore", "names or ids") if is_distinct or name in words.ID else ("category", "")
    if sum(bool(_DATE.fullmatch(cell)) for cell in cells) > 0.8 * len(cells):
        return "ignore", "dates"
    if is_numeric:
        return "category" if words.CODES.search(name) and not is_distinct else "number", ""
    if is_wordy and (is_distinct or len(counts) > FEW):
        return "text", ""
    return ("ignore", "names or ids") if is_distinct and (len(counts) > FEW or counts.max() == 1) else ("category", "")


def _is_rare(flags: np.ndarray, cells: list[str]) -> bool:
    says_so = any(words.TRUTH.search(key(cell)) for cell in cells)
    return says_so or (flags == 1).sum() <= RARE_UP_TO * (flags >= 0).sum()
