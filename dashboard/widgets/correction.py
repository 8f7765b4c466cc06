"""Putting right what the user has come across, and taking any answer back."""

from collections.abc import Callable, Mapping
from functools import partial
from html import escape
from math import ceil
from typing import Any

import pandas as pd
import streamlit as st

from absq_core.analysis import Analysis
from absq_core.analysis.checks.answers import ANSWERS, NO_OPINION
from absq_core.analysis.checks.history import COMPLAINT
from absq_core.categories.codes import category_name
from absq_core.insights.wording import shortened
from absq_core.runs.store import Change
from page_text import literal, page_of
from state import session
from state.view import View

ANSWER_NAMES = {name: name.capitalize() for name in ANSWERS} | {NO_OPINION: "Not an opinion"}
_PAGE_SIZE = 8


def opinion_categories(analysis: Analysis) -> list[str]:
    """Those that an opinion can be moved to, the most discussed first."""
    detailed = analysis.at_level("category")
    found = detailed.names_of(detailed.filed).value_counts().index
    return list(dict.fromkeys([*found, *sorted(detailed.ids)]))


def menu(label: str, key: str, actions: Mapping[str, Callable[[], None]]) -> None:
    """`actions` is by label."""
    st.menu_button(
        label,
        list(actions),
        key=key,
        type="tertiary",
        format_func=literal,
        on_click=lambda: actions[session.get(key)](),
    )


def show(view: View, row: Any) -> None:
    """The menu for a row of `passages`."""

    def correct(change: Change) -> None:
        if view.edit("corrections", f"the correction of “{shortened(row.sentence, 40)}”", change):
            learns = " absq learns from it, so similar reviews may move too."
            moves = learns if is_complaint else ""
            st.toast(f"Changed.{moves} Take it back under Your answers.", icon=":material/check:")

    is_complaint = row.sentiment == "negative"
    changes = _of_complaint(view, row) if is_complaint else _of_opinion(view, row)
    # What it is about is in the key, so that a late click cannot fall on the row that moved up.
    key = f"correct-{row.Index}-{row.review}-{row.category}-{row.opinion_id}"
    menu("Change", key, {label: partial(correct, change) for label, change in changes.items()})


def _of_complaint(view: View, row: Any) -> dict[str, Change]:
    def marked(complaints: dict[str, bool]) -> Change:
        return partial(Analysis.with_marks, review=int(row.review), complaints=complaints)

    away = {} if pd.isna(row.category) else {row.category: False}
    changes = {f"No complaint of {category_name(name)}": marked(away) for name in away}
    for name in view.analysis.complaint_table.checkable:
        if name not in away:
            changes[f"Belongs under {category_name(name)}"] = marked(away | {name: True})
    return changes


def _of_opinion(view: View, row: Any) -> dict[str, Change]:
    def answered(sentiment: str, category: str | None = None) -> Change:
        def change(now: Analysis) -> Analysis:
            # An answer replaces the last, so one on the sentiment must repeat an earlier move.
            own = now.checks[now.checks["opinion_id"] == row.opinion_id]
            moved = now.at_level("category").names_of(own["category"]).dropna()
            return now.with_answer(row.opinion_id, sentiment, category or next(iter(moved), None))

        return change

    changes = {ANSWER_NAMES[name]: answered(name) for name in ANSWERS if name != row.sentiment}
    for name in view.memo("opinion categories", partial(opinion_categories, view.whole)):
        if name != row.category:
            changes[f"Belongs under {category_name(name)}"] = answered(row.sentiment, name)
    return changes


def show_answers(view: View) -> None:
    """Every check and correction of the whole file, each with a button that takes it back."""
    answers = view.memo("answers", lambda: view.analysis.answers)
    entries = answers.groupby(["review", "opinion_id"], sort=False, dropna=False).ngroup()
    caption = "Your own corrections, then the random checks; the latest first"
    with st.card("Your answers", caption=caption, key="panel-answers", height="content"):
        if answers.empty:
            st.caption("Nothing has been checked or corrected yet.")
            return
        rows, every = st.container(key="answers", gap=None), entries.unique()
        key = f"answers-{ceil(len(every) / _PAGE_SIZE)}"  # starts afresh when a page comes or goes
        for entry in every[page_of(len(every), _PAGE_SIZE, key)]:
            with rows.container(horizontal=True, vertical_alignment="top", wrap=False):
                _show_entry(view, answers[entries == entry])


def _show_entry(view: View, rows: pd.DataFrame) -> None:
    def names(kept: pd.Series) -> str:
        return ", ".join(map(category_name, rows["category"][kept]))

    first, complains = rows.iloc[0], rows["answer"] == COMPLAINT
    if pd.notna(first["opinion_id"]):
        change: Change = partial(Analysis.without_answer, opinion_id=first["opinion_id"])
        said = [ANSWER_NAMES[first["answer"]]]
        said += [f"Under {category_name(name)}" for name in rows["category"].dropna()]
    else:
        change = partial(Analysis.without_marks, review=int(first["review"]))
        said = [f"Complains of {names(complains)}"] if complains.any() else []
        if (denied := ~complains & ~rows["drawn"]).any():
            said.append(f"No complaint of {names(denied)}")
    words = escape(". ".join(said) or "No complaint")
    drawn = " · drawn at random" if first["drawn"] else ""
    st.html(
        f'<div class="quotes"><p dir="auto">{escape(shortened(first["text"], 300))}</p><span '
        f'class="facts"><b>{words}</b>{drawn}</span></div>'
    )

    def take_back() -> None:
        view.edit("corrections", "the taking back of an answer", change)

    key = f"back-{first['review']}-{first['opinion_id']}"
    st.button("Take back", key=key, type="tertiary", size="small", on_click=take_back)
