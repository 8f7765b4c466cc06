"""Takes a file from the user: a saved analysis opens at once, and reviews go on to the preview."""

from functools import partial

import streamlit as st

from absq_core.analysis import Analysis, saved
from absq_core.errors import AbsqError
from page_text import literal
from state import selection, workspace
from state.address import go_to
from state.pending_upload import Upload
from state.workspace import MAIN, SECOND

ADDED = "added"  # the role of a file whose reviews are to join the main one's
SHOWN_ON = {MAIN: "overview", SECOND: "compare"}


def show(label: str, role: str = MAIN) -> None:
    # A new key empties the box, and frees Streamlit's copy of the file.
    key = f"file-{role}-{st.session_state.get('files', 0)}"
    busy = workspace.current().task is not None
    st.file_uploader(label, key=key, on_change=partial(_receive, key, role), disabled=busy)
    if error := st.session_state.pop(f"upload_error-{role}", None):
        st.error(literal(error), icon=":material/error:")


def take_in(role: str, analysis: Analysis) -> None:
    """The uploaded file has become this analysis."""
    workspace.take_in({role: analysis})
    discard()
    if role == MAIN:
        selection.reset()
    else:
        selection.select(file=MAIN, files=True, category=None)


def discard() -> None:
    workspace.current().upload = None


def _receive(key: str, role: str) -> None:
    if (file := st.session_state[key]) is None:
        return
    st.session_state["files"] = st.session_state.get("files", 0) + 1
    data = file.getvalue()
    if not saved.is_saved(data, file.name):
        workspace.make_private().upload = Upload(file.name, data, role)
        go_to("upload")
        return
    # Even if this one fails, so that an earlier file's error is not shown beside its own.
    discard()
    if role == ADDED:
        st.session_state[f"upload_error-{role}"] = (
            f"{file.name} is a saved analysis. Only a file of reviews can be added."
        )
        return
    try:
        analysis = saved.load(data, name=file.name)
    except AbsqError as error:
        st.session_state[f"upload_error-{role}"] = str(error)
        return
    workspace.make_private()
    take_in(role, analysis)
    go_to(SHOWN_ON[role])
