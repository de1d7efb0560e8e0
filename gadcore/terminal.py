"""A progress bar on standard error, for terminals."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress as rich
from rich.console import Console

from gadcore.progress import OnProgress, Progress


@contextmanager
def progress_bar() -> Iterator[OnProgress]:
    """A callback that draws its reports. It draws nothing before the first, and clears itself at the end."""
    console = Console(stderr=True)
    bar = rich.Progress(
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.TaskProgressColumn(),
        rich.TimeRemainingColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not (console.is_terminal or console.is_jupyter),
    )
    task = bar.add_task("", total=1.0)

    def show(report: Progress) -> None:
        bar.update(task, description=report.stage, completed=report.fraction)
        bar.start()

    try:
        yield show
    finally:
        if bar.live.is_started:
            bar.stop()
