"""Every format gives the same graph, and hostile or damaged files get a message."""

import io
import json
import pickle
import zipfile

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings, strategies
from scipy import sparse
from scipy.io import savemat

import gadcore
from gadcore.data import limits
from gadcore.data.reading import Reading
from gadcore.data.sources import read_source
from tests.support import SHARED_DATA, named_edges, needs_shared, small_graphs

NAMES = strategies.from_regex(r"[a-zé贺=<&\"',;][a-z0-9 <&\"',;]{0,4}[a-zé0-9]", fullmatch=True)


def frames(graph):
    nodes = pd.DataFrame([{"id": node} | values for node, values in graph.nodes(data=True)])
    return nx.to_pandas_edgelist(graph), nodes


def as_tables(ending, write):
    def save(graph, folder):
        for frame, path in zip(frames(graph), paths := [folder / f"{name}{ending}" for name in "en"], strict=True):
            write(frame, path)
        return paths

    return save


def as_file(name, write):
    return lambda graph, folder: (write(graph, folder / name), (folder / name, None))[1]


def write_workbook(graph, path):
    book = openpyxl.Workbook()
    book.active.append(["About this file"])
    for name, frame in zip(("Nodes", "Links"), frames(graph)[::-1], strict=True):
        sheet = book.create_sheet(name)
        for row in [["A title"], [], list(frame), *frame.to_numpy().tolist()]:
            sheet.append(row)
        for cell in (cell for row in sheet for cell in row if cell.data_type == "f"):
            cell.data_type = "s"
    book.save(path)


WRITERS = {
    "csv": as_tables(".csv", lambda frame, path: frame.to_csv(path, index=False)),
    "tsv": as_tables(".tsv", lambda frame, path: frame.to_csv(path, sep="\t", index=False)),
    "parquet": as_tables(".parquet", pd.DataFrame.to_parquet),
    "xlsx": as_file("g.xlsx", write_workbook),
    "graphml": as_file("g.graphml", nx.write_graphml),
    "gexf": as_file("g.gexf", nx.write_gexf),
    "gml": as_file("g.gml", nx.write_gml),
    "json": as_file("g.json", lambda graph, path: path.write_text(json.dumps(nx.node_link_data(graph)))),
    "networkx": lambda graph, _: (graph, None),
    "data frames": lambda graph, _: frames(graph),
    "named matrix": lambda graph, _: (nx.to_pandas_adjacency(graph), frames(graph)[1].set_index("id")),
}


@pytest.mark.parametrize("form", WRITERS)
@settings(max_examples=12)
@given(small_graphs(), strategies.lists(NAMES, min_size=12, max_size=12, unique=True))
def test_a_graph_goes_through_each_format_and_back(tmp_path_factory, form, shape, names):
    graph = nx.Graph()
    graph.add_nodes_from((names[node], {"age": 1.5 * node, "fraud": int(node == 1)}) for node in range(shape.num_nodes))
    graph.add_edges_from((names[one], names[other]) for one, other in shape.edges.T)
    source, nodes = WRITERS[form](graph, tmp_path_factory.mktemp("formats"))
    read = read_source(source, nodes=nodes)
    assert read.ids == list(graph) and named_edges(read) == {tuple(sorted(edge)) for edge in graph.edges}
    assert (
        read.feature_names == ["age"] and (np.diff(read.x[:, 0]) > 0).all() and np.flatnonzero(read.y).tolist() == [1]
    )


@given(small_graphs())
def test_matrices_go_through_npz_mat_and_python(tmp_path_factory, graph):
    folder, x = tmp_path_factory.mktemp("matrices"), np.arange(1.0, graph.num_nodes + 1)[:, None]
    sparse.save_npz(folder / "a.npz", graph.adjacency.tocoo())
    np.savez(folder / "b.npz", edge_index=graph.edges, x=x)
    savemat(folder / "c.mat", {"A": graph.adjacency, "X": x}, do_compression=True)
    for source in (*folder.iterdir(), graph.adjacency, graph.adjacency.toarray()):
        read = read_source(source)
        assert read.num_nodes == graph.num_nodes and named_edges(read) == named_edges(graph)
    assert gadcore.load(graph.adjacency, nodes=x).x.tolist() == x.tolist()


