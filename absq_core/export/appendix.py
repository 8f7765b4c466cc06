"""The report's appendix: the other quantifiers, and how well they and the classifier do."""

from dataclasses import dataclass

import plotly.graph_objects as go

from absq_core import charts
from absq_core.analysis import Analysis
from absq_core.categories.codes import category_name
from absq_core.charts.accuracy import stored_note, unsampled_note
from absq_core.charts.scope import with_scope
from absq_core.export.provenance import Provenance
from absq_core.quantification.quantifiers import QUANTIFIERS, TRAINING_SHARES

_SIDE_BY_SIDE_CATEGORIES = 12
_SAMPLED_CATEGORIES = 4
_PANELS_PER_PAGE = 3
_SHIFTED_SAMPLES = 25  # their chart pools the categories, and so needs fewer


@dataclass(frozen=True)
class Part:
    title: str
    note: str
    figures: list[go.Figure]


def appendix(analysis: Analysis) -> list[Part]:
    return [_estimates(analysis), _accuracy(analysis)]


def _estimates(analysis: Analysis) -> Part:
    names = [name for name in analysis.categories if len(analysis.opinion_table.rows(name))]
    shown, table = names[:_SIDE_BY_SIDE_CATEGORIES], analysis.prevalence
    figures = [
        charts.side_by_side(table, categories=shown[first:][:_PANELS_PER_PAGE])
        for first in range(0, len(shown), _PANELS_PER_PAGE)
    ]
    figures.append(charts.entropy_ordering(analysis))
    note = (
        "A quantifier turns the model's readings into shares. The report uses Recommended; "
        "here it stands beside the others."
    )
    if len(shown) < len(names):
        note += f" Shown here: {len(shown)} of the {len(names)} categories."
    shared = [name for name in shown if not table["own_quanet"][table["category"] == name].all()]
    if shared:
        note += (
            " EntQuaNet stands in for AspEntQuaNet where the training data was too little: "
            f"{', '.join(map(category_name, shared))}."
        )
    marked = [with_scope(one, analysis, with_checks=False) for one in figures]
    return Part("The other quantifiers", note, marked)


def _accuracy(analysis: Analysis) -> Part:
    categories = analysis.categories[:_SAMPLED_CATEGORIES]
    own = analysis.evaluate(categories=categories) if analysis.can_evaluate else None
    profile = analysis.profile
    if own is None or own.samples.empty:
        stored, note = True, stored_note(analysis)
        natural, shifted = map(profile.stored_evaluation, ("natural", "shifted"))
        confusion, reliability = profile.results["confusion"], profile.results["reliability"]
        remark = (
            "These reviews have no labelled opinions to draw samples from, or too few. These "
            "charts show the model's stored test results instead, measured on "
            f"{profile.manifest.tested_on}."
        )
    else:
        stored, note, remark = False, "", f"Measured on the labels of {analysis.source.name}."
        remark += unsampled_note(own)
        every = (*QUANTIFIERS, TRAINING_SHARES)
        natural = own
        shifted = analysis.evaluate(
            "shifted", samples=_SHIFTED_SAMPLES, quantifiers=every, categories=categories
        )
        confusion, reliability = analysis.confusion, analysis.reliability
    sampled = list(natural.samples["category"].unique()[:_SAMPLED_CATEGORIES])
    figures = [
        charts.predicted_vs_true(natural, categories=sampled, quantifiers=QUANTIFIERS, note=note),
        charts.errors(natural, categories=sampled, note=note),
        charts.error_vs_shift(shifted, categories=sampled, note=note),
        charts.confusion_matrix(confusion, note=note),
        charts.reliability_diagram(reliability, note=note),
    ]
    origin = Provenance(analysis, stored=stored)
    return Part("Accuracy", remark, [origin.chart(figure) for figure in figures])
