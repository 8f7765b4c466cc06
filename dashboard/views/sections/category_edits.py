"""Changes to the categories. A click asks for one, and the page then makes it behind a spinner."""

from collections.abc import Callable

import streamlit as st

from absq_core.analysis import Analysis
from absq_core.errors import AbsqError
from absq_core.inference.meanings import Meanings
from state.selection import select
from state.view import current_view

_ASKED, _PROBLEM = "category change", "category problem"


Change = Callable[[Analysis, Meanings], Analysis]


def ask(what: str, change: Change, *, show: str | None = None) -> None:
    """For a callback. `what` follows "Undo", and `show` is the category to select afterwards."""
    st.session_state[_ASKED] = what, change, show


def problem() -> str | None:
    return st.session_state.pop(_PROBLEM, None)


def carry_out() -> None:
    if _ASKED not in st.session_state:
        return
    what, change, show = st.session_state.pop(_ASKED)
    try:
        with st.spinner("Sorting the opinions"):
            current_view().edit("categories", what, lambda now: change(now, Meanings()))
        select(category=show, theme=None)
    except AbsqError as error:
        st.session_state[_PROBLEM] = str(error)
    st.rerun()