@pytest.mark.parametrize(
    "document",
    [
        {"nodes": [{"name": "a"}, {"name": "b"}, {"name": "c"}], "links": [{"source": 0, "target": 1}]},
        {"Nodes": ["a", "b", "c"], "Edges": [["a", "b"]]},
        {"nodes": {"a": {}, "b": {}, "c": {}}, "edges": [{"from": "a", "to": "b"}]},
        {"nodes": [{"key": own} for own in "abc"], "links": [{"source": {"id": "a", "x": 1}, "target": {"id": "b"}}]},
        {"elements": [*({"data": {"id": own}} for own in "abc"), {"data": {"id": "e", "source": "a", "target": "b"}}]},
    ],
)
def test_the_usual_shapes_of_json(tmp_path, document):
    (tmp_path / "g.json").write_text(json.dumps(document))
    graph = read_source(tmp_path / "g.json")
    assert graph.ids == ["a", "b", "c"] and named_edges(graph) == {("a", "b")}


def test_a_cites_file_finds_its_content_file(tmp_path):
    (tmp_path / "x.cites").write_text("p1\tp2\np3\tp9\n")
    (tmp_path / "x.content").write_text("p3\t0\t1\tML\np2\t1\t1\tDB\np1\t1\t0\tML\n")
    for source in (tmp_path / "x.cites", tmp_path / "x.content", tmp_path):
        graph = read_source(source)
        assert graph.ids == ["p3", "p2", "p1", "p9"] and graph.num_features == 2 and graph.y is None


def test_a_list_of_networkx_graphs_keeps_lone_nodes_labels_and_the_truth():
    graphs = [nx.path_graph(3), nx.empty_graph(2), nx.cycle_graph(4)]
    for graph, truth in zip(graphs, (0, 0, 1), strict=True):
        graph.graph["anomaly"] = truth
        nx.set_node_attributes(graph, {node: "CO"[node == 0] for node in graph}, "element")
    loaded = gadcore.load(graphs)
    assert [(own.num_nodes, own.num_edges, own.y.item()) for own in loaded] == [(3, 4, 0), (2, 0, 0), (4, 8, 1)]
    assert loaded[0].node_label[:2].tolist() == loaded[1].node_label.tolist() != [loaded[1].node_label[0]] * 2


def test_molecules_are_their_heavy_atoms_and_an_empty_label_is_unknown(tmp_path):
    (path := tmp_path / "m.csv").write_text(
        "Name,SMILES,toxic\nethanol,[H]OCC,0\nbad,C1(,1\nring,c1ccccc1,1\nsalt,[Na+].[Cl-],\n"
    )
    graphs = read_source(path, reading=Reading(label="toxic"))
    assert graphs.ids == ["ethanol", "ring", "salt"] and graphs.y.tolist() == [0, 1, -1]
    assert graphs.node_label.tolist() == [8, 6, 6, *[6] * 6, 11, 17] and graphs.whole.num_edges == 8
    assert "1 unreadable molecule dropped, in row 3." in graphs.notes


@needs_shared
@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("gephi_export_edges.csv", {"nodes": 176, "edges": 224, "features": 0}),
        ("Les Miserables.gexf", {"nodes": 77, "edges": 254}),
        ("miserables.json", {"nodes": 77, "edges": 254}),
        ("polblogs.gml", {"nodes": 1490, "edges": 16715, "anomalies": None}),
        ("as20graph.txt", {"nodes": 6474, "edges": 12572}),
        ("gnn_benchmark_cora.npz", {"nodes": 2708, "edges": 5278, "features": 1433, "anomalies": None}),
        ("tox21_smiles_sample.csv", {"graphs": 500}),
        ("cdk2.sdf", {"graphs": 47}),
    ],
)
def test_real_users_files(name, counts):
    assert counts.items() <= read_source(SHARED_DATA / "userfiles" / name).summary().items()


