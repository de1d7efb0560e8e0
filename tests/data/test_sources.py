import os
import zipfile

import numpy as np
import pytest
import torch
from scipy import sparse
from scipy.io import savemat

import gadcore
from gadcore.data.sources import read_source
from tests.support import data_of, needs_shared, pairs_of

PATH = np.array([[0, 1, 0], [1, 0, 1], [0, 1, 0]])


@needs_shared
@pytest.mark.parametrize(
    ("name", "counts"),
    {
        "cora": (2708, 5278, 1433, None),
        "citeseer": (3327, 4552, 3703, None),
        "cora-injected": (2708, 5803, 1433, 150),
        "citeseer-injected": (3327, 5077, 3703, 150),
        "citation-injected": (8935, 16672, 6775, 450),
        "blogcatalog": (5196, 171743, 8189, None),
        "facebook": (1081, 27552, 576, 25),
        "reddit": (10984, 78516, 64, 366),
        "books": (1418, 3695, 21, 28),
        "disney": (124, 335, 28, 6),
    }.items(),
)
def test_the_catalogue_loads_with_its_published_counts(name, counts):
    summary = read_source(name).summary()
    assert tuple(summary[key] for key in ("nodes", "edges", "features", "anomalies")) == counts


@needs_shared
@pytest.mark.parametrize("name", ["Cora", "CiteSeer"])
def test_planetoid_rows_land_on_the_nodes_that_pyg_gives_them(name):
    from torch_geometric.io import read_planetoid_data

    ours, theirs = gadcore.load(name), read_planetoid_data(f"{os.environ['GADCORE_DATA']}/{name}/raw", name)
    assert torch.equal(ours.x.to_dense(), theirs.x) and pairs_of(ours.edge_index) == pairs_of(theirs.edge_index)


@pytest.mark.parametrize("size", [10, 300, 5003])
def test_the_demo_has_any_size_and_cites_mostly_within_topics(size):
    graph = read_source("demo", size=size)
    ends = graph.node_class[graph.edges]
    assert graph.num_nodes == size and len(set(graph.feature_names)) == graph.num_features
    assert (ends[0] == ends[1]).mean() > 0.7


@pytest.mark.parametrize("keys", [("Network", "Attributes", "Label"), ("A", "X", "gnd")])
@pytest.mark.parametrize("store", [np.array, sparse.csc_array])
@pytest.mark.parametrize("shape", [(3, 1), (1, 3)])
def test_mat_files(tmp_path, keys, store, shape):
    values = store(PATH), store(np.eye(3)), store(np.reshape([0, 0, 1], shape))
    savemat(tmp_path / "G.MAT", dict(zip(keys, values, strict=True)), appendmat=False)
    graph = gadcore.load(tmp_path / "G.MAT")
    assert pairs_of(graph.edge_index) == {(0, 1), (1, 2)} and graph.y.tolist() == [0, 0, 1]
    assert torch.equal(graph.x, torch.eye(3))


def test_pt_files_alone_and_zipped_and_what_load_gives(tmp_path):
    injected = gadcore.inject(gadcore.load("demo"))
    torch.save(injected, tmp_path / "graph.pt")
    with zipfile.ZipFile(tmp_path / "graph.pt.zip", "w") as archive:
        archive.write(tmp_path / "graph.pt", "graph.pt")
    for name in ("graph.pt", "graph.pt.zip"):
        again = gadcore.load(str(tmp_path / name))
        for key in ("x", "edge_index", "y", "anomaly_kind", "edge_interferes"):
            assert torch.equal(again[key].to_dense(), injected[key].to_dense())


def test_a_pt_file_never_runs_code(tmp_path):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    torch.save(data_of([(0, 1)], extra=MakesAFolder()), tmp_path / "graph.pt")
    with pytest.raises(gadcore.GadcoreError, match="only running its code could load"):
        gadcore.load(tmp_path / "graph.pt")
    assert not (tmp_path / "ran").exists()


def test_mistakes_are_named(tmp_path):
    (tmp_path / "cut.mat").write_bytes(b"MATLAB 5")
    savemat(tmp_path / "other.mat", {"links": PATH})
    savemat(tmp_path / "short.mat", {"A": PATH, "X": np.eye(2)})
    for source, message in {
        "kora": "Unknown dataset 'kora'. Did you mean 'cora'",
        tmp_path / "absent.mat": "absent.mat: No such file",
        tmp_path / "cut.mat": "cut.mat: This is not a MATLAB file",
        tmp_path / "other.mat": "No adjacency matrix named Network or A. The file holds: links",
        tmp_path / "short.mat": "one row for each of 3 nodes",
    }.items():
        with pytest.raises(gadcore.GadcoreError, match=message):
            gadcore.load(source)
