"""Uploaded files, kept apart by owner in a folder that goes when the server stops."""

import re
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from gadcore.data.graph import digest
from gadcore.files import write_atomically

from .owner import current_owner


@cache
def _root() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="gadcore-")


def place_for(name: str, version: object) -> Path:
    """It is new for every version, so a changed file never meets an old result."""
    safe = re.sub(r'[\\/:*?"<>|\x00-\x1f]', "_", name).encode()[-200:].decode(errors="ignore").lstrip(".")
    return Path(_root().name) / digest(current_owner(), version) / (safe or "file")


def keep(upload: Any) -> str:
    """The path of a copy."""
    if not (path := place_for(upload.name, upload.file_id)).exists():
        write_atomically(path, upload.getvalue())
    return str(path)
