"""What holds for every chart."""

import subprocess
import sys
from dataclasses import replace

import pytest
from plotly.io.json import to_json_plotly

from absq_core import charts, insights
from absq_core.charts.style import COLOURS, plain, to_html, with_scope

MARKUP = '<a href="x">$1$ %{y}</a></script>'
DRAW = {
    "overview": charts.overview,
    "groups": lambda analysis: charts.groups(insights.compare(analysis, "branch")),
    "complaints": lambda analysis: charts.complaints(insights.complaints(analysis, "branch")),
    "differences": lambda one: charts.differences(
        insights.differences(insights.complaints(one, "branch"))
    ),
    "by_category": charts.complaints,
    "by_period": lambda analysis: charts.trend(insights.complaint_trend(analysis)),
    "trend": lambda analysis: charts.trend(insights.trend(analysis)),
    "side_by_side": lambda analysis: charts.side_by_side(analysis, quantifiers=["CC"]),
    "predicted_vs_true": lambda analysis: charts.predicted_vs_true(analysis, quantifiers=["CC"]),
    "errors": lambda analysis: charts.errors(analysis, quantifiers=["CC"]),
    "error_vs_shift": lambda analysis: charts.error_vs_shift(analysis, quantifiers=["CC"]),
    "entropy_ordering": charts.entropy_ordering,
    "confusion_matrix": charts.confusion_matrix,
    "reliability_diagram": charts.reliability_diagram,
}
every_chart = pytest.mark.parametrize("draw", DRAW.values(), ids=DRAW)


def shown_texts(value, key=""):
    if isinstance(value, dict):
        for name, part in value.items():
            if name not in ("meta", "customdata"):
                yield from shown_texts(part, name)
    elif isinstance(value, str):
        yield value
    elif "text" in key or key in ("data", "annotations"):
        for part in value if hasattr(value, "__iter__") else ():
            yield from shown_texts(part, key)


def test_every_public_chart_is_checked_here():
    assert {*DRAW, "how_to_read"} - {"by_category", "by_period"} == set(charts.__all__)


@every_chart
def test_a_chart_keeps_its_colours_once_streamlit_is_imported(draw, analysis):
    import streamlit  # noqa: F401

    chart = draw(analysis)
    assert chart.data
    assert "#0000" not in chart.to_json()
    for trace in chart.data:
        if (trace.name or "").lower() in COLOURS:
            assert COLOURS[trace.name.lower()] in trace.to_json()


@every_chart
def test_a_chart_says_how_to_read_it_in_one_sentence(draw, analysis):
    sentence = charts.how_to_read(draw(analysis))
    assert sentence.endswith(".")
    assert ". " not in sentence


@every_chart
def test_a_chart_of_nothing_says_so(draw, analysis):
    chart = draw(analysis.filter(start="2030-01-01"))
    assert chart.layout.title.text
    assert chart.data or chart.layout.annotations[0].text


@every_chart
def test_a_users_text_is_never_markup(draw, analysis):
    awkward = replace(
        analysis,
        fields=analysis.fields.assign(branch=MARKUP),
        records=analysis.records.assign(sentence=MARKUP, category=MARKUP),
        truth=analysis.truth.assign(category=MARKUP),
    )
    texts = " ".join(shown_texts(draw(awkward).to_dict()))
    assert "<a " not in texts
    assert "$" not in texts


@pytest.mark.parametrize("draw", [charts.overview, charts.complaints, charts.confusion_matrix])
def test_a_chart_of_a_filtered_analysis_says_so(draw, analysis):
    chart = draw(analysis.filter(groups={"branch": "North"}))
    assert chart.layout.title.subtitle.text.endswith("Only branch: North")


@pytest.mark.parametrize("name", DRAW)
def test_a_chart_says_how_much_was_checked_if_it_uses_the_checks(name, analysis):
    checked = analysis.with_checks(analysis.check_sheet(12).assign(checked_sentiment="negative"))
    before, after = (with_scope(DRAW[name](one), one) for one in (analysis, checked))
    says = checked.checks_note in after.layout.title.subtitle.text
    assert says == (to_json_plotly(before.data) != to_json_plotly(after.data))


def test_plain_text_is_escaped_after_it_is_cut():
    assert plain("a <b> $1 %{x}") == "a &lt;b&gt; &#36;1 %&#123;x}"
    assert plain("abc&def", 5) == "abc&amp;…"


def test_the_html_page_stands_alone(analysis):
    fields = analysis.fields.assign(branch=MARKUP)
    chart = charts.groups(insights.compare(replace(analysis, fields=fields), "branch"), by=MARKUP)
    page = to_html(chart)
    assert "<script src" not in page
    assert MARKUP not in page
    assert '"showSendToCloud": false' in page
    assert charts.how_to_read(chart) in page


def test_drawing_needs_neither_streamlit_nor_torch():
    code = "import sys, absq_core.charts; assert not {'streamlit', 'torch'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
