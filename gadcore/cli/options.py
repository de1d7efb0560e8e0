"""The options that several commands share."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from gadcore.errors import GadcoreError
lazy from gadcore.data.reading import Reading
lazy from gadcore.evaluation.spec import DataSpec

AnomalousClass = Annotated[int | None, Option(help="A collection's anomalous class. The rarest by default.")]
Inject = Annotated[str | None, Option(help="Plant anomalies first: standard or leak-free.")]
Removed = Annotated[Path | None, Option(help="Write each iteration's removed edges here, as CSV.")]
Purified = Annotated[Path | None, Option(help="Write the purified graph here, as .csv or .graphml.")]
ROLES = "id, name, label, class, number, category, text, smiles, graph or ignore"


def source_options(
    source: Annotated[str, Argument(help="A catalogue name, such as demo or cora, or the path of a file.")],
    nodes: Annotated[str | None, Option(help="A node table, with features, names or labels.")] = None,
    label: Annotated[str | None, Option("--label", "--label-column", help="The column with the truth.")] = None,
    anomalous: Annotated[str | None, Option(help="The value in that column that marks an anomaly.")] = None,
    source_column: Annotated[str | None, Option("--source", help="The column with an edge's first end.")] = None,
    target_column: Annotated[str | None, Option("--target", help="The column with its second end.")] = None,
    graph_column: Annotated[str | None, Option("--graph", help="The edge column that names each graph.")] = None,
    id_column: Annotated[str | None, Option("--id", help="The node table's column of ids.")] = None,
    column: Annotated[list[str] | None, Option(help=f"A node column's role, as NAME=ROLE: {ROLES}.")] = None,
    edge_column: Annotated[list[str] | None, Option(help="An edge column's role, as NAME=ROLE.")] = None,
    header: Annotated[bool | None, Option(help="Whether the edge table has a header.")] = None,
    matrix: Annotated[bool | None, Option(help="Whether the table is an adjacency matrix.")] = None,
    ignore_case: Annotated[bool | None, Option(help="Whether ids that differ only in case are one node.")] = None,
    separator: Annotated[str | None, Option(help="One of , ; | tab space.")] = None,
    decimal: Annotated[str | None, Option(help="The decimal mark: . or ,")] = None,
    encoding: Annotated[str | None, Option(help="Such as utf-8 or cp1250.")] = None,
    size: Annotated[int | None, Option(help="The size of a generated demo.")] = None,
    anomalous_class: AnomalousClass = None,
) -> Any:

    def roles(pairs: list[str] | None, **named: str | None) -> dict[str, Any]:
        return parse_settings(pairs, as_typed=True) | {name: role for role, name in named.items() if name}

    reading = Reading(
        columns=roles(column, id=id_column),
        edge_columns=roles(edge_column, source=source_column, target=target_column, graph=graph_column),
        label=label,
        anomalous=anomalous,
        header=header,
        matrix=matrix,
        ignore_case=ignore_case,
        separator=separator,
        decimal=decimal,
        encoding=encoding,
    )
    return DataSpec(source=source, nodes=nodes, reading=reading, size=size, anomalous_class=anomalous_class)


def takes_source(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options of `source_options`, and pass it their `DataSpec` as its first argument."""
    shared, own = (inspect.signature(function).parameters for function in (source_options, command))

    @wraps(command)
    def with_source(**values: Any) -> None:
        command(source_options(**{name: values.pop(name) for name in shared}), **values)

    source, *options = shared.values()
    parameters = [source, *list(own.values())[1:], *options]
    with_source.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    with_source.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return with_source


def parse_value(text: str) -> str | None:
    return None if text.strip().lower() == "none" else text.strip()


def parse_settings(pairs: list[str] | None, as_typed: bool = False) -> dict[str, Any]:
    """The values stay text: the settings know their types."""
    settings: dict[str, Any] = {}
    for pair in pairs or []:
        name, equals, value = pair.rpartition("=")
        if not equals:
            raise GadcoreError(f"A setting is written NAME=VALUE, as in alpha=0.8, not '{pair}'.")
        settings[name if as_typed else name.strip().replace("-", "_")] = parse_value(value)
    return settings
