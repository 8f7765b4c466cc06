"""Complaints and opinions in their sentences, a page at a time."""

from html import escape
from math import isnan
from typing import Any

import pandas as pd
import streamlit as st

from absq_core.analysis import Analysis
from absq_core.categories.codes import category_name
from absq_core.categories.scheme import OTHER
from absq_core.insights.wording import shortened
from absq_core.readers.wording import counted
from page_text import highlighted, marked, page_of, sentiment_tag, short_date
from state.selection import to_text
from state.view import View
from widgets import correction
from widgets.chart_cards import table_card

_PAGE_SIZE = 12
_SAVED = ["review_id", "category", "sentiment", "sentence", "quote", "checked"]
_SAVED += ["text", "date", "rating", "group"]


def show(view: View, found: pd.DataFrame) -> None:
    """`found` is a table of `passages`."""
    complaints = int(found["opinion_id"].isna().sum())
    counts = {"complaint": complaints, "opinion": len(found) - complaints}
    note = " and ".join(counted(count, noun) for noun, count in counts.items() if count)
    with table_card(
        "In their words", "sentences", lambda: found[_SAVED], note and f"{note}, the surest first"
    ):
        if found.empty:
            st.caption("No sentence matches.")
            return
        rows = st.container(key="quotes", gap=None)
        shown = found.iloc[page_of(len(found), _PAGE_SIZE, f"page-{to_text(view.selection)}")]
        with rows:
            show_rows(view, shown, with_category=view.selection.category is None)


def show_rows(view: View, rows: pd.DataFrame, *, with_category: bool = False) -> None:
    for row in rows.itertuples():
        with st.container(horizontal=True, vertical_alignment="top", wrap=False):
            st.html(_quote(row, with_category))
            correction.show(view, row)


def trust(analysis: Analysis, category: str) -> str:
    """How far a category's list of complaints can be trusted. Empty if it has none."""
    table = analysis.complaint_table
    listed, precision = table.listed(category), table.precision(category)
    if category == OTHER or not listed.any():
        return ""
    if table.checked(category)[listed].all() or isnan(precision):
        return "Every one of these complaints has been checked."
    tenths = round(10 * precision)
    share = {0: "few", 10: "nearly all"}.get(tenths, f"about {tenths} in 10")
    if table.is_rough(category):
        return f"At a guess, {share} of these complaints belong here. Checking reviews will tell."
    return f"By your checks, {share} of the unchecked complaints belong here."


def _quote(row: Any, with_category: bool) -> str:
    is_complaint = pd.isna(row.opinion_id)
    if is_complaint:
        start = int(row.quote_start)
        sentence = marked(row.sentence, [("quote", start, start + len(row.quote))], "negative")
        tag = '<span class="tag tone-negative">▼ Complaint</span>'
    else:
        sentence, tag = highlighted(row), sentiment_tag(row.sentiment)
    facts = []
    if with_category and pd.notna(row.category):
        facts.append(category_name(row.category))
    elif with_category and not is_complaint:
        facts.append("not counted as a complaint")
    facts += [shortened(row.group)] if pd.notna(row.group) else []
    facts += [short_date(row.date)] if pd.notna(row.date) else []
    facts += [f"rated {row.rating:g}"] if pd.notna(row.rating) else []
    facts += [f"labelled {row.true_sentiment}"] if pd.notna(row.true_sentiment) else []
    facts += ["checked"] if row.checked else []
    return (
        f'<div class="quotes">{sentence}<details><summary>{tag} &nbsp;'
        f"{''.join(f'{escape(fact)} · ' for fact in facts)}<u>Full review</u></summary>"
        f'<blockquote dir="auto">{escape(row.text)}</blockquote>'
        f'<span class="facts">Review {escape(row.review_id)}</span></details></div>'
    )
