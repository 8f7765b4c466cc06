"""One finding, and the way to its sentences."""

from functools import partial
from html import escape

import streamlit as st

from absq_core.analysis import Analysis
from absq_core.insights.conclusions import Finding, Kind
from drill_down import Scope, group_scope, to_evidence
from page_text import day

KICKERS: dict[Kind, str] = {
    "priority": "What",
    "group": "Where",
    "change": "Since when",
    "weakest": "Also",
    "next": "Next",
    "strength": "Going well",
    "few": "Note",
}
SIGNS = {"good": "▲", "neutral": "●", "bad": "▼"}


def show(number: int, finding: Finding) -> None:
    with st.container(border=True, height="stretch", key=f"finding-{number}", gap="xsmall"):
        st.html(
            f'<div class="finding tone-{finding.tone}">'
            f"<small>{SIGNS[finding.tone]} {KICKERS[finding.kind]}</small>"
            f"<b>{escape(finding.title)}</b><p>{escape(finding.text)}</p></div>"
        )
        if finding.category and finding.sentiment:
            st.button(
                "Read the sentences",
                key=f"read-{number}",
                type="tertiary",
                icon=":material/arrow_forward:",
                icon_position="right",
                on_click=to_evidence,
                args=(finding.category, finding.sentiment, _scope(finding)),
            )


def _scope(finding: Finding) -> Scope | None:
    if finding.by and finding.group:
        return group_scope(finding.by, finding.group)
    if finding.since is not None:
        return Scope(f"since {day(finding.since)}", partial(Analysis.filter, start=finding.since))
    return None
