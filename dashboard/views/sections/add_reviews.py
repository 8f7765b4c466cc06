"""Adding a later file's reviews to the open analysis."""

from dataclasses import replace
from functools import partial

import streamlit as st

from absq_core.analysis import Analysis
from absq_core.analysis.adding.addition import last_change
from absq_core.analysis.adding.own_model import is_same_model, own_model
from absq_core.analysis.growth import caught_up, intake
from absq_core.corpus import Corpus
from absq_core.errors import AbsqError
from absq_core.models.bundle import load_profile
from absq_core.readers.wording import counted
from absq_core.runs.jobs import add_to, warm
from absq_core.runs.run import Run
from page_text import literal, show_error
from state import selection, workspace
from state.work import MAIN, Upload
from widgets import run_status, upload_box


def offer() -> None:
    """For the page that takes a new file, once the user has an analysis of their own."""
    if workspace.is_sample():
        return
    name = literal(workspace.current().analysis.source.name)
    caption = f"Keep {name}, add a later export to it, and see what changed. Overlap does no harm."
    with st.card("Add reviews", caption=caption, key="panel-add", height="content"):
        upload_box.show("Drop a later export here", upload_box.ADDED)
        _offer_undo()


def _offer_undo() -> None:
    additions = workspace.current().analysis.source.additions
    if not (batch := last_change(additions)) or (last := additions[batch - 1]).before is None:
        return
    with st.popover(f"Take back {literal(last.name)}", icon=":material/undo:", type="tertiary"):
        st.markdown(
            f"{literal(last.summary)} Its reviews go, with your checks of them, and any that it "
            "replaced come back."
        )
        st.button("Take it back", on_click=_take_back, args=(last.name,))


def _take_back(name: str) -> None:
    if workspace.edit("addition", f"taking back {name}", Analysis.undo_add):
        st.toast(f"{literal(name)} was taken back.", icon=":material/undo:")


def confirm(upload: Upload, corpus: Corpus) -> None:
    """Says what the file would bring, before any model runs."""
    analysis = workspace.current().analysis
    try:
        # With the corpus, so that its id is not used again while this is remembered.
        _, taken = workspace.memo(
            ("intake", id(corpus)), lambda: (corpus, intake(analysis, corpus))
        )
        # Only among the server's own: a saved analysis may name any folder.
        model = own_model(analysis.profile) if taken.corpus.reviews else None
    except AbsqError as error:
        show_error(error)
        upload_box.discard_button()
        return
    for warning in taken.warnings[len(corpus.warnings) :]:
        st.warning(literal(warning), icon=":material/warning:")
    if model and not is_same_model(analysis.profile, load_profile(model)):
        st.warning(
            "The model has been retrained since this analysis was made, so its "
            f"{counted(len(analysis.reviews), 'review')} will be analysed again too.",
            icon=":material/warning:",
        )
    addition = taken.addition
    facts = [f"**{addition.added:,} new**", f"{addition.already_there:,} already there"]
    facts += [f"{addition.edited:,} edited, to be replaced"] if addition.edited else []
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(" · ".join(facts))
        upload_box.discard_button()
        st.button(
            "Add",
            type="primary",
            width=160,
            disabled=model is None,
            on_click=partial(_start, upload.name, analysis, corpus, str(model)),
        )
    if model:
        warm(str(model))


def _start(name: str, analysis: Analysis, corpus: Corpus, model: str) -> None:
    work = workspace.current()

    def add_and_store(run: Run) -> None:
        grown = add_to(run, analysis, corpus, model)
        run.report("Storing", 0, 1)
        work.edit("addition", "the added reviews", partial(_brought_up_to, grown, analysis))

    run_status.start(f"Adding {name}", add_and_store, _show_added, ends_on="overview")


def _brought_up_to(grown: Analysis, start: Analysis, now: Analysis) -> Analysis:
    """It may also have been renamed while the addition ran."""
    grown = caught_up(grown, start, now)
    return replace(grown, source=replace(grown.source, name=now.source.name))


def _show_added(_: None) -> None:
    upload_box.discard()
    # Dates that were chosen before would hide the very reviews that have come.
    selection.select(file=MAIN, filters=selection.Filters())
