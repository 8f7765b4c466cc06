"""The problems, what to do first, and how every category fares."""

from functools import partial

import streamlit as st

from absq_core import charts, insights
from page_text import link_button, literal
from state import workspace
from state.address import go_to, to_evidence
from views.sections import problem_list, what_changed
from widgets import analysis_list, category_edits, finding_card, upload_box
from widgets.chart_cards import chart_card
from widgets.page_head import header


def welcome() -> None:
    pitch, box = st.container(key="welcome").columns(2, gap="large", vertical_alignment="center")
    pitch.html(
        '<div class="pitch"><b>What do your customers want fixed?</b>'
        '<span class="quiet">See what they complain of, where and since when, in their own words. '
        "Below is a sample, already analysed.</span></div>"
    )
    with box:
        upload_box.show("Upload your reviews (CSV, Excel, JSON, XML or text) or a saved analysis")


if workspace.is_sample() and not workspace.current().task:
    welcome()
    analysis_list.show_recent()
category_edits.carry_out("overview")
view = header("Overview")
notices = [notice for notice in view.analysis.notices if notice != workspace.SAMPLE_NOTICE]
if notices:
    bullet = "- " if len(notices) > 1 else ""
    st.warning("\n".join(bullet + literal(text) for text in notices), icon=":material/info:")

what_changed.show(view)
problems, beside = st.columns([8, 5])
with problems:
    problem_list.show_problems(view)
    problem_list.show_praise(view)
with beside:
    problem_list.show_grave(view)
    for number, finding in enumerate(view.findings):
        finding_card.show(str(number), finding, view)

st.subheader("By category", anchor=False)
table = view.analysis.complaint_table
if not view.analysis.checks_note:  # which the head of the page has
    st.caption(literal(view.memo("basis", lambda: view.analysis.basis)))
with st.container(horizontal=True, key="links-categories"):
    if any(map(table.is_rough, table.checkable)):
        words = f"Check {'more' if len(view.whole.marks) else 'some'} reviews for firmer shares"
        link_button(words, partial(go_to, "check"), key="to-check")
    if view.whole.scheme.kind in ("model", "discovered"):
        link_button("Name your own categories", partial(go_to, "categories"), key="own-categories")
complaints = view.memo("complaints", lambda: insights.complaints(view.analysis))
ranking = view.memo("overview", lambda: insights.overview(view.analysis))
with st.grid(2, min_column_width=420):
    chart_card("complaints", charts.complaints(complaints), lambda: complaints, to_evidence)
    chart_card("overview", charts.overview(ranking), lambda: ranking, to_evidence)
