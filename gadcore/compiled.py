"""How hot loops are compiled."""

from collections.abc import Callable
from typing import Any, cast

import numba


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile on first use and keep the result on disk. Sums may be reordered, so that they use vector units."""
    options = {"reassoc", "contract", "nsz", "arcp"}
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy", fastmath=options)(function))


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """A small part of a kernel. A real call would count references to each array that it is given."""
    return cast(Function, numba.njit(inline="always")(function))
