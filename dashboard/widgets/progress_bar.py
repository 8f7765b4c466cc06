"""Progress of work that is short enough for the page to wait for."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from absq_core.progress import Progress
from page_text import literal


@contextmanager
def progress_bar() -> Iterator[Progress]:
    bar = st.empty()

    def report(stage: str, done: int, total: int) -> None:
        bar.progress(min(done / max(total, 1), 1), literal(stage))

    try:
        yield report
    finally:
        bar.empty()
