from dataclasses import replace

import numpy as np
import pytest
from simulation import checked_by_truth

from absq_core import charts
from absq_core.export.contents import Contents
from absq_core.insights import (
    compare,
    compare_analyses,
    compare_complaints,
    complaints,
    differences,
    findings,
    overview,
)
from absq_core.insights.tables.groups import only_group

FOOD, SERVICE, PRICES = "FOOD#QUALITY", "SERVICE#GENERAL", "FOOD#PRICES"
WRONG, SLOW = "Wrong order", "Slow service"
ENDS = ["estimate", "low", "high"]


@pytest.fixture(scope="module")
def cities(blocks):
    """Every opinion is a complaint."""
    usual = [(name, city, None, 0, n) for city in "ABC" for name, n in ((WRONG, 40), (SLOW, 160))]
    return blocks(*usual, (WRONG, "D", None, 0, 100), (SLOW, "D", None, 0, 100))


def test_where_all_complain_the_share_of_reviews_still_tells_groups_apart(cities):
    assert compare(cities, "branch").query("sentiment == 'negative'")["estimate"].min() > 0.8
    first = complaints(cities, "branch", [WRONG]).iloc[0]
    assert (first["group"], first["verdict"]) == ("D", "worse")
    assert first["estimate"] == pytest.approx(0.5, abs=0.03)


