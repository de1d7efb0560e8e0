"""Run many specs: on all cores or on a Dask cluster, keeping each finished one at once."""

import os
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from threading import Event

import joblib
from joblib.externals.loky import ProcessPoolExecutor
from joblib.externals.loky.process_executor import TerminatedWorkerError
from pydantic import ValidationError
from threadpoolctl import threadpool_limits

import gadcore
from gadcore.data.graph import digest
from gadcore.errors import Cancelled, GadcoreError
from gadcore.evaluation.records import Record, record_of
from gadcore.evaluation.run import run
from gadcore.evaluation.spec import RunSpec
from gadcore.files import write_atomically
from gadcore.progress import OnProgress

Finished = Iterator[tuple[RunSpec, Record]]
DIED = "The process stopped, most likely for lack of memory."


def training_spec(spec: RunSpec) -> RunSpec:
    """The run that yields this one's figures: one training gives both of GLADC's scores."""
    return spec.replace(detector="gladc") if spec.detector == "gladc-knn" else spec


def evaluate(spec: RunSpec, progress: OnProgress | None = None, cancel: Event | None = None) -> tuple[RunSpec, Record]:
    """One cell, on one thread: its scores and its processor time are then the same however many cells run at once."""
    try:
        spec.build_detector()  # imports its libraries, so that they are limited and not timed
        data = spec.data.load()
        with threadpool_limits(1):
            started = time.thread_time()
            result = run(spec, progress=progress, cancel=cancel, loaded=data)
            return spec, record_of(result, time.thread_time() - started)
    except Cancelled:
        raise
    except Exception as error:
        return spec, Record(error=str(error) if isinstance(error, GadcoreError) else repr(error))


class Store:
    """A folder with one small JSON file per finished cell."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def get(self, spec: RunSpec) -> Record | None:
        with suppress(FileNotFoundError, ValidationError):
            return Record.model_validate_json(self._path(spec).read_bytes())
        return None

    def put(self, spec: RunSpec, record: Record) -> None:
        write_atomically(self._path(spec), record.model_dump_json().encode())

    def _path(self, spec: RunSpec) -> Path:
        """A user's data is part of the name, by its files' sizes and dates: changed data never meets an old cell."""
        files = [
            file
            for path in spec.data.paths
            for file in (path.absolute(), *sorted(path.rglob("*.txt")))
            if file.is_file()
        ]
        stamps = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
        canonical = spec.replace(settings=dict(sorted(spec.settings.items()))).model_dump_json(exclude_defaults=True)
        return self.folder / f"{digest(gadcore.__version__, canonical, stamps)}.json"


def run_grid(
    specs: Iterable[RunSpec], folder: Path, *, jobs: int | None = None, scheduler: str | None = None
) -> Finished:
    """Yield each spec with its record as it finishes. Cells that `folder` holds come first; failed ones run again."""
    store = Store(folder)
    asking: dict[str, list[RunSpec]] = {}
    for spec in specs:
        if (kept := store.get(training_spec(spec))) and not kept.error:
            yield spec, kept
        else:
            asking.setdefault(training_spec(spec).model_dump_json(), []).append(spec)
    to_run = [training_spec(same[0]) for same in asking.values()]
    if not to_run:
        return
    for trained, record in _on_cluster(to_run, scheduler) if scheduler else _on_cores(to_run, jobs):
        store.put(trained, record)
        for spec in asking[trained.model_dump_json()]:
            yield spec, record


def _on_cores(specs: list[RunSpec], jobs: int | None) -> Finished:
    left = list(specs)
    while left:
        workers = min(jobs or joblib.cpu_count(), len(left))
        if workers == 1:  # joblib would use this process, and a cell that dies would take the grid with it
            yield from _in_turn(left)
            return
        try:
            with joblib.parallel_config(
                "loky", inner_max_num_threads=1, initializer=_end_with, initargs=(os.getpid(),)
            ):
                parallel = joblib.Parallel(
                    workers, return_as="generator_unordered", batch_size=1, pre_dispatch="n_jobs"
                )
                for spec, record in parallel(map(joblib.delayed(evaluate), list(left))):
                    left.remove(spec)
                    yield spec, record
        except TerminatedWorkerError:
            # The pool does not say which cell killed it, so each one that was in flight runs again by itself.
            suspects, left = left[:workers], left[workers:]
            yield from _in_turn(suspects)


def _in_turn(specs: list[RunSpec]) -> Finished:
    left = list(specs)
    while left:
        pool = ProcessPoolExecutor(1, initializer=_end_with, initargs=(os.getpid(),))
        try:
            while left:
                yield pool.submit(evaluate, left[0]).result()
                del left[0]
        except TerminatedWorkerError:
            yield left.pop(0), Record(error=DIED)
        finally:
            pool.shutdown(kill_workers=True)


def _end_with(parent: int) -> None:
    """Stop this worker when its parent is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()


def _on_cluster(specs: list[RunSpec], scheduler: str) -> Finished:
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError as error:
        raise GadcoreError('A scheduler needs Dask. In the checkout, run: pip install ".[cluster]"') from error
    try:
        client = Client(scheduler, timeout=10)
    except (OSError, ValueError) as error:
        raise GadcoreError(f"No Dask scheduler answers at {scheduler}. Check the address, and that it runs.") from error
    with client:
        spec_of = {client.submit(evaluate, spec, pure=False): spec for spec in specs}
        for future in as_completed(spec_of):
            try:
                yield future.result()
            except KilledWorker:
                yield spec_of[future], Record(error=DIED)
