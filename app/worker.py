"""The process that trains. It takes specs on standard input, answers on standard output, and ends with the server.

Only the server and its own workers are on these pipes, so they can speak pickle.
"""

import logging
import os
import pickle
import queue
import signal
import sys
import threading
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, Literal

lazy import torch

from gadcore.errors import Cancelled, GadcoreError
from gadcore.progress import Progress
lazy from gadcore.evaluation.grid import Store, evaluate
lazy from gadcore.evaluation.run import run
lazy from gadcore.evaluation.spec import RunSpec
lazy from gadcore.paths import cache_folder

lazy from .warm_up import warm_detectors, warm_graph_detectors

CANCEL = "cancel"
Lane = Literal["train", "compare"]


def send(pipe: Any, message: object) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


def _listen(orders: queue.Queue[tuple[str, threading.Event]]) -> None:
    cancel = threading.Event()
    try:
        while True:
            message = pickle.load(sys.stdin.buffer)
            if message == CANCEL:
                cancel.set()
            else:
                cancel = threading.Event()
                orders.put((message, cancel))
    finally:
        os._exit(0)  # the server has gone, however it ended


def _answer(lane: str, spec_json: str, cancel: threading.Event, pipe: BinaryIO) -> object:
    """A whole result; or for a comparison its record, which the cache keeps."""
    try:
        spec = RunSpec.model_validate_json(spec_json)
        if lane == "train":
            return run(spec, progress=partial(send, pipe), cancel=cancel)
        store = Store(cache_folder() / "cells")
        if not (record := store.get(spec)) or record.error:
            record = evaluate(spec, lambda report: send(pipe, Progress(report.stage, report.fraction)), cancel)[1]
            with suppress(GadcoreError):  # a full disk costs only the cached copy
                store.put(spec, record)
        return record
    except Cancelled:
        return Cancelled()
    except GadcoreError as error:
        return GadcoreError(str(error))
    except MemoryError:
        return GadcoreError("Training ran out of memory. Use a smaller graph, or a smaller width.")
    except Exception:
        logging.getLogger("gadcore").exception("Training failed")
        return GadcoreError("Training failed, through a fault in gadcore. The server's terminal has the details.")


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle
    with suppress(OSError):  # when memory runs out, Linux should end this process and not the server
        Path("/proc/self/oom_score_adj").write_text("1000")
    pipe = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a library's stray print must not land in the pipe
    orders: queue.Queue[tuple[str, threading.Event]] = queue.Queue()
    threading.Thread(target=_listen, args=(orders,), daemon=True).start()

    lane, threads = sys.argv[1:]
    torch.set_num_threads(int(threads))
    warm_detectors()
    if orders.empty():
        warm_graph_detectors()
    while True:
        send(pipe, _answer(lane, *orders.get(), pipe))


if __name__ == "__main__":
    main()
