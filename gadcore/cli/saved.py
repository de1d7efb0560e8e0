"""gadcore report and gadcore export, and the writing of a run's files."""

import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from gadcore.cli.options import Purified, Removed
from gadcore.errors import GadcoreError
from gadcore.files import check_output, write_atomically
lazy from gadcore.evaluation import exports
lazy from gadcore.evaluation.tables import to_csv
lazy from gadcore.paths import runs_folder
lazy from gadcore.runs import RunFolder, open_run
lazy from gadcore.viz.report import report_html

Run = Annotated[str, Argument(help="A .gadcore file, or the name of a run that the app saved.")]


def report(run: Run, out: Annotated[Path, Option(help="The HTML file to write.")] = Path("report.html")) -> None:
    """Write a saved run as one HTML file that works offline."""
    write_atomically(out, report_html(_opened(run, [out])).encode())


def export(
    run: Run,
    out: Annotated[Path | None, Option(help="Write the scores here, not to standard output.")] = None,
    removed: Removed = None,
    purified: Purified = None,
) -> None:
    """Write a saved run's scores, its removed edges or its purified graph."""
    result = _opened(run, [out, removed, purified])
    write_edges(result, removed, purified)
    if out or not (removed or purified):
        write_scores(result.table(), out)


def _opened(run: str, outputs: list[Path | None]) -> Any:
    path = Path(run).expanduser()
    if not path.exists():
        path = next((saved.path for saved in RunFolder(runs_folder()).runs() if saved.name == run), path)
    check_outputs(outputs, [path])
    return open_run(path)


def check_outputs(outputs: list[Path | None], inputs: list[Path]) -> None:
    given = list(filter(None, outputs))
    if len({path.resolve() for path in given}) < len(given):
        raise GadcoreError("Two outputs have the same name. Give each its own.")
    for path in given:
        check_output(path, inputs)


def write_scores(table: Any, out: Path | None) -> None:
    if out:
        write_atomically(out, to_csv(table).encode())
    else:
        sys.stdout.buffer.write(to_csv(table).encode())


def write_edges(result: Any, removed: Path | None, purified: Path | None) -> None:
    if removed:
        write_atomically(removed, exports.removed_csv(exports.purifying(result)).encode())
    if purified:
        as_text = exports.purified_graphml if purified.suffix.lower() == ".graphml" else exports.purified_csv
        write_atomically(purified, as_text(exports.purifying(result)).encode())
