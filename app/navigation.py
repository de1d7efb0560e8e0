"""The pages, and the frame around them."""

import logging
from functools import partial
from importlib import import_module
from typing import Any

import streamlit as st
from gadcore.assets import asset_text

from gadcore.errors import GadcoreError
from gadcore.registry import Task

from . import owner, warm_up
from .widgets.text import notice

# section: {module in views/: title}
SECTIONS = {
    "": {"start": "Start"},
    "Anomalous nodes": {"data": "Data", "train": "Train", "purification": "Purification", "scores": "Scores"},
    "Anomalous graphs": {"graph_data": "Data", "graph_train": "Train", "graph_results": "Results"},
    "More": {"compare": "Compare", "runs": "Runs"},
}


def page(name: str) -> Any:
    title = next(titles[name] for titles in SECTIONS.values() if name in titles)
    return st.Page(partial(_show_page, name), title=title, url_path=name.replace("_", "-"), default=name == "start")


def task_page(task: Task, name: str) -> Any:
    return page(name if task == "node" else f"graph_{name}")


def show_app() -> None:
    st.set_page_config(page_icon=asset_text("logo.svg"), layout="wide", initial_sidebar_state=200)
    st.html(f"<style>{asset_text('app.css')}</style>")
    st.logo(asset_text("logo.svg"), size="large")
    chosen = st.navigation({section: list(map(page, titles)) for section, titles in SECTIONS.items()}, expanded=True)
    owner.remember_visitor()
    chosen.run()
    warm_up.start()


def _show_page(name: str) -> None:
    """Pages are imported when first opened, so that the first one is drawn without the others' libraries."""
    try:
        import_module(f"gadcore.app.views.{name}").show()
    except GadcoreError as error:
        notice(str(error), "error")
    except Exception:
        logging.getLogger("gadcore").exception("The page %s failed", name)
        notice("This page failed, through a fault in gadcore. The server's terminal has the details.", "error")
