"""The share of reviews with a complaint."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from simulation import checked_by_truth as checked
from simulation import simulate

from absq_core.analysis import Analysis
from absq_core.categories.codes import LEVELS
from absq_core.corpus import SENTIMENTS

FOOD, SERVICE = "FOOD#QUALITY", "SERVICE#GENERAL"
BOUNDS = ["estimate", "low", "high"]


def file_of(shares, reviews=600, seed=0):
    rng = np.random.default_rng(seed)
    review = np.sort(np.append(rng.integers(reviews, size=2 * reviews), reviews - 1))
    sentiments = rng.choice(SENTIMENTS, len(review), p=shares)
    categories = rng.choice([FOOD, SERVICE], len(review))
    branches = {"branch": np.resize(["North", "South"], reviews)}
    return simulate(sentiments, categories, review=review, fields=branches)


def true_share(analysis, category):
    complaints = analysis.truth.query("category == @category and sentiment == 'negative'")
    return complaints["review"].nunique() / len(analysis.reviews)


@pytest.mark.parametrize("shares", [(0.65, 0.05, 0.3), (0.04, 0.01, 0.95), (0.94, 0.02, 0.04)])
def test_it_counts_reviews_and_not_opinions(shares):
    analysis = file_of(shares)
    for row in analysis.complaints().itertuples():
        assert row.estimate == pytest.approx(true_share(analysis, row.category), abs=0.04)
        assert row.low <= true_share(analysis, row.category) <= row.high
        assert row.reviews == 600


def test_a_group_has_the_figures_of_its_filter():
    analysis = checked(file_of((0.6, 0.05, 0.35)), 60)
    north = analysis.complaints("branch", FOOD).set_index("group").loc["North"]
    filtered = analysis.filter(groups={"branch": "North"}).complaints(categories=FOOD).iloc[0]
    assert north[BOUNDS].tolist() == pytest.approx(filtered[BOUNDS].tolist())
    assert north["reviews"] == 300


def test_a_group_that_never_mentions_a_category_hardly_complains_of_it():
    analysis = simulate(["negative"] * 8, [FOOD, SERVICE] * 4, fields={"branch": list("abababab")})
    table = analysis.complaints("branch").set_index(["category", "group"])
    assert table.loc[(FOOD, "b"), ["low", "counted"]].tolist() == [0, 0]
    assert table.loc[(FOOD, "b"), "estimate"] < 0.05 < 0.7 < table.loc[(FOOD, "a"), "estimate"]


def test_the_figures_are_those_of_the_table():
    analysis = checked(file_of((0.6, 0.05, 0.35)), 60)
    rows = analysis.review_categories.groupby("category")
    shares = analysis.complaints().set_index("category")
    assert rows["complaint"].sum().to_dict() == shares["counted"].to_dict()
    assert (rows["p_complaint"].sum() / 600).to_dict() == pytest.approx(
        shares["estimate"].to_dict(), abs=0.01
    )


def test_with_all_checked_the_figures_are_the_counts():
    analysis = checked(file_of((0.6, 0.05, 0.35), reviews=60), 100)
    for part in (analysis, analysis.filter(groups={"branch": "North"})):
        for row in part.complaints().itertuples():
            assert [row.estimate, row.low, row.high] == [true_share(part, row.category)] * 3
    assert "exact counts" in analysis.basis
    assert analysis.check_sheet(unit="review").empty


def with_missed(analysis, share):
    """This share of the reviews also complain of food, unheard."""
    missed = analysis.reviews.index[np.random.default_rng(0).random(len(analysis.reviews)) < share]
    more = pd.DataFrame({"review": missed, "category": FOOD, "sentiment": "negative"})
    return replace(analysis, truth=pd.concat([analysis.truth, more]))


def test_checks_reveal_missed_complaints_and_their_ranges_hold():
    analysis = with_missed(file_of((0.85, 0.05, 0.1), reviews=1500), 0.15)
    true, before = true_share(analysis, FOOD), analysis.complaints(None, FOOD).iloc[0]
    after = pd.concat([checked(analysis, 150, seed).complaints(None, FOOD) for seed in range(20)])
    assert abs(true - after["estimate"].mean()) < 0.04 < 0.1 < true - before["estimate"]
    assert ((after["low"] <= true) & (true <= after["high"])).mean() >= 0.8


def test_a_rare_category_with_no_marked_review_keeps_room_for_some():
    analysis = file_of((0.98, 0.01, 0.01), reviews=2000)
    sheet = analysis.check_sheet(50, unit="review").assign(checked_complaints="none")
    row = analysis.with_checks(sheet).complaints(None, FOOD).iloc[0]
    assert row["low"] < row["estimate"] < row["high"]
    assert row["high"] > 0.005


def test_chosen_corrections_speak_for_no_other_review():
    analysis = corrected = file_of((0.6, 0.05, 0.35))
    for review in analysis.complaint_table.quotes(FOOD)["review"][:20]:
        corrected = corrected.with_marks(review, {FOOD: False})
    before, after = (one.complaints(None, FOOD).iloc[0] for one in (analysis, corrected))
    assert before["estimate"] - after["estimate"] == pytest.approx(20 / 600, abs=0.002)
    assert before["counted"] - after["counted"] == 20
    assert "rough" in corrected.basis


def test_a_corrected_opinion_settles_its_review():
    analysis = simulate(["negative", "positive"] * 10)
    listed = analysis.complaint_table.listed(FOOD)
    ids = analysis.records["opinion_id"]
    corrected = analysis.with_answer(ids[listed.argmax()], "none").with_answer(
        ids[listed.argmin()], "negative"
    )
    changed = np.flatnonzero(corrected.complaint_table.listed(FOOD) != listed)
    assert set(changed) == {listed.argmax(), listed.argmin()}


def test_a_later_batch_takes_the_correction_with_a_wider_range():
    analysis = with_missed(file_of((0.85, 0.05, 0.1), reviews=1200), 0.15)
    is_later = np.arange(1200) >= 600
    marks = checked(replace(analysis.subset(~is_later), unfiltered=None), 300).marks
    grown = replace(analysis, reviews=analysis.reviews.assign(batch=is_later * 1), marks=marks)
    first, later = (
        grown.subset(part).complaints(None, FOOD).iloc[0] for part in (~is_later, is_later)
    )
    assert later["estimate"] == pytest.approx(first["estimate"], abs=0.04)
    assert later["high"] - later["low"] > 1.3 * (first["high"] - first["low"])
    assert (grown.check_sheet(50, unit="review")["review_id"].astype(int) > 600).mean() > 0.8


@settings(max_examples=8)
@given(seed=st.integers(0, 99), checks=st.sampled_from([0, 25]), level=st.sampled_from(LEVELS[:2]))
def test_a_rename_changes_no_figure_and_a_merge_gives_the_union(seed, checks, level):
    analysis = file_of((0.5, 0.05, 0.45), reviews=50, seed=seed)
    analysis = (checked(analysis, checks) if checks else analysis).at_level(level)
    first, second = analysis.categories
    renamed = analysis.rename_category(first, "Mine")
    for table in (
        Analysis.complaints,
        lambda one, *_, categories: one.estimate(["Recommended"], categories),
    ):
        before, after = table(analysis, categories=first), table(renamed, categories="Mine")
        pd.testing.assert_frame_equal(before[BOUNDS], after[BOUNDS])
    merged, table = renamed.rename_category(second, "mine"), analysis.complaint_table
    assert merged.categories == ["Mine"]
    assert len(merged.opinion_table.rows("Mine")) == len(analysis.records)
    known = table.checked(first) & table.checked(second) if checks else np.full(50, True)
    union = table.listed(first) | table.listed(second)
    assert (merged.complaint_table.listed("Mine") == union)[known].all()
    assert merged.complaint_table.checked("Mine").sum() == checks


def test_the_order_of_the_opinions_changes_nothing():
    analysis = file_of((0.6, 0.05, 0.35), reviews=60)
    shuffled = replace(analysis, records=analysis.records.sample(frac=1, random_state=0))
    assert shuffled.complaints()["estimate"].tolist() == pytest.approx(
        analysis.complaints()["estimate"].tolist(), abs=1e-4
    )


def test_no_reviews_give_an_empty_table():
    nothing = file_of((0.6, 0.05, 0.35), reviews=10).filter(groups={"branch": "West"})
    table = nothing.complaints(categories=FOOD)
    assert table.empty
    assert list(table)[:6] == ["group", "category", "estimate", "low", "high", "reviews"]
