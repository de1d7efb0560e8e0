"""A PyG `Data` saved with `torch.save`, alone or in a zip. Only tensors and plain values are loaded: no code runs."""

import io
import warnings
import zipfile

lazy import torch

from gadcore.data.graph import Graph
from gadcore.data.readers.archive import open_zip, refusing
from gadcore.errors import GadcoreError
lazy from gadcore.data.pyg_classes import Data, DataEdgeAttr, DataTensorAttr, GlobalStorage
lazy from gadcore.data.tensors import labelled_graph


def read_pt(content: bytes) -> Graph:
    damaged = (
        "This file is damaged, or holds objects that only running its code could load. "
        "Save a PyG Data of tensors with torch.save."
    )
    allowed = torch.serialization.safe_globals([Data, DataEdgeAttr, DataTensorAttr, GlobalStorage])
    quietly = warnings.catch_warnings(action="ignore", category=UserWarning)  # torch reports its sparse checks
    with refusing(damaged), allowed, quietly:
        saved = torch.load(io.BytesIO(_unzipped(content)), map_location="cpu", weights_only=True)
    if isinstance(saved, dict):
        saved = Data.from_dict({key: value for key, value in saved.items() if isinstance(key, str)})
    return labelled_graph(saved)


def _unzipped(content: bytes) -> bytes:
    """The `.pt` file inside a zip. A `.pt` file is itself a zip, of other parts, and comes back as it is."""
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return content
    with open_zip(content) as archive:
        inner = [name for name in archive.namelist() if name.endswith(".pt") and not name.startswith("__MACOSX")]
        if len(inner) > 1:
            raise GadcoreError(f"The zip holds {len(inner)} .pt files. Unpack it and name one of them.")
        return _unzipped(archive.read(inner[0])) if inner else content
