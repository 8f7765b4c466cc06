"""The run in progress, as every page shows it, and what happens when it ends."""

from collections.abc import Callable
from typing import Any

import streamlit as st

import workspace
from absq_core import charts
from background_run import Provisional, Run
from chart_cards import plot
from page_text import counted, literal


def start(title: str, job: Callable[[Run], dict[str, Any]], *, ends_on: str) -> None:
    if earlier := workspace.current().run:
        earlier.cancel()
    workspace.change(run=Run(title, job, ends_on=ends_on))


def collect() -> None:
    """Take in the result of a run that has ended."""
    work = workspace.current()
    run = work.run
    if run is None or not run.finished:
        return
    work.run = None
    if run.cancelled:
        st.toast("Cancelled. Nothing was changed.", icon=":material/cancel:")
    elif run.result is None:
        st.session_state["run_error"] = run.error
    else:
        workspace.change(token=work.token, **run.result)
        st.session_state.pop("upload", None)
        if workspace.page() == "upload":
            workspace.go_to(run.ends_on)
        elif workspace.page() != run.ends_on:
            st.toast("The analysis is ready.", icon=":material/check_circle:")


def show() -> None:
    if error := st.session_state.pop("run_error", None):
        st.error(literal(error), icon=":material/error:")
    if run := workspace.current().run:
        _poll(run, run.provisional)


def show_provisional(run: Run) -> None:
    if run.provisional is not None:
        caption = (
            f"From {run.provisional.reviews} reviews taken at random. These figures will change."
        )
        with st.card("Provisional shares", caption=caption, key="panel-provisional"):
            chart = charts.overview(run.provisional.ranking)
            plot(chart, "provisional")
            st.caption(charts.how_to_read(chart))


def time_left(seconds: float | None) -> str:
    if seconds is None:
        return ""
    if seconds < 55:
        return f"about {5 * int(seconds / 5 + 1)} seconds left"
    if seconds < 5400:
        return f"about {counted(round(seconds / 60), 'minute')} left"
    return f"about {seconds / 3600:.1f} hours left"


@st.fragment(run_every=0.7)
def _poll(run: Run, shown: Provisional | None) -> None:
    if run.finished or (run.provisional is not shown and workspace.page() == "upload"):
        st.rerun()
    stage, done, total = run.step
    share = min(done / max(total, 1), 1)
    parts = (run.phase, stage, f"{share:.0%}" * (total > 1), time_left(run.seconds_left()))
    with st.container(border=True, key="panel-run", horizontal=True, vertical_alignment="center"):
        text = f"**{literal(run.title)}** &nbsp; {literal(' · '.join(filter(None, parts)))}"
        st.progress(share, text)
        st.button("Cancel", on_click=run.cancel)
