"""Keeps the page, the token and the selection in the address, for reloads, links and Back."""

from typing import Any

import streamlit as st

from state import selection, session, workspace

_TOKEN, _SELECTION = "analysis", "show"


def read(page: str) -> None:
    session.put("page", page)
    if workspace.current() is None:
        selection.restore(st.query_params.get(_SELECTION, ""))
    workspace.enter(st.query_params.get(_TOKEN, ""))


def write() -> None:
    """After Back or Forward the address has the last word on the selection, never on the token."""
    token, text = workspace.current().token, selection.to_text(selection.current())
    with st.container(key="address"):
        found_token, found_text = _parameter(_TOKEN, token), _parameter(_SELECTION, text)
    if found_text != text:
        selection.restore(found_text)
    if found_token != token:
        st.rerun()


def _parameter(name: str, value: str) -> str:
    # A hidden widget, because only a widget's parameter stays in the address from page to page.
    session.put(name, value)
    return st.text_input(name, key=name, bind="query-params")


def go_to(page: str, **changes: Any) -> None:
    """For a callback: change the selection, and show it on that page."""
    selection.select(**changes)
    session.put("destination", page)


def open_analysis(token: str) -> None:
    """For a callback: show a stored analysis, from its first page."""
    with workspace.reporting():
        workspace.switch_to(token)
        selection.reset()
        go_to("overview")


def take_destination() -> str | None:
    return session.take("destination")


def to_evidence(category: str | None, sentiment: str | None = None, **changes: Any) -> None:
    """From any figure to the sentences behind it."""
    fresh = {"category": category, "sentiment": sentiment or None, "theme": None, "search": ""}
    go_to("evidence", **fresh | changes)
