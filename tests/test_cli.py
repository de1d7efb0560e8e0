import io
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import torch
from scipy.io import savemat

import gadcore


def test_info(command):
    status, out, _ = command("info", "demo", "--size", 120, "--json")
    facts, graph = json.loads(out), gadcore.load("demo", size=120)
    assert status == 0 and (facts["graphs"], facts["nodes"], facts["features"]) == (1, 120, 180)
    assert facts["edges"] == graph.num_edges / 2 and "Synthetic" in facts["notes"][0]
    assert "nodes:     300" in command("info", "demo")[1]


def test_detect_writes_the_librarys_scores(command, tmp_path):
    arguments = (
        "detect",
        "demo",
        "--model",
        "cvgad",
        "--inject",
        "standard",
        "--preset",
        "quick",
        "--seed",
        2,
        "--set",
        "alpha=0.3",
    )
    status, out, err = command(*arguments)
    table = pd.read_csv(io.StringIO(out))
    model = gadcore.CVGAD(preset="quick", seed=2, alpha=0.3).fit(gadcore.inject(gadcore.load("demo"), seed=2))
    assert status == 0 and list(table) == ["id", "score", "rank", "flagged"] and "shortcut 0." in err
    np.testing.assert_array_equal(table.score, model.decision_score_)
    assert table.flagged.tolist() == (table["rank"] <= 15).tolist()
    assert command(*arguments, "--out", tmp_path / "scores.csv")[1] == ""
    assert (tmp_path / "scores.csv").read_text() == out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("detect nowhere", "Unknown dataset 'nowhere'"),
        ("detect demo --model cvgat", "Did you mean 'cvgad'"),
        ("detect demo --model cvgad --set alpha=2", "'alpha' cannot be '2': it should be less than or equal to 1"),
        ("detect demo --set alpha", "NAME=VALUE"),
        ("detect demo --seed -1", "'seed' cannot be -1"),
        ("detect demo --size 20 --inject standard", "too small"),
        ("detect demo --out no/such/folder.csv", "does not exist"),
        ("detect demo-molecules --model cvgad", "does not take a collection of graphs"),
        ("bench", "one of the studies: cvgad-table"),
        ("bench cvgad-tables", "Did you mean 'cvgad-table'"),
        ("bench --models cola", "Name the data"),
        ("bench --models cola --data demo --set alpha=0.1,0.2", "Unknown setting 'alpha'"),
        ("info demo --size 99999999999", "the limit is"),
    ],
)
def test_a_mistake_exits_with_2_and_one_message(command, arguments, message):
    status, out, err = command(*arguments.split())
    assert (status, out, err.count("\n")) == (2, "", 1) and message in err


def test_an_output_never_replaces_an_input(command, tmp_path):
    savemat(source := tmp_path / "graph.mat", {"A": np.ones((3, 3))})
    content = source.read_bytes()
    status, _, err = command("detect", source, "--out", tmp_path / "." / "graph.mat")
    assert status == 2 and "would replace an input" in err and source.read_bytes() == content


def test_importing_the_package_and_the_command_line_loads_nothing_heavy():
    code = "import sys, gadcore.cli; print({'torch', 'numpy', 'streamlit'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_info_and_detect_take_a_collection(command):
    facts = json.loads(command("info", "demo-molecules", "--size", 30, "--json")[1])
    status, out, err = command("detect", "demo-molecules", "--size", 30, "--model", "fgsd-lof")
    assert facts["graphs"] == 30 and status == 0 and "cross-fitting" in err
    assert pd.read_csv(io.StringIO(out)).id.tolist() == list(range(30))


def test_loading_a_sparse_pt_file_prints_no_librarys_warning(tmp_path):
    torch.save(gadcore.load("demo"), path := tmp_path / "demo.pt")
    ran = subprocess.run([sys.executable, "-m", "gadcore", "info", path], capture_output=True, text=True, check=True)
    assert ran.stderr == ""
