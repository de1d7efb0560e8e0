"""Work spread over threads, with the same results however many there are."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController
lazy import torch

BLOCK = 4096  # rows


def map_ahead[Item, Outcome](
    function: Callable[[Item], Outcome], items: Iterable[Item], helpers: int
) -> Iterator[Outcome]:
    """`map`, in order, while helper threads work a few items ahead. `items` is read in the caller's thread."""
    if helpers < 1:
        yield from map(function, items)
        return
    with ThreadPoolExecutor(helpers) as pool:
        started: deque[Future[Outcome]] = deque()
        for item in items:
            started.append(pool.submit(function, item))
            if len(started) > helpers:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()


def map_on_threads[Item, Outcome](
    function: Callable[[Item], Outcome], items: Iterable[Item], threads: int
) -> Iterator[Outcome]:
    """`map`, in order, with each item's torch operations on one thread. A single thread is the caller's own."""

    def undivided(item: Item) -> Outcome:
        with undivided_operations():
            return function(item)

    return map_ahead(undivided, items, threads if threads > 1 else 0)


def fill_in_blocks(out: np.ndarray, rows_of: Callable[[slice], np.ndarray]) -> np.ndarray:
    """Fill `out` on as many threads as torch may use, with no temporary array larger than a block of rows."""

    def fill(block: slice) -> None:
        out[block] = rows_of(block)

    blocks = [slice(start, start + BLOCK) for start in range(0, len(out), BLOCK)]
    list(map_on_threads(fill, blocks, min(torch.get_num_threads(), len(blocks))))
    return out


@cache
def _openmp() -> Any:
    return ThreadpoolController().select(user_api="openmp")


def undivided_operations() -> Any:
    """A context in which this thread's torch operations stay on it: to share a small one out costs time."""
    torch.get_num_threads()  # torch sets a new thread up on first use, which would undo the limit
    return _openmp().limit(limits=1)
