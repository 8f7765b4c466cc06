"""Changes to the categories. A click asks for one, and the page then makes it behind a spinner."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from absq_core.analysis import Analysis
from absq_core.analysis.filing import Choice, file_under
from absq_core.errors import AbsqError
from absq_core.inference.meanings import Meanings
from absq_core.runs import Run
from state import workspace
from state.selection import select
from state.view import current_view
from widgets import run_status

_ASKED, _PROBLEM = "category change", "category problem"


def ask(
    what: str, choose: Callable[[], Choice], *, is_edit: bool = True, show: str | None = None
) -> None:
    """For a callback. `what` follows "Undo", and `show` is the category to select afterwards."""
    try:
        st.session_state[_ASKED] = what, choose(), is_edit, show
    except AbsqError as error:
        st.session_state[_PROBLEM] = str(error)


def problem() -> str | None:
    return st.session_state.pop(_PROBLEM, None)


def carry_out() -> None:
    if _ASKED not in st.session_state:
        return
    what, choice, is_edit, show = st.session_state.pop(_ASKED)
    view = current_view()
    file, whole = view.selection.file, view.whole

    def job(run: Run) -> Analysis:
        return file_under(whole, choice, Meanings(progress=run.report), is_edit=is_edit)

    if "vector" not in whole.records:  # saved by an older absq, so every opinion must be read
        finish = partial(_take, file, what, show)
        run_status.start("Sorting the opinions", job, finish, ends_on="categories")
        st.rerun()
    try:
        with st.spinner("Sorting the opinions"):
            _take(file, what, show, file_under(whole, choice, Meanings(), is_edit=is_edit))
    except AbsqError as error:
        st.session_state[_PROBLEM] = str(error)
    st.rerun()


def _take(file: str, what: str, show: str | None, changed: Analysis) -> None:
    # Opinions may have been checked while it ran.
    workspace.edit("categories", what, lambda now: replace(changed, checks=now.checks), file)
    select(category=show, theme=None)
