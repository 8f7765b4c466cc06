"""What the last reviews to be added have changed. It leads the Overview."""

from functools import partial

import streamlit as st

from absq_core import insights
from absq_core.insights.conclusions.additions import Change
from page_text import link_button, literal
from state.address import to_evidence
from state.selection import Filters
from state.view import View
from widgets.finding_card import show_words
from widgets.page_head import undo_button

_MOST_SHOWN = 6
_IN_A_ROW = 3
_KICKERS = {"bad": "Worse", "neutral": "Different", "good": "Better"}


def show(view: View) -> None:
    changes = view.memo("what changed", lambda: insights.what_changed(view.analysis))
    if changes is None:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader("What changed", anchor=False)
        if view.undoable("addition"):
            undo_button(view, "addition")
    st.caption(literal(changes.summary))
    filters = view.filters
    if changes.since is not None and not filters.start:
        filters = filters.but(start=changes.since.date())
    numbered = list(enumerate(changes.found))
    _cards(numbered[:_MOST_SHOWN], filters, view.filters)
    if rest := numbered[_MOST_SHOWN:]:
        with st.expander(f"{len(rest):,} more"):
            _cards(rest, filters, view.filters)
    st.subheader("All the reviews", anchor=False)


def _cards(changes: list[tuple[int, Change]], added: Filters, every: Filters) -> None:
    for start in range(0, len(changes), _IN_A_ROW):
        for place, (number, change) in zip(st.columns(_IN_A_ROW), changes[start:], strict=False):
            with place.container(
                border=True, height="stretch", key=f"finding-change-{number}", gap="xsmall"
            ):
                _card(number, change, every if change.direction == "fell" else added)


def _card(number: int, change: Change, filters: Filters) -> None:
    show_words(change.tone, _KICKERS[change.tone], change.title, change.text)
    category = None if change.theme else change.category
    read = partial(to_evidence, category, change.sentiment, theme=change.theme, filters=filters)
    link_button("Read the sentences", read, key=f"read-change-{number}")