def test_a_group_has_the_same_figures_compared_as_alone(cities, simulated):
    compared = complaints(cities, "branch", [WRONG]).set_index("group").loc["D", ENDS]
    alone = complaints(only_group(cities, "branch", "D"), None, [WRONG]).loc[0, ENDS]
    assert compared.tolist() == pytest.approx(alone.tolist())

    sentiments = np.random.default_rng(0).choice(["positive", "negative"], 120)
    analysis = simulated(sentiments, review=np.arange(120) // 3, fields={"branch": list("AB" * 20)})
    compared = compare(analysis, "branch").query("group == 'A' and sentiment == 'negative'")
    alone = overview(only_group(analysis, "branch", "A")).filter(like="negative")
    assert compared[ENDS].to_numpy() == pytest.approx(alone.to_numpy())


def test_with_every_review_checked_the_figures_are_counts_and_are_what_is_tested(blocks):
    analysis = blocks((FOOD, "A", None, 45, 5), (FOOD, "B", None, 20, 30))
    table = complaints(checked_by_truth(analysis, 100), "branch")
    assert table[ENDS].to_numpy() == pytest.approx(np.array([[0.6] * 3, [0.1] * 3]))
    assert table["verdict"].tolist() == ["worse", "better"]


def test_a_download_holds_the_range_that_is_shown(cities):
    table = Contents(cities, "branch", whole_groups=True).all_complaints
    whole = table[table["group"].isna()].set_index("category")[ENDS]
    assert whole.to_dict() == complaints(cities).set_index("category")[ENDS].to_dict()
    shares = cities.estimate(["Recommended"]).query("sentiment == 'negative'").set_index("category")
    shown = overview(cities).set_index("category")
    assert shown["negative_low"].to_dict() == shares["low"].to_dict()
    assert shown["negative_high"].to_dict() == shares["high"].to_dict()


def test_an_empty_file_is_not_said_to_be_no_different(cities):
    table = compare_complaints({"a": cities, "b": cities.filter(groups={"branch": []})})
    assert "Nothing was compared" in charts.differences(differences(table)).layout.meta["note"]


def test_two_files_differ_first_where_it_is_real(blocks):
    files = {
        name: blocks((FOOD, None, None, 300, 100), (SERVICE, None, None, 100 - bad, bad))
        for name, bad in (("old", 10), ("new", 70))
    }
    for table in (compare_complaints(files), compare_analyses(files)):
        rows = differences(table)
        assert rows[["category", "group", "verdict"]].to_numpy().tolist() == [
            [SERVICE, "new", "worse"],
            [SERVICE, "old", "better"],
            [FOOD, "new", "unclear"],
            [FOOD, "old", "unclear"],
        ]
        assert rows["gap"][0] == pytest.approx(rows["estimate"][0] - rows["estimate"][1])


def rated(simulated, effects, *, reviews=1500, seed=0):
    """Slow service goes with bad food, and both with a bad verdict; prices are on their own."""
    rng = np.random.default_rng(seed)
    food = rng.random(reviews) < 0.15
    blames = {FOOD: food, SERVICE: rng.random(reviews) < np.where(food, 0.9, 0.2)}
    blames[PRICES] = rng.random(reviews) < 0.4
    ratings = 4.5 + rng.normal(0, 0.5, reviews) - np.dot(effects, list(blames.values()))
    blames["RESTAURANT#GENERAL"] = ratings < 3.5
    review = np.concatenate([np.flatnonzero(own) for own in blames.values()])
    categories = np.repeat(list(blames), [own.sum() for own in blames.values()])
    count = review.max() + 1
    return simulated(["negative"] * len(review), categories, review=review, ratings=ratings[:count])


def test_what_to_fix_is_what_costs_stars_with_the_rest_held_equal(simulated):
    analysis = rated(simulated, [2, 0, 0.3])
    table = complaints(analysis).set_index("category")
    assert table.index[0] == PRICES
    assert table["cost"][FOOD] == pytest.approx(2 * 0.15, abs=0.07)
    assert table["cost"][PRICES] == pytest.approx(0.3 * 0.4, abs=0.04)
    assert not table["cost"][SERVICE] > 0.06
    first = findings(analysis)[0]
    assert first.category == FOOD
    assert f"about {table['cost'][FOOD]:.2f} off the average rating" in first.text
    assert first.title == "Fix first: food quality"
    assert "More complain about food prices, but that costs less." in first.text


def test_a_small_gap_in_cost_does_not_put_a_rarer_fault_first(simulated):
    analysis = rated(simulated, [1, 0, 0.3])
    cost = complaints(analysis).set_index("category")["cost"]
    assert cost[FOOD] > cost[PRICES]
    first = findings(analysis)[0]
    assert first.category == PRICES
    assert first.title.startswith("Leading complaints: food prices")


def test_where_the_rating_is_nps_the_cost_is_in_its_points(simulated):
    """A fifth of the reviews complain, and each is a detractor in place of a promoter."""
    sentiments, ratings = np.repeat([["negative", "positive"], [3, 10]], [100, 400], axis=1)
    analysis = simulated(
        sentiments, np.repeat([FOOD, "HOTEL#GENERAL"], [100, 400]), ratings=ratings
    )
    columns = replace(analysis.source.columns, nps=True)
    analysis = replace(analysis, source=replace(analysis.source, columns=columns))
    row = complaints(analysis).iloc[0]
    assert row["nps_cost"] == pytest.approx(row["cost"] * 200 / 7)
    assert row["nps_cost"] == pytest.approx(40, abs=8)
    assert f"about {row['nps_cost']:.0f} points off the NPS of +60" in findings(analysis)[0].text
    assert "take off the NPS" in charts.how_to_read(charts.complaints(analysis))
    assert list(Contents(analysis).all_complaints)[-3:] == list(row.filter(like="nps_").index)


def test_ratings_that_are_noise_seldom_cost_anything(simulated):
    tables = [complaints(rated(simulated, [0, 0, 0], reviews=120, seed=n)) for n in range(10)]
    assert sum(table["cost"].notna().any() for table in tables) <= 1


def test_groups_of_one_size_stand_in_the_order_of_their_shares(simulated):
    sentiments = np.random.default_rng(0).choice(["positive", "negative"], 750, p=[0.7, 0.3])
    analysis = simulated(sentiments, fields={"branch": [f"B{n // 25}" for n in range(750)]})
    assert complaints(analysis, "branch")["estimate"].is_monotonic_decreasing
