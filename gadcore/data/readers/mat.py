"""MATLAB files, as the anomaly detection benchmarks save them."""

import io
from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.io import loadmat

from gadcore.data.cleaning import build_graph, per_node, with_classes, with_labels
from gadcore.data.graph import CONTEXTUAL, STRUCTURAL, Graph
from gadcore.data.limits import check_limit
from gadcore.errors import GadcoreError


def read_mat(content: bytes) -> Graph:
    try:
        variables = {name: value for name, value in loadmat(io.BytesIO(content)).items() if not name.startswith("__")}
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
    matrix = variables[key]
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or matrix.dtype.kind not in "biuf":
        raise GadcoreError(f"'{key}' must be a square matrix of numbers, but has the shape {matrix.shape}.")
    size = matrix.shape[0]
    check_limit("nodes", size)
    links = sparse.coo_array(matrix)
    present = np.nan_to_num(links.data) != 0
    graph = build_graph(np.stack(links.coords)[:, present], size, variables.get(find("attributes", "x") or ""))
    if (links.data[present] != 1).any():
        graph = replace(graph, notes=(*graph.notes, "Edge weights ignored."))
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
