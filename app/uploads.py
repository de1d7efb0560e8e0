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


def keep(upload: Any) -> str:
    """The path of a copy. It is new for every upload, so a changed file never meets an old result."""
    name = re.sub(r'[\\/:*?"<>|\x00-\x1f]', "_", upload.name)[-100:].lstrip(".")
    path = Path(_root().name) / digest(current_owner(), upload.file_id) / name
    if not path.exists():
        write_atomically(path, upload.getvalue())
    return str(path)
