"""The named datasets: where their files are, and what their papers publish. The facts are in `catalogue.json`."""

import json
from importlib.resources import files
from typing import Any, Literal

from pydantic import BaseModel


class Dataset(BaseModel, frozen=True):
    title: str
    task: Literal["node", "graph"]
    format: Literal["generated", "planetoid", "mat", "pt", "tu"]
    summary: str
    credit: str = ""
    address: str = ""  # of the folder that holds the files, at a fixed commit
    folder: str = ""  # under GADCORE_DATA and under the cache
    files: dict[str, str] = {}  # name: "sha256:…", or "git:…" for a git blob id
    remote_names: dict[str, str] = {}  # where a file has another name at the address
    cliques: int | None = None  # in the published injection
    paper_class: int | None = None  # the one that the paper counts as anomalous
    label_names: str = ""  # of a collection's nodes: "0=C 1=O …"
    published_settings: dict[str, dict[str, Any]] = {}  # by detector
    published_auc: dict[str, float] = {}  # by detector

    def address_of(self, name: str) -> str:
        return self.address + self.remote_names.get(name, name.replace("/raw/", "/"))


CATALOGUE = {
    name: Dataset(**facts)
    for name, facts in json.loads(files("gadcore.data").joinpath("catalogue.json").read_bytes()).items()
}


def dataset_names(task: str) -> list[str]:
    return [name for name, dataset in CATALOGUE.items() if dataset.task == task]
