import errno
import io
import json
import shlex
import subprocess
import sys
import zipfile
from dataclasses import fields, is_dataclass, replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import gadcore
from gadcore.evaluation import exports
from gadcore.evaluation.reproduce import as_command, as_python
from gadcore.runs import RunFolder
from tests.support import AWKWARD_NAMES, ROOT, named_edges, ring

SHORT = {"epochs": 1, "refine_epochs": 1, "rounds": 2, "edge_rounds": 1, "width": 4}
IDS = [*AWKWARD_NAMES, "=1+1", "-1", "01", "it's", *"abc"]


@pytest.fixture
def node_run(tmp_path):
    pd.DataFrame([(IDS[a], IDS[b]) for a, b in ring(12)]).to_csv(
        tmp_path / "my edges.csv", header=["p", "q"], index=False
    )
    pd.DataFrame({"id": IDS, "v": range(12), "kind": ["odd", *"x" * 11]}).to_csv(tmp_path / "n.csv", index=False)
    reading = {"label": "kind", "anomalous": "odd", "header": True, "columns": {"v": "number"}}
    data = {"source": str(tmp_path / "my edges.csv"), "nodes": str(tmp_path / "n.csv"), "reading": reading}
    return gadcore.run(gadcore.RunSpec(data=data, settings=SHORT, seed=2))


@pytest.fixture
def graph_run():
    data = {"source": "demo-molecules", "size": 30, "injection": {"seed": 5, "local_anomalies": 3}}
    settings = {"epochs": 1, "width": 4, "hidden_width": 4}
    return gadcore.run(
        gadcore.RunSpec(data=data, detector="gladc-knn", settings=settings, protocol={"train_share": 0.5})
    )


def plain(value):
    if is_dataclass(value):
        return {own.name: plain(getattr(value, own.name)) for own in fields(value) if own.name != "spec"}
    if isinstance(value, list | tuple | dict):
        return {key: plain(own) for key, own in (value.items() if isinstance(value, dict) else enumerate(value))}
    return value.toarray() if sparse.issparse(value) else value


@pytest.mark.parametrize("name", ["node_run", "graph_run"])
def test_a_saved_run_opens_whole_without_its_files_and_names_no_folder(request, tmp_path, name):
    result, path = request.getfixturevalue(name), tmp_path / "run.gadcore"
    gadcore.save_run(result, path)
    for source in result.spec.data.paths:
        source.unlink()
    opened = gadcore.open_run(path)
    np.testing.assert_equal(plain(opened), plain(result))
    np.testing.assert_array_equal(gadcore.run(opened.spec).scores, result.scores)
    with zipfile.ZipFile(path) as archive:
        assert not any(str(tmp_path).encode() in archive.read(member) for member in archive.namelist())


def test_a_saved_model_scores_new_graphs(graph_run, tmp_path, command):
    gadcore.save_run(graph_run, path := tmp_path / "run.gadcore")
    new = gadcore.load("demo-molecules", size=12)
    scores = gadcore.open_run(path).score(new)
    np.testing.assert_array_equal(scores, graph_run.score(new))
    out = command("detect", "demo-molecules", "--size", 12, "--trained", path)[1]
    np.testing.assert_allclose(pd.read_csv(io.StringIO(out)).score, scores)


def test_a_model_trained_on_a_gpu_scores_new_graphs_without_one(graph_run, tmp_path):
    spec = graph_run.spec.replace(settings=graph_run.spec.settings | {"device": "cuda:99"})
    gadcore.save_run(replace(graph_run, spec=spec), path := tmp_path / "run.gadcore")
    new = gadcore.load("demo-molecules", size=12)
    np.testing.assert_array_equal(gadcore.open_run(path).score(new), graph_run.score(new))


def test_runs_of_format_1_open_with_their_figures():
    nodes, graphs = (
        gadcore.open_run(ROOT / "tests" / "fixtures" / f"format-1-{name}.gadcore") for name in ("nodes", "graphs")
    )
    expected = json.loads((ROOT / "tests" / "fixtures" / "format-1.json").read_text())
    assert nodes.table().to_dict("list") == expected["nodes"] and graphs.table().to_dict("list") == expected["graphs"]
    assert [iteration.removed_edges.tolist() for iteration in nodes.trace] == expected["removed"]
    np.testing.assert_allclose(graphs.score(graphs.collection), expected["rescored"], rtol=1e-3, atol=1e-3)


