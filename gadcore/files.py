"""Writing a file whole or not at all."""

import os
import uuid
from collections.abc import Iterable
from pathlib import Path

from gadcore.errors import GadcoreError


def check_output(path: Path, inputs: Iterable[str | Path]) -> None:
    """Refuse, before the work starts, an output that would replace an input or could not be written."""
    for source in (Path(name).expanduser() for name in inputs):
        if source.exists() and path.exists() and (path.samefile(source) or source.resolve() in path.resolve().parents):
            raise GadcoreError(f"The output {path} would replace an input file. Choose another name.")
    if path.exists() and not path.is_file():
        raise GadcoreError(f"The output {path} is not a regular file. Name a file.")
    if not path.parent.is_dir():
        raise GadcoreError(f"The folder of {path} does not exist. Make it, or choose another place.")


def write_atomically(path: Path, content: bytes) -> None:
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())  # or a power cut could leave the new name on an empty file
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise GadcoreError(f"Cannot write {path}: {error.strerror}. Choose another place, or free this one.") from error
