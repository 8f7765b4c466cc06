"""Checking in a spreadsheet."""

import io

import pandas as pd
import pytest
from simulation import simulate

import absq_core as absq
from absq_core.analysis.checks.opinion_sheet import labelled_table
from absq_core.cli import main

FOOD, SERVICE = "FOOD#QUALITY", "SERVICE#GENERAL"


@pytest.fixture(scope="module")
def analysis():
    return simulate(["positive", "negative", "positive"] * 40, [FOOD, SERVICE] * 60, labelled=False)


@pytest.fixture
def sheet(analysis):
    answers = ["negative", "none", "neutral", "positive"] * 2 + [""] * 4
    return analysis.check_sheet(12).assign(checked_sentiment=answers)


def by_id(analysis):
    return analysis.checks.sort_values("opinion_id", ignore_index=True)


def as_workbook(sheet):
    buffer = io.BytesIO()
    sheet.to_excel(buffer, index=False)
    return buffer.getvalue()


def test_a_sheet_is_seeded_and_goes_on_from_the_checks_so_far(analysis, sheet):
    assert list(sheet)[:8] == [
        *("opinion_id", "review_id", "sentence", "aspect", "category", "sentiment"),
        *("checked_sentiment", "checked_category"),
    ]
    ids = sheet["opinion_id"].tolist()
    assert analysis.check_sheet(12, seed=1)["opinion_id"].tolist() != ids
    assert analysis.with_checks(sheet).check_sheet(4)["opinion_id"].tolist() == ids[8:]
    assert len(analysis.check_sheet(1000)) == 120


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("sorted.csv", lambda sheet: sheet.sort_values("review_id").to_csv(index=False).encode()),
        ("german.csv", lambda sheet: sheet.to_csv(sep=";", index=False).encode("cp1252")),
        ("unicode.txt", lambda sheet: sheet.to_csv(sep="\t", index=False).encode("utf-16")),
        ("loud.csv", lambda sheet: sheet.to_csv(index=False).upper().encode("utf-8-sig")),
        ("twice.csv", lambda sheet: pd.concat([sheet, sheet]).to_csv(index=False).encode()),
        ("book.xlsx", as_workbook),
    ],
)
def test_a_sheet_means_the_same_however_it_was_saved(analysis, sheet, name, save):
    sheet.loc[0, "checked_category"] = "food#prices"
    expected = by_id(analysis.with_checks(sheet))
    assert (len(expected), expected["chance"].notna().all()) == (8, True)
    assert expected["category"].dropna().tolist() == ["FOOD#PRICES"]
    pd.testing.assert_frame_equal(by_id(analysis.with_checks(save(sheet), name=name)), expected)


@pytest.mark.parametrize(
    ("column", "cell", "message"),
    [
        ("checked_sentiment", "great", 'row 5 has the sentiment "great"'),
        ("checked_category", "Parking", 'row 5 has the category "Parking"'),
        ("chance_per_billion", "often", 'row 5 has "often" as its chance'),
        ("opinion_id", "op-0123", "row 5 is about an opinion that this analysis does not have"),
    ],
)
def test_a_wrong_cell_is_named_by_its_row(analysis, sheet, column, cell, message):
    sheet = sheet.astype(str)
    sheet.loc[3, column] = cell
    with pytest.raises(absq.InputError, match=message):
        analysis.with_checks(sheet)


@pytest.mark.parametrize("cell", ["20,500", "20.500", "20\u202f500", "20500,00", "2.05E+04"])
def test_a_chance_survives_a_spreadsheets_number_format(analysis, sheet, cell):
    checks = analysis.with_checks(sheet[:1].assign(chance_per_billion=cell)).checks
    assert checks["chance"].tolist() == [2.05e-5]


def test_two_answers_to_one_opinion_must_agree(analysis, sheet):
    with pytest.raises(absq.InputError, match="row 14 answers otherwise"):
        analysis.with_checks(pd.concat([sheet, sheet[:1].assign(checked_sentiment="positive")]))


def test_rows_that_absq_did_not_draw_are_corrections(analysis):
    own = analysis.opinions[["opinion_id"]][:3].assign(checked_sentiment="neutral")
    assert "chosen by hand" in analysis.with_checks(own).checks_note


def test_checks_export_as_a_labelled_file():
    analysis = simulate(["positive", "negative", "neutral", "positive"], labelled=False)
    first, second, third, _ = analysis.records["opinion_id"]
    analysis = analysis.with_answer(first, "neutral", SERVICE).with_answer(second, "negative")
    table = labelled_table(analysis.with_answer(third, "none"))
    corpus = absq.read(absq.export.csv(table), name="checks.csv")
    found = [
        [(one.aspect.of(passage.text), one.category, one.sentiment) for one in passage.opinions]
        for passage in corpus.passages()
    ]
    assert found == [[("soup", SERVICE, "neutral")], [("soup", FOOD, "negative")], []]


def test_from_the_command_line(analysis, tmp_path, capsys):
    kept, path, out = (tmp_path / name for name in ("kept.absq", "sheet.csv", "out"))
    absq.save(analysis, kept)
    unchanged = kept.read_bytes()
    draw = ["check", str(kept), "--out", str(path), "--count", "30"]
    correct = ["analyze", str(kept), "--checks", str(path), "--out", str(out), "--save", str(kept)]
    assert main(draw) == 0
    sheet = pd.read_csv(path)

    sheet.assign(checked_sentiment="bad").to_csv(path, index=False)
    assert main(correct) == 2
    assert "sheet.csv, row 2" in capsys.readouterr().err
    assert (kept.read_bytes(), out.exists()) == (unchanged, False)

    sheet.assign(checked_sentiment="neutral").to_csv(path, index=False)
    assert main(draw) == 2
    assert "holds answers" in capsys.readouterr().err
    assert main(correct) == 0
    assert "30 checked opinions" in capsys.readouterr().err
    opinions = pd.read_csv(out / "opinions.csv").set_index("opinion_id")
    assert (opinions.loc[sheet["opinion_id"], "sentiment"] == "neutral").all()
    assert len(absq.load(kept).checks) == 30