def test_a_damaged_or_newer_file_gets_a_message_and_is_left_as_it_is(graph_run, tmp_path):
    folder = RunFolder(tmp_path)
    content = folder.keep(graph_run).read_bytes()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(newer := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b'["format", 1]', b'["format", 2]'))
    middle = len(content) // 2
    for changed, message in (
        (newer.getvalue(), "format 2, from a newer gadcore"),
        (content[:middle], "damaged"),
        (content[:middle] + bytes(400) + content[middle + 400 :], "damaged"),
    ):
        (path := tmp_path / "other.gadcore").write_bytes(changed)
        with pytest.raises(gadcore.GadcoreError, match=message):
            gadcore.open_run(path)
        assert len(folder.runs()) == 2 and path.read_bytes() == changed


def test_a_folder_keeps_each_run_once_and_never_replaces_one(graph_run, node_run, tmp_path):
    folder = RunFolder(tmp_path / "runs")
    for result in (graph_run, graph_run, node_run):
        folder.keep(result, "../<b>50%</b>")
    first, second = sorted(folder.runs(), key=lambda run: run.name)
    assert (first.name, second.name) == ("../<b>50%</b>", "../<b>50%</b> (2)")
    with pytest.raises(gadcore.GadcoreError, match="Another run is named"):
        folder.rename(second, first.name)


def test_a_kill_during_a_save_leaves_the_earlier_run_whole(graph_run, node_run, tmp_path):
    path, other = RunFolder(tmp_path / "runs").keep(graph_run), tmp_path / "other.gadcore"
    gadcore.save_run(node_run, other)
    program = "import os, sys, gadcore; os.fsync = lambda _: os._exit(9)\n"
    program += "gadcore.save_run(gadcore.open_run(sys.argv[1]), sys.argv[2])"
    assert subprocess.call([sys.executable, "-c", program, other, path]) == 9
    assert len(list(path.parent.iterdir())) == 2 and len(RunFolder(path.parent).runs()) == 1
    np.testing.assert_array_equal(gadcore.open_run(path).scores, graph_run.scores)


def test_exports_use_the_users_ids_and_no_formula_survives(node_run, tmp_path):
    kept = nx.parse_graphml(exports.purified_graphml(node_run))
    texts = [
        pd.read_csv(io.StringIO(write(node_run)), dtype=str) for write in (exports.removed_csv, exports.purified_csv)
    ]
    removed, left = (
        {tuple(sorted(own.removeprefix("'") for own in pair)) for pair in zip(table.source, table.target, strict=True)}
        for table in texts
    )
    assert list(kept) == IDS and {tuple(sorted(edge)) for edge in kept.edges} == left
    assert len(removed) == 5 and removed | left == named_edges(node_run.graph) and not removed & left
    assert {"'=1+1", "-1"} <= set(pd.concat(texts)[["source", "target"]].to_numpy().ravel())


@pytest.mark.parametrize("name", ["node_run", "graph_run"])
def test_the_shown_command_and_python_give_the_same_scores(request, tmp_path, monkeypatch, command, name):
    result = request.getfixturevalue(name)
    monkeypatch.chdir(tmp_path)
    assert command(*shlex.split(as_command(result.spec))[1:], "--save", "again.gadcore")[0] == 0
    np.testing.assert_allclose(pd.read_csv("scores.csv").score, result.table().score, rtol=1e-12)
    exec(as_python(result.spec), names := {"print": len})
    np.testing.assert_array_equal(names["result"].scores, result.scores)
    assert command("export", "again.gadcore")[1] == (tmp_path / "scores.csv").read_text()
    assert command("report", "again.gadcore", "--out", "again.gadcore")[0] == 2
    assert command("report", "again.gadcore")[0] == 0 and "<b>b</b>" not in (tmp_path / "report.html").read_text()


def test_a_full_disk_gives_a_message_and_loses_no_saved_run(graph_run, node_run, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    folder = RunFolder(tmp_path / "runs")
    content = (path := folder.keep(graph_run)).read_bytes()
    monkeypatch.setattr("os.fsync", full)
    for save in (lambda: folder.keep(node_run), lambda: gadcore.save_run(node_run, path)):
        with pytest.raises(gadcore.GadcoreError, match="No space left"):
            save()
    assert list(folder.folder.iterdir()) == [path] and path.read_bytes() == content
