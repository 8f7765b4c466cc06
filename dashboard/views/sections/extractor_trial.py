"""Two extractors on the same random reviews."""

from functools import partial

import pandas as pd
import streamlit as st

from absq_core import charts, export, insights
from absq_core.analysis import Analysis
from absq_core.categories.codes import category_name
from absq_core.inference.model import load_model
from absq_core.insights.tables.quantifier_study import with_truth_of
from absq_core.models.extractors import can_run
from absq_core.readers.wording import counted, joined
from absq_core.runs.jobs import analyse_with_each
from page_text import literal
from state import workspace
from state.address import to_evidence
from state.selection import kept
from state.view import View
from state.work import MAIN, SECOND
from widgets import model_picker, run_status, verdict_table
from widgets.chart_cards import chart_card
from widgets.model_picker import extractor_name

_USUAL_REVIEWS = 200


def show(view: View) -> None:
    _offer(workspace.current().analysis)
    if tried := _tried():
        _results(view, {extractor_name(name): name for name in tried})


def _tried() -> list[str]:
    return [name for name in workspace.current().files if name not in (MAIN, SECOND)]


def _offer(analysis: Analysis) -> None:
    model = model_picker.installed_as(analysis.profile)
    names = load_model(model).extractors if model else []
    if model is None or len(names) < 2:
        why = "has only one extractor" if model else "is not installed here"
        message = f"The “{analysis.profile.name}” model {why}, so there are no two to compare."
        st.info(literal(message), icon=":material/info:")
        return
    caption = "An extractor finds the opinions in the text. Both read the same random reviews."
    with st.card("Run two extractors", caption=caption, key="panel-extractors", height="content"):
        row = st.container(horizontal=True, vertical_alignment="bottom")
        with row:
            first = model_picker.choose_extractor("First", names, "first extractor")
            others = [name for name in names if name != first]
            second = model_picker.choose_extractor("Second", others, "second extractor")
            most = len(analysis.reviews)
            reviews = st.number_input("Reviews", 1, most, min(most, _USUAL_REVIEWS), step=50)
        model_picker.warn_about([first, second], reviews)
        job = partial(
            analyse_with_each,
            analysis=analysis,
            model=model,
            extractors=[first, second],
            reviews=reviews,
        )
        row.button(
            "Run both",
            type="primary",
            disabled=bool(workspace.current().task) or not (can_run(first) and can_run(second)),
            on_click=lambda: run_status.start(
                "Comparing extractors", job, partial(_take_in, analysis), ends_on="quantifiers"
            ),
        )


def _take_in(analysis: Analysis, results: dict[str, Analysis]) -> None:
    for name in _tried():
        workspace.drop(name)
    for name, result in results.items():
        workspace.put_beside(name, with_truth_of(analysis, result))


def _results(view: View, files: dict[str, str]) -> None:
    def read(name: str, sentiment: str) -> None:
        to_evidence(category, sentiment, file=files[name])

    analyses = {name: view.of(file) for name, file in files.items()}
    options = list(dict.fromkeys(name for one in analyses.values() for name in one.categories))
    first = next(iter(analyses.values()))
    st.caption(
        f"Both read the same {counted(len(first.reviews), 'review')}, so every gap comes from the "
        "extractors. Double-Propagation and JET miss opinions whose aspect or opinion word is "
        "only implied."
    )
    if not options:
        st.info("Neither found an opinion in them.", icon=":material/info:")
        return
    link = kept("tried on", options[0], options)
    category = st.selectbox("Category", options, format_func=category_name, width=260, **link)
    table = view.memo(("trial", category), lambda: insights.compare_analyses(analyses, [category]))
    table, origin = table.drop(columns=["verdict", "p_value"]), export.Provenance(first)
    _say_the_truth(table)
    chart = charts.groups(table, category=category, by="extractor")
    chart_card("extractors", chart, lambda: table, read, origin)
    verdict_table.show(table, "group", "Extractor", "", read)


def _say_the_truth(table: pd.DataFrame) -> None:
    true = table.dropna(subset="true").drop_duplicates("sentiment")
    if len(true):
        shares = joined(f"{row.true:.0%} {row.sentiment}" for row in true.itertuples())
        st.info(f"The truth, by the file's labels for these reviews: {shares}.")
