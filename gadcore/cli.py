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


@cli.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def app(context: typer.Context) -> None:
    """Open the app. Options such as --server.port 8600 go to Streamlit."""
    from importlib.resources import files

    from streamlit.web.cli import main as streamlit

    streamlit(["run", str(files("gadcore.app") / "main.py"), *context.args], prog_name="streamlit")


@cli.command()
def info(source: Source, size: Size = None, as_json: Annotated[bool, typer.Option("--json")] = False) -> None:
    """Say what a source holds, and what was changed in reading it."""
    from gadcore.evaluation.spec import DataSpec
    from gadcore.terminal import progress_bar

    with progress_bar() as progress:
        facts = DataSpec(source=source, size=size).load(progress).summary()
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
    model: Annotated[str, typer.Option(help="The detector's name.")] = "cvgad",
    preset: Annotated[str | None, typer.Option(help="quick, or paper for the dataset's published settings.")] = None,
    seed: int = 0,
    out: Annotated[Path | None, typer.Option(help="Write the CSV here, not to standard output.")] = None,
    settings: Annotated[list[str] | None, typer.Option("--set", help="A setting, as NAME=VALUE. Repeatable.")] = None,
    inject: Annotated[str | None, typer.Option(help="Plant anomalies first: standard or leak-free.")] = None,
    size: Size = None,
) -> None:
    """Score every node, and write id,score,rank,flagged."""
    from gadcore.data.injection import Injection
    from gadcore.evaluation.run import run
    from gadcore.evaluation.spec import DataSpec, RunSpec
    from gadcore.evaluation.tables import to_csv
    from gadcore.files import check_output, write_atomically
    from gadcore.terminal import progress_bar

    data = DataSpec(source=source, size=size, injection=Injection(protocol=inject, seed=seed) if inject else None)
    spec = RunSpec(data=data, detector=model.lower(), preset=preset, settings=parse_settings(settings), seed=seed)
    if out:
        check_output(out, inputs=[source])
    with progress_bar() as progress:
        result = run(spec, progress=progress)
    csv = to_csv(result.table()).encode()
    if out:
        write_atomically(out, csv)
    else:
        sys.stdout.buffer.write(csv)
    print(*result.report(), sep="\n", file=sys.stderr)


def parse_settings(pairs: list[str] | None) -> dict[str, Any]:
    """The values stay text: the detector's settings know their types."""
    settings: dict[str, Any] = {}
    for pair in pairs or []:
        name, equals, value = pair.partition("=")
        if not equals:
            raise GadcoreError(f"A setting is written NAME=VALUE, as in alpha=0.8, not '{pair}'.")
        settings[name.strip().replace("-", "_")] = None if value.lower() == "none" else value.strip()
    return settings


def main() -> None:
    try:
        cli(prog_name="gadcore")
    except GadcoreError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
