"""What to do first, and how every category fares."""

from html import escape

import streamlit as st

import upload_box
import workspace
from absq_core import charts, insights
from chart_cards import chart_card
from drill_down import group_scope, to_evidence
from filter_bar import header
from page_text import literal

KICKERS = {
    "priority": "What",
    "group": "Where",
    "change": "Since when",
    "weakest": "Also",
    "strength": "Going well",
    "few": "Note",
}
MOST_IN_A_ROW = 4
SIGNS = {"good": "▲", "neutral": "●", "bad": "▼"}


def welcome() -> None:
    pitch, box = st.container(key="welcome").columns(2, gap="large", vertical_alignment="center")
    pitch.html(
        '<div class="pitch"><b>What do your customers think of each aspect?</b>'
        '<span class="quiet">See what share of opinions is positive, neutral and negative, and '
        "how far to trust each number. Below is a sample, already analysed.</span></div>"
    )
    with box:
        upload_box.show("Upload your reviews (CSV, Excel, JSON, XML or text) or a saved analysis")


def show_finding(number: int, finding: insights.Finding) -> None:
    with st.container(border=True, height="stretch", key=f"finding-{number}", gap="xsmall"):
        st.html(
            f'<div class="finding tone-{finding.tone}">'
            f"<small>{SIGNS[finding.tone]} {KICKERS.get(finding.kind, '')}</small>"
            f"<b>{escape(finding.title)}</b><p>{escape(finding.text)}</p></div>"
        )
        if finding.category and finding.sentiment:
            scope = group_scope(finding.by, finding.group) if finding.by and finding.group else None
            st.button(
                "Read the sentences",
                key=f"read-{number}",
                type="tertiary",
                icon=":material/arrow_forward:",
                icon_position="right",
                on_click=to_evidence,
                args=(finding.category, finding.sentiment, scope),
            )


if workspace.is_sample() and not workspace.current().run:
    welcome()
view = header("Overview")
notices = [notice for notice in view.analysis.notices if notice != workspace.SAMPLE_NOTICE]
if notices:
    bullet = "- " * (len(notices) > 1)
    st.warning("\n".join(bullet + literal(text) for text in notices), icon=":material/info:")

findings = view.memo("findings", lambda: insights.findings(view.analysis))
# So that the other pages open on what matters most.
if findings[0].category and "category" not in workspace.current().choices:
    workspace.choose(category=findings[0].category, sentiment=findings[0].sentiment)
first_row = len(findings) if len(findings) <= MOST_IN_A_ROW else MOST_IN_A_ROW - 1
places = st.columns(first_row)
if rest := len(findings) - first_row:
    places = [*places, *st.columns(rest)]
for number, (place, finding) in enumerate(zip(places, findings, strict=True)):
    with place:
        show_finding(number, finding)

ranking = view.memo("overview", lambda: insights.overview(view.analysis))
chart_card("overview", charts.overview(ranking), lambda: ranking, on_click=to_evidence)
