"""Which columns name the nodes, and which node each name means."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from gadcore.data.cleaning import WEIGHTS_IGNORED, counted, listed
from gadcore.data.limits import check_limit
from gadcore.data.reading import Reading, Role, Roles
from gadcore.data.tables import vocabulary as words
from gadcore.data.tables.roles import column_with
from gadcore.data.tables.table import Table
from gadcore.data.tables.vocabulary import first_named, key, named_ends
from gadcore.errors import GadcoreError


class Links(NamedTuple):
    edges: np.ndarray  # (2, k): places in `ids`
    ids: pd.Index
    notes: tuple[str, ...]


def edge_roles(table: Table, reading: Reading) -> tuple[Roles, list[str]]:
    roles = table.given(reading.edge_columns)
    if not column_with(roles, "graph") and (graph := first_named(set(table.columns) - set(roles), words.GRAPH)):
        roles[graph] = "graph"
    free = [column for column in table.columns if column not in roles]
    if len(free) > 2 and not named_ends(free) and _numbers_the_rows(table, free[0]):
        del free[0]
    ends: tuple[Role, Role] = "source", "target"
    for role, named in zip(ends, named_ends(free) or (None, None), strict=True):
        if not column_with(roles, role):
            if not (column := named or next((own for own in free if own not in roles and key(own) != "weight"), None)):
                raise GadcoreError(
                    f"{table.title} needs two columns, for the two ends of each edge. Check its separator."
                )
            roles[column] = role
    unused = [column for column in table.columns if roles.get(column, "ignore") == "ignore"]
    weights = [column for column in unused if key(column) in (*words.WEIGHT, "column3")]
    others = [column for column in unused if column not in weights]
    return roles, [WEIGHTS_IGNORED] * bool(weights) + [f"Edge columns ignored: {listed(others)}."] * bool(others)


def _numbers_the_rows(table: Table, column: str) -> bool:
    """Under a header, that is: a first column 0, 1, 2, … of a bare edge list may well be its sources."""
    is_unnamed = column == "column 1" and table.columns[1] != "column 2"
    return (is_unnamed or key(column) in ("id", "index", "edgeid", "edge", "no", "unnamed0")) and table.cells[
        column
    ].is_unique


def link(table: Table, source: pd.Series, target: pd.Series, ignore_case: bool | None) -> Links:
    """The nodes come in the order in which the rows first name them."""
    codes, ids = pd.factorize(pd.concat([source, target], ignore_index=True))
    notes = []
    if ignore_case or not ids.str.isascii().all():  # a no-break space or a separate accent cannot be seen
        forms = ids.str.normalize("NFKC")
        forms = forms.str.lower() if ignore_case else forms
        if merged := int(forms.duplicated().sum()):
            by_use = np.argsort(-np.bincount(codes), kind="stable")
            codes = pd.Series(by_use, by_use).groupby(forms[by_use]).transform("first").sort_index().to_numpy()[codes]
            notes.append(f"{counted(merged, 'id')} merged with a commoner spelling of the same letters.")
    order = pd.unique(codes.reshape(2, -1).T.ravel())
    order = order[np.asarray(ids != "")[order]]
    check_limit("nodes", len(order))
    place = np.full(len(ids), -1)
    place[order] = np.arange(len(order))
    edges = place[codes.reshape(2, -1)]
    is_whole = (edges >= 0).all(axis=0)
    if len(table) and not is_whole.any():
        raise GadcoreError(f"{table.title}: no row names both ends of an edge.")
    if not is_whole.all():
        notes.append(f"{table.title}: {counted(int((~is_whole).sum()), 'row')} without both ends gave no edge.")
    return Links(edges[:, is_whole], ids[order], tuple(notes))


def _loose(ids: pd.Index) -> pd.Index:
    """What stays of an id that was typed in another case, or passed through a spreadsheet as a number."""
    return ids.str.strip().str.normalize("NFKC").str.lower().str.replace(r"(^|\x1f)0*(\d+)(\.0)?$", r"\1\2", regex=True)


def id_column(table: Table, ids: pd.Index, given: Roles) -> str | None:
    """The column that holds most of the edges' ids. None where the edges name the rows by their positions."""
    if chosen := column_with(given, "id"):
        return chosen
    free, wanted = [column for column in table.columns if column not in given], _loose(ids)
    named = first_named(free, words.ID)
    best, most = None, 0.0
    for column in dict.fromkeys(
        [named or free[0], *free[:10], *filter(None, [first_named(free, words.NAME)])] if free else []
    ):
        values = pd.Index(table.text(column))
        covered = float(wanted.isin(_loose(values)).mean()) if len(ids) else 1.0
        if column == named and covered >= 0.5:
            return named
        is_key = values[values != ""].nunique() >= 0.8 * (values != "").sum()
        if is_key and covered > max(
            most, 0 if column in (named, free[0]) and not _are_positions(ids, len(table)) else 0.5
        ):
            best, most = column, covered
    if best or _are_positions(ids, len(table)):
        return best
    raise GadcoreError(
        f"No column of {table.title} holds the ids that the edges use, such as {listed(ids[:3].tolist())}. "
        "Check the files, or name the column (--id)."
    )


