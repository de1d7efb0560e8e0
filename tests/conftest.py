import os
import sys

import pytest
from hypothesis import settings

from gadcore.cli import main
from tests.support import SHARED_DATA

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
