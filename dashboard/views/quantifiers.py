"""The quantifiers against one another and against the truth."""

from collections.abc import Callable

import plotly.graph_objects as go
import streamlit as st
from streamlit.column_config import NumberColumn

from absq_core import charts
from absq_core.categories.codes import category_name
from absq_core.charts.estimates import MOST_CATEGORIES
from absq_core.evaluation.protocols import FEWEST_TO_SAMPLE, PROTOCOLS
from absq_core.export import Provenance
from absq_core.insights.tables.quantifier_study import QuantifierStudy
from absq_core.quantification.quantifiers import QUANTIFIERS, RECOMMENDED, TRAINING_SHARES
from absq_core.readers.wording import joined
from page_text import literal, one_of
from state.selection import kept
from state.view import View
from views.sections import extractor_trial
from widgets.chart_cards import chart_card, table_card
from widgets.page_head import header
from widgets.run_status import progress_bar

FIRST_CATEGORIES = 4
PROTOCOL_HELP = (
    "Natural samples are drawn at random, as in the paper. Shifted samples have any mix of "
    "sentiments, which shows whether a quantifier reads the data or remembers its training shares."
)
GLOSSARY = """
| Quantifier | What it does |
| --- | --- |
| **Recommended** | Weighs the reviews against what is usual for the category, and gives an interval. Every other page shows this one. |
| CC, PCC | Count the classifier's answers, or average its probabilities. |
| ACC, PACC | The same, corrected for the mistakes that the classifier is known to make. |
| QuaNet | A network that reads the opinions in order of how positive they are. |
| EntQuaNet | The same, in order of entropy: from the surest opinion to the least sure. |
| AspEntQuaNet | An EntQuaNet trained for one category alone. |
| EMQ, KDEy | Find the shares under which the classifier's answers are likeliest. |
"""  # noqa: E501


def side_by_side() -> None:
    with st.spinner("Running the quantifiers"):
        table = study.estimates(categories, quantifiers)
    chart_card("quantifiers", charts.side_by_side(table), lambda: table)
    borrowed = table.loc[~table["own_quanet"], "category"].unique()
    if "AspEntQuaNet" in quantifiers and len(borrowed):
        names = joined(map(category_name, borrowed))
        st.caption(
            literal(
                f"EntQuaNet stands in for AspEntQuaNet, for lack of training data, in: {names}."
            )
        )
    st.expander("What each quantifier does").markdown(GLOSSARY)


def entropy_ordering() -> None:
    names = {name: literal(category_name(name)) for name in categories}
    category = one_of("Category", names, **kept("ordered", categories[0], categories))
    chart = charts.entropy_ordering(analysis, category=category)
    chart_card("entropy", chart, lambda: study.ordered_opinions(category))


def predicted_vs_true() -> None:
    sampled("samples", charts.predicted_vs_true, "samples", protocol_picker(), quantifiers)


def errors() -> None:
    sampled("errors", charts.errors, "errors", protocol_picker(), [*quantifiers, TRAINING_SHARES])
    if analysis.has_truth:
        table = study.errors(categories, quantifiers)
        note = "Against this file's own labels, with no sampling"
        numbers = {name: NumberColumn(name.upper(), format="%.4f") for name in ("ae", "rae", "kld")}
        table_card("Errors on the whole file", "file-errors", lambda: table, note).dataframe(
            table.assign(category=table["category"].map(category_name)),
            hide_index=True,
            column_config={"category": "Category", "quantifier": "Quantifier", **numbers},
        )


def shift_and_classifier() -> None:
    say_whose_results()
    names = [*quantifiers, TRAINING_SHARES]
    sampled("shift", charts.error_vs_shift, "sample_errors", "shifted", names)
    origin = Provenance(analysis, stored=study.stored)
    diagnostics = {"confusion": charts.confusion_matrix, "reliability": charts.reliability_diagram}
    for column, (name, chart) in zip(st.columns(2), diagnostics.items(), strict=True):
        with column:
            chart_card(name, chart(analysis), getattr(study, name).copy, origin=origin)


def protocol_picker() -> str:
    say_whose_results()
    names = {name: name.capitalize() for name in PROTOCOLS}
    return one_of("Samples", names, help=PROTOCOL_HELP, **kept("protocol", "natural"))


def say_whose_results() -> None:
    if study.stored:
        why = "this file's were ignored" if analysis.has_truth else "these reviews have none"
        st.info(
            f"This view needs true labels, and {why}. It shows the **stored test "
            f"results** of the “{literal(analysis.profile.name)}” model, measured on "
            f"{literal(analysis.profile.manifest.tested_on)}.",
            icon=":material/science:",
        )


def sampled(
    name: str, draw: Callable[..., go.Figure], table: str, protocol: str, names: list[str]
) -> None:
    """A chart of an evaluation, whose attribute `table` holds the figures."""
    if stand_ins := study.stand_ins(protocol, categories):
        st.caption("The model was tested on none of the chosen categories, so others are shown.")
    shown = stand_ins or categories
    with progress_bar() as progress:
        evaluation = study.evaluation(protocol, shown, names, progress)
    if few := study.unsampled(protocol, shown):
        whose = "the stored test results" if study.stored else "these reviews"
        message = (
            f"Too few labels to draw samples from, in {whose}: "
            f"{joined(map(category_name, few))}. A category needs {FEWEST_TO_SAMPLE}."
        )
        st.warning(literal(message), icon=":material/info:")
    chart = draw(evaluation, note="Stored test results." if study.stored else "")
    origin = Provenance(analysis, protocol, study.stored)
    chart_card(name, chart, lambda: getattr(evaluation, table), origin=origin)


TABS: dict[str, Callable[[], None]] = {
    "Side by side": side_by_side,
    "Predicted against true": predicted_vs_true,
    "Entropy ordering": entropy_ordering,
    "Errors": errors,
    "Shift and classifier": shift_and_classifier,
    "Two extractors": lambda: extractor_trial.show(view),
}

view: View = header("Quantifiers")
analysis = view.analysis
study = view.memo("study", lambda: QuantifierStudy(analysis))
options = sorted(analysis.categories, key=lambda name: name != view.selection.category)
categories = st.multiselect(
    "Categories",
    options,
    format_func=category_name,
    max_selections=MOST_CATEGORIES,
    select_all=False,
    **kept(f"{analysis.level} list", options[:FIRST_CATEGORIES], options),
)
every = sorted(QUANTIFIERS, key=lambda name: name != RECOMMENDED)
quantifiers = st.pills("Quantifiers", every, selection_mode="multi", **kept("quantifiers", every))
if not options:
    st.info("No opinion was found in these reviews.", icon=":material/info:")
elif not categories or not quantifiers:
    st.info("Choose at least one category and one quantifier.", icon=":material/info:")
else:
    tabs = st.tabs(list(TABS), **kept("tab", next(iter(TABS))))
    for tab, show in zip(tabs, TABS.values(), strict=True):
        if tab.open:
            with tab:
                show()
