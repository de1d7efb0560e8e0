"""The classes that make up a PyG graph, imported without PyG's warning about its own use of `torch.jit`."""

import warnings

with warnings.catch_warnings(action="ignore", category=FutureWarning):
    from torch_geometric.data.data import Data, DataEdgeAttr, DataTensorAttr
    from torch_geometric.data.storage import GlobalStorage

__all__ = ["Data", "DataEdgeAttr", "DataTensorAttr", "GlobalStorage"]
