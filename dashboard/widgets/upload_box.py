"""Takes a file from the user: a saved analysis opens at once, and reviews go on to the preview."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import streamlit as st

from absq_core.analysis import Analysis, saved
from absq_core.errors import AbsqError, InputError
from absq_core.runs.run import Run
from absq_core.runs.store import StoreError
from page_text import show_error
from state import selection, session, workspace
from state.address import go_to
from state.work import MAIN, SECOND, Upload
from widgets import analysis_list, run_status

ADDED = "added"  # the role of a file whose reviews are to join the main one's
_SHOWN_ON = {MAIN: "overview", SECOND: "compare"}


def show(label: str, role: str = MAIN) -> None:
    key = session.fresh_key(f"file-{role}")
    busy = workspace.current().task is not None
    st.file_uploader(label, key=key, on_change=partial(_receive, key, role), disabled=busy)
    if error := session.take(f"upload error-{role}"):
        show_error(error)
    if role == SECOND:
        analysis_list.offer_as_second()


def discard() -> None:
    workspace.current().upload = None


def discard_button() -> None:
    st.button("Discard", on_click=discard)


def analyse(upload: Upload, job: Callable[[Run], Analysis], *, is_labelled: bool) -> None:
    """For a callback. The run stores its own result, so that nobody need wait for it."""
    work = workspace.current()

    def analyse_and_store(run: Run) -> tuple[Analysis, str]:
        work.store.check_room()
        analysis, token = job(run), ""
        run.report("Storing", 0, 1)
        with suppress(StoreError):  # the page then says that it is not stored
            token = work.store.add(work.browser, analysis)
        return analysis, token

    def finish(result: tuple[Analysis, str]) -> None:
        if work.upload is upload:
            discard()
        analysis, token = result
        # Someone who has gone back to their earlier analysis is left in it.
        is_elsewhere = work.token and session.get("page") != "upload"
        if not (is_elsewhere and token and upload.role == MAIN):
            _take_in(upload.role, analysis, token)

    title = f"Analysing {upload.name}"
    page = "quantifiers" if is_labelled and upload.role == MAIN else _SHOWN_ON[upload.role]
    run_status.start(title, analyse_and_store, finish, ends_on=page)


def _take_in(role: str, analysis: Analysis, token: str) -> None:
    if role == MAIN:
        workspace.begin(analysis, token)
        selection.reset()
    else:
        workspace.put_beside(role, analysis, token)
        selection.select(file=MAIN, files=True, category=None)


def _receive(key: str, role: str) -> None:
    if (file := session.get(key)) is None:
        return
    session.renew(f"file-{role}")  # which also frees Streamlit's copy of the file
    # Even if this one fails, so that an earlier file's error is not shown beside its own.
    discard()
    work, data = workspace.current(), file.getvalue()
    try:
        work.store.check_room()
        if not saved.is_saved(data, file.name):
            work.upload = Upload(file.name, data, role)
            go_to("upload")
        elif role == ADDED:
            raise InputError(
                f"{file.name} is a saved analysis. Only a file of reviews can be added."
            )
        else:
            analysis = saved.load(data, name=file.name)
            _take_in(role, analysis, work.store.add(work.browser, analysis))
            go_to(_SHOWN_ON[role])
    except AbsqError as error:
        session.put(f"upload error-{role}", str(error))
