"""The command line. Its imports are lazy, so that `--help` answers at once."""

import sys
lazy from importlib.resources import files

import typer
lazy from streamlit.web.cli import main as streamlit

from gadcore.cli.bench import bench
from gadcore.cli.detect import detect, info
from gadcore.cli.saved import export, report
from gadcore.errors import GadcoreError

cli = typer.Typer(
    help="Graph anomaly detection that you can watch at work.",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


@cli.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def app(context: typer.Context) -> None:
    """Open the app. Options such as --server.port 8600 go to Streamlit."""
    streamlit(["run", str(files("gadcore.app") / "main.py"), *context.args], prog_name="streamlit")


for command in (info, detect, bench, report, export):
    cli.command()(command)


def main() -> None:
    try:
        cli(prog_name="gadcore")
    except GadcoreError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
