"""Whose work this is. On loopback there is one local user; on a shared server, each browser keeps a random token."""

import os
import re
import secrets

import streamlit as st

from gadcore.paths import runs_folder
lazy from gadcore.data.graph import digest
lazy from gadcore.runs import RunFolder

COOKIE = "gadcore_owner"
_KEEP_COOKIE = f"""export default ({{ data }}) => {{
  document.cookie = `{COOKIE}=${{data}}; path=/; max-age=31536000; SameSite=Strict`;
}};"""


def is_shared() -> bool:
    """`GADCORE_SHARED` is for a server on loopback that a proxy opens to others."""
    on_loopback = st.get_option("server.address") in ("127.0.0.1", "localhost", "::1")
    return bool(os.environ.get("GADCORE_SHARED")) or not on_loopback


def current_owner() -> str:
    if not is_shared():
        return "local"
    if "owner" not in st.session_state:
        token = str(st.context.cookies.get(COOKIE, ""))
        st.session_state.owner = token if re.fullmatch("[0-9a-f]{32}", token) else secrets.token_hex(16)
    return st.session_state.owner


def saved_runs(owner: str) -> RunFolder:
    """The folder's name does not give the token away."""
    return RunFolder(runs_folder() if owner == "local" else runs_folder() / "visitors" / digest(owner))


def remember_visitor() -> None:
    if is_shared():
        with st.container(key="invisible"):
            st.components.v2.component("owner_cookie", js=_KEEP_COOKIE)(data=current_owner())
