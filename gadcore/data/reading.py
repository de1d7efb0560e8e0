"""How to read a user's files, where the user says so; and what was understood of them."""

from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from gadcore.settings import Settings

Role = Literal[
    "source", "target", "graph", "smiles", "id", "name", "label", "class", "number", "category", "text", "ignore"
]
Roles = dict[str, Role]


class Reading(Settings):
    """All that is left unset is worked out from the files."""

    columns: Roles = Field(default_factory=dict)  # of the node table, or of a table of molecules
    edge_columns: Roles = Field(default_factory=dict)
    label: str | None = None  # the column with the truth, in whichever table holds it
    anomalous: str | None = Field(None, title="Value of an anomaly", description="In the label column.")
    header: bool | None = Field(None, title="First row is a header", description="Of the edge table.")
    matrix: bool | None = Field(None, title="An adjacency matrix", description="Or else a table of edges.")
    ignore_case: bool | None = Field(None, title="Ignore letter case in ids", description="Ann is then ann.")
    separator: Literal[",", ";", "tab", "|", "space"] | None = Field(None, title="Separator")
    decimal: Literal[".", ","] | None = Field(None, title="Decimal mark")
    encoding: str | None = Field(None, title="Encoding", description="Such as utf-8, cp1250 or mac-roman.")


@dataclass(frozen=True)
class Preview:
    """One table, as it was understood."""

    title: str
    setting: str  # the field of `Reading` that corrects its roles
    roles: dict[str, str]  # of its first columns
    rows: list[list[str]]
