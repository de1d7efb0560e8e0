"""The docs' examples run, and their links lead somewhere."""

import re
import shlex
from urllib.parse import parse_qsl, urlsplit

import pytest
from gadcore.app.links import spec_in
from gadcore.app.navigation import SECTIONS, TASKS

import gadcore
from gadcore.evaluation import bench
from gadcore.evaluation.metrics import roc_auc
from tests.support import ROOT, needs_shared

PAGES = {path.name: path for path in (ROOT / "README.md", *(ROOT / "docs").glob("*.md"))}


def text_of(name):
    return PAGES[name].read_text()


def blocks(name, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text_of(name), re.M | re.S)


def commands(name):
    lines = [shlex.split(line, comments=True) for block in blocks(name, "sh") for line in block.splitlines()]
    return [words[1:] for words in lines if words[:1] == ["gadcore"] and words[1] != "app"]


@pytest.mark.parametrize(
    "name", [name for name in PAGES if name != "results.md" and (commands(name) or blocks(name, "python"))]
)
def test_the_examples_run(name, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for file, content in re.findall(r"`(\S+)`:\n\n```csv\n(.*?)```", text_of(name), re.S):
        (tmp_path / file).write_text(content)
    for arguments in commands(name):
        assert command(*arguments)[0] == 0, arguments
    exec("\n".join(blocks(name, "python")), {})


def test_the_example_detector_detects():
    exec(blocks("developing.md", "python")[0], names := {})
    graph = gadcore.inject(gadcore.load("demo"))
    assert roc_auc(graph.y.numpy(), names["Far"]().fit(graph).decision_score_) > 0.8


@needs_shared
@pytest.mark.parametrize("arguments", commands("results.md"), ids=" ".join)
def test_the_results_commands_make_valid_grids(arguments, command, tmp_path, monkeypatch):
    """They take hours, so they stop where the first run would start."""

    def check(cells, *_, **__):
        assert cells and all(cell.spec.build_detector() for cell in cells)
        raise SystemExit("valid")

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(bench, "run_study", check)
    assert command(*arguments)[0] == "valid"


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_to_files_and_headings(name):
    for file, _, heading in (link.partition("#") for link in re.findall(r"\]\((?!http)(.*?)\)", text_of(name))):
        path = PAGES[name].parent / (file or name)
        assert path.exists(), file
        if heading:
            titles = re.findall(r"^#+ (.*)", path.read_text(), re.M)
            assert heading in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]


def test_the_class_plans_links_name_pages_and_specs():
    tasks = {name.replace("_", "-"): TASKS.get(section) for section, titles in SECTIONS.items() for name in titles}
    links = list(map(urlsplit, re.findall(r"http://\S+", text_of("teaching.md"))))
    assert len(links) == 9
    for link in links:
        assert not (task := tasks[link.path[1:]]) or spec_in(dict(parse_qsl(link.query)), task)
