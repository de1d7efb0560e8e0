import os
import sys

import pytest
from hypothesis import settings

import gadcore
from gadcore.cli import main
from gadcore.registry import DETECTORS
from tests.support import SHARED_DATA

# For the two test processes, which start after this: threads that spin as they wait would halve the speed of both.
os.environ.setdefault("OMP_WAIT_POLICY", "passive")
settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True, scope="session")
def _own_folders(tmp_path_factory):
    """No test reads or writes the user's cache."""
    os.environ["GADCORE_HOME"] = str(tmp_path_factory.mktemp("home"))
    os.environ["GADCORE_DATA"] = str(SHARED_DATA)


@pytest.fixture
def command(monkeypatch, capsys):
    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["gadcore", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, *capsys.readouterr()

    return call


@pytest.fixture(scope="session")
def demos():
    return {
        "node": gadcore.inject(gadcore.load("demo")),
        "graph": gadcore.inject(gadcore.load("demo-molecules", size=60)),
    }


@pytest.fixture
def data(name, demos):
    """The demo that suits the detector `name`."""
    return demos[DETECTORS[name].task]
