"""Opinions in their sentences, a page at a time."""

from html import escape
from math import ceil
from typing import Any

import pandas as pd
import streamlit as st

from absq_core.categories.codes import category_name
from absq_core.insights.wording import shortened
from page_text import counted, day, highlighted, sentiment_tag
from state.selection import to_text
from state.view import View
from widgets import correction
from widgets.chart_cards import table_card

_PAGE_SIZE = 12
_KEY = (
    'Marked: <mark class="aspect">the subject</mark> and <mark class="opinion">the opinion</mark>.'
)


def show(view: View, found: pd.DataFrame) -> None:
    """`found` is a table of `insights.evidence`."""
    note = f"{counted(len(found), 'opinion')}, the surest first"
    with table_card("In their words", "sentences", lambda: found.drop(columns="review"), note):
        if found.empty:
            st.caption("No sentence matches.")
            return
        rows = st.container(key="quotes", gap=None)
        foot = st.container(horizontal=True, vertical_alignment="center")
        foot.html(f'<span class="facts">{_KEY}</span>')
        pages = ceil(len(found) / _PAGE_SIZE)
        key = f"page-{to_text(view.selection)}-{pages}"
        page = foot.pagination(pages, key=key) if pages > 1 else 1
        for row in found.iloc[(page - 1) * _PAGE_SIZE : page * _PAGE_SIZE].itertuples():
            with rows.container(horizontal=True, vertical_alignment="top", wrap=False):
                st.html(_quote(row, with_category=view.selection.category is None))
                correction.show(view, row)


def _quote(row: Any, *, with_category: bool) -> str:
    facts = [category_name(row.category)] * with_category
    facts += [shortened(row.group)] if pd.notna(row.group) else []
    facts += [day(row.date)] if pd.notna(row.date) else []
    facts += [f"rated {row.rating:g}"] if pd.notna(row.rating) else []
    facts += [f"labelled {row.true_sentiment}"] if pd.notna(row.true_sentiment) else []
    facts += ["checked"] * row.checked
    return (
        f'<div class="quotes">{highlighted(row)}'
        f"<details><summary>{sentiment_tag(row.sentiment)} &nbsp;"
        f"{''.join(f'{escape(fact)} · ' for fact in facts)}<u>Full review</u></summary>"
        f'<blockquote dir="auto">{escape(row.text)}</blockquote>'
        f'<span class="facts">Review {escape(row.review_id)}</span></details></div>'
    )
