"""The analyses that this browser has stored, to open, rename, download and delete."""

import time
from collections.abc import Callable
from functools import partial
from html import escape

import streamlit as st
from babel.dates import format_timedelta

from absq_core.errors import AbsqError
from absq_core.export import file_name
from absq_core.insights.wording import shortened
from absq_core.readers.wording import counted
from absq_core.runs.store import Entry, StoreError
from page_text import link_button, literal, show_error
from state import selection, session, workspace
from state.address import go_to, open_analysis
from state.work import SECOND

_MOST_RECENT = 3
_LONGEST_NAME = 120


def entries() -> list[Entry]:
    try:
        return workspace.store().entries(workspace.browser())
    except StoreError as error:
        show_error(error)
        return []


def show_recent() -> None:
    """For the first screen."""
    if found := entries():
        with st.card("Your analyses", key="panel-analyses", height="content"):
            show(found[:_MOST_RECENT])
            if len(found) > _MOST_RECENT:
                link_button(f"See all {len(found):,}", partial(go_to, "analyses"), key="links-all")


def show(found: list[Entry]) -> None:
    with st.container(key="analyses", gap=None):
        for entry in found:
            _row(entry)


def offer_as_second() -> None:
    work = workspace.current()
    if others := {one.token: one for one in entries() if one.token != work.token}:
        chosen = work.tokens.get(SECOND)
        st.selectbox(
            "Or compare with another of your analyses",
            others,
            index=None,
            format_func=lambda token: f"{others[token].name} · {_facts(others[token])}",
            placeholder="Choose one",
            **selection.widget("second", chosen if chosen in others else None, _compare_with),
        )


def show_problems() -> None:
    """For the top of every page: whatever was not opened, stored or finished."""
    work = workspace.current()
    if reason := workspace.why_not_opened():
        st.warning(literal(reason), icon=":material/link_off:")
    if (problem := session.take("problem")) and problem != reason:
        show_error(problem)
    if not (work.token or workspace.is_sample()):
        st.warning(
            "This analysis could not be stored, and will be lost when the dashboard stops. "
            "Make room and try again, or save it from the Export page.",
            icon=":material/warning:",
        )
        st.button("Store it now", on_click=_store_now)


def _store_now() -> None:
    workspace.edit("checks", "", lambda now: now)  # since any edit stores it


def _row(entry: Entry) -> None:
    token, is_open = entry.token, entry.token == workspace.current().token
    with st.container(horizontal=True, vertical_alignment="center", key=f"analysis-{token}"):
        tag = ' &nbsp;<span class="tag">Open now</span>' if is_open else ""
        st.html(
            f'<p class="entry"><b dir="auto">{escape(entry.name)}</b>{tag}<br>{_facts(entry)}</p>'
        )
        with st.container(horizontal=True, vertical_alignment="center", width="content"):
            st.button("Open", key=f"open-{token}", on_click=open_analysis, args=(token,))
            if st.button("Rename", key=f"rename-{token}", type="tertiary"):
                _rename(entry)
            st.download_button(
                "Download",
                partial(workspace.store().to_bytes, token),
                file_name(entry.name, suffix="absq"),
                key=f"download-{token}",
                on_click="ignore",
                type="tertiary",
            )
            if st.button("Delete", key=f"delete-{token}", type="tertiary"):
                _delete(entry)


def _facts(entry: Entry) -> str:
    seconds = round(time.time() - entry.changed)
    when = f"{format_timedelta(seconds, threshold=1, locale='en')} ago"
    return f"{counted(entry.reviews, 'review')} · changed {when if seconds >= 60 else 'just now'}"


def _compare_with(token: str | None) -> None:
    with workspace.reporting():
        if token:
            workspace.put_beside(SECOND, workspace.store().open(token), token)
        else:
            workspace.drop(SECOND)


@st.dialog("Rename this analysis")
def _rename(entry: Entry) -> None:
    with st.form("rename", border=False):
        name = st.text_input("Name", entry.name, max(_LONGEST_NAME, len(entry.name)))
        if st.form_submit_button("Save the name", type="primary"):
            _then_close(lambda: workspace.store().rename(workspace.browser(), entry.token, name))


@st.dialog("Delete this analysis?")
def _delete(entry: Entry) -> None:
    st.markdown(
        f"**{literal(shortened(entry.name, _LONGEST_NAME))}** will be removed, with its categories "
        "and checks, and its link will stop working. This cannot be undone."
    )
    with st.container(horizontal=True):
        if st.button("Delete for good", type="primary"):
            _then_close(partial(workspace.delete, entry.token))
        if st.button("Keep it"):
            st.rerun()


def _then_close(act: Callable[[], None]) -> None:
    try:
        act()
    except AbsqError as error:
        show_error(error)
    else:
        st.rerun()
