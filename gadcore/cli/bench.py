"""gadcore bench."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from gadcore.cli.options import AnomalousClass, Inject, parse_settings, parse_value
from gadcore.errors import GadcoreError
lazy from gadcore.data.injection import Injection
lazy from gadcore.evaluation import bench as benching
lazy from gadcore.evaluation.spec import DataSpec
lazy from gadcore.evaluation.summary import FORMATS, as_markdown
lazy from gadcore.files import check_output
lazy from gadcore.terminal import progress_bar


def bench(
    study: Annotated[str | None, Argument(help="One of the papers' studies. Without it, give --models.")] = None,
    data: Annotated[str | None, Option(help="Sources, with commas between. By default the paper's.")] = None,
    models: Annotated[str | None, Option(help="Detectors, with commas between; or those of a study to run.")] = None,
    settings: Annotated[list[str] | None, Option("--set", help="NAME=VALUE,VALUE,… to try. Repeatable.")] = None,
    seeds: Annotated[int, Option(min=1, max=1000)] = 3,
    preset: Annotated[str, Option(help="quick; full; or paper, with its settings and classes.")] = "paper",
    inject: Inject = None,
    anomalous_class: AnomalousClass = None,
    out: Annotated[Path, Option(help="The folder for the tables and the finished runs.")] = Path("bench-results"),
    jobs: Annotated[int | None, Option(min=1, help="Runs at once. By default, one per core.")] = None,
    scheduler: Annotated[str | None, Option(help="The address of a Dask scheduler to run on.")] = None,
) -> None:
    """Run datasets × detectors × settings × seeds. The same command carries on where a killed one stopped."""
    values = {name: list(map(parse_value, str(text).split(","))) for name, text in parse_settings(settings).items()}
    chosen = benching.choose_study(study, _listed(models), values)
    if not (sources := _listed(data) or chosen.sources):
        raise GadcoreError("Name the data to compare on, as in --data demo,cora.")
    stem = out / (study or "comparison")
    for ending in FORMATS if out.exists() else ():
        check_output(stem.with_suffix(f".{ending}"), inputs=sources)
    injection = Injection(protocol=inject) if inject else None
    with progress_bar() as progress:
        given = [DataSpec(source=name, injection=injection, anomalous_class=anomalous_class) for name in sources]
        specs = [benching.labelled(spec, lambda spec: spec.load(progress), preset == "paper") for spec in given]
        cells = chosen.cells(specs, None if preset == "full" else preset, seeds)
        done = benching.run_study(cells, out, jobs=jobs, scheduler=scheduler, progress=progress)
    summary = benching.write_tables(done, stem)
    sys.stdout.buffer.write(as_markdown(summary).encode())
    failed = summary[summary["error"] != ""]
    for row in failed.itertuples():
        print(f"Failed: {row.method} on {row.data}. {row.error}", file=sys.stderr)
    print(f"The tables are {stem}.csv, .md and .tex.", file=sys.stderr)
    raise Exit(1 if len(failed) else 0)


def _listed(text: str | None) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, (text or "").split(",")))))
