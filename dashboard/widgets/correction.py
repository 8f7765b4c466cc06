"""Putting right one opinion that the user has come across."""

from typing import Any

import streamlit as st

from absq_core.analysis import Analysis
from absq_core.analysis.checks.answers import ANSWERS, NO_OPINION
from absq_core.analysis.checks.opinion_sheet import by_category
from absq_core.categories.codes import category_name
from absq_core.insights.wording import shortened
from page_text import highlighted
from state.view import View

ANSWER_NAMES = {name: name.capitalize() for name in ANSWERS} | {NO_OPINION: "Not an opinion"}


def categories_to_choose(analysis: Analysis) -> list[str]:
    """The most discussed first."""
    found = analysis.without_checks().at_level("category").categories
    known = set(analysis.at_level("category").ids)
    return [*(name for name in found if name in known), *sorted(known.difference(found))]


def opinion_at(analysis: Analysis, place: int, chance: float | None = None) -> Any:
    """Its row of `opinions` by category, with its review's `text`."""
    text = analysis.reviews["text"][analysis.records["review"].iloc[place]]
    row = by_category(analysis).take(slice(place, place + 1))
    return next(row.assign(text=text, chance=chance).itertuples())


def show(view: View, row: Any) -> None:
    """The button for a row of `Analysis.opinions`."""
    if st.button("Change", key=f"correct-{row.opinion_id}", type="tertiary", size="small"):
        _ask(view, row.opinion_id)


@st.dialog("Change this opinion")
def _ask(view: View, opinion_id: str) -> None:
    place = int((view.whole.records["opinion_id"] == opinion_id).argmax())
    opinion, categories = opinion_at(view.whole, place), categories_to_choose(view.whole)
    st.html(highlighted(opinion))
    with st.form(f"correction-{opinion_id}", border=False):
        sentiment = st.segmented_control(
            "It is",
            ANSWERS,
            default=opinion.sentiment,
            format_func=ANSWER_NAMES.__getitem__,
            required=True,
        )
        category = st.selectbox(
            "It belongs under", categories, categories.index(opinion.category), category_name
        )
        st.caption("This changes one opinion. To correct all the figures, use the Check page.")
        if st.form_submit_button("Save", type="primary"):
            what = f"the correction of “{shortened(opinion.sentence, 40)}”"
            view.edit("checks", what, lambda now: now.with_answer(opinion_id, sentiment, category))
            st.rerun()
