"""A program written from the docs of version 0.1 runs, and finds the files and columns it knew."""

import pandas as pd
import plotly.graph_objects as go
import pytest

import absq_core as absq
from absq_core import charts, insights
from absq_core.cli import main
from absq_core.readers import describe

FOOD = "FOOD#QUALITY"
SHARES = "category quantifier sentiment estimate low high true n few_opinions"
TESTED = f"{SHARES} net reviews verdict p_value"
ERRORS = "category quantifier ae rae kld"
# The columns that docs/output.md gave for each command's files.
TABLES = {
    "analyze/prevalence.csv": f"{SHARES} known_category own_quanet",
    "analyze/opinions.csv": "review_id sentence aspect aspect_start aspect_end category opinion "
    "opinion_start opinion_end sentiment p_positive p_neutral p_negative entropy true_sentiment "
    "text_column opinion_words opinion_id theme",
    "analyze/complaints.csv": "group category estimate low high reviews counted "
    "cost cost_low cost_high verdict p_value",
    "analyze/themes.csv": "category sentiment theme n reviews example example_id",
    "analyze/errors.csv": f"{ERRORS} measured_on",
    "analyze/groups.csv": f"group {TESTED} score",
    "analyze/trend.csv": f"period {TESTED} start end",
    "evaluate/samples.csv": f"sample {SHARES} protocol measured_on",
    "evaluate/errors.csv": f"{ERRORS} ae_sd rae_sd kld_sd protocol measured_on",
    "score/scores.csv": "subset precision recall f1 predicted gold",
}
SHEETS = "Findings Overview Complaints Themes Groups Trend Opinions Quantifiers Errors"
QUANTIFIERS = "CC ACC PCC PACC QuaNet EntQuaNet AspEntQuaNet EMQ KDEy Recommended"


@pytest.fixture
def file(sample_file, tmp_path):
    """A third of the sample's reviews."""
    rows = pd.read_csv(sample_file)
    rows[pd.factorize(rows["review_id"])[0] % 3 == 0].to_csv(tmp_path / "reviews.csv", index=False)
    return tmp_path / "reviews.csv"


def missing(names, found):
    return set(names.split()) - set(found)


def test_the_library_gives_what_it_did(file, tiny_model, tmp_path):
    corpus = absq.read(file.read_bytes(), name=file.name, text_columns=["text"], day_first=True)
    assert (corpus.name, corpus.format, dict(corpus.skipped)) == (file.name, "csv", {})
    assert describe(corpus)["reviews"]
    model = absq.load_model(tiny_model, device="cpu", precision="fp32")
    analysis = absq.analyze(corpus, model=model, progress=lambda stage, done, total: None)
    absq.save(analysis, tmp_path / "reviews.absq")
    analysis = absq.load(tmp_path / "reviews.absq")
    assert analysis.has_truth
    assert analysis.can_evaluate
    assert not missing(QUANTIFIERS, analysis.prevalence["quantifier"])
    assert all(one.kind and one.text and one.measure for one in insights.findings(analysis))

    part = analysis.filter(start="2026-02-01", ratings=(1, 5), groups={"branch": ["Harbour"]})
    evaluation = analysis.evaluate(
        "shifted", samples=2, quantifiers=["Recommended", "Training shares"]
    )
    scored = absq.score(corpus, model=model)
    assert scored.predictions
    tables = [
        part.at_level("entity").estimate(["CC"], ["FOOD"]),
        insights.evidence(analysis),
        insights.drivers(analysis),
        insights.complaints(analysis, "branch", [FOOD]),
        insights.compare_analyses({"all": analysis, "part": part}),
        evaluation.samples,
        evaluation.sample_errors,
        evaluation.errors,
        evaluation.coverage,
        scored.table,
    ]
    assert not any(table.empty for table in tables)
    figures = [
        charts.overview(analysis),
        charts.complaints(analysis),
        charts.groups(insights.compare(analysis, "branch", [FOOD])),
        charts.trend(insights.trend(analysis, "quarter", [FOOD])),
        charts.side_by_side(analysis),
        charts.entropy_ordering(analysis),
        charts.predicted_vs_true(analysis, categories=[FOOD], quantifiers=["CC"]),
        charts.errors(evaluation),
        charts.error_vs_shift(evaluation),
        charts.confusion_matrix(analysis),
        charts.reliability_diagram(analysis),
    ]
    assert all(isinstance(figure, go.Figure) and figure.data for figure in figures)


def test_the_commands_write_what_they_did(file, tiny_model, tmp_path):
    commands = {
        "analyze": ["--group-by", "branch", "--date-column", "date"],
        "evaluate": ["--samples", "2", "--explicit-only"],
        "score": [],
    }
    for name, options in commands.items():
        places = [str(file), "--model", str(tiny_model), "--out", str(tmp_path / name)]
        assert main([name, *places, *options]) == 0
    for name, columns in TABLES.items():
        assert not missing(columns, pd.read_csv(tmp_path / name)), name
    sheets = pd.read_excel(tmp_path / "analyze/workbook.xlsx", None, header=3, engine="calamine")
    assert not missing(SHEETS, sheets)
    assert (tmp_path / "analyze/report.html").is_file()
    assert (tmp_path / "score/predictions.tsv").is_file()
