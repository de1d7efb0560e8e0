"""Start the app on loopback, and drive it in Chromium. The benchmarks use this too."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

ROOT = Path(__file__).resolve().parents[2]
CHROMIUM = os.environ.get("CHROMIUM") or next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
QUIET = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"
PATIENCE = 90  # seconds, for a server that shares its cores with other tests
ANY_ITERATION = re.compile(r"Iteration \d: ")  # while the view plays, a busy browser can miss a given one
IDLE = "[data-testid=stApp][data-test-script-state=notRunning]"


@contextmanager
def serve(command: list[str] | None = None, folder: Path = ROOT, **environment: str) -> Iterator[tuple[str, Any]]:
    """The app's address, and its process."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = command or [sys.executable, "-m", "streamlit", "run", "app/main.py"]
    options = ["--server.port", str(port), "--server.headless", "true"]
    with subprocess.Popen(
        [*command, *options], cwd=folder, env=os.environ | environment, stdout=subprocess.DEVNULL
    ) as server:
        try:
            while not _listens(port):
                assert server.poll() is None, "the server stopped"
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}", server
        finally:
            server.terminate()


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET.split())


class Visitor:
    """One person's browser. It notes every page error and outside request, and counts what it sends to Python."""

    def __init__(self, browser: Browser, address: str, theme: Any = "light") -> None:
        self.address, self.messages_sent = address, 0
        self.problems: list[str] = []
        self._reruns_asked = self._reruns_answered = 0
        context = browser.new_context(viewport={"width": 1280, "height": 720}, color_scheme=theme)
        context.set_default_timeout(1000 * PATIENCE)
        self.page: Page = context.new_page()
        self.page.on("pageerror", lambda error: self.problems.append(error.stack or error.message))
        self.page.on("console", self._note_log)
        self.page.on("request", self._note_request)
        self.page.on("websocket", self._listen)

    def _note_log(self, message: Any) -> None:
        if message.text.startswith("BidiComponent Error"):  # Streamlit catches what a component throws, and logs it
            self.problems.append(message.text)

    def _note_request(self, request: Any) -> None:
        if not request.url.startswith((self.address, "data:", "blob:", "file:")):
            self.problems.append(f"requested {request.url}")

    def _listen(self, link: Any) -> None:
        link.on("framesent", self._note_message)
        link.on("framereceived", self._note_answer)

    def _note_message(self, frame: bytes) -> None:
        self.messages_sent += 1
        self._reruns_asked += BackMsg.FromString(frame).HasField("rerun_script")

    def _note_answer(self, frame: bytes) -> None:
        if ForwardMsg.FromString(frame).HasField("script_finished"):
            self._reruns_answered = self._reruns_asked

    def open(self, path: str = "") -> None:
        self.page.goto(f"{self.address}/{path}")
        self.page.locator(".stMain h1, .st-key-stop-presenting").first.wait_for()
        self.settle()

    def leave(self) -> None:
        """Close the browser, and fail if anything went wrong in it."""
        print(self.page.url, self.page.locator("body").inner_text())  # pytest shows this after a failure
        failed = self.page.get_by_text("a fault in gadcore").count() + self.page.locator(".stException").count()
        self.page.context.close()
        assert not self.problems, "\n".join(self.problems)
        assert not failed, "the page shows an exception"

    def settle(self) -> None:
        """Until the server has answered what was asked so far. The page looks idle until a busy server starts."""
        self.page.wait_for_timeout(200)
        asked, deadline = self._reruns_asked, time.monotonic() + PATIENCE
        while self._reruns_answered < asked and time.monotonic() < deadline:
            self.page.wait_for_timeout(20)
        self.page.wait_for_selector(IDLE)

    def go(self, path: str) -> None:
        self.page.locator(f'[data-testid=stSidebarNav] a[href$="/{path}"]').click()
        self.settle()

    def press(self, name: str) -> None:
        self.page.get_by_role("button", name=name, exact=True).click()

    def choose(self, option: str) -> None:
        self.page.locator("[data-testid=stButtonGroup] button", has_text=option).click()
        self.settle()

    def expand(self, label: str) -> None:
        """An expander has a set height while it slides open, and what is reached in that time scrolls away."""
        self.page.get_by_text(label).click()
        self.page.locator('details[open]:not([style*="height"])', has_text=label).wait_for()

    def select(self, label: str, option: str) -> None:
        box = self.page.get_by_role("combobox", name=label, exact=True)
        box.hover()  # scrolls to it first, since scrolling closes its list
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option, exact=True).click()
        self.settle()

    def type(self, label: str, value: object) -> None:
        field = self.page.locator(f'input[aria-label="{label}"]')
        field.fill(str(value))
        field.press("Enter")
        self.settle()

    def export(self, label: str, path: Path) -> Path:
        self.press("Export")
        with self.page.expect_download() as started:
            self.press(label)
        started.value.save_as(path)
        self.page.keyboard.press("Escape")
        self.page.get_by_role("button", name=label).wait_for(state="hidden")
        return path

    def sees(self, text: str | re.Pattern[str]) -> None:
        self.page.get_by_text(text).first.wait_for()

    def view(self, expression: str) -> Any:
        """Evaluate JavaScript in which `view` is the page's graph view."""
        return self.page.locator(".graph-view").first.evaluate(f"({{ view }}) => {expression}")

    def click_node(self, node: int) -> None:
        spot = self.view(f"view.network.canvasToDOM(view.data.nodes[view.data.nodeIds.indexOf({node})])")
        self.page.locator(".graph-view canvas").click(position=spot)

    def metric(self, label: str) -> str:
        metric = self.page.locator("[data-testid=stMetric]", has_text=label).first
        return metric.locator("[data-testid=stMetricValue]").inner_text()
