import subprocess
import sys
from dataclasses import replace

import pandas as pd
import pytest

import absq_core as absq
from absq_core.analysis import filing
from absq_core.inference.meanings import Meanings
from absq_core.insights.tables.ranking import is_specific


def filed(analysis):
    return dict(zip(analysis.opinions["sentence"], analysis.opinions["category"], strict=True))


def test_names_alone_file_opinions_in_any_language(refiled, expected):
    pairs = list(zip(refiled.opinions["category"], expected, strict=True))
    assert all(found == wanted for found, wanted in pairs if "OTHER" not in (found, wanted))
    assert sum(found == wanted for found, wanted in pairs) >= len(pairs) - 5
    assert filed(refiled)["Never again."] == "OTHER"


def test_only_the_category_and_the_theme_change(complaints, refiled):
    before, after = (a.opinions.drop(columns=["category", "theme"]) for a in (complaints, refiled))
    pd.testing.assert_frame_equal(before, after)
    pd.testing.assert_frame_equal(absq.refile(refiled, "model").opinions, complaints.opinions)


def test_shares_keep_their_interval_their_truth_and_the_rates_of_their_origin(refiled):
    row = refiled.estimate(["Recommended"], "Bad food").iloc[2]
    assert row["low"] < row["estimate"] <= row["high"]
    assert (row["n"], row["true"]) == (list(filed(refiled).values()).count("Bad food"), 1)
    assert refiled.opinion_table.origin("Bad food") == "FOOD#QUALITY"
    assert refiled.notices == []
    assert refiled.at_level("attribute").categories == refiled.categories


def test_a_category_of_mixed_origins_takes_pooled_rates(written):
    codes = ["FOOD#PRICES", "SERVICE#GENERAL"]
    analysis = written(["<High> [prices].", "The [price] is <steep>."], categories=codes)
    assert absq.refile(analysis, ["Price"]).opinion_table.origin("Price") == ""


def test_examples_give_meaning_to_a_name_that_has_none(complaints):
    homes = filed(absq.refile(complaints, {"Team 7": ["the staff were impolite"], "Food": None}))
    assert homes["The cashier was rude."] == "Team 7"
    assert homes["The fries were cold."] == "Food"


@pytest.mark.parametrize("target", ["Cost", "OTHER"])
def test_a_clause_that_is_made_an_example_goes_where_it_was_put(refiled, target):
    moved = filing.extended(refiled, {target: ("the fries were cold",)}, Meanings())
    assert filed(moved)["The fries were cold."] == target


def test_verdicts_go_to_a_category_for_them_which_is_nothing_to_fix(complaints):
    analysis = absq.refile(complaints, ["Overall", "Bad food"])
    assert filed(analysis)["Never again."] == "Overall"
    assert filed(analysis)["The parking lot is tiny."] == "OTHER"
    assert [name for name in analysis.categories if is_specific(analysis, name)] == ["Bad food"]


@pytest.mark.parametrize("categories", ["model", "discover", ["Bad food", "Cost"]], ids=str)
def test_row_order_changes_nothing(complaints, categories):
    backwards = replace(complaints, records=complaints.records[::-1])
    ours, theirs = (absq.refile(one, categories) for one in (complaints, backwards))
    pd.testing.assert_frame_equal(ours.opinions, theirs.opinions.sort_index())
    pd.testing.assert_frame_equal(ours.themes, theirs.themes)


@pytest.mark.parametrize("categories", ["model", "discover", ["Cost"], ["Other"]], ids=str)
@pytest.mark.parametrize("count", [0, 1])
def test_no_opinion_or_one_is_no_trouble(written, categories, count):
    analysis = absq.refile(written(["😡"][:count]), categories)
    assert analysis.themes["n"].tolist() == [1] * count
    assert len(analysis.review_categories) <= 2 * count


