"""The ranked problems and praise, and putting a problem right."""

from collections.abc import Callable
from functools import partial
from html import escape
from typing import Any

import pandas as pd
import streamlit as st

from absq_core import insights
from absq_core.analysis import Analysis, filing
from absq_core.insights.tables.problems import (
    COUNTS_NOTE,
    GRAVE_NOTE,
    grave_reports,
    tracked_share,
    trend_words,
    wider_shares,
)
from absq_core.insights.wording import percent
from absq_core.readers.wording import counted
from page_text import link_button, literal
from state import session
from state.address import to_evidence
from state.view import View
from widgets import category_edits
from widgets.chart_cards import table_card
from widgets.page_head import undo_button

_FIRST, _MOST, _PRAISE = 8, 30, 5
_EDITING, _ALL = "problem being edited", "all problems"
_LINK: dict[str, Any] = {"type": "tertiary", "size": "small"}


def show_problems(view: View) -> None:
    table = view.memo("problems", lambda: insights.problems(view.analysis, top=_MOST))
    with table_card("Problems", "problems", partial(_for_saving, table)):
        # Not in the card's head, which cuts a long line short on a phone.
        st.caption(COUNTS_NOTE if len(table) else "No two reviews make the same complaint.")
        shown = table if session.get(_ALL) else table[:_FIRST]
        with st.container(key="ranked-problems", gap=None):
            for row in shown.itertuples():
                with st.container(gap=None):
                    _problem(view, row, table["problem"].tolist())
        with st.container(horizontal=True, key="links-problems"):
            if len(shown) < len(table):
                link_button(f"Show all {len(table)}", partial(session.put, _ALL, True), key="all")
            if dismissed := list(view.whole.problem_names.values()).count(""):
                back = _edit("bringing back dismissed problems", Analysis.without_dismissals)
                st.button(f"Bring back {dismissed} dismissed", on_click=back, **_LINK)
            if view.undoable("categories"):
                undo_button(view, "categories", icon=":material/undo:", **_LINK)


def show_praise(view: View) -> None:
    table = view.memo("praise", lambda: insights.problems(view.analysis, None, "positive"))
    _short_list("Praise", "praise", table[:_PRAISE], "positive")


def show_grave(view: View) -> None:
    table = view.memo("grave", lambda: grave_reports(view.analysis))
    _short_list("Rare but serious", "grave", table, "negative", GRAVE_NOTE)


def _short_list(title: str, key: str, table: pd.DataFrame, sentiment: str, note: str = "") -> None:
    if table.empty:
        return
    with (
        table_card(title, key, partial(_for_saving, table), note),
        st.container(key=f"ranked-{key}", gap=None),
    ):
        for row in table.itertuples():
            with st.container(gap=None):
                _heading(key, row, sentiment)
                st.html(_quotes(row.quotes[: 2 if sentiment == "negative" else 1], sentiment))


def _problem(view: View, row: Any, names: list[str]) -> None:
    is_open = session.get(_EDITING) == row.problem
    _heading("problem", row, "negative").button(
        "Close" if is_open else "Edit",
        key=f"edit-{row.Index}",
        on_click=partial(session.put, _EDITING, None if is_open else row.problem),
        **_LINK,
    )
    wider = view.memo("wider shares", partial(wider_shares, view.analysis))
    remarks = [trend_words(row), tracked_share(view.analysis, row.problem), wider.get(row.problem)]
    tags = "".join(f'<span class="tag">{escape(text)}</span> ' for text in remarks if text)
    st.html(_quotes(row.quotes, "negative") + tags)
    if is_open:
        _editor(row.problem, names, is_tracked=bool(remarks[1]))


def _heading(key: str, row: Any, sentiment: str) -> Any:
    line = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
    line.button(
        f"**{literal(row.problem)}**",
        key=f"open-{key}-{row.Index}",
        type="tertiary",
        on_click=partial(to_evidence, None, sentiment, theme=row.problem),
    )
    history = ""
    if key == "problem":
        peak = max(row.history, default=0) or 1
        bars = "".join(f'<i style="--h:{share / peak:.2f}"></i>' for share in row.history)
        history = f'<span class="history" title="Earliest to latest">{bars}</span>'
    count = counted(row.reviews, "review")
    figure = count if key == "grave" else f"about <b>{count}</b> · {percent(row.share)}"
    line.html(f'<p class="count tone-{sentiment}">{history}<span>{figure}</span></p>')
    return line


def _quotes(quotes: list[str], sentiment: str) -> str:
    lines = "".join(f'<p dir="auto">“{escape(quote)}”</p>' for quote in quotes)
    return f'<div class="said tone-{sentiment}">{lines}</div>'


def _editor(name: str, names: list[str], *, is_tracked: bool) -> None:
    def rename(key: str, verb: str) -> None:
        if new := (session.get(key) or "").strip():
            _edit(f"the {verb} of “{name}”", lambda now: now.rename_problem(name, new))()

    def track() -> None:
        session.put(_EDITING, None)
        category_edits.ask(
            f"the tracking of “{name}”",
            lambda now, meanings: filing.tracked(now, name, meanings),
        )

    with st.container(horizontal=True, vertical_alignment="bottom", key="problem-editor"):
        key = f"rename-{name}"
        st.text_input("Rename", name, 80, key=key, on_change=partial(rename, key, "renaming"))
        key, others = f"merge-{name}", [other for other in names if other != name]
        st.selectbox("Merge into", others, None, key=key, on_change=partial(rename, key, "merging"))
        why = "Makes it a category, whose share you can check, compare and follow over time."
        st.button("Track", help=why, disabled=is_tracked, on_click=track)
        dismiss = _edit(f"the dismissal of “{name}”", lambda now: now.dismiss_problem(name))
        st.button("Dismiss", on_click=dismiss)


def _edit(what: str, change: Callable[[Analysis], Analysis]) -> Callable[[], None]:
    def ask() -> None:
        session.put(_EDITING, None)
        category_edits.ask(what, lambda now, _: change(now), reads=False)

    return ask


def _for_saving(table: pd.DataFrame) -> pd.DataFrame:
    return table.drop(columns="history").assign(quotes=table["quotes"].map("\n".join))
