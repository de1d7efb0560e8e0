import zipfile

import numpy as np
import pytest

import gadcore
from gadcore.data.sources import read_source
from tests.support import needs_shared, pairs_of

# A triangle, and a graph of three nodes and one edge. No file ends in a newline, and the attributes sum to zero.
TU = {
    "A": "1, 2\n2, 1\n2, 3\n3, 2\n1, 3\n3, 1\n4, 5\n5, 4",
    "graph_indicator": "1\n1\n1\n2\n2\n2",
    "graph_labels": "7\n-1",
    "node_labels": "0\n0\n5\n0\n1\n1",
    "node_attributes": "1, -1\n2, -2\n3, -3\n4, -4\n5, -5\n6.5, -6.5",
}


def tu_folder(folder, encode=str.encode, **changes):
    for part, text in (TU | changes).items():
        if text is not None:
            (folder / f"toy_{part}.txt").write_bytes(encode(text))
    return folder


@pytest.mark.parametrize(
    "encode",
    [
        str.encode,
        lambda text: (text.replace("\n", "\r\n") + "\r\n\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").replace(", ", "\t").encode("utf-16"),
        lambda text: text.replace(", ", ";").replace(".", ",").encode(),
    ],
)
def test_a_tu_folder_is_read_whole_however_it_was_saved(tmp_path, encode):
    first, second = gadcore.load(tu_folder(tmp_path, encode))
    assert pairs_of(first.edge_index) == {(0, 1), (1, 2), (0, 2)} and pairs_of(second.edge_index) == {(0, 1)}
    assert second.num_nodes == 3 and second.node_label.tolist() == [0, 1, 1] and second.x[2].tolist() == [6.5, -6.5]
    assert (first.y, second.y) == (0, 1)  # equally rare, so the smaller label


def test_a_zip_gives_what_its_folder_gives_and_the_class_can_be_chosen(tmp_path):
    with zipfile.ZipFile(tmp_path / "toy.zip", "w") as archive:
        for part, text in TU.items():
            archive.writestr(f"toy/raw/toy_{part}.txt", text)
            archive.writestr(f"__MACOSX/toy/._toy_{part}.txt", "junk")
    assert [graph.y for graph in gadcore.load(tmp_path / "toy.zip", anomalous_class=7)] == [1, 0]
    assert read_source(tu_folder(tmp_path, graph_labels="-1\n7")).anomalous_class == -1
    with pytest.raises(gadcore.GadcoreError, match=r"no class 3\. Its classes are: -1, 7"):
        gadcore.load(tmp_path / "toy.zip", anomalous_class=3)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"A": None}, "no NAME_A.txt"),
        ({"graph_indicator": None}, "toy_graph_indicator.txt is missing"),
        ({"graph_indicator": "1\n1\n1\n3\n3\n3"}, "toy_graph_indicator.txt gives no node to graph 2"),
        ({"A": "1, 2\n3, 4"}, "toy_A.txt, row 2: this edge joins two different graphs"),
        ({"A": "1, 9"}, "toy_A.txt, row 1: the nodes are 1 to 6"),
        ({"A": "1, 2\n2, x"}, "toy_A.txt, row 2: 'x' is not a whole number"),
        ({"node_labels": "1\n2"}, "toy_node_labels.txt has 2 lines, but needs one for each of 6 nodes"),
        ({"graph_labels": "0.5\n1"}, "toy_graph_labels.txt, row 1: '0.5' is not a whole number"),
    ],
)
def test_a_broken_folder_names_the_file_and_the_cause(tmp_path, changes, message):
    with pytest.raises(gadcore.GadcoreError, match=message):
        gadcore.load(tu_folder(tmp_path, **changes))


def test_injection_changes_just_the_graphs_that_it_labels_and_never_their_size():
    before = gadcore.load("demo-molecules", size=50)
    after = gadcore.inject(before, local_anomalies=4, global_anomalies=3)
    assert np.bincount([graph.anomaly_kind.item() for graph in after]).tolist() == [43, 4, 3]
    for old, new in zip(before, after, strict=True):
        is_same = pairs_of(old.edge_index) == pairs_of(new.edge_index) and old.node_label.equal(new.node_label)
        assert old.num_nodes == new.num_nodes and is_same != bool(new.y)
    with pytest.raises(gadcore.GadcoreError, match="already have anomaly labels"):
        gadcore.inject(after)


@needs_shared
@pytest.mark.parametrize(
    ("name", "graphs", "nodes", "anomalies"),
    [("bzr", 405, 14_479, 86), ("imdb-binary", 1_000, 19_773, 500), ("tox21-hse", 8_417, 142_132, 438)],
)
def test_benchmarks_have_their_published_counts(name, graphs, nodes, anomalies):
    facts = read_source(name).summary()
    assert (facts["graphs"], facts["nodes"], facts["anomalies"]) == (graphs, nodes, anomalies)
