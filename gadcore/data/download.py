"""Find a catalogue file or download it. No file is handed on before its hash has matched."""

import hashlib
from pathlib import Path

import requests

from gadcore.data.catalogue import Dataset
from gadcore.errors import GadcoreError
from gadcore.files import write_atomically
from gadcore.paths import cache_folder, data_folder
from gadcore.progress import OnProgress, Progress

TIMEOUT_SECONDS = 20
LARGEST_DOWNLOAD = 500_000_000


def is_available(dataset: Dataset) -> bool:
    """Whether the dataset loads without a download."""
    return all(any(place.is_file() for place in _places(dataset, name)) for name in dataset.files)


def fetch(dataset: Dataset, name: str, progress: OnProgress | None = None) -> bytes:
    *provided, cached = _places(dataset, name)
    expected = dataset.files[name]
    for place in (*provided, cached):
        if place.is_file() and _matches(content := place.read_bytes(), expected):
            return content
        if place.is_file() and place != cached:
            raise GadcoreError(f"{place} is not the published file: its hash differs. Replace it, or remove it.")
    address = dataset.address_of(name)
    advice = f"You can fetch it by hand and save it as {cached}."
    try:
        content = _download(address, f"Downloading {Path(name).name}", progress)
    except requests.RequestException as error:
        raise GadcoreError(f"Cannot download {address}: {_cause(error)}. {advice}") from error
    if not _matches(content, expected):
        raise GadcoreError(f"The download of {address} is not the published file: its hash differs. {advice}")
    write_atomically(cached, content)
    return content


def _places(dataset: Dataset, name: str) -> list[Path]:
    return [root / dataset.folder / name for root in (data_folder(), cache_folder()) if root]


def _matches(content: bytes, expected: str) -> bool:
    if expected.startswith("git:"):
        return expected == "git:" + hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()
    return expected == "sha256:" + hashlib.sha256(content).hexdigest()


def _download(address: str, stage: str, progress: OnProgress | None) -> bytes:
    content = bytearray()
    with requests.get(address, stream=True, timeout=TIMEOUT_SECONDS) as response:
        response.raise_for_status()
        total = int(response.headers.get("Content-Length", 0))
        for chunk in response.iter_content(1 << 16):
            content += chunk
            if len(content) > LARGEST_DOWNLOAD:
                break  # the hash check then refuses it
            if progress:
                progress(Progress(stage, min(response.raw.tell() / total, 1.0) if total else 0.0))
    return bytes(content)


def _cause(error: requests.RequestException) -> str:
    if error.response is not None:
        return f"the server answered {error.response.status_code}"
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "the download was cut short"
    return "the server cannot be reached"
