"""An adjacency matrix, with or without names along its sides, as tables of edges and nodes."""

from typing import Any

import numpy as np
import pandas as pd

from gadcore.data.cleaning import matrix_edges
from gadcore.data.reading import Reading
from gadcore.data.tables.numbers import is_missing, is_number
from gadcore.data.tables.table import Table, Tables, cell_text, from_frame
from gadcore.data.tables.truth import folded
from gadcore.data.tables.vocabulary import named_ends
from gadcore.errors import GadcoreError

NO_EDGE, EDGE = ("0", "false", "no"), ("x", "true", "yes")


def as_matrix(table: Table, reading: Reading) -> Tables | None:
    """None for a table of edges."""
    height, width = len(table) + table.has_header, len(table.columns)
    is_square = abs(height - width) <= 1 and width > 2
    if reading.matrix is False or not (is_square or reading.matrix or _has_matrix_corner(table)):
        return None
    grid = table.cells.astype(object).to_numpy()
    grid = np.vstack([table.columns, grid]) if table.has_header else grid
    top, side = list(map(cell_text, grid[0])), list(map(cell_text, grid[1:, 0]))
    across = top[:-1] if not top[-1] else top[1:]  # R writes no corner cell
    if sorted(map(str.casefold, across)) == sorted(map(str.casefold, side)) and len(set(side)) == len(side):
        place = {name: place for place, name in enumerate(across)} | {
            name.casefold(): place for place, name in enumerate(across) if name.casefold() not in across
        }
        names, body = side, grid[1:, 1:][:, [place.get(name, place.get(name.casefold(), 0)) for name in side]]
    elif named_ends(top) and not reading.matrix:
        return None
    elif _has_matrix_corner(table) or (reading.matrix and not is_square):
        odd = next(iter(sorted(set(across) ^ set(side))), "")
        raise GadcoreError(
            f"{table.title} looks like an adjacency matrix, but its rows and columns name different nodes, such as "
            f"'{odd[:40]}'. Give both the same names, or say that it is a table of edges (--no-matrix)."
        )
    else:
        names, body = (top, grid[1:]) if height > width else (list(map(str, range(width))), grid)
    weights = _weights(body) if body.shape == (len(names), len(names)) else None
    is_bare = names is not side
    if weights is None or (is_bare and not reading.matrix and width < 5 and not np.isin(weights, (0, 1)).all()):
        if reading.matrix or not is_bare:
            raise GadcoreError(f"{table.title} is no adjacency matrix: it needs a number for each pair of nodes.")
        return None
    return matrix_tables(weights, names, table.title, table.notes)


def _has_matrix_corner(table: Table) -> bool:
    """An empty corner, above a block of zeros and ones."""
    if table.has_header or len(table.columns) < 5 or len(table) < 4:
        return False
    return table.cells.iat[0, 0] == "" and bool(table.cells.iloc[1:50, 1:50].isin(["0", "1", ""]).to_numpy().all())


def _weights(body: np.ndarray) -> np.ndarray | None:
    """0 for no edge, 1 for a plain one, and 2 for one with a weight."""
    codes, distinct = pd.factorize(body.ravel(), use_na_sentinel=False)
    cells = [folded(cell_text(cell)) for cell in distinct]
    if not all(is_missing(cell) or is_number(cell) or cell in (*NO_EDGE, *EDGE) for cell in cells):
        return None
    is_zero = [cell in NO_EDGE or not cell.split("e")[0].strip("+-0.,") for cell in cells]
    is_one = [cell in EDGE or cell.removesuffix("e+00").rstrip("0") in ("1.", "1,") or cell == "1" for cell in cells]
    return np.where(is_zero, 0, np.where(is_one, 1, 2)).astype(np.int8)[codes].reshape(body.shape)


def matrix_tables(matrix: Any, names: list[str] | None, title: str, notes: tuple[str, ...] = ()) -> Tables:
    edges, weight_notes = matrix_edges(matrix)
    ids = pd.Index(np.arange(np.shape(matrix)[0]) if names is None else names)
    links = from_frame(pd.DataFrame({"source": ids[edges[0]], "target": ids[edges[1]]}), title)
    links = links.rows(slice(None), f"{title} is read as an adjacency matrix.", *notes, *weight_notes)
    return Tables(links, from_frame(pd.DataFrame({"id": ids}), title))
