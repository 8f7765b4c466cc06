"""What one tab remembers from one run of the script to the next. A reload forgets it."""

from typing import Any

import streamlit as st


def get(key: str, default: Any = None) -> Any:
    """What was `put` there, or the value of the widget with that key."""
    return st.session_state.get(key, default)


def put(key: str, value: Any) -> None:
    st.session_state[key] = value


def take(key: str) -> Any:
    """For what is shown or done once."""
    return st.session_state.pop(key, None)


def fresh_key(name: str) -> str:
    """A key for a widget that `renew` empties, such as a box for files."""
    return f"{name}-{get(f'renewals of {name}', 0)}"


def renew(name: str) -> None:
    put(f"renewals of {name}", get(f"renewals of {name}", 0) + 1)
