"""Twenty browsers on one shared server, for 200 runs: python -m benchmarks.classroom_speed"""

import time
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from benchmarks.timing import report, seconds
from tests.browser.driver import Visitor, chromium, serve

STUDENTS, ROUNDS = 20, 10


def memory(server: Any) -> str:
    process = psutil.Process(server.pid)
    return ", ".join(f"{own.memory_info().rss / 1e9:.2f} GB" for own in (process, *process.children()))


def answer_time(visitor: Visitor, path: str, text: str) -> float:
    link = visitor.page.locator(f'[data-testid=stSidebarNav] a[href$="/{path}"]')
    return seconds(lambda: link.dispatch_event("click")) + seconds(lambda: visitor.sees(text))


def main() -> None:
    with (
        chromium() as browser,
        TemporaryDirectory() as home,
        serve(GADCORE_HOME=home, GADCORE_SHARED="1") as (address, server),
    ):
        *students, bystander = (Visitor(browser, address) for _ in range(STUDENTS + 1))
        for visitor in (*students, bystander):
            visitor.open()
        started = time.perf_counter()
        for student in students:
            student.page.get_by_role("button", name="Run the demo").dispatch_event("click")
        for student in students:
            student.page.locator('button[aria-label="Iteration 5"]:enabled').wait_for(timeout=120_000)
        report("all click Run the demo, until all have its last iteration", f"{time.perf_counter() - started:.1f} s")
        for student in students:
            answer_time(student, "train", "Finished in")

        waits = []
        for number in range(ROUNDS):
            for seed, student in enumerate(students, 1 + number * STUDENTS):
                field = student.page.locator('input[aria-label="Seed"]')
                field.fill(str(seed))
                field.press("Enter")
            for student in students:
                student.page.get_by_role("button", name="Train again").dispatch_event("click")
            waits += [answer_time(bystander, "runs", "No run has"), answer_time(bystander, "scores", "Nothing has")]
            for student in students:
                student.page.get_by_role("button", name="Train again").wait_for(state="detached")
                student.page.get_by_text("Finished in").wait_for(timeout=120_000)
            if number in (0, ROUNDS // 2 - 1, ROUNDS - 1):
                report(f"memory of the server and its workers after {(number + 1) * STUDENTS} runs", memory(server))
        report("a page switch while they train: median, worst", f"{median(waits):.2f} s, {max(waits):.2f} s")


if __name__ == "__main__":
    main()
