"""The container of a saved run: a zip of JSON documents and .npy arrays, with no pickle. docs/runs.md describes it."""

import dataclasses
import io
import json
import zipfile
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from pydantic import BaseModel
from scipy import sparse

from gadcore.data.collection import Collection
from gadcore.data.graph import Graph
from gadcore.data.readers.archive import open_zip, refusing
from gadcore.data.readers.npz import checked
from gadcore.data.reading import Preview
from gadcore.errors import GadcoreError

RUN_ENDING, FORMAT = ".gadcore", 1
DAMAGED = "This is not a saved run, or it is damaged. It was left as it is."
DATA_TYPES = (Graph, Collection, Preview)


def pack(documents: Mapping[str, Any]) -> bytes:
    """Each document is plain values, arrays, dataclasses, named tuples and settings."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, document in documents.items():
            archive.writestr(f"{name}.json", json.dumps(_encode(document, archive)))
    return buffer.getvalue()


def _encode(value: Any, archive: zipfile.ZipFile) -> Any:
    """An object in the JSON has one key, which names its type."""

    def fields(names: Iterable[str]) -> dict[str, Any]:
        return {type(value).__name__: {name: _encode(getattr(value, name), archive) for name in names}}

    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, np.ndarray):
        with archive.open(name := f"{len(archive.namelist())}.npy", "w", force_zip64=True) as member:
            np.save(member, value, allow_pickle=False)
        return {"array": name}
    if sparse.issparse(value):
        return {"csr": _encode([value.data, value.indices, value.indptr, list(value.shape)], archive)}
    if isinstance(value, BaseModel):
        return {type(value).__name__: {name: _encode(own, archive) for name, own in value.model_dump().items()}}
    if dataclasses.is_dataclass(value):
        return fields(field.name for field in dataclasses.fields(value))
    if hasattr(value, "_fields"):
        return fields(value._fields)
    if isinstance(value, Mapping):
        return {"map": [[_encode(key, archive), _encode(own, archive)] for key, own in value.items()]}
    items = [item if isinstance(item, str) else _encode(item, archive) for item in value]
    return {"tuple": items} if isinstance(value, tuple) else items


def unpack(archive: zipfile.ZipFile, name: str, types: Iterable[type] = ()) -> Any:
    """One document. It may hold objects of these types alone."""
    known = {kind.__name__: kind for kind in types}

    def decode(value: Any) -> Any:
        if isinstance(value, list):
            return [item if isinstance(item, str) else decode(item) for item in value]
        if not isinstance(value, dict):
            return value
        ((kind, content),) = value.items()
        if kind == "array":
            return np.load(io.BytesIO(archive.read(content)), allow_pickle=False)
        if kind == "csr":
            *parts, shape = decode(content)
            return checked(sparse.csr_array(tuple(parts), shape=tuple(shape)))
        if kind in ("map", "tuple"):
            return (dict if kind == "map" else tuple)(decode(content))
        return known[kind](**{field: decode(own) for field, own in content.items()})

    return decode(json.loads(archive.read(f"{name}.json")))


def about(archive: zipfile.ZipFile) -> dict[str, Any]:
    facts = unpack(archive, "about")
    if facts["format"] > FORMAT:
        raise GadcoreError(f"This run has format {facts['format']}, from a newer gadcore. Upgrade gadcore to open it.")
    return facts


def read_stored_data(content: bytes) -> Graph | Collection:
    with refusing(DAMAGED):
        about(archive := open_zip(content))
        data = unpack(archive, "data", DATA_TYPES)
        # The compiled kernels trust these shapes.
        nodes = data.num_nodes if isinstance(data, Graph) else data.sizes.sum()
        is_sound = data.adjacency.shape == (nodes, nodes) and (data.x is None or data.x.shape[0] == nodes)
        if isinstance(data, Collection):
            is_sound &= data.sizes.min() > 0 and np.array_equal(*data.graph_of[data.whole.edges])
        if not is_sound or (data.adjacency != data.adjacency.T).nnz:
            raise GadcoreError(DAMAGED)
        return data
