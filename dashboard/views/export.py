"""Something to send, and something to come back to."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from absq_core import export, insights
from absq_core.analysis import saved
from absq_core.export.contents import Contents
from absq_core.export.sheets import with_reviews
from state.selection import selected
from widgets import verdict_table
from widgets.chart_cards import download
from widgets.page_head import header


def offer(place: Any, name: str, title: str, icon: str, description: str) -> Any:
    """A card with room at its foot for a button."""
    card = place.card(title, icon=f":material/{icon}:", key=f"panel-{name}")
    card.caption(description)
    return card.container(height="stretch", vertical_alignment="bottom")


def as_csv(table: Callable[[], pd.DataFrame]) -> bytes:
    return origin.csv(table())


view = header("Export")
analysis = view.analysis
origin = export.Provenance(analysis)
whole = view.whole.at_level(analysis.level)

by = period = None
columns = view.columns
dated = analysis.reviews["date"].notna().any()
if columns or dated:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if columns:
            by = st.selectbox(
                "Compare by",
                columns,
                index=0 if view.by else None,
                placeholder="Nothing",
                width=260,
                **selected("by", view.by),
            )
        if dated:
            period = verdict_table.choose_period("Trend by", view)

first, second, third = st.columns(3)
holds = "The findings and every chart in one HTML page, to send or print. It opens offline."
with offer(first, "report", "Report", "description", holds):
    report = partial(export.report, analysis, by, period)
    download("Download the report", "report", "html", report, type="primary", width="stretch")

holds = (
    "An Excel file with the findings, the shares by category, group and period, and each opinion."
)
with offer(second, "workbook", "Workbook", "table", holds):
    workbook = partial(export.workbook, analysis, by, period)
    download("Download the workbook", "workbook", "xlsx", workbook, width="stretch")

holds = "All the reviews and their opinions, unfiltered. Upload it to carry on without the wait."
with offer(third, "saved", "Saved analysis", "save", holds):
    save, unfiltered = partial(saved.to_bytes, whole), export.Provenance(whole)
    download("Save the analysis", "analysis", "absq", save, unfiltered, width="stretch")

contents = Contents(analysis, by, whole_groups=by is not None)
tables: dict[str, tuple[str, Callable[[], pd.DataFrame]]] = {
    "complaints": ("Reviews that complain", lambda: contents.all_complaints),
    "review-categories": ("Reviews by category", lambda: analysis.review_categories),
    "prevalence": ("Shares", lambda: analysis.prevalence),
    "themes": ("Themes", lambda: analysis.themes),
    "opinions": ("Opinions", partial(with_reviews, analysis, by)),
}
if by:
    tables["groups"] = ("Shares by group", partial(insights.compare, analysis, by))
if period:
    tables["trend"] = ("Shares by period", lambda: insights.trend(analysis, period))
if analysis.has_truth:
    tables["errors"] = ("Errors", lambda: analysis.errors)
caption = "For your own tools. Each chart also has a Save button of its own."
card = st.card("Tables as CSV", caption=caption, key="panel-tables", height="content")
with card.container(horizontal=True):
    for name, (label, table) in tables.items():
        download(label, name, "csv", partial(as_csv, table), icon=":material/download:")
st.caption("A large analysis can take a minute to export. The download starts when it is ready.")
