import numpy as np
import pytest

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
    assert "but that costs the rating less" in first.text


def test_ratings_that_are_noise_seldom_cost_anything(simulated):
    tables = [complaints(rated(simulated, [0, 0, 0], reviews=120, seed=n)) for n in range(20)]
    assert sum(table["cost"].notna().any() for table in tables) <= 2


def test_groups_of_one_size_stand_in_the_order_of_their_shares(simulated):
    sentiments = np.random.default_rng(0).choice(["positive", "negative"], 750, p=[0.7, 0.3])
    analysis = simulated(sentiments, fields={"branch": [f"B{n // 25}" for n in range(750)]})
    assert complaints(analysis, "branch")["estimate"].is_monotonic_decreasing
