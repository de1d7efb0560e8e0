"""Where gadcore looks for data and keeps its own files."""

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path | None:
    """The folder that is searched before any download, and never written."""
    folder = os.environ.get("GADCORE_DATA")
    return Path(folder).expanduser() if folder else None


def cache_folder() -> Path:
    home = os.environ.get("GADCORE_HOME")
    return Path(home).expanduser() / "cache" if home else platformdirs.user_cache_path("gadcore")


def runs_folder() -> Path:
    home = os.environ.get("GADCORE_HOME")
    return (Path(home).expanduser() if home else platformdirs.user_data_path("gadcore")) / "runs"