def _are_positions(ids: pd.Index, count: int) -> bool:
    return bool(ids.str.fullmatch(r"\d{1,9}").all()) and ids.astype(int).max() < count + ("0" not in ids)


def positions(ids: pd.Index, count: int) -> pd.Index:
    """The ids of rows that are named by their positions: counted from 1 only if the edges cannot be from 0."""
    return pd.Index(np.arange(count) + (str(count) in ids)).astype(str)


def one_row_each(table: Table, ids: pd.Series) -> tuple[Table, pd.Index]:
    """Without the rows that have no id, or that repeat another."""
    notes = []
    if blank := int((ids == "").sum()):
        notes.append(f"{table.title}: {counted(blank, 'row')} without an id dropped.")
    repeats = (ids.duplicated() & (ids != "")).to_numpy()
    if repeats.any():
        if (differs := repeats & ~table.cells.duplicated().to_numpy()).any():
            name = re.sub(".*\x1f", "", ids.iloc[differs.argmax()])
            raise table.problem(differs.argmax(), f"the id '{name[:40]}' stands above with other values. Keep one row.")
        notes.append(f"{table.title}: {counted(int(repeats.sum()), 'repeated row')} merged.")
    kept = (ids != "").to_numpy() & ~repeats
    return table.rows(kept, *notes), pd.Index(ids[kept])


def join(links: Links, known: pd.Index) -> Links:
    """Renumber the edges by the node table's rows. An id that it lacks becomes a further node."""
    places, notes = known.get_indexer(links.ids), list(links.notes)
    if (lost := places < 0).any():
        loose = _loose(known)
        is_clear = ~loose.duplicated(keep=False)
        found = loose[is_clear].get_indexer(_loose(links.ids[lost]))
        places[lost] = np.append(np.flatnonzero(is_clear), -1)[found]
        if matched := int((found >= 0).sum()):
            notes.append(f"{counted(matched, 'id')} matched to the node table despite letter case, spaces or zeros.")
    unknown = links.ids[places < 0]
    places[places < 0] = len(known) + np.arange(len(unknown))
    if len(unknown):
        shown = listed([re.sub(".*\x1f", "", name) for name in unknown[:3]])
        notes.append(f"{counted(len(unknown), 'unknown id')} in the edges, such as {shown}, added as nodes.")
    return Links(places[links.edges], known.append(unknown), tuple(notes))


def lookalike_notes(ids: pd.Index) -> list[str]:
    notes = []
    for forms, difference, remedy in (
        (ids.str.lower(), "letter case", ", unless you use --ignore-case"),
        (ids.str.rstrip(".,;"), "a last punctuation mark", ""),
    ):
        if (is_alike := forms.duplicated(keep=False)).any():
            example = listed(ids[forms == forms[is_alike][0]].tolist())
            note = f"{counted(int(is_alike.sum()), 'id')} differ only in {difference}, such as {example}."
            notes.append(f"{note} They stay different nodes{remedy}.")
    return notes
