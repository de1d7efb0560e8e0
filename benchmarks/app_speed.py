"""Waiting times in Chromium, each journey on a fresh server: python -m benchmarks.app_speed [JOURNEY …]"""

import sys
from collections.abc import Callable, Iterable
from functools import partial
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.timing import report, seconds
from tests.browser.driver import Visitor, chromium, serve

ONE_STEP = """new Promise((done) => {
  const started = performance.now();
  view.stepTo(%d);
  view.stage.querySelector("canvas").getContext("2d").getImageData(0, 0, 1, 1);  // waits for the pixels
  requestAnimationFrame(() => done(performance.now() - started));
})"""
STOPWATCH = """() => {
  let started;
  for (const event of ["click", "keydown"]) addEventListener(event, () => (started = performance.now()), true);
  const app = document.querySelector(".stApp");
  window.answered = new Promise((done) => new MutationObserver(() => {
    if (app.dataset.testScriptState === "notRunning") requestAnimationFrame(() => done(performance.now() - started));
  }).observe(app, { attributeFilter: ["data-test-script-state"] }));
}"""


def wait(visitor: Visitor, what: str, action: Callable[[], object], until: str) -> None:
    def both() -> None:
        action()
        visitor.sees(until)

    report(what, f"{seconds(both):.2f} s")


def answer(visitor: Visitor, action: Callable[[], object]) -> float:
    """Seconds from the click or the key to the first frame after the page's rerun, on the browser's clock."""
    visitor.settle()
    visitor.page.evaluate(STOPWATCH)
    action()
    return visitor.page.evaluate("window.answered") / 1000


def report_answers(visitor: Visitor, what: str, actions: Iterable[Callable[[], object]]) -> None:
    times = [answer(visitor, action) for action in actions]
    report(what, f"median {median(times):.2f} s, worst {max(times):.2f} s")


def node_demo(visitor: Visitor) -> None:
    wait(visitor, "the first page", lambda: visitor.page.goto(visitor.address), "Run the demo")
    wait(
        visitor, "an immediate click to the demo's first removal", lambda: visitor.press("Run the demo"), "Iteration 1:"
    )


def cora(visitor: Visitor) -> None:
    visitor.open("data")
    visitor.choose("Benchmark")
    visitor.press("Next: train")
    visitor.sees("Advanced settings")
    wait(visitor, "Cora: Train to the finished quick run", lambda: visitor.press("Train"), "Finished in")
    # A new server would lose the run, so the layout that the Data page made is pushed out of the cache instead.
    visitor.go("data")
    visitor.choose("Demo")
    for size in range(50, 68):
        visitor.type("Papers", size)
    link = visitor.page.locator('a[href$="/purification"]')
    wait(visitor, "Cora: the Purification page, layout included", link.click, "Iteration 1: 58 edges")
    visitor.settle()
    messages = visitor.messages_sent
    step = median(visitor.view(ONE_STEP % number) for number in (2, 3, 4, 5, 0, 1))
    report("Cora: one step", f"{step:.0f} ms, {visitor.messages_sent - messages} messages to Python")
    _widgets_on_cora(visitor)


def _widgets_on_cora(visitor: Visitor) -> None:
    page = visitor.page

    def clicks(role: Any, *names: str) -> list[Callable[[], object]]:
        return [page.get_by_role(role, name=name, exact=True).click for name in names]

    report_answers(visitor, "Cora: Purification's tabs", clicks("tab", "The cut", "Edges", "Similarity", "Precision"))
    visitor.go("scores")
    slide = partial(page.get_by_role("slider").first.press, "ArrowRight")
    report_answers(visitor, "Cora: a slider on Scores", [slide] * 4)
    visitor.go("explain")
    report_answers(visitor, "Cora: Explain", clicks("button", "A false alarm", "A miss", "Top"))
    visitor.choose("link or cut")
    nodes = [node for node in visitor.view("view.data.nodeIds") if node != visitor.view("view.data.centre")]
    report_answers(visitor, "Cora: a what-if edit", [partial(visitor.click_node, node) for node in nodes[:4]])
    visitor.go("train")
    report_answers(visitor, "the Train form", [page.get_by_text(name, exact=True).click for name in ("Paper", "Quick")])
    visitor.go("data")
    visitor.choose("Benchmark")
    protocols = [page.get_by_text(name, exact=True).click for name in ("Leak-free", "None", "Standard")]
    report_answers(visitor, "Cora: another injection on Data, with its layout", protocols)


def lessons(visitor: Visitor) -> None:
    visitor.open()
    visitor.page.wait_for_timeout(10_000)  # as if reading
    visitor.go("learn")
    for title, steps in (("CVGAD", 7), ("GLADC", 5), ("Is the benchmark", 5)):
        report(f"opening the lesson {title}", f"{seconds(partial(visitor.choose, title)):.2f} s")
        report_answers(visitor, "its steps", [partial(visitor.page.keyboard.press, "ArrowRight")] * (steps - 1))


def large(visitor: Visitor) -> None:
    """The page's time does not depend on the rounds, so there are few."""
    visitor.page.context.set_default_timeout(600_000)
    for size in (20_000, 1_000_000):
        visitor.open("data")
        report(f"{size:,} nodes: the Data page", f"{seconds(partial(visitor.type, 'Papers', size)):.2f} s")
        visitor.go("train")
        visitor.expand("Advanced settings")
        for setting in ("Epochs", "Refine epochs", "Edge rounds", "Scoring rounds R"):
            visitor.type(setting, 1)
        visitor.press("Train")
        visitor.page.get_by_role("button", name="Cancel").wait_for()
        visitor.sees("Finished in")
        for path, text in (("purification", "Iteration 1:"), ("scores", "ROC: better"), ("explain", "It matches its")):
            wait(visitor, f"{size:,} nodes: {path}", visitor.page.locator(f'a[href$="/{path}"]').click, text)


def molecule_demo(visitor: Visitor) -> None:
    visitor.open()
    wait(
        visitor, "one click to the molecule demo's results", lambda: visitor.press("Run the molecule demo"), "1. graph"
    )
    visitor.sees("Its nearest training graphs")
    visitor.settle()
    first = visitor.page.locator(".pickable button").first.get_attribute("value")

    def other_gallery() -> None:
        visitor.page.get_by_text("Least anomalous").click()
        visitor.page.locator(f'.pickable button[value="{first}"]').wait_for(state="detached")

    report("a new gallery of 24 graphs", f"{seconds(other_gallery):.2f} s")


def compare(visitor: Visitor) -> None:
    visitor.open("compare")
    wait(visitor, "CVGAD and four baselines on the demo, three seeds", lambda: visitor.press("Compare"), "Finished: 15")


JOURNEYS = (node_demo, cora, molecule_demo, compare, lessons, large)


def main() -> None:
    with chromium() as browser:
        for journey in (own for own in JOURNEYS if own.__name__ in sys.argv[1:] or not sys.argv[1:]):
            with TemporaryDirectory() as home, serve(GADCORE_HOME=home) as (address, _):
                visitor = Visitor(browser, address)
                journey(visitor)
                visitor.page.context.close()


if __name__ == "__main__":
    main()
