"""Who does better or worse: the groups of one file, or two files."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from absq_core import charts, insights
from absq_core.analysis import Analysis
from absq_core.insights.wording import column_noun
from page_text import link_button, literal, one_of
from state import workspace
from state.address import to_evidence
from state.selection import select, selected
from state.work import MAIN, SECOND
from widgets import upload_box, verdict_table
from widgets.chart_cards import chart_card
from widgets.page_head import header

SIDES = {False: "Groups", True: "Two files"}

Narrow = Callable[[str], dict[str, Any]]  # from a group to the selection of its reviews


def show(table: pd.DataFrame, by: str, narrow: Narrow) -> None:
    def read_any(category: str | None, sentiment: str, group: str) -> None:
        to_evidence(category, sentiment, **narrow(group))

    def read(group: str, sentiment: str) -> None:
        read_any(category, sentiment, group)

    if category is None:
        gaps = insights.differences(table)
        chart_card("differences", charts.differences(gaps, by=by), lambda: gaps, read_any)
        st.caption(literal(f"Choose a category above to rank every {column_noun(by)} on it."))
        return
    draw = charts.complaints if measure == "reviews" else charts.groups
    chart_card("groups", draw(table, category=category, by=by), lambda: table, read)
    verdict_table.show(table, "group", by[:1].upper() + by[1:], "Against the rest", read)


def by_column(by: str) -> None:
    analysis = view.analysis
    if (wider := view.filters.without(analysis, by)) != view.filters:
        everyone = f"The filters leave out some of these. Compare every {column_noun(by)}"
        link_button(literal(everyone), partial(select, filters=wider), key="widen")
    compare = insights.complaints if measure == "reviews" else insights.compare
    table = view.memo((measure, by, category), lambda: compare(analysis, by, categories))
    if table["group"].nunique() == 1:
        st.info(literal(f"Only one {column_noun(by)} is here, so there is nothing to compare."))
        return
    show(table, by, lambda group: {"filters": view.filters.with_group(analysis, by, group)})


def compare_files(whole: dict[str, Analysis], files: dict[str, str]) -> None:
    analyses, shared = view.memo("apart", lambda: insights.apart(whole))
    if shared:
        st.info(literal(shared), icon=":material/info:")
    compare = insights.compare_complaints if measure == "reviews" else insights.compare_analyses
    table = view.memo((measure, SECOND, category), lambda: compare(analyses, categories))
    show(table, "file", lambda name: {"file": files[name]})
    if view.filters.each():
        st.caption("A filter applies to the second file only if that has the same column.")


def two_files() -> None:
    held = workspace.current().files
    if second := held.get(SECOND):
        ours, theirs = held[MAIN].source.name, second.source.name
        if second.profile.name != held[MAIN].profile.name:
            st.warning("Different models read these two files, so a difference may be theirs.")
        for notice in second.notices:
            st.warning(literal(f"{theirs}: {notice}"), icon=":material/info:")
        files = {ours: MAIN, f"{theirs} (second)" if theirs == ours else theirs: SECOND}
        whole = {name: view.of(file) for name, file in files.items()}
        if emptied := [name for name, own in whole.items() if own.reviews.empty]:
            st.info(literal(f"No review of {emptied[0]} passes the filters: nothing was compared."))
        else:
            compare_files(whole, files)
    label = "Replace the second file" if second else "Upload a second file, or a saved analysis"
    upload_box.show(label, SECOND)


view = header("Compare", categories="either")
category = view.selection.category
categories = [category] if category else None
with st.container(horizontal=True, vertical_alignment="bottom"):
    files = one_of("Compare", SIDES, **selected("files", view.selection.files))
    by = None
    if view.columns and not files:
        column = view.by or view.columns[0]
        by = st.selectbox("By column", view.columns, width=200, **selected("by", column))
    measure = verdict_table.choose_measure(view)
if files:
    two_files()
elif by:
    by_column(by)
else:
    st.info(
        "This file has no column to compare by, such as a branch, a product or stars. "
        "You can still compare it with another file.",
        icon=":material/info:",
    )
