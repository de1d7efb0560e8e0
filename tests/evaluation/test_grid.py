import subprocess
import sys
from contextlib import ExitStack

import numpy as np
import pandas as pd
import psutil
import pytest

import gadcore
from gadcore.data.graph import digest
from gadcore.evaluation.bench import run_study
from gadcore.evaluation.estimate import rough_seconds
from gadcore.evaluation.grid import Store, evaluate, run_grid
from gadcore.evaluation.papers import STUDIES
from gadcore.evaluation.records import Measures, Record
from gadcore.evaluation.spec import DataSpec
from gadcore.evaluation.study import Arm, Cell, comparison
from gadcore.evaluation.summary import as_csv, as_latex, as_markdown, summarise
from gadcore.viz.study_charts import study_charts
from tests.support import free_port, wait_until

DEMO = DataSpec(injection={})
CELLS = comparison(["cola", "prem"]).cells([DEMO], "quick", seeds=4)


@pytest.fixture(scope="module")
def local_digests():
    return [evaluate(cell.spec)[1].measures[cell.spec.detector].scores_digest for cell in CELLS]


def digests(done):
    return [record.measures[cell.spec.detector].scores_digest for cell, record in done]


def test_a_cell_holds_the_librarys_scores(local_digests):
    assert local_digests[0] == digest(gadcore.run(CELLS[0].spec).scores) and len(set(local_digests)) == len(CELLS)


def test_a_killed_command_leaves_no_worker_and_resumes_without_redoing_a_cell(tmp_path, local_digests):
    arguments = f"-m gadcore bench --data demo --models cola,prem --seeds 4 --preset quick --jobs 2 --out {tmp_path}"
    with subprocess.Popen([sys.executable, *arguments.split()]) as command:
        wait_until(lambda: list(tmp_path.glob("cells/*.json")))
        workers = psutil.Process(command.pid).children()
        command.kill()
    wait_until(lambda: not any(worker.is_running() and worker.status() != "zombie" for worker in workers), 15)
    kept = {file: file.stat().st_mtime_ns for file in tmp_path.glob("cells/*.json")}
    assert 0 < len(kept) < len(CELLS)
    printed = subprocess.check_output([sys.executable, *arguments.split()], text=True)
    assert all(file.stat().st_mtime_ns == stamp for file, stamp in kept.items())
    assert digests(run_study(CELLS, tmp_path)) == local_digests
    assert printed == (tmp_path / "comparison.md").read_text() and (tmp_path / "comparison.tex").exists()
    assert pd.read_csv(tmp_path / "comparison.csv")[["method", "seeds"]].to_numpy().tolist() == [
        ["CoLA", 4],
        ["PREM", 4],
    ]


def test_a_failed_cell_and_a_dead_worker_cost_only_themselves(tmp_path):
    fine = gadcore.RunSpec(data=DEMO, detector="shortcut")
    specs = [fine.replace(data=DataSpec(source="nowhere")), gadcore.RunSpec(settings={"epochs": 100_000}), fine]
    before = set(psutil.Process().children())
    grid = run_grid(specs, tmp_path, jobs=1)
    assert "Unknown dataset" in next(grid)[1].error
    for worker in set(psutil.Process().children()) - before:
        if "LokyProcess" in " ".join(worker.cmdline()):
            worker.kill()
    (_, died), (_, record) = grid
    assert "process stopped" in died.error and record.measures["shortcut"].aucs[0] > 0.5


def test_a_cluster_that_loses_a_worker_gives_the_local_scores(tmp_path, local_digests):
    from distributed import Client

    port = free_port()
    address, on_loopback = f"tcp://127.0.0.1:{port}", "--host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0"
    with ExitStack() as stack:

        def start(arguments):
            command = [sys.executable, "-m", "dask", *arguments.split(), *on_loopback.split()]
            process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        start(f"scheduler --port {port}")
        workers = [start(f"worker {address} --nthreads 1 --no-nanny --local-directory {tmp_path}") for _ in range(2)]
        with Client(address, timeout=60) as client:
            client.wait_for_workers(2, timeout=60)

        def kill_one(report):
            if report.stage.startswith("1 of"):
                workers[0].kill()

        done = run_study(CELLS, tmp_path, scheduler=address, progress=kill_one)
        assert workers[0].wait(5) < 0 and digests(done) == local_digests


def test_a_changed_file_never_meets_its_old_cell(tmp_path):
    (source := tmp_path / "graph.mat").write_text("one")
    store, spec = Store(tmp_path / "cells"), gadcore.RunSpec(data={"source": str(source)})
    store.put(spec, Record(seconds=1))
    assert store.get(spec).seconds == 1
    source.write_text("other")
    assert store.get(spec) is None


def test_tables_hold_the_mean_and_spread_and_keep_names_as_text():
    cell = Cell(Arm("CoLA", "cola"), gadcore.RunSpec(data={"source": "=a|b_50%.mat"}, detector="cola"))
    measures = [Measures(aucs=[auc], average_precisions=[0.5], roc=[0, 1], scores_digest="") for auc in (0.7, 0.8, 0.9)]
    summary = summarise([(cell, Record(measures={"cola": own}, seconds=2)) for own in measures])
    assert r"| =a\|b\_50%.mat | CoLA | 0.800 ± 0.100 | 0.500 | 2.0 | 3 |" in as_markdown(summary)
    assert r"{=a\textbar{}b\_50\%.mat} & {CoLA} & {0.800 $\pm$ 0.100}" in as_latex(summary)
    assert "\n'=a|b" in as_csv(summary)
    assert "not measured" in as_markdown(summarise([(cell, Record(error="No connection."))]))


@pytest.mark.parametrize("name", STUDIES)
def test_every_study_runs_and_has_a_chart_of_its_own_figures(name):
    study = STUDIES[name]
    data = DataSpec(source="demo", size=90) if study.task == "node" else DataSpec(source="demo-molecules", size=30)
    cells = study.cells([data.replace(injection={})], "quick", seeds=1)
    assert all(rough_seconds(cell.spec, data.load()) > 0 for cell in cells)
    done = []
    for cell in (cells[0], cells[-1]):
        fields = type(cell.spec.build_detector().settings).model_fields
        short = {field: 1 for field in fields if field.endswith(("epochs", "rounds"))}
        done.append((cell, evaluate(cell.spec.replace(settings=cell.spec.settings | short))[1]))
    assert not any(record.error for _, record in done)
    trace = study_charts(study, done)[0].data[0]
    drawn = {"dots": "x", "lines": "y", "heat": "z", "removal": "y"}[study.chart]
    first = done[0][1].removal_precision["this run"][0] if study.chart == "removal" else summarise(done).auc[0]
    assert np.isclose(trace[drawn][0], first)
