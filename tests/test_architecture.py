"""Imports point one way, and Streamlit stays in the app."""

import ast

import pytest

from tests.support import ROOT

LAYERS = [{"data"}, {"node", "graph"}, {"evaluation"}, {"runs", "viz"}, {"app", "cli"}]
HEIGHT = {name: height for height, names in enumerate(LAYERS, 1) for name in names}  # the shared modules are at 0
ENTRIES = ("gadcore/__init__.py", "gadcore/__main__.py")


def imports_in(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def wrong_imports(part, source):
    for name in imports_in(source):
        package, other, *_ = *name.split("."), ""
        points_up = package == "gadcore" and other != part and HEIGHT.get(other, -1) >= HEIGHT.get(part, 0)
        if points_up or (package == "streamlit" and part not in LAYERS[-1]):
            yield name


def test_imports_point_one_way():
    paths = [path.relative_to(ROOT) for folder in ("gadcore", "app") for path in (ROOT / folder).rglob("*.py")]
    wrong = [
        (path, name)
        for path in paths
        if path.as_posix() not in ENTRIES
        for name in wrong_imports(
            "app" if path.parts[0] == "app" else path.with_suffix("").parts[1], (ROOT / path).read_bytes()
        )
    ]
    assert len(paths) > 100 and wrong == []


@pytest.mark.parametrize(
    ("part", "source"),
    [("node", "from gadcore.graph import gladc"), ("data", "from gadcore import viz"), ("viz", "import streamlit")],
)
def test_the_check_sees_a_wrong_import(part, source):
    assert list(wrong_imports(part, source))
