"""Whether a category is getting better or worse."""

import streamlit as st

from absq_core import charts, insights
from absq_core.insights.conclusions.trends import pooling_note
from absq_core.insights.tables.periods import period_note, undated_reviews
from absq_core.readers.wording import counted
from page_text import literal
from state.address import to_evidence
from widgets import finding_card, verdict_table
from widgets.chart_cards import chart_card
from widgets.page_head import header

view = header("Trend", categories="one")
analysis, category, by = view.analysis, view.selection.category or "", view.by
if analysis.reviews["date"].isna().all():
    st.info(
        "These reviews have no dates, so there is no trend. If the file has a date column, "
        "upload it again and choose that column before analysing.",
        icon=":material/event_busy:",
    )
    st.stop()

change = view.memo(("change", category, by), lambda: insights.change(analysis, category, by))
finding_card.show("change", change, view, to_figures=False)
with st.container(horizontal=True):
    period = verdict_table.choose_period("By", view)
    measure = verdict_table.choose_measure(view)
follow = insights.complaint_trend if measure == "reviews" else insights.trend
key = ("trend", measure, period, category)
table = view.memo(key, lambda: follow(analysis, period, [category]))


def read(name: str, sentiment: str) -> None:
    start, end = table.loc[table["period"] == name, ["start", "end"]].iloc[0]
    to_evidence(category, sentiment, filters=view.filters.within(start.date(), end.date()))


if misleading := period_note(analysis, period):
    st.warning(misleading, icon=":material/info:")
chart_card("trend", charts.trend(table, category=category, change=change), lambda: table, read)
if pooled := view.memo(("pooling", by), lambda: pooling_note(analysis, by)):
    st.caption(f"{literal(pooled)} Filters can show just one.")
if undated := undated_reviews(analysis):
    st.caption(f"Left out for having no usable date: {counted(undated, 'review')}.")
verdict_table.show(table, "period", period.capitalize(), "Against the periods before", read)
