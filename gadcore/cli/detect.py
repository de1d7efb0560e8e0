"""gadcore info, and gadcore detect."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from gadcore.cli.options import Inject, Purified, Removed, parse_settings, takes_source
from gadcore.cli.saved import check_outputs, write_edges, write_scores
from gadcore.errors import GadcoreError
lazy from gadcore.data.injection import Injection
lazy from gadcore.evaluation.protocols import Protocol
lazy from gadcore.evaluation.result import GraphResult
lazy from gadcore.evaluation.run import check_task, run, task_of
lazy from gadcore.evaluation.spec import RunSpec
lazy from gadcore.evaluation.tables import score_table
lazy from gadcore.registry import DEFAULT_DETECTORS
lazy from gadcore.runs import open_run, save_run
lazy from gadcore.terminal import progress_bar


@takes_source
def info(data: Any, as_json: Annotated[bool, Option("--json")] = False) -> None:
    """Say what a source holds, how its columns were understood, and what was changed in reading it."""
    with progress_bar() as progress:
        loaded = data.load(progress)
    facts, columns = loaded.summary(), {preview.setting: preview.roles for preview in loaded.previews}
    if as_json:
        print(json.dumps(facts | columns))
        return
    notes = facts.pop("notes")
    lines = [f"{name + ':':<11}{'no labels' if value is None else format(value, ',')}" for name, value in facts.items()]
    lines += [
        f"{'columns:':<11}{', '.join(f'{name} ({role})' for name, role in own.items())}" for own in columns.values()
    ]
    sys.stdout.buffer.write("\n".join([*lines, *(f"{'note:':<11}{note}" for note in notes), ""]).encode())


@takes_source
def detect(
    data: Any,
    model: Annotated[str | None, Option(help="The detector. By default, the best measured.")] = None,
    preset: Annotated[str | None, Option(help="quick, or paper for the dataset's published settings.")] = None,
    seed: int = 0,
    out: Annotated[Path | None, Option(help="Write the CSV here, not to standard output.")] = None,
    save: Annotated[Path | None, Option(help="Keep the whole run in this .gadcore file.")] = None,
    removed: Removed = None,
    purified: Purified = None,
    trained: Annotated[Path | None, Option(help="Score a collection with this saved run's models.")] = None,
    settings: Annotated[list[str] | None, Option("--set", help="A setting, as NAME=VALUE. Repeatable.")] = None,
    inject: Inject = None,
    plant: Annotated[list[str] | None, Option(help="A setting of the injection, as NAME=VALUE.")] = None,
    edit: Annotated[
        list[str] | None, Option(help="link:A:B, cut:A:B or copy:A:B, by node numbers. Repeatable.")
    ] = None,
    split: Annotated[str, Option(help="For a collection: 5-fold, cross-fit (no labels) or given.")] = "5-fold",
    share: Annotated[list[str] | None, Option(help="train_share, train_anomalies or test_anomalies=VALUE.")] = None,
) -> None:
    """Score every node of a graph, or every graph of a collection, and write id,score,rank,flagged."""
    if inject or plant:
        data = data.replace(
            injection=Injection(**{"protocol": inject or "standard", "seed": seed} | parse_settings(plant))
        )
    data = data.replace(edits=[own.split(":") for own in edit or ()])
    protocol = Protocol(**{"split": split} | parse_settings(share))
    spec = RunSpec(data=data, preset=preset, settings=parse_settings(settings), protocol=protocol, seed=seed)
    check_outputs([out, save, removed, purified], [*data.paths, *filter(None, [trained])])
    if trained:
        if model or preset or settings or save or removed or purified:
            raise GadcoreError("--trained scores with the saved run's own detector, and writes only the scores.")
        write_scores(_scored_by(trained, data), out)
        return
    if (removed or purified) and (model := model or "cvgad").lower() != "cvgad":
        raise GadcoreError(f"{model} removes no edges. Only cvgad does.")
    with progress_bar() as progress:
        loaded = data.load(progress)
        spec = spec.replace(detector=(model or DEFAULT_DETECTORS[task_of(loaded)]).lower())
        result = run(spec, progress=progress, loaded=loaded)
    write_scores(result.table(), out)
    if save:
        save_run(result, save)
    write_edges(result, removed, purified)
    print(*result.report(), sep="\n", file=sys.stderr)


def _scored_by(trained: Path, data: Any) -> Any:
    if not isinstance(result := open_run(trained), GraphResult):
        raise GadcoreError("Only a run on a collection scores new graphs. A node-level run belongs to its one graph.")
    check_task(result.spec.detector, graphs := data.load())
    print(*graphs.notes, f"Scored by {result.spec.title}.", sep="\n", file=sys.stderr)
    return score_table(graphs.ids, result.score(graphs), result.settings["contamination"])
