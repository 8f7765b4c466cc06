"""The report: one HTML file that opens offline and is fit to print."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files

import pandas as pd
import plotly.graph_objects as go
from jinja2 import Environment, StrictUndefined
from plotly.offline import get_plotlyjs

from absq_core import charts
from absq_core.analysis import Analysis
from absq_core.categories.codes import category_name
from absq_core.categories.scheme import OTHER
from absq_core.charts.accuracy import stored_note, unsampled_note
from absq_core.charts.rows import MARKS
from absq_core.charts.style import with_scope
from absq_core.export.contents import Contents
from absq_core.export.provenance import Provenance
from absq_core.insights import complaint_trend, differences, what_changed
from absq_core.insights.conclusions.finding import Finding
from absq_core.insights.conclusions.trends import change_of_each
from absq_core.insights.tables import problems as listed
from absq_core.insights.tables.periods import usable_dates
from absq_core.insights.wording import percent
from absq_core.quantification.quantifiers import QUANTIFIERS, TRAINING_SHARES
from absq_core.readers.wording import counted, day

_PROBLEMS, _PRAISE = 12, 5
_FOCUS_CATEGORIES = 2  # followed over time and, unless the user named them all, compared
_SIDE_BY_SIDE_CATEGORIES = 12
_SAMPLED_CATEGORIES = 4
_PANELS_PER_PAGE = 3
_SHIFTED_SAMPLES = 25  # their chart pools the categories, and so needs fewer


@dataclass(frozen=True)
class _Section:
    figures: list[go.Figure]
    note: str
    verdicts: Sequence[Finding] = ()  # one to a figure, or none


def report(analysis: Analysis, group_by: str | None = None, period: str | None = None) -> str:
    """Problems, praise, findings, categories, groups and trend, and an appendix, as HTML.

    >>> Path("report.html").write_text(report(analysis, "branch", "month"), "utf-8")
    """
    return render(Contents(analysis, group_by, period))


def render(contents: Contents) -> str:
    analysis = contents.analysis
    appendix = {"The other quantifiers": _estimates(contents), "Accuracy": _accuracy(analysis)}
    if analysis.level == "category" and analysis.readable_level != "category":
        # Scores of a specialist's codes would hide the answer. The appendix has them.
        analysis = analysis.at_level(analysis.readable_level)
        contents = Contents(analysis, contents.group_by, contents.period)
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters |= {
        "reading": charts.how_to_read,
        "spec": _spec,
        "counted": counted,
        "percent": percent,
        "trend": listed.trend_words,
        "tracked": lambda name: listed.tracked_share(analysis, name),
    }
    own = files(__package__)
    return environment.from_string((own / "report.html.jinja").read_text("utf-8")).render(
        style=(own / "report.css").read_text("utf-8"),
        plotly=get_plotlyjs(),
        contents=contents,
        analysis=analysis,
        marked=lambda chart: with_scope(chart, analysis, with_checks=False),
        wider=listed.wider_shares(analysis),
        changes=what_changed(analysis),
        dates=_date_range(analysis),
        overview=[charts.complaints(contents.complaints), charts.overview(contents.overview)],
        problems=listed.problems(analysis, top=_PROBLEMS),
        grave=listed.grave_reports(analysis),
        praise=listed.problems(analysis, None, "positive", top=_PRAISE),
        notes={"counts": listed.COUNTS_NOTE, "grave": listed.GRAVE_NOTE},
        groups=_groups(contents),
        trend=_trend(contents),
        appendix=appendix,
    )


def _spec(figure: go.Figure) -> str:
    """JSON that cannot end its script element, whatever text it holds."""
    return figure.to_json().replace("<", "\\u003c")


def _date_range(analysis: Analysis) -> str:
    dates = usable_dates(analysis).dropna()
    ends = (dates.min(), dates.max()) if len(dates) else ()
    return " to ".join(dict.fromkeys(map(day, ends)))


def _groups(contents: Contents) -> _Section | None:
    table, complaining, by = contents.groups, contents.group_complaints, contents.by
    if table is None or complaining is None or by is None or complaining["group"].nunique() < 2:
        return None
    shown = _shown(contents, table, "group")
    shown += [name for name in contents.own_categories if name not in shown]
    figures = [charts.complaints(complaining, category=name, by=by) for name in shown]
    gaps = differences(complaining[~complaining["category"].isin(shown)])
    if gaps["verdict"].isin(MARKS).any():
        figures.append(charts.differences(gaps, by=by))
    figures.append(charts.groups(table, category=shown[0], by=by))
    note = (
        "The charts of complaints and of sentiment can mark different ones: a subject can come "
        "up seldom, and be disliked whenever it does."
    )
    return _Section(figures, f"{note} {_part_of(len(shown), len(contents.focus))}")


def _trend(contents: Contents) -> _Section | None:
    table = contents.trend
    if table is None or table["period"].nunique() < 2:
        return None
    shown = _shown(contents, table, "change")
    verdicts = change_of_each(contents.analysis, shown, contents.by)
    complaining = complaint_trend(contents.analysis, contents.step, shown)
    figures = [charts.trend(complaining, category=one.category, change=one) for one in verdicts]
    note = f"{contents.trend_caveats} {_part_of(len(shown), len(contents.focus))}"
    return _Section(figures, note, verdicts)


def _shown(contents: Contents, table: pd.DataFrame, kind: str) -> list[str]:
    """The category that the finding of this kind is about, then the next in importance."""
    pointed = [one.category for one in contents.findings if one.kind == kind and one.category]
    held = set(table["category"].unique())
    names = [name for name in dict.fromkeys([*pointed, *contents.focus]) if name in held]
    return ([name for name in names if name != OTHER] or names)[:_FOCUS_CATEGORIES]


def _part_of(shown: int, total: int) -> str:
    return f"Shown here: {shown} of the {total} categories." if shown < total else ""


def _estimates(contents: Contents) -> _Section:
    analysis, names = contents.analysis, contents.discussed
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
        note += f" {_part_of(len(shown), len(names))}"
    shared = [name for name in shown if not table["own_quanet"][table["category"] == name].all()]
    if shared:
        note += (
            " EntQuaNet stands in for AspEntQuaNet where the training data was too little: "
            f"{', '.join(map(category_name, shared))}."
        )
    marked = [with_scope(one, analysis, with_checks=False) for one in figures]
    return _Section(marked, note)


def _accuracy(analysis: Analysis) -> _Section:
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
    return _Section([origin.chart(figure) for figure in figures], remark)
