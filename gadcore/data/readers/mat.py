"""MATLAB files, as the anomaly detection benchmarks save them."""

import io
import struct
import zlib
from contextlib import suppress
from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.io import loadmat

from gadcore.data.cleaning import graph_from_matrix, per_node, with_classes, with_labels
from gadcore.data.graph import CONTEXTUAL, STRUCTURAL, Graph
from gadcore.data.limits import check_limit
from gadcore.errors import GadcoreError

COMPRESSED = 15


def read_mat(content: bytes) -> Graph:
    check_limit("bytes", _unpacked_size(content), "The unpacked file")
    try:
        saved = loadmat(io.BytesIO(content), spmatrix=False)
        variables = {name: value for name, value in saved.items() if not name.startswith("__")}
        for matrix in filter(sparse.issparse, variables.values()):
            if matrix.format == "csc":
                matrix.check_format(full_check=True)  # stray indices would crash SciPy's compiled code
    except NotImplementedError as error:
        raise GadcoreError("MATLAB 7.3 files are not read. Save it with the option -v7.") from error
    except Exception as error:
        raise GadcoreError("This is not a MATLAB file, or it is damaged. Save it again.") from error

    def find(*names: str) -> str | None:
        return next((key for name in names for key in variables if key.lower() == name), None)

    if not (key := find("network", "a")):
        raise GadcoreError(f"No adjacency matrix named Network or A. The file holds: {', '.join(variables)}.")
    graph = graph_from_matrix(variables[key], variables.get(find("attributes", "x") or ""), f"'{key}'")
    size = graph.num_nodes
    if key := find("label", "gnd"):
        graph = with_labels(graph, variables[key], key)
    if key := find("class"):
        graph = with_classes(graph, per_node(variables[key], size, key))
    structural, contextual = find("str_anomaly_label"), find("attr_anomaly_label")
    if structural and contextual and graph.y is not None:
        kind = np.zeros(size, np.int8)
        kind[per_node(variables[structural], size, structural) > 0] = STRUCTURAL
        kind[per_node(variables[contextual], size, contextual) > 0] = CONTEXTUAL
        graph = replace(graph, anomaly_kind=kind)
    return graph


def _unpacked_size(content: bytes) -> int:
    """SciPy trusts what a compressed variable says of its own size, which stands in its first eight bytes."""
    order, place, total = "<" if content[126:128] == b"IM" else ">", 128, 0
    with suppress(struct.error, zlib.error):  # SciPy then reports the damage
        while content[126:128] in (b"IM", b"MI"):
            kind, size = struct.unpack_from(f"{order}II", content, place)
            start = (
                zlib.decompressobj().decompress(content[place + 8 : place + 4096], 8) if kind == COMPRESSED else None
            )
            total, place = total + (struct.unpack(f"{order}II", start)[1] if start else size), place + 8 + size
    return total
