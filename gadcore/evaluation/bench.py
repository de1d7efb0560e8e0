"""Run a study on some sources, and write its tables."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from gadcore.data.injection import Injection
from gadcore.errors import GadcoreError, unknown_name
from gadcore.evaluation.grid import run_grid
from gadcore.evaluation.papers import STUDIES
from gadcore.evaluation.spec import DataSpec
from gadcore.evaluation.study import Cell, Study, comparison
from gadcore.evaluation.summary import FORMATS, Done, summarise
from gadcore.files import write_atomically
from gadcore.progress import OnProgress, Progress


def choose_study(name: str | None, detectors: Sequence[str], settings: dict[str, list[Any]]) -> Study:
    """A paper's study, cut down to some detectors if any are named; or else those detectors with these settings."""
    if name is None:
        if not detectors:
            raise GadcoreError(f"Name the detectors with --models, or one of the studies: {', '.join(STUDIES)}.")
        return comparison(detectors, settings)
    if name not in STUDIES:
        raise unknown_name("study", name, STUDIES)
    if settings:
        raise GadcoreError("A paper's study fixes its settings. Leave out --set, or the study's name.")
    study, wanted = STUDIES[name], [detector.lower() for detector in detectors]
    present = dict.fromkeys(arm.detector for arm in study.arms)
    if absent := [detector for detector in wanted if detector not in present]:
        raise unknown_name("detector for this study,", absent[0], present)
    return study._replace(arms=[arm for arm in study.arms if arm.detector in (wanted or present)])


def labelled(data: DataSpec, load: Callable[[DataSpec], Any], paper_class: bool) -> DataSpec:
    """The data with anomalies to find. A benchmark without labels gets the standard injection."""
    dataset = data.dataset
    try:
        has_labels = load(data).y is not None
    except GadcoreError:
        if dataset is None or data.injection:
            raise
        return data  # a failed download costs only its own rows
    if has_labels:
        is_open = paper_class and data.anomalous_class is None
        return data.replace(anomalous_class=dataset.paper_class) if dataset and is_open else data
    if dataset is None:
        raise GadcoreError(f"{data.source} has no anomaly labels to compare on. Plant some with --inject standard.")
    return data.replace(injection=Injection())


def run_study(
    cells: Sequence[Cell],
    folder: Path,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: OnProgress | None = None,
) -> Done:
    """Finished cells are kept in `folder`, so the same call carries on where a killed one stopped."""
    specs = {cell.spec.model_dump_json(): cell.spec for cell in cells}
    for cell in cells:
        cell.spec.build_detector()  # a bad setting is refused before any work
    records = {}
    report = progress or (lambda _: None)
    report(Progress(f"0 of {len(specs)} runs", 0))
    for spec, record in run_grid(specs.values(), folder / "cells", jobs=jobs, scheduler=scheduler):
        records[spec.model_dump_json()] = record
        report(Progress(f"{len(records)} of {len(specs)} runs", len(records) / len(specs)))
    return [(cell, records[cell.spec.model_dump_json()]) for cell in cells]


def write_tables(done: Done, stem: Path) -> pd.DataFrame:
    summary = summarise(done)
    for ending, as_text in FORMATS.items():
        write_atomically(stem.with_suffix(f".{ending}"), as_text(summary).encode())
    return summary
