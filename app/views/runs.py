"""Saved runs: reopen, rename, delete, export and import."""

from pathlib import Path

import streamlit as st

from gadcore.data.stored import RUN_ENDING
from gadcore.errors import GadcoreError
from gadcore.evaluation.result import GraphResult
from gadcore.evaluation.run import task_of
from gadcore.files import write_atomically
from gadcore.runs import RunFolder, SavedRun, open_run

from .. import uploads
from ..navigation import page
from ..owner import current_owner, saved_runs
from ..state import desk_for
from ..widgets.text import notice, small_text

PER_PAGE = 8


def show() -> None:
    folder = saved_runs(current_owner())
    listing, beside = st.columns([73, 27], gap="medium")
    with beside:
        st.space(40)
        _import(folder)
        small_text("Every finished run is kept here with its data, until you delete it.")
    with listing:
        st.title("Runs", anchor=False)
        if not (runs := folder.runs()):
            notice("No run has finished yet.")
            st.page_link(page("start"), label="Go to the demos")
            return
        pages = -(-len(runs) // PER_PAGE)
        number = st.number_input(f"Page, of {pages}", 1, pages, width=160) if pages > 1 else 1
        for run in runs[(number - 1) * PER_PAGE :][:PER_PAGE]:
            with st.container(border=True):
                try:
                    _show_run(folder, run)
                except GadcoreError as error:
                    notice(str(error), "error")


def _import(folder: RunFolder) -> None:
    upload = st.file_uploader("Import a run", help=f"A {RUN_ENDING} file")
    if upload and upload.file_id != st.session_state.get("imported"):
        try:
            folder.keep(open_run(uploads.keep(upload)), Path(upload.name).stem, upload.getvalue())
            st.session_state.imported = upload.file_id
        except GadcoreError as error:
            notice(str(error), "error")


def _show_run(folder: RunFolder, run: SavedRun) -> None:
    key, about = run.path.name, run.about
    facts = [
        str(about.get("saved", ""))[:16].replace("T", " "),
        about.get("title") if about.get("title") != run.name else "",
    ]
    facts.append(f"AUC {about['auc']:.3f}" if isinstance(about.get("auc"), float) else "")
    with st.container(horizontal=True, vertical_alignment="center"):
        small_text(run.name, run.problem or " · ".join(map(str, filter(None, facts))))
        opened = st.button("Open", type="primary", disabled=bool(run.problem), key=f"open-{key}")
        st.download_button("Export", run.path.read_bytes, run.path.name, on_click="ignore", key=f"export-{key}")
        with st.popover("Rename", key=f"rename-{key}"):
            name = st.text_input("Name", run.name, key=f"name-{key}")
        with st.popover("Delete", key=f"delete-{key}"):
            st.button("Delete it for good", on_click=run.path.unlink, args=(True,), key=f"sure-{key}")
    if name.strip() != run.name and folder.rename(run, name) != run.path:
        st.rerun()
    if opened:
        _open(run)


def _open(run: SavedRun) -> None:
    """From a copy, so that renaming or deleting the run takes nothing from the pages that show it."""
    copy = uploads.place_for(run.name + RUN_ENDING, (run.path.name, run.path.stat().st_mtime_ns))
    write_atomically(copy, run.path.read_bytes())
    result = open_run(copy)
    desk_for(task_of(result.data)).show(result)
    st.switch_page(
        page("graph_results" if isinstance(result, GraphResult) else "purification" if result.trace else "scores")
    )
