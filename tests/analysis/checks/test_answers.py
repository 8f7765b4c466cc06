"""What checks of opinions do to the shares of sentiment."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from simulation import simulate

from absq_core import insights
from absq_core.analysis import saved
from absq_core.analysis.checks.opinion_sheet import waiting
from absq_core.categories.scheme import listed_scheme
from absq_core.corpus import SENTIMENTS
from absq_core.quantification.quantifiers import PAPER_QUANTIFIERS

FOOD, SERVICE, PRICES = "FOOD#QUALITY", "SERVICE#GENERAL", "FOOD#PRICES"
BOUNDS = ["estimate", "low", "high"]


def file_of(count, seed=0, mislaid=0.0):
    """`mislaid` is the share of what reads as praise that is in truth a complaint."""
    rng = np.random.default_rng(seed)
    read = rng.choice(SENTIMENTS, count, p=[0.65, 0.05, 0.3])
    categories = rng.choice([FOOD, SERVICE, PRICES], count, p=[0.55, 0.35, 0.1])
    fields = {"branch": rng.choice(["North", "South"], count)}
    analysis = simulate(read, categories, fields=fields, seed=seed)
    true = np.where((read == "positive") & (rng.random(count) < mislaid), "negative", read)
    records = analysis.records.assign(true_sentiment=true)
    return replace(analysis, records=records, truth=analysis.truth.assign(sentiment=true))


def checked(analysis, count, seed=0, **answers):
    """With true labels playing the user, unless `answers` fills the sheet otherwise."""
    true = analysis.records.set_index("opinion_id")["true_sentiment"]
    sheet = analysis.check_sheet(count, seed)
    sheet["checked_sentiment"] = sheet["opinion_id"].map(true)
    return analysis.with_checks(sheet.assign(**answers))


def shares(analysis, categories=None):
    return analysis.estimate(["Recommended"], categories)


def error(table):
    return (table["estimate"] - table["true"]).abs().mean()


def width(table):
    return (table["high"] - table["low"]).mean()


def holds(table):
    return table["true"].between(table["low"] - 1e-9, table["high"] + 1e-9)


@pytest.fixture(scope="module")
def misread():
    return file_of(1500, mislaid=0.4)


def test_with_all_checked_the_shares_are_the_users_counts():
    analysis = checked(file_of(80, mislaid=0.4), 500)
    for part in (
        analysis,
        analysis.filter(groups={"branch": "North"}),
        analysis.at_level("entity"),
    ):
        table = shares(part)
        for name in BOUNDS:
            assert table[name].tolist() == pytest.approx(table["true"].tolist())


def test_a_hundred_checks_halve_the_error_of_a_model_that_is_far_off(misread):
    tables = [shares(checked(misread, 100, seed)) for seed in range(12)]
    assert not holds(shares(misread)).all()
    assert np.mean(list(map(error, tables))) < error(shares(misread)) / 2
    assert holds(pd.concat(tables)).mean() > 0.88


def test_checks_correct_even_a_model_that_has_it_backwards():
    analysis = file_of(1500)
    opposite = analysis.records["true_sentiment"].map(
        dict(zip(SENTIMENTS, SENTIMENTS[::-1], strict=True))
    )
    records = analysis.records.assign(true_sentiment=opposite)
    analysis = replace(analysis, records=records, truth=analysis.truth.assign(sentiment=opposite))
    assert error(shares(checked(analysis, 300))) < 0.04 < 0.2 < error(shares(analysis))


def test_one_check_moves_little_and_more_narrow_the_intervals():
    analysis = file_of(1500)
    before, first, *more = (
        shares(checked(analysis, n) if n else analysis) for n in (0, 1, 200, 900)
    )
    assert first[BOUNDS].to_numpy() == pytest.approx(before[BOUNDS].to_numpy(), abs=0.03)
    assert width(before) > width(more[0]) > width(more[1]) > 0


def test_a_category_with_no_checks_borrows_from_the_rest(misread):
    elsewhere = checked(
        misread, 200, checked_sentiment=lambda s: s["checked_sentiment"].where(s.category != PRICES)
    )
    assert error(shares(elsewhere, PRICES)) < 0.75 * error(shares(misread, PRICES))


def test_groups_and_filters_are_corrected_alike(misread):
    analysis = checked(misread, 200)
    north = analysis.filter(groups={"branch": "North"})
    assert error(shares(north)) < error(shares(north.without_checks())) / 2
    group = insights.compare(analysis, "branch", FOOD).query("group == 'North'")
    assert group["estimate"].tolist() == pytest.approx(shares(north, FOOD)["estimate"].tolist())


def test_a_group_in_which_alone_the_model_errs_is_corrected_by_its_own_checks():
    analysis = file_of(1500, mislaid=0.7)
    north = (analysis.fields["branch"] == "North").to_numpy()
    true = analysis.records["true_sentiment"].where(north, file_of(1500).records["true_sentiment"])
    records = analysis.records.assign(true_sentiment=true)
    analysis = replace(analysis, records=records, truth=analysis.truth.assign(sentiment=true))
    analysis = checked(analysis, 600)
    for branch in ("North", "South"):
        assert error(shares(analysis.filter(groups={"branch": branch}), FOOD)) < 0.05


def test_a_chosen_correction_fixes_that_opinion_and_speaks_for_no_other():
    analysis = corrected = file_of(1000)
    praise = analysis.opinions.query("category == @FOOD and sentiment == 'positive'")
    for key in praise["opinion_id"][:20]:
        corrected = corrected.with_answer(key, "negative")
    rise = shares(corrected)["estimate"] - shares(analysis)["estimate"]
    assert rise[2] == pytest.approx(20 / len(analysis.opinion_table.rows(FOOD)), abs=0.01)
    assert rise[3:].abs().max() < 1e-9
    assert (corrected.opinions.loc[praise.index[:20], "sentiment"] == "negative").all()
    assert "20 checked opinions, chosen by hand" in corrected.checks_note


def test_correcting_a_drawn_opinion_again_leaves_it_a_drawn_one():
    analysis = checked(file_of(100), 5)
    first = analysis.checks.iloc[0]
    again = analysis.with_answer(first["opinion_id"], "none").checks.set_index("opinion_id")
    assert len(again) == 5
    assert again.loc[first["opinion_id"], ["sentiment", "chance"]].tolist() == [
        "none",
        first["chance"],
    ]


def test_what_is_no_opinion_leaves_the_shares_and_so_do_its_unchecked_likes():
    analysis = file_of(1500)
    cleared = checked(
        analysis,
        200,
        checked_sentiment=lambda s: s["checked_sentiment"].replace("negative", "none"),
    )
    gone = (cleared.opinions["sentiment"] == "none").sum()
    assert sum(map(len, map(cleared.opinion_table.rows, cleared.categories))) == 1500 - gone
    assert cleared.themes["n"].sum() == 1500 - gone
    assert shares(cleared, FOOD)["estimate"][2] < 0.06 < 0.25 < shares(analysis)["estimate"][2]


def test_misfiled_complaints_move_between_categories():
    analysis = file_of(3000)

    def to_service(sheet):
        return np.where(
            (sheet["category"] == FOOD) & (sheet["checked_sentiment"] == "negative"), SERVICE, ""
        )

    moved = checked(analysis, 300, checked_category=to_service)
    truth = analysis.truth[analysis.truth["category"] != PRICES]
    complaints = (truth["sentiment"] == "negative").sum()
    others = len(truth.query("category == @SERVICE and sentiment != 'negative'"))
    negative = shares(moved, [FOOD, SERVICE])["estimate"].to_numpy()[2::3]
    assert negative == pytest.approx([0, complaints / (complaints + others)], abs=0.1)


def test_the_papers_quantifiers_ignore_checks():
    analysis = file_of(200)
    changed = checked(
        analysis, 30, checked_sentiment=["none", "neutral"] * 15, checked_category=PRICES
    )
    before, after = (one.estimate(PAPER_QUANTIFIERS, FOOD) for one in (analysis, changed))
    assert after["estimate"].tolist() == before["estimate"].tolist()


def test_checks_survive_saving_reordering_and_new_categories(misread):
    analysis = checked(misread, 100, checked_category=[SERVICE] * 10 + [""] * 90)
    expected = shares(analysis)
    pd.testing.assert_frame_equal(shares(saved.load(saved.to_bytes(analysis))), expected)
    shuffled = replace(analysis, records=analysis.records.sample(frac=1, random_state=0))
    pd.testing.assert_frame_equal(shares(shuffled), expected, atol=1e-5)


def test_checks_follow_a_rename_and_a_merge_but_vouch_for_no_new_list(misread):
    analysis = checked(misread, 100, checked_category=[SERVICE] * 10 + [""] * 90)
    renamed = analysis.rename_category(SERVICE, "Staff")
    assert shares(renamed, "Staff")[BOUNDS].equals(shares(analysis, SERVICE)[BOUNDS])
    assert renamed.checks_note == analysis.checks_note
    sizes = analysis.opinions["category"].value_counts()
    merged = renamed.rename_category(FOOD, "staff")
    assert (merged.opinions["category"] == "Staff").sum() == sizes[FOOD] + sizes[SERVICE]

    homes = pd.DataFrame({"category": "Everything"}, analysis.records.index, dtype=str)
    refiled = replace(analysis, scheme=listed_scheme("own", {"Everything": ()}, {}), homes=homes)
    assert refiled.categories == ["Everything"]
    assert error(shares(refiled)) < error(shares(refiled.without_checks())) / 2
    assert "made under other categories" in refiled.checks_note


def test_checks_of_earlier_reviews_do_not_vouch_for_added_ones():
    analysis = file_of(800)
    january = checked(analysis.subset(np.arange(800) < 400), 400)
    earlier = january.checks[january.checks["opinion_id"].isin(january.records["opinion_id"])]
    reviews = analysis.reviews.assign(batch=np.arange(800) // 400)
    grown = replace(analysis, reviews=reviews, checks=earlier)
    february = grown.subset(np.arange(800) >= 400)
    assert width(shares(february, FOOD)) > 0.8 * width(shares(february.without_checks(), FOOD))
    assert grown.check_sheet(1)["opinion_id"].isin(analysis.records["opinion_id"]).all()


def test_the_note_says_how_often_the_model_was_right(misread):
    right = (misread.opinions["sentiment"] == misread.opinions["true_sentiment"]).mean()
    note = checked(misread, 400).filter(groups={"branch": "North"}).checks_note
    assert "400 checked opinions" in note
    assert int(note.split("about ")[1][:2]) == pytest.approx(100 * right, abs=5)
    assert "too few" in checked(misread, 3).checks_note
    assert misread.checks_note is None


def test_the_draw_keeps_to_its_stated_chances_and_favours_doubt():
    analysis = file_of(40)
    chances = waiting(analysis).sort_index().to_numpy()
    doubtful = (
        analysis.opinions["entropy"] > analysis.opinions["entropy"].quantile(0.75)
    ).to_numpy()
    assert chances.sum() == pytest.approx(1)
    assert chances[doubtful].mean() > 1.5 * chances[~doubtful].mean()
    # Weighted by their inverse chances, the drawn stand for the file, doubtful or not.
    weights = np.mean(
        [checked(analysis, 15, seed).opinion_table.overlay.weights for seed in range(40)], axis=0
    )
    assert weights[doubtful].sum() == pytest.approx(10, abs=1)
