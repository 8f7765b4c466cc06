"""Changes to the categories. A click asks for one, and the page then makes it."""

from collections.abc import Callable
from dataclasses import fields, replace
from functools import partial
from typing import TypeVar

import streamlit as st

from absq_core.analysis import Analysis
from absq_core.categories.codes import Level, category_name
from absq_core.inference.meanings import Meanings
from absq_core.runs.run import Run
from state import session, workspace
from state.selection import select
from state.view import current_view
from state.work import Work
from widgets import run_status

_ASKED, _TITLE = "category change", "Sorting the reviews"
_FILED_FROM = [part.name for part in fields(Analysis) if part.name not in ("checks", "marks")]

T = TypeVar("T")
Change = Callable[[Analysis, Meanings], Analysis]


def ask(what: str, change: Change, *, show: str | None = None, reads: bool = True) -> None:
    """For a callback. `what` follows "Undo", and `show` is the category to select afterwards.

    A change that `reads` needs the meaning of every clause, which an older analysis lacks.
    """
    session.put(_ASKED, (what, change, show, reads))


def ask_with(
    what: str, change: Callable[[Analysis, T, Meanings], Analysis], read: Callable[[], T]
) -> bool:
    """`ask` with the list that `read` gives. A mistake in it is reported before any long work."""
    with workspace.reporting():
        choice = read()
        ask(what, lambda now, meanings: change(now, choice, meanings))
        return True
    return False


def carry_out(page: str) -> None:
    if not (asked := session.take(_ASKED)):
        return
    what, change, show, reads = asked
    view, work = current_view(), workspace.current()
    make = partial(_make, work, view.selection.file, view.analysis.level, what, change)

    def job(run: Run) -> None:
        make(Meanings(progress=run.report))

    if view.whole.is_understood or not reads:
        with workspace.reporting(), st.spinner(_TITLE):
            make(Meanings())
            workspace.catch_up()
            _select(show)
    elif work.task:
        workspace.report(f"“{work.task.run.title}” is still running. Try again when it is done.")
    else:
        run_status.start(_TITLE, job, lambda _: _select(show), ends_on=page)
    st.rerun()


def _make(
    work: Work, file: str, level: Level, what: str, change: Change, meanings: Meanings
) -> None:
    """Worked out before the edit's turn, so that checks go on meanwhile and are kept."""
    is_stored = False

    def take_up(now: Analysis) -> Analysis:
        nonlocal is_stored
        is_stored = all(getattr(now, part) is getattr(before, part) for part in _FILED_FROM)
        return replace(after, checks=now.checks, marks=now.marks) if is_stored else now

    while not is_stored:
        work.refresh()
        before = work.files[file]
        after = change(before.at_level(level), meanings).at_level(before.level)
        work.edit("categories", what, take_up, file)


def _select(name: str | None) -> None:
    """It may have been typed in another case, or have been a code until now."""
    if name:
        names = {category_name(own).casefold(): own for own in current_view().categories}
        select(category=names.get(category_name(name).casefold()))
