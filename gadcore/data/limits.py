"""The largest inputs that gadcore takes. Each is checked before the memory is spent."""

from gadcore.errors import GadcoreError

LIMITS = {
    "bytes": 2_000_000_000,
    "bytes of markup": 500_000_000,  # XML, GML and JSON take ten times their size in memory
    "nodes": 10_000_000,
    "edges": 100_000_000,
    "feature columns": 1_000_000,
    "columns": 20_000,  # of a table
    "cells": 300_000_000,  # of a table
    "workbook cells": 50_000_000,
}


def check_limit(what: str, count: int, holder: str = "The graph") -> None:
    if count > LIMITS[what]:
        raise GadcoreError(f"{holder} has {count:,} {what}, and the limit is {LIMITS[what]:,}. Use a part of it.")
