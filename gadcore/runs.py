"""Saved runs: one file holds a run's data, spec, versions, trace and weights."""

import os
import time
import zipfile
from dataclasses import fields
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

import gadcore
from gadcore.data import stored
from gadcore.data.graph import Graph, digest
from gadcore.data.limits import check_limit
from gadcore.data.readers.archive import open_zip, refusing
from gadcore.data.stored import DAMAGED, RUN_ENDING
from gadcore.errors import GadcoreError
from gadcore.evaluation.protocols import Fold
from gadcore.evaluation.result import GraphResult, Inside, NodeResult, Result
from gadcore.evaluation.spec import DataSpec, RunSpec
from gadcore.files import check_output, write_atomically
from gadcore.node.purification import Iteration

LIBRARIES = ("numpy", "scipy", "torch", "numba", "scikit-learn")
LONGEST_NAME = 200  # bytes, within every file system's limit
STALE_SECONDS = 86_400


def save_run(result: Result, path: str | os.PathLike[str]) -> None:
    """Write the file whole or not at all."""
    check_output(Path(path), result.spec.data.paths)
    write_atomically(Path(path), packed(result))


def run_id(result: Result) -> str:
    return digest(result.spec.detector, result.settings, result.data.fingerprint, result.scores)


def packed(result: Result) -> bytes:
    spec = result.spec
    about = {
        "format": stored.FORMAT,
        "id": run_id(result),
        "saved": datetime.now().astimezone().isoformat(timespec="seconds"),
        "title": spec.title,
        "auc": result.auc,
        "versions": {"gadcore": gadcore.__version__} | {name: version(name) for name in LIBRARIES},
        "spec": spec.replace(data=spec.data.without_folders()).model_dump(),
    }
    rest = {
        own.name: getattr(result, own.name) for own in fields(result) if own.name not in ("spec", "graph", "collection")
    }
    content = stored.pack({"about": about, "data": result.data, "result": rest})
    open_zip(content)  # a run past the limits would never open again
    return content


def open_run(path: str | os.PathLike[str]) -> Result:
    """A run on a user's files names the saved file as its source: it holds their data, and no other path is read."""
    path = Path(path).expanduser()
    try:
        check_limit("bytes", path.stat().st_size, "The file")
        content = path.read_bytes()
        with refusing(DAMAGED):
            data, archive = stored.read_stored_data(content), open_zip(content)
            spec, rest = (
                RunSpec(**stored.about(archive)["spec"]),
                stored.unpack(archive, "result", (Iteration, Fold, Inside)),
            )
            spec = spec if spec.data.dataset else spec.replace(data=DataSpec(source=str(path), name=spec.data.title))
            result = NodeResult(spec, data, **rest) if isinstance(data, Graph) else GraphResult(spec, data, **rest)
            result.table()  # which fails unless the parts fit together
            return result
    except OSError as error:
        raise GadcoreError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except GadcoreError as error:
        raise GadcoreError(f"{unquote(path.name)}: {error}") from error


class SavedRun(NamedTuple):
    path: Path
    about: dict[str, Any]  # empty for a file that does not open
    problem: str = ""

    @property
    def name(self) -> str:
        return unquote(self.path.stem)


class RunFolder:
    """One owner's runs. A run's name is that of its file. Nothing here replaces or removes a run unasked."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def runs(self) -> list[SavedRun]:
        """The newest first."""
        found = map(_describe, self.folder.glob(f"*{RUN_ENDING}"))
        return sorted(found, key=lambda run: (str(run.about.get("saved")), run.name), reverse=True)

    def keep(self, result: Result, name: str | None = None, content: bytes | None = None) -> Path:
        """Save the run, unless it is here already."""
        wanted = run_id(result)
        if same := next((run for run in self.runs() if run.about.get("id") == wanted), None):
            return same.path
        for left in self.folder.glob(".*.partial"):  # of a save that was killed
            if time.time() - left.stat().st_mtime > STALE_SECONDS:
                left.unlink(missing_ok=True)
        name = name or result.spec.title
        paths = (self._path(name if count == 1 else f"{name[:60]} ({count})") for count in range(1, 10**9))
        write_atomically(path := next(path for path in paths if not path.exists()), content or packed(result))
        return path

    def rename(self, run: SavedRun, name: str) -> Path:
        if not name.strip():
            raise GadcoreError("A run needs a name.")
        if (path := self._path(name)).exists() and not path.samefile(run.path):
            raise GadcoreError(f"Another run is named '{name}'. Choose another name.")
        return run.path.rename(path)

    def _path(self, name: str) -> Path:
        """Characters that a file's name cannot hold are percent-encoded."""
        escaped = "".join(f"%{ord(mark):02X}" if mark in '%/\\:*?"<>|' or mark < " " else mark for mark in name.strip())
        return self.folder / (escaped.encode()[:LONGEST_NAME].decode(errors="ignore") + RUN_ENDING)


def _describe(path: Path) -> SavedRun:
    try:
        with refusing(DAMAGED), zipfile.ZipFile(path) as archive:
            check_limit("bytes of markup", archive.getinfo("about.json").file_size, "The file")
            return SavedRun(path, stored.about(archive))
    except GadcoreError as error:
        return SavedRun(path, {}, str(error))