def test_entities_are_not_expanded_and_pickles_are_not_run(tmp_path):
    (tmp_path / "g.graphml").write_text(
        '<!DOCTYPE g [<!ENTITY a "x">]><graphml><graph><node id="&a;"/></graph></graphml>'
    )
    with pytest.raises(gadcore.GadcoreError, match="XML entities"):
        read_source(tmp_path / "g.graphml")

    class Touch:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    np.savez(tmp_path / "g.npz", adj=np.eye(2), x=np.array([Touch()]))
    (tmp_path / "g.pt").write_bytes(pickle.dumps(Touch(), protocol=2))
    assert "only running pickled code" in read_source(tmp_path / "g.npz").notes[0]
    with pytest.raises(gadcore.GadcoreError, match="only running its code"):
        read_source(tmp_path / "g.pt")
    assert not (tmp_path / "ran").exists()


def test_limits_are_refused_before_unpacking(tmp_path, monkeypatch):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1000000"] = 1
    book.save(tmp_path / "far.xlsx")
    with pytest.raises(gadcore.GadcoreError, match="16,384,000,000 workbook cells"):
        read_source(tmp_path / "far.xlsx")
    monkeypatch.setitem(limits.LIMITS, "bytes", 50_000)
    savemat(tmp_path / "g.mat", {"A": np.zeros((200, 200))}, do_compression=True)
    np.savez_compressed(tmp_path / "g.npz", adj=np.zeros((200, 200)))
    with zipfile.ZipFile(tmp_path / "g.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("../x_A.txt", "1,1\n" * 99_000)
    for name in ("g.mat", "g.npz", "g.zip"):
        with pytest.raises(gadcore.GadcoreError, match=r"The unpacked file has .* the limit is 50,000"):
            read_source(tmp_path / name)


def _samples():
    graph = nx.path_graph(["a", "b", "c"])
    nx.set_node_attributes(graph, {"a": 1.5, "b": 2.0, "c": 4.0}, "age")
    np.savez(arrays := io.BytesIO(), edge_index=[[0, 1], [1, 2]], x=np.eye(3), y=[0, 0, 1])
    return {
        ".csv": b'# note\nsource,target,weight\na,b,1\n"b",c,2.5\nc,a,3\n',
        ".tsv": b"\ta\tb\tc\na\t0\t1\t0\nb\t1\t0\t1\nc\t0\t1\t0\n",
        ".txt": b"graph_id source target fraud\n1 a b 0\n2 a b 1\n",
        ".dat": b"id,age,city,fraud\na,1.5,x,0\nb,2,y,1\nc,,x,0\n",
        ".smi": b"CCO one\nc1ccccc1 two\n",
        ".json": json.dumps(nx.node_link_data(graph)).encode(),
        ".gml": "\n".join(nx.generate_gml(graph)).encode(),
        ".graphml": "\n".join(nx.generate_graphml(graph)).encode(),
        ".gexf": "\n".join(nx.generate_gexf(graph)).encode(),
        ".npz": arrays.getvalue(),
    }


SAMPLES = _samples()
PIECES = [
    b"",
    *(bytes([mark]) for mark in b'\n,;\t "#[]{}<>0-.\xff\0'),
    b"null",
    b"[]",
    b"{}",
    b"1e999",
    b"id",
    b"source",
]


def damaged(content, rng):
    for _ in range(rng.integers(1, 4)):
        start = rng.integers(len(content) + 1)
        content = (
            content[:start] + PIECES[rng.integers(len(PIECES))] + content[start + rng.choice([0, 1, 3, 12, 999]) :]
        )
    return content


@pytest.mark.parametrize("ending", SAMPLES)
def test_a_damaged_file_gives_a_graph_or_a_message(tmp_path, ending, rounds=60):
    rng, path, outcomes = np.random.default_rng(0), tmp_path / f"g{ending}", set()
    (edges := tmp_path / "edges.csv").write_bytes(SAMPLES[".csv"])
    for content in (SAMPLES[ending], *(damaged(SAMPLES[ending], rng) for _ in range(rounds))):
        path.write_bytes(content)
        try:
            (read_source(edges, nodes=path) if ending == ".dat" else read_source(path)).summary()
            outcomes.add("read")
        except gadcore.GadcoreError:
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}
