"""The run in progress, as every page shows it, and what happens when it ends."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st

from absq_core import charts
from absq_core.progress import Progress
from absq_core.runs.run import Provisional, Run, RunQueue
from page_text import literal
from state import session, workspace
from state.address import go_to
from state.work import Task
from widgets.chart_cards import plot

_QUEUE = RunQueue()


def start(
    title: str, job: Callable[[Run], Any], finish: Callable[[Any], None], *, ends_on: str
) -> None:
    """For a callback. `job` waits its turn and stores what it makes, and `finish` shows that."""
    work = workspace.current()
    if work.task:
        work.task.run.cancel()
    work.task = Task(Run(title, job), finish, ends_on)
    _QUEUE.submit(work.task.run)


def collect(page: str) -> None:
    """Show the end of a run, in every tab that saw it going or else in the first to come."""
    work = workspace.current()
    task = work.task or session.get("task")
    session.put("task", task)
    if task is None or not task.run.finished:
        return
    (run, finish, ends_on), work.task = session.take("task"), None
    if run.cancelled:
        st.toast("Cancelled.", icon=":material/cancel:")
    elif run.error:
        workspace.report(run.error)
    else:
        workspace.catch_up()
        finish(run.result)
        if page == "upload":
            go_to(ends_on)
        elif page != ends_on:
            st.toast(literal(f"{run.title}: done."), icon=":material/check_circle:")


def show(page: str) -> None:
    if task := workspace.current().task:
        _poll(task.run, task.run.provisional, page)


def show_provisional(run: Run) -> None:
    if run.provisional is not None:
        caption = (
            f"From {run.provisional.reviews} reviews taken at random. These figures will change."
        )
        with st.card("Provisional shares", caption=caption, key="panel-provisional"):
            chart = charts.overview(run.provisional.ranking)
            plot(chart, "provisional")
            st.caption(charts.how_to_read(chart))


@st.fragment(run_every=0.7)
def _poll(run: Run, shown: Provisional | None, page: str) -> None:
    if run.finished or (run.provisional is not shown and page == "upload"):
        st.rerun()
    with st.container(border=True, key="panel-run", horizontal=True, vertical_alignment="center"):
        st.progress(run.share_done, f"**{literal(run.title)}** &nbsp; {literal(run.status())}")
        st.button("Cancel", on_click=run.cancel)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """For work that is short enough for the page to wait for."""
    bar = st.empty()

    def report(stage: str, done: int, total: int) -> None:
        bar.progress(min(done / max(total, 1), 1), literal(stage))

    try:
        yield report
    finally:
        bar.empty()
