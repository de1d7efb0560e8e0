import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from gadcore import GadcoreError
from gadcore.data.catalogue import Dataset
from gadcore.data.download import fetch, is_available
from tests.support import free_port

CONTENT = b"hello\n"
HASHES = ["sha256:" + hashlib.sha256(CONTENT).hexdigest(), "git:ce013625030ba8dba906f756967f9e9ca394464a"]


class Mock(BaseHTTPRequestHandler):
    def do_GET(self):
        behaviour = self.path.split("/")[1]
        self.server.requests.append(self.path)
        self.send_response(503 if behaviour == "busy" else 200)
        self.send_header("Content-Length", "600" if behaviour == "short" else "6")
        self.end_headers()
        self.wfile.write(b"other\n" if behaviour == "wrong" else CONTENT)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("GADCORE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("GADCORE_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Mock) as mock:
        mock.requests = []
        threading.Thread(target=mock.serve_forever, args=(0.01,), daemon=True).start()
        yield mock
        mock.shutdown()


def dataset(port, behaviour="good", digest=HASHES[0]):
    address = f"http://127.0.0.1:{port}/{behaviour}/"
    return Dataset(title="", task="node", format="mat", summary="", address=address, folder="set", files={"a": digest})


@pytest.mark.parametrize("digest", HASHES)
def test_a_download_reports_progress_and_happens_once(server, digest):
    wanted, reports = dataset(server.server_port, digest=digest), []
    assert not is_available(wanted)
    assert fetch(wanted, "a", reports.append) == fetch(wanted, "a") == CONTENT
    assert is_available(wanted) and len(server.requests) == 1 and reports[-1].fraction == 1


@pytest.mark.parametrize(
    ("behaviour", "cause"),
    [("busy", "answered 503"), ("short", "cut short"), ("wrong", "hash differs"), ("closed", "cannot be reached")],
)
def test_a_failed_download_says_what_to_do_and_leaves_nothing(server, tmp_path, behaviour, cause):
    wanted = dataset(free_port() if behaviour == "closed" else server.server_port, behaviour)
    with pytest.raises(GadcoreError, match=cause) as refusal:
        fetch(wanted, "a")
    assert wanted.address + "a" in str(refusal.value) and str(tmp_path / "home/cache/set/a") in str(refusal.value)
    assert not list(tmp_path.rglob("*"))


def test_the_data_folder_comes_first_and_is_checked_but_never_written(server, tmp_path):
    (provided := tmp_path / "data/set/a").parent.mkdir(parents=True)
    provided.write_bytes(CONTENT)
    assert fetch(dataset(server.server_port), "a") == CONTENT
    provided.write_bytes(b"changed")
    with pytest.raises(GadcoreError, match="not the published file"):
        fetch(dataset(server.server_port), "a")
    assert not server.requests and provided.read_bytes() == b"changed"


def test_a_damaged_cache_is_fetched_again(server, tmp_path):
    (cached := tmp_path / "home/cache/set/a").parent.mkdir(parents=True)
    cached.write_bytes(b"hel")
    assert fetch(dataset(server.server_port), "a") == cached.read_bytes() == CONTENT
