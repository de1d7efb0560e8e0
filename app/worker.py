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
from typing import Any, BinaryIO

from gadcore.errors import Cancelled, GadcoreError

CANCEL = "cancel"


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


def _answer(spec_json: str, cancel: threading.Event, pipe: BinaryIO) -> object:
    from gadcore.evaluation.run import run
    from gadcore.evaluation.spec import RunSpec

    try:
        return run(RunSpec.model_validate_json(spec_json), progress=lambda report: send(pipe, report), cancel=cancel)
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
    pipe = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a library's stray print must not land in the pipe
    orders: queue.Queue[tuple[str, threading.Event]] = queue.Queue()
    threading.Thread(target=_listen, args=(orders,), daemon=True).start()

    import torch

    from .warm_up import warm_detectors

    # One core stays free for the pages: threads that wait for a busy core make training several times slower.
    torch.set_num_threads(max(1, torch.get_num_threads() - 1))
    warm_detectors()
    while True:
        send(pipe, _answer(*orders.get(), pipe))


if __name__ == "__main__":
    main()
