"""The command line. Each command imports what it needs, so that `--help` answers at once."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from gadcore.errors import GadcoreError

cli = typer.Typer(
    help="Graph anomaly detection that you can watch at work.",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)

Source = Annotated[str, typer.Argument(help="A catalogue name, such as demo or cora, or the path of a file.")]
Size = Annotated[int | None, typer.Option(help="The size of a generated demo.")]
AnomalousClass = Annotated[int | None, typer.Option(help="A collection's anomalous class. The rarest by default.")]


@cli.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def app(context: typer.Context) -> None:
    """Open the app. Options such as --server.port 8600 go to Streamlit."""
    from importlib.resources import files

    from streamlit.web.cli import main as streamlit

    streamlit(["run", str(files("gadcore.app") / "main.py"), *context.args], prog_name="streamlit")


@cli.command()
def info(
    source: Source,
    size: Size = None,
    anomalous_class: AnomalousClass = None,
    as_json: Annotated[bool, typer.Option("--json")] = False,
) -> None:
    """Say what a source holds, and what was changed in reading it."""
    from gadcore.evaluation.spec import DataSpec
    from gadcore.terminal import progress_bar

    with progress_bar() as progress:
        facts = DataSpec(source=source, size=size, anomalous_class=anomalous_class).load(progress).summary()
    if as_json:
        print(json.dumps(facts))
        return
    notes = facts.pop("notes")
    for name, value in facts.items():
        print(f"{name + ':':<11}{'no labels' if value is None else format(value, ',')}")
    for note in notes:
        print(f"{'note:':<11}{note}")


@cli.command()
def detect(
    source: Source,
    model: Annotated[str | None, typer.Option(help="The detector. By default, the best measured.")] = None,
    preset: Annotated[str | None, typer.Option(help="quick, or paper for the dataset's published settings.")] = None,
    seed: int = 0,
    out: Annotated[Path | None, typer.Option(help="Write the CSV here, not to standard output.")] = None,
    settings: Annotated[list[str] | None, typer.Option("--set", help="A setting, as NAME=VALUE. Repeatable.")] = None,
    inject: Annotated[str | None, typer.Option(help="Plant anomalies first: standard or leak-free.")] = None,
    size: Size = None,
    anomalous_class: AnomalousClass = None,
    split: Annotated[str, typer.Option(help="For a collection: 5-fold, cross-fit (no labels) or given.")] = "5-fold",
) -> None:
    """Score every node of a graph, or every graph of a collection, and write id,score,rank,flagged."""
    from gadcore.data.injection import Injection
    from gadcore.evaluation.protocols import Protocol
    from gadcore.evaluation.run import run, task_of
    from gadcore.evaluation.spec import DataSpec, RunSpec
    from gadcore.evaluation.tables import to_csv
    from gadcore.files import check_output, write_atomically
    from gadcore.registry import DEFAULT_DETECTORS
    from gadcore.terminal import progress_bar

    injection = Injection(protocol=inject, seed=seed) if inject else None
    data = DataSpec(source=source, size=size, anomalous_class=anomalous_class, injection=injection)
    spec = RunSpec(
        data=data, preset=preset, settings=parse_settings(settings), protocol=Protocol(split=split), seed=seed
    )
    if out:
        check_output(out, inputs=[source])
    with progress_bar() as progress:
        loaded = data.load(progress)
        spec = spec.replace(detector=(model or DEFAULT_DETECTORS[task_of(loaded)]).lower())
        result = run(spec, progress=progress, loaded=loaded)
    csv = to_csv(result.table()).encode()
    if out:
        write_atomically(out, csv)
    else:
        sys.stdout.buffer.write(csv)
    print(*result.report(), sep="\n", file=sys.stderr)


@cli.command()
def bench(
    study: Annotated[str | None, typer.Argument(help="One of the papers' studies. Without it, give --models.")] = None,
    data: Annotated[str | None, typer.Option(help="Sources, with commas between. By default the paper's.")] = None,
    models: Annotated[
        str | None, typer.Option(help="Detectors, with commas between; or those of a study to run.")
    ] = None,
    settings: Annotated[list[str] | None, typer.Option("--set", help="NAME=VALUE,VALUE,… to try. Repeatable.")] = None,
    seeds: Annotated[int, typer.Option(min=1, max=1000)] = 3,
    preset: Annotated[str, typer.Option(help="quick; full; or paper, with its settings and classes.")] = "paper",
    inject: Annotated[str | None, typer.Option(help="Plant anomalies first: standard or leak-free.")] = None,
    anomalous_class: AnomalousClass = None,
    out: Annotated[Path, typer.Option(help="The folder for the tables and the finished runs.")] = Path("bench-results"),
    jobs: Annotated[int | None, typer.Option(min=1, help="Runs at once. By default, one per core.")] = None,
    scheduler: Annotated[str | None, typer.Option(help="The address of a Dask scheduler to run on.")] = None,
) -> None:
    """Run datasets × detectors × settings × seeds. The same command carries on where a killed one stopped."""
    from gadcore.data.injection import Injection
    from gadcore.evaluation import bench as benching
    from gadcore.evaluation.spec import DataSpec
    from gadcore.evaluation.summary import FORMATS, as_markdown
    from gadcore.files import check_output
    from gadcore.terminal import progress_bar

    values = {name: list(map(_value, str(text).split(","))) for name, text in parse_settings(settings).items()}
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
    raise typer.Exit(1 if len(failed) else 0)


def _listed(text: str | None) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, (text or "").split(",")))))


def _value(text: str) -> str | None:
    return None if text.strip().lower() == "none" else text.strip()


def parse_settings(pairs: list[str] | None) -> dict[str, Any]:
    """The values stay text: the detector's settings know their types."""
    settings: dict[str, Any] = {}
    for pair in pairs or []:
        name, equals, value = pair.partition("=")
        if not equals:
            raise GadcoreError(f"A setting is written NAME=VALUE, as in alpha=0.8, not '{pair}'.")
        settings[name.strip().replace("-", "_")] = _value(value)
    return settings


def main() -> None:
    try:
        cli(prog_name="gadcore")
    except GadcoreError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