def test_stored_vectors_refile_without_torch(refiled, tmp_path):
    absq.save(refiled, tmp_path / "a.absq")
    code = f"""
import sys, absq_core as absq
analysis = absq.load({str(tmp_path / "a.absq")!r})
fewer = absq.refile(analysis, ["Cost"])
print("torch" in sys.modules, "Bad food" in fewer.categories)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["False"] * 2


def test_each_clause_is_read_whatever_the_extractor_found(written):
    text = "Dirty towels, rude desk, no hot water"
    analysis = written(
        [f"<Dirty> [towels]{text[12:]}", "A <great> [view]."], ["negative", "positive"]
    )
    names = ["Cleanliness", "Staff", "Hot water", "Parking"]
    table = absq.refile(analysis, names).review_categories.query("complaint")
    assert table[["review_id", "category", "quote"]].sort_values("quote").to_numpy().tolist() == [
        ["1", "Cleanliness", "Dirty towels"],
        ["1", "Hot water", "no hot water"],
        ["1", "Staff", "rude desk"],
    ]


def test_an_opinion_is_never_under_a_category_that_its_clause_is_not(refiled):
    quoted = refiled.review_categories.query("complaint and category != 'OTHER'")
    homes = refiled.opinions.set_index("review_id")["category"]
    for review, rows in quoted.groupby("review_id"):
        assert homes[review] in set(rows["category"])


def test_a_category_that_nobody_speaks_of_gets_next_to_nothing(written):
    faults = ("cold", "soggy", "greasy", "stale", "burnt", "salty", "raw", "bland")
    dishes = ("fries", "burgers", "wings", "noodles", "eggs", "rolls", "beans", "ribs")
    analysis = written([f"The [{dish}] were <{fault}>." for dish in dishes for fault in faults])
    names = {"Food": "the soup was bland", "Wi-Fi": "no signal"}
    food, wifi = absq.refile(analysis, names).complaints(None, names).itertuples()
    assert wifi.counted == 0
    assert wifi.estimate < 0.03 < 0.4 < food.estimate


def test_a_name_that_stays_keeps_its_checks_and_a_later_one_is_unchecked(refiled):
    sheet = refiled.check_sheet(5, unit="review").assign(checked_complaints="cost")
    checked = refiled.with_checks(sheet).rename_category("Cost", "Price")
    for later in (
        absq.refile(checked, {"price": ["too dear"], "Parking": []}),
        filing.extended(checked, {"Parking": ()}, Meanings()),
    ):
        price = later.scheme.find("Price")
        assert later.complaint_table.checked(price).sum() == 5
        assert not later.complaint_table.checked("Parking").any()
        assert (
            not later.without_checks().with_checks(sheet).complaint_table.checked("Parking").any()
        )


def test_the_first_list_given_again_gets_its_checks_back(refiled):
    sheet = refiled.check_sheet(5, unit="review").assign(checked_complaints="cost")
    edited = refiled.with_checks(sheet).rename_category("Cost", "Price")
    edited = edited.rename_category("Rudeness", "Slow service")
    again = absq.refile(edited, ["cost", "Rudeness", "Bad food"]).complaint_table
    assert [again.checked(name).sum() for name in again.checkable] == [5, 5, 5]


def test_a_dropped_categorys_opinions_go_elsewhere(refiled):
    fewer = filing.dropped(refiled, "Bad food", Meanings())
    assert filed(fewer)["The fries were cold."] == "OTHER"
    assert "Bad food" not in set(fewer.complaints()["category"])


def test_a_list_can_be_added_to_the_models_own(complaints):
    longer = filing.extended(complaints, {"Parking": ()}, Meanings())
    assert filed(longer)["The parking lot is tiny."] == "Parking"
    assert filed(longer)["The fries were cold."] == "Food quality"


def test_vectors_of_another_encoder_are_made_again(refiled):
    wrong = refiled.clauses.assign(vector=refiled.clauses["vector"].array[::-1])
    stale = replace(refiled, clauses=wrong, source=replace(refiled.source, encoder="another"))
    assert filed(absq.refile(stale, refiled.scheme.examples)) == filed(refiled)


def test_checks_teach_it_what_a_name_means_here(written):
    about = ["the zorblax {}", "our zorblax {} again", "my soup {}", "the salad {} today"]
    faults = ["was awful", "was a letdown", "is terrible", "was bad", "disappointed us"]
    marked = [
        f"{start.format(fault)} on day {n}" for n in range(6) for start in about for fault in faults
    ]
    analysis = absq.refile(written(marked), ["Team 7", "Food"])
    sheet = analysis.check_sheet(40, unit="review")
    answers = sheet["text"].str.contains("zorblax").map({True: "Team 7", False: "Food"})
    table = analysis.with_checks(sheet.assign(checked_complaints=answers)).complaint_table
    truth, unchecked = analysis.reviews["text"].str.contains("zorblax"), ~table.checked("Team 7")
    assert (analysis.complaint_table.listed("Team 7") == truth)[unchecked].mean() < 0.8
    assert (table.listed("Team 7") == truth)[unchecked].mean() > 0.9
