"""The pages, and the frame around them."""

import logging
from functools import partial
from importlib import import_module
from typing import Any

import streamlit as st
from gadcore.assets import asset_text

from gadcore.errors import GadcoreError
from gadcore.registry import Task

from . import address, owner, presenter, warm_up
from .widgets.text import notice

# section: {module in views/: title}
SECTIONS = {
    "": {"start": "Start", "learn": "Learn"},
    "Anomalous nodes": {
        "data": "Data",
        "train": "Train",
        "purification": "Purification",
        "scores": "Scores",
        "explain": "Explain",
        "side_by_side": "Side by side",
    },
    "Anomalous graphs": {"graph_data": "Data", "graph_train": "Train", "graph_results": "Results"},
    "More": {"compare": "Compare", "runs": "Runs"},
}
TASKS: dict[str, Task] = {"Anomalous nodes": "node", "Anomalous graphs": "graph"}


def page(name: str) -> Any:
    title = next(titles[name] for titles in SECTIONS.values() if name in titles)
    return st.Page(partial(_show_page, name), title=title, url_path=name.replace("_", "-"), default=name == "start")


def task_page(task: Task, name: str) -> Any:
    return page(name if task == "node" else f"graph_{name}")


def show_app() -> None:
    address.begin()
    sidebar: Any = "collapsed" if presenter.is_presenting() else 200
    st.set_page_config(page_icon=asset_text("logo.svg"), layout="wide", initial_sidebar_state=sidebar)
    st.html(f"<style>{asset_text('app.css')}</style>")
    with st.container(key="invisible-keys"):
        st.html(f"<script>{asset_text('keys.js')}</script>", unsafe_allow_javascript=True)
    st.logo(asset_text("logo.svg"), size="large")
    chosen = st.navigation({section: list(map(page, titles)) for section, titles in SECTIONS.items()}, expanded=True)
    owner.remember_visitor()
    presenter.show_switch()
    chosen.run()
    warm_up.start()


def _show_page(name: str) -> None:
    """Pages are imported when first opened, so that the first one is drawn without the others' libraries."""
    task = next(TASKS.get(section) for section, titles in SECTIONS.items() if name in titles)
    is_form = name.endswith(("data", "train"))
    try:
        with st.container(key="link-problem"):
            if task:
                address.follow_link(task, is_form)
        import_module(f"gadcore.app.views.{name}").show()
        address.write(task, is_form)
    except GadcoreError as error:
        notice(str(error), "error")
    except Exception:
        logging.getLogger("gadcore").exception("The page %s failed", name)
        notice("This page failed, through a fault in gadcore. The server's terminal has the details.", "error")
