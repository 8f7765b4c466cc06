"""Sheets of whole reviews, as teams fill them in and save them."""

import numpy as np
import pandas as pd
import pytest
from simulation import checked_by_truth, simulate

import absq_core as absq
from absq_core.analysis.checks import review_sheet
from absq_core.analysis.saved import to_bytes
from absq_core.cli import main

FOOD, SERVICE, PRICES = "FOOD#QUALITY", "SERVICE#GENERAL", "FOOD#PRICES"


def file_of(count, seed=0):
    rng = np.random.default_rng(seed)
    sentiments = rng.choice(["positive", "negative"], 2 * count)
    categories = rng.choice([FOOD, SERVICE, PRICES], 2 * count)
    return simulate(sentiments, categories, review=np.arange(2 * count) // 2, seed=seed)


@pytest.fixture(scope="module")
def analysis():
    return file_of(200)


@pytest.fixture
def sheet(analysis):
    answers = ["food quality; SERVICE", "None", "", " Service,food prices. "]
    return analysis.check_sheet(4, unit="review").assign(checked_complaints=answers)


def complaints_of(analysis, sheet):
    table = analysis.review_categories.query("checked and complaint")
    return [set(table["category"][table["review_id"] == key]) for key in sheet["review_id"]]


@pytest.mark.parametrize(
    "saved",
    [
        lambda sheet: sheet,
        lambda sheet: sheet[::-1].to_csv(index=False, sep=";").encode("utf-16"),
        lambda sheet: b"Our checks\n\n" + sheet.rename(columns=str.upper).to_csv().encode(),
        lambda sheet: sheet.assign(review_id="1.2E+17"),
    ],
)
def test_a_sheet_is_read_however_it_was_filled_in_and_saved(analysis, sheet, saved):
    checked = analysis.with_checks(saved(sheet))
    assert complaints_of(checked, sheet) == [{FOOD, SERVICE}, set(), set(), {SERVICE, PRICES}]
    assert review_sheet.progress(checked)[0] == 3


def test_a_sheet_shows_the_suggestions_and_leaves_out_what_is_checked(analysis, sheet):
    assert list(sheet)[:4] == ["review_id", "text", "suggested", "checked_complaints"]
    every = analysis.check_sheet(200, unit="review")
    agreed = analysis.with_checks(every.assign(checked_complaints=every["suggested"]))
    assert agreed.complaints()["counted"].equals(analysis.complaints()["counted"])
    later = analysis.with_checks(sheet).check_sheet(2, unit="review")
    assert later["review_id"].tolist() == every["review_id"][[2, 4]].tolist()


def test_a_sheet_of_ones_own_making_is_no_random_draw(analysis):
    own = pd.DataFrame({"review_id": ["7"], "checked_complaints": ["Service"]})
    checked = analysis.with_checks(own)
    assert complaints_of(checked, own) == [{SERVICE}]
    assert review_sheet.progress(checked)[0] == 0


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"checked_complaints": ["none", "Servise", "", ""]}, 'row 3 has the category "Servise"'),
        ({"checked_complaints": ["none; Service", "", "", ""]}, 'row 2 .* "none" alone'),
        ({"check_id": "rv-0123456789abcdef"}, "row 2 is about a review that this analysis does"),
        ({"categories": "Battery; Screen"}, "row 2 asks about other categories"),
        ({"chance_per_billion": "0,5"}, "row 2 .* Leave that column"),
    ],
)
def test_a_wrong_sheet_is_refused_by_its_row(analysis, sheet, change, message):
    with pytest.raises(absq.InputError, match=message):
        analysis.with_checks(sheet.assign(**change))


def test_every_misspelt_name_is_reported_at_once_with_its_rows(analysis, sheet):
    answers = ["Servise; Fod quality; Servise", "Service", "food prices, Prises", "Servise"]
    with pytest.raises(absq.InputError) as refusal:
        analysis.with_checks(sheet.assign(checked_complaints=answers), name="May.csv")
    assert str(refusal.value).startswith(
        'May.csv has the categories "Servise" (rows 2 and 5), "Fod quality" (row 2) and '
        '"Prises" (row 4), which this analysis does not. Write "none" alone, or any of these'
    )


def test_two_answers_on_one_review_are_refused(analysis, sheet):
    twice = pd.concat([sheet, sheet[:1].assign(checked_complaints="none")])
    with pytest.raises(absq.InputError, match="row 6 answers otherwise"):
        analysis.with_checks(twice)


def test_a_sheet_drawn_at_another_level_or_before_a_rename_still_counts(analysis, sheet):
    entities = analysis.at_level("entity")
    coarse = entities.check_sheet(3, unit="review").assign(checked_complaints="Food")
    assert complaints_of(analysis.with_checks(coarse).at_level("entity"), coarse) == [{"FOOD"}] * 3
    assert not analysis.with_checks(coarse).complaint_table.checked(PRICES).any()
    renamed = analysis.rename_category(SERVICE, "Staff").with_checks(sheet)
    assert complaints_of(renamed, sheet)[0] == {"Food quality", "Staff"}


def test_a_drawn_review_that_is_corrected_later_stays_drawn(analysis, sheet):
    checked = analysis.with_checks(sheet)
    corrected = checked.with_marks(checked.marks["review"][0], {FOOD: False})
    assert complaints_of(corrected, sheet)[0] == {SERVICE}
    assert corrected.marks["chance"].notna().all()
    assert len(corrected.marks) == len(checked.marks)


def test_the_checks_still_needed_fall_by_one_with_each(analysis):
    counts = [review_sheet.progress(checked_by_truth(analysis, count)) for count in (1, 2, 40)]
    enough = review_sheet.progress(analysis)[1]
    assert counts == [(1, enough), (2, enough), (40, enough)]


def test_the_command_gives_and_takes_the_sheet(analysis, tmp_path, capsys):
    saved, sheet, out = tmp_path / "a.absq", tmp_path / "sheet.csv", tmp_path / "out"
    saved.write_bytes(to_bytes(analysis))
    assert (
        main(["check", str(saved), "--out", str(sheet), "--unit", "review", "--count", "40"]) == 0
    )
    pd.read_csv(sheet).assign(checked_complaints="Service").to_csv(sheet, index=False)
    options = ["--checks", str(sheet), "--out", str(out), "--save", str(saved)]
    assert main(["analyze", str(saved), *options]) == 0
    assert "rest on 40 reviews" in capsys.readouterr().err
    assert absq.load(saved).complaints(None, SERVICE)["estimate"][0] > 0.7
    table = pd.read_csv(out / "review_categories.csv")
    assert list(table)[:5] == ["review_id", "category", "p_complaint", "complaint", "quote"]
