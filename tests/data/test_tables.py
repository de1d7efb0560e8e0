"""Edge and node tables, as people save them."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import gadcore
from gadcore.data.reading import Reading
from gadcore.data.sources import read_source
from tests.support import named_edges

EDGES = "source,target,weight\nAnn Lee,José,1.5\nJosé,Zoë,2\nZoë,Ann Lee,0.25\nZoë,bob,1\n"
NODES = "id,income,city,fraud\nAnn Lee,1000.5,Köln,0\nJosé,2000.5,Paris,0\nZoë,3000.5,Köln,1\nbob,2000.5,Köln,0\n"
LINKS = {("Ann Lee", "José"), ("José", "Zoë"), ("Ann Lee", "Zoë"), ("Zoë", "bob")}
ROOT_2 = 2**0.5


@pytest.fixture
def read(tmp_path):
    def from_texts(edges, nodes=None, **reading):
        for name, content in (("edges.csv", edges), ("nodes.csv", nodes or "")):
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_source(tmp_path / "edges.csv", nodes=nodes and tmp_path / "nodes.csv", reading=Reading(**reading))

    return from_texts


def dense(graph):
    return graph.x.toarray() if sparse.issparse(graph.x) else graph.x


def has_note(graph, text):
    return any(text in note for note in graph.notes)


def with_header(change):
    return lambda text: change(text.split("\n")[0]) + "\n" + text.split("\n", 1)[1]


SAVED = {
    "clean": str,
    "semicolons and decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "tabs": lambda text: text.replace(",", "\t"),
    "bars and stray spaces": lambda text: text.replace(",", " | ").replace("\n", "\u00a0\n"),
    "spaces": lambda text: text.replace("Ann Lee", '"Ann Lee"').replace(",", "  "),
    "upper-case header": with_header(str.upper),
    "header as a comment": with_header("# {}".format),
    "byte-order mark and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "old Mac": lambda text: text.replace("\n", "\r"),
    "cp1252": lambda text: text.encode("cp1252"),
    "UTF-16": lambda text: text.replace(",", "\t").encode("utf-16"),
    "decomposed accents": lambda text: text.replace("é", "e\u0301", 1),
    "empty rows and columns": lambda text: "\n" + text.replace("\n", ",,\n,,,,\n\n"),
    "comments": lambda text: "# made by hand, twice\n%x\n" + text.replace("\n", "\n# a remark\n", 2),
    "titles and a total": lambda text: "My network, 2024\nExported:,today\n\n" + text + "Total,,4\n",
    "sep line": lambda text: "sep=;\n" + text.replace(",", ";"),
    "joined files": lambda text: text + text,
    "pandas' index": lambda text: "".join(
        f"{row - 1 if row else ''},{line}\n" for row, line in enumerate(text.splitlines())
    ),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_file_as_people_save_it_gives_the_clean_result(read, how):
    graph = read(SAVED[how](EDGES), SAVED[how](NODES))
    assert graph.ids == ["Ann Lee", "José", "Zoë", "bob"] and named_edges(graph) == LINKS
    assert graph.y.tolist() == [0, 0, 1, 0] and len(graph.feature_names) == 3
    np.testing.assert_allclose(dense(graph), [[-ROOT_2, 1, 0], [0, 0, 1], [ROOT_2, 1, 0], [0, 1, 0]], atol=1e-6)


@pytest.mark.parametrize("name", ["贺彪皋揣", "Mina 👩‍🔬 ✅", "Maë Sânü-Loçtürö", "Саби", "محمد"])
def test_utf_8_is_never_taken_for_another_encoding(read, name):
    assert read(EDGES.replace("bob", name)).ids == ["Ann Lee", "José", "Zoë", name]


def test_a_named_encoding_is_used(read):
    assert read("from,to\nŁucja,Žofie".encode("cp1250"), encoding="cp1250").ids == ["Łucja", "Žofie"]


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        ("a,b\nb,c", {("a", "b"), ("b", "c")}),
        ("1 2\n3\t4\n5  6", {("1", "2"), ("3", "4"), ("5", "6")}),
        ("u1,u2\nu3,u4", {("u1", "u2"), ("u3", "u4")}),
        ("left,right\n1,2\n3,4", {("1", "2"), ("3", "4")}),
        ("person,friend\nann,bob", {("ann", "bob")}),
        ("a b 1,5\nb c 2,5", {("a", "b"), ("b", "c")}),
        ("a b {'weight': 1, 'x': 2}\nb c {}", {("a", "b"), ("b", "c")}),
        ("# tags\n#a,#b\n#b,c", {("#a", "#b"), ("#b", "c")}),
        ("id,weight,to,from\n7,1,a,b", {("a", "b")}),
        ("from,to\n1,2.0\n2,3.0", {("1", "2"), ("2", "3")}),
        (",a,b,c\na,0,1,0\nb,1,0,2\nc,0,2,0", {("a", "b"), ("b", "c")}),
        ("name;c;b;a\na;;x;\nb;x;;x\nc;;x;", {("a", "b"), ("b", "c")}),
        ("0 1 0 0\n1 0 0 0\n0 0 0 1\n0 0 1 0", {("0", "1"), ("2", "3")}),
        ("1,2,5\n2,3,7\n3,1,2", {("1", "2"), ("2", "3"), ("1", "3")}),
    ],
)
def test_headers_separators_and_matrices_are_told_apart(read, text, edges):
    assert named_edges(read(text)) == edges


def test_odd_ids_stay_distinct_and_unchanged_through_to_the_export(read):
    ids = ["1", "01", "a", "A", "NA", "null", "12345678901234567890", "12345678901234567891", "1.0"]
    graph = read("source,target\n" + "".join(f"{one},{other}\n" for one, other in pairwise(ids)))
    assert gadcore.run(gadcore.RunSpec(detector="shortcut"), loaded=graph).table().id.tolist() == ids
    assert has_note(graph, "differ only in letter case, such as 'a', 'A'")
    assert read("from,to\nann,bob\nANN,cat\nann,dan", ignore_case=True).ids == ["ann", "bob", "cat", "dan"]


def test_ids_that_look_the_same_are_one_node_and_near_ones_are_noted(read):
    graph = read("from,to\nAnn Lee,bob\nAnn\u00a0Lee,cat\nAnn Lee,\uff42ob\nbob,cat.")
    assert graph.ids == ["Ann Lee", "bob", "cat", "cat."] and has_note(graph, "2 ids merged")
    assert has_note(graph, "a last punctuation mark, such as 'cat', 'cat.'")


def test_all_that_was_merged_dropped_filled_or_ignored_is_counted(read):
    graph = read(
        EDGES + "bob,bob,1\nZoë,bob,1\nBOB,eve,1\nbob,,1\n", NODES.replace("2000.5,P", "n/a,P") + "dan,5,Köln,\n"
    )
    counts = "1 self-loop", "1 repeated edge", "1 unknown id", "1 id matched", "1 row without both", "1 empty number"
    assert all(has_note(graph, text) for text in (*counts, "weights ignored", "Direction ignored: 5", "1 empty label"))
    assert graph.y.tolist() == [0, 0, 1, 0, -1, -1] and dense(graph)[[1, 5], 0].tolist() == [0, 0]


@pytest.mark.parametrize(
    "column",
    [
        "1000;2000.5;3001",
        "1.000;2.000,5;3.001",
        "1,000;2,000.5;3,001",
        "$1 000;$2 000.50;$3 001",
        "−1e-3;0;0.001",
        "10%;20 %;0.3",
    ],
)
def test_units_and_number_formats_do_not_matter(read, column):
    rows = "".join(f"{name}\t{value}\n" for name, value in zip("abc", column.split(";"), strict=True))
    np.testing.assert_allclose(
        dense(read("a,b\nb,c", "id\tv\n" + rows))[:, 0], np.array([-1, 0, 1]) * 1.5**0.5, atol=1e-5
    )


def test_only_real_features_become_features_and_they_keep_their_names(read):
    size = 30
    table = pd.DataFrame(
        {
            "Name": [f"person {row}" for row in range(size)],
            "id": range(100, 100 + size),
            "email": [f"p{row}@example.org" for row in range(size)],
            "account_id": range(size),
            "x": np.linspace(0, 1, size),
            "y": np.linspace(5, 9, size),
            "label": ["sport", "art", "news"] * 10,
            "is_outlier": ["yes"] + ["No"] * 29,
            "anomaly_score": np.linspace(0, 1, size),
            "joined": "2020-01-02",
            "age": range(size),
            "group": [1, 2] * 15,
            "bio": [f"likes {'graphs' if row else 'enzymes'} and number {row}" for row in range(size)],
        }
    )
    graph = read("100,101\n101,102", table.to_csv(index=False))
    assert graph.feature_names[:5] == ["age", "group = 1", "group = 2", "bio: 10", "bio: 11"]
    assert {name.split()[0] for name in graph.feature_names} == {"age", "group", "bio:"}
    assert graph.y.sum() == 1 and graph.names_of(np.arange(1)) == ["person 0"] and len(graph.class_names) == 3
    corrected = read("100,101\n101,102", table.to_csv(index=False), columns={"AGE": "ignore", "x": "number"})
    assert corrected.feature_names[0] == "x" and "age" not in corrected.feature_names


def test_two_even_classes_are_no_anomaly_labels_unless_the_user_says_so(read):
    nodes = "id,label\na,0\nb,1\nc,1\nd,0"
    assert read("a,b\nb,c", nodes).y is None and read("a,b\nb,c", nodes).x is None
    assert read("a,b\nb,c", nodes, label="label").y.tolist() == [0, 1, 1, 0]
    assert read(EDGES, NODES, label="city", anomalous="paris").y.tolist() == [0, 1, 0, 0]


def test_a_node_table_without_ids_or_without_a_header_is_matched(read):
    assert dense(read("0,1\n1,2", "height\n1.5\n2.5\n3.5"))[:, 0].argsort().tolist() == [0, 1, 2]
    graph = read("a,b\nb,c", "c,3\nb,2\na,1")
    assert graph.ids == ["c", "b", "a"] and dense(graph)[:, 0].argmax() == 0


@pytest.mark.parametrize(
    ("edges", "nodes", "message"),
    [
        ("", None, "edges.csv: The file holds no rows"),
        ("source,target\n", None, "holds no edges"),
        ("a\nb\na", None, "needs two columns"),
        ("ann,bob\ncat,dan", None, "row 1: 'ann' and 'bob' may be a header or an edge"),
        ('source,target\n"a,b\nc,d', None, "quotation mark"),
        ("source,target\na,b\nLee, Ann,c\nd,e", None, "row 3: it has more cells than the header"),
        (",a,b,c,d\na,0,1,0,0\nb,1,0,0,0\nc,0,0,0,1\ne,0,0,1,0", None, "name different nodes, such as 'd'"),
        (EDGES, NODES.replace("3000.5", "lots"), "^nodes.csv, row 4: 'lots' in the column 'income' is not a number"),
        (EDGES, NODES.replace("3000.5", "inf"), "row 4: 'income' is infinite"),
        (EDGES, NODES + "bob,1,Rome,0", "row 6: the id 'bob' stands above with other values"),
        (EDGES, "id,v\nx,1\ny,2", "No column of nodes.csv holds the ids"),
        ("a,b\nb,c", 'id,v\na,"1,234"\nb,12\nc,7', "'1,234' in the column 'v' may have decimals or thousands"),
    ],
)
def test_what_is_ambiguous_or_wrong_is_named(read, edges, nodes, message):
    with pytest.raises(gadcore.GadcoreError, match=message):
        read(edges, nodes)


def test_a_column_of_graph_ids_makes_a_collection_whose_graphs_number_their_nodes_afresh(read):
    edges = "graph_id,source,target,is_anomaly\ng1,1,2,0\ng2,1,2,1\ng1,2,3,0\n"
    graphs = read(edges, "graph_id,id,atom\ng2,1,C\ng2,2,O\ng2,3,C\ng1,1,C\ng1,2,C\ng1,3,N\n")
    assert graphs.ids == ["g2", "g1"] and graphs.sizes.tolist() == [3, 3] and graphs.y.tolist() == [1, 0]
    assert [graphs.graph(place).num_edges for place in (0, 1)] == [1, 2] and graphs.graph(0).node_names == [
        "C",
        "O",
        "C",
    ]
    assert read(edges).sizes.tolist() == [3, 2]
