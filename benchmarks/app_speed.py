"""Waiting times in the app, in Chromium, each journey on a fresh server: python -m benchmarks.app_speed"""

from collections.abc import Callable
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.timing import report, seconds
from tests.browser.driver import Visitor, chromium, serve

ONE_STEP = """new Promise((done) => {
  const started = performance.now();
  view.stepTo(%d);
  view.stage.querySelector("canvas").getContext("2d").getImageData(0, 0, 1, 1);  // waits for the pixels
  requestAnimationFrame(() => done(performance.now() - started));
})"""


def wait(visitor: Visitor, what: str, action: Callable[[], object], until: str) -> None:
    def both() -> None:
        action()
        visitor.sees(until)

    report(what, f"{seconds(both):.2f} s")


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


JOURNEYS = (node_demo, cora, molecule_demo, compare)


def main() -> None:
    with chromium() as browser:
        for journey in JOURNEYS:
            with TemporaryDirectory() as home, serve(GADCORE_HOME=home) as (address, _):
                visitor = Visitor(browser, address)
                journey(visitor)
                visitor.page.context.close()


if __name__ == "__main__":
    main()
