"""What the benchmarks share."""

import os
import subprocess
import sys
import time
from collections.abc import Callable


def one_thread() -> None:
    """Call before NumPy or torch is imported."""
    os.environ.update(dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1"))


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The least of several timings."""
    timings = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        timings.append(time.perf_counter() - started)
    return min(timings)


def command_cost(*arguments: str) -> str:
    """The time and the peak memory of a gadcore command, in a process of its own."""
    started = time.perf_counter()
    command = [sys.executable, "-m", "gadcore", *arguments]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"gadcore {' '.join(arguments)} failed")
    return f"{time.perf_counter() - started:.2f} s, {gigabytes(usage.ru_maxrss)}"


def gigabytes(most_resident: int) -> str:
    return f"{most_resident / (1e9 if sys.platform == 'darwin' else 1e6):.2f} GB"


def report(what: str, figure: str) -> None:
    print(f"{what:<72} {figure}", flush=True)
