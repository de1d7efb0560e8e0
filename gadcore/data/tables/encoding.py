"""From a node table's columns to a matrix of named features."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
lazy from sklearn.feature_extraction.text import TfidfVectorizer

from gadcore.data.cleaning import SPARSE_BELOW, counted, listed
from gadcore.data.features import WIDE_FROM, reciprocal
from gadcore.data.reading import Roles
from gadcore.data.tables.numbers import Numbers
from gadcore.data.tables.table import Table
from gadcore.data.tables.truth import categories

MOST_CATEGORIES, MOST_WORDS = 1_000, 5_000  # of one column


class Encoded(NamedTuple):
    x: sparse.csr_array | None
    names: list[str]
    notes: list[str]


def encode(table: Table, roles: Roles, decimal: str | None, num_nodes: int) -> Encoded:
    """The table's rows are the first nodes. Any further nodes get the mean of each number, and no category or word."""
    by_role = {role: [column for column in roles if roles[column] == role] for role in ("number", "category", "text")}
    blocks = [_one_hot(table, column) for column in by_role["category"]]
    blocks += [_tf_idf(table, column) for column in by_role["text"]]
    for block in blocks:
        if block.x is not None:
            block.x.resize(num_nodes, len(block.names))
    blocks.insert(0, _numbers(table, by_role["number"], decimal, num_nodes, beside_words=bool(by_role["text"])))
    parts = [block.x for block in blocks if block.names]
    return Encoded(
        sparse.csr_array(sparse.hstack(parts)) if parts else None,
        [name for block in blocks for name in block.names],
        [note for block in blocks for note in block.notes],
    )


def _numbers(table: Table, columns: list[str], decimal: str | None, num_nodes: int, beside_words: bool) -> Encoded:
    """Standardised. But counts in many mostly empty columns, and numbers beside words, run from 0 to 1, as words do."""
    if not columns:
        return Encoded(None, [], [])
    read, values = Numbers(table, decimal), np.full((len(columns), num_nodes), np.nan)
    for row, column in zip(values, columns, strict=True):
        row[: len(table)] = read(column)
    empty = np.isnan(values)
    values[empty] = 0
    are_counts = len(columns) >= WIDE_FROM and values.min() >= 0 and (values > 0).mean() < SPARSE_BELOW
    if not are_counts:
        values += empty * (values.sum(axis=1) / np.maximum((~empty).sum(axis=1), 1))[:, None]
    varies = np.ptp(values, axis=1) > 1e-12 * np.abs(values).max(axis=1)
    values = values[varies]
    values -= (values.min if are_counts or beside_words else values.mean)(axis=1, keepdims=True)
    values *= reciprocal((values.max if are_counts or beside_words else values.std)(axis=1, keepdims=True))
    notes = []
    if filled := int(empty[:, : len(table)].sum()):
        notes.append(
            f"{counted(filled, 'empty number')} filled with {'0' if are_counts else 'the mean of the column'}."
        )
    if not varies.all():
        notes.append(f"Not features, being constant: {listed(np.array(columns)[~varies].tolist())}.")
    return Encoded(sparse.csr_array(values.T.round(6), dtype=np.float32), np.array(columns)[varies].tolist(), notes)


def _one_hot(table: Table, column: str) -> Encoded:
    codes, names = categories(table.text(column))
    counts = np.bincount(codes[codes >= 0], minlength=len(names))
    if counts.max(initial=0) in (0, len(table)):
        return Encoded(None, [], [f"Not a feature, being constant: '{column}'."])
    kept = np.sort(np.argsort(-counts, kind="stable")[:MOST_CATEGORIES])
    rows = np.flatnonzero(np.isin(codes, kept))
    cells = np.ones(len(rows), np.float32), (rows, np.searchsorted(kept, codes[rows]))
    note = f"'{column}': its {len(names) - len(kept):,} rarest categories are not features."
    names_kept = [f"{column} = {names[place]}" for place in kept]
    return Encoded(
        sparse.csr_array(cells, shape=(len(table), len(kept))), names_kept, [note] * (len(kept) < len(names))
    )


def _tf_idf(table: Table, column: str) -> Encoded:
    vectoriser = TfidfVectorizer(
        max_features=MOST_WORDS, min_df=1 + (len(table) > 50), sublinear_tf=True, dtype=np.float32
    )
    try:
        x = sparse.csr_array(vectoriser.fit_transform(table.text(column).tolist()))
    except ValueError:
        return Encoded(None, [], [f"Not a feature, as no word recurs in it: '{column}'."])
    return Encoded(x, [f"{column}: {word}" for word in vectoriser.get_feature_names_out()], [])
