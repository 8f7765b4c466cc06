from dataclasses import replace

import pytest

from absq_core.insights import findings, overview, pooling_note
from absq_core.insights.groups import column_noun

FOOD, SERVICE, PRICES = "FOOD#QUALITY", "SERVICE#GENERAL", "FOOD#PRICES"
EARLY, LATE = "2024-01-10", "2024-07-10"


def by_kind(analysis, by=None):
    return {finding.kind: finding for finding in findings(analysis, by)}


@pytest.fixture(scope="module")
def story(blocks):
    return blocks(
        *[(FOOD, name, day, 135, 15) for name in "ABC" for day in (EARLY, LATE)],
        *[(SERVICE, name, EARLY, 80, 20) for name in "AB"],
        *[(SERVICE, name, LATE, 60, 40) for name in "AB"],
        (SERVICE, "C", EARLY, 40, 60),
        (SERVICE, "C", LATE, 10, 90),
        (PRICES, "A", EARLY, 0, 12),
    )


def test_the_overview_ranks_the_weakest_first_and_the_scant_last(story):
    table = overview(story)
    assert table["category"].tolist() == [SERVICE, FOOD, PRICES]
    assert table["n"].tolist() == [600, 900, 12]
    assert table["few_opinions"].tolist() == [False, False, True]
    assert table["net"][:2].tolist() == pytest.approx([0.1, 0.8], abs=0.06)
    assert table["negative_low"][0] < 0.45 < table["negative_high"][0]


def test_what_to_fix_where_and_since_when(story):
    found = findings(story)
    assert [(one.kind, one.tone, one.category, one.group) for one in found] == [
        ("priority", "bad", SERVICE, None),
        ("group", "bad", SERVICE, "C"),
        ("change", "bad", SERVICE, None),
        ("strength", "good", FOOD, None),
    ]
    row = overview(story).iloc[0]
    assert found[0].title == "Fix first: service"
    assert f"{row['negative']:.0%} of 600 opinions are negative" in found[0].text
    assert f"between {row['negative_low']:.0%} and {row['negative_high']:.0%}" in found[0].text
    assert "Since 10 July 2024" in found[2].text
    # The command line prints the text without its title.
    assert all("service" in one.text for one in found[:3])
    assert str(found[2].since.date()) == LATE


def test_volume_counts_and_a_smaller_weaker_category_is_named_too(blocks):
    found = by_kind(blocks((FOOD, None, None, 600, 400), (PRICES, None, None, 10, 30)))
    assert {kind: one.category for kind, one in found.items()} == {
        "priority": FOOD,
        "weakest": PRICES,
    }


def test_with_no_groups_or_dates_the_runner_up_is_named(blocks):
    counts = {SERVICE: (50, 50), FOOD: (70, 30), PRICES: (45, 5)}
    found = findings(blocks(*[(name, None, None, *own) for name, own in counts.items()]))
    assert [(one.kind, one.category) for one in found] == [
        ("priority", SERVICE),
        ("next", FOOD),
        ("strength", PRICES),
    ]


def test_the_overall_verdict_is_not_something_to_fix(blocks):
    analysis = blocks(("RESTAURANT#GENERAL", None, None, 50, 150), (SERVICE, None, None, 60, 40))
    manifest = replace(analysis.profile.manifest, name="restaurants")
    analysis = replace(analysis, profile=replace(analysis.profile, manifest=manifest))
    assert findings(analysis)[0].category == SERVICE
    alone = replace(analysis, records=analysis.records[:205])
    assert [one.kind for one in findings(alone)] == ["few"]


def test_a_changing_mix_of_branches_is_not_getting_worse(blocks):
    rows = [
        (FOOD, "Good", EARLY, 360, 40),
        (FOOD, "Good", LATE, 90, 10),
        (FOOD, "Bad", EARLY, 40, 60),
        (FOOD, "Bad", LATE, 160, 240),
    ]
    assert by_kind(blocks(*rows))["change"].tone == "neutral"
    unbranched = [(category, None, *rest) for category, _, *rest in rows]
    assert by_kind(blocks(*unbranched))["change"].tone == "bad"


def test_a_worsening_that_the_mix_hides_quotes_no_contrary_shares(blocks):
    change = by_kind(
        blocks(
            (FOOD, "Good", EARLY, 200, 0),
            (FOOD, "Good", LATE, 640, 160),
            (FOOD, "Bad", EARLY, 320, 480),
            (FOOD, "Bad", LATE, 40, 160),
        )
    )["change"]
    assert change.tone == "bad"
    assert "%" not in change.text


def test_falling_stars_do_not_explain_away_a_change(blocks):
    ratings = [5] * 160 + [1] * 40 + [5] * 80 + [1] * 120
    analysis = blocks((FOOD, None, EARLY, 160, 40), (FOOD, None, LATE, 80, 120), ratings=ratings)
    assert by_kind(analysis, "stars")["change"].tone == "bad"


def test_a_trend_is_explained_only_where_the_finding_holds_groups_fixed(blocks, story):
    assert "reviews of the same branch" in pooling_note(story)
    assert not pooling_note(story.filter(groups={"branch": ["A"]}))
    rated = blocks((FOOD, None, EARLY, 20, 20), ratings=[5] * 20 + [1] * 20)
    assert not pooling_note(rated, "stars")


def test_a_group_that_is_a_bare_number_is_named_with_its_column(blocks):
    analysis = blocks((FOOD, None, None, 100, 100), ratings=[5] * 100 + [1] * 100)
    assert by_kind(analysis, "stars")["group"].title == "Look at: Stars 1"


@pytest.mark.parametrize(
    ("header", "noun"),
    [("Restaurant", "restaurant"), ("Hotel_Name", "hotel"), ("SKU", "SKU"), ("Name", "name")],
)
def test_a_header_reads_as_a_noun(header, noun):
    assert column_noun(header) == noun


def test_good_even_reviews_raise_no_alarm(blocks):
    found = findings(blocks(*[(FOOD, b, day, 98, 2) for b in "AB" for day in (EARLY, LATE)]))
    assert [(one.kind, one.tone) for one in found] == [
        ("priority", "good"),
        ("group", "neutral"),
        ("change", "neutral"),
        ("strength", "good"),
    ]


def test_a_blank_group_is_nowhere_to_look(blocks):
    found = by_kind(blocks((FOOD, "A", None, 160, 40), (FOOD, "", None, 40, 160)))
    assert "group" not in found


@pytest.mark.parametrize("opinions", [0, 3])
def test_few_opinions_support_no_finding(simulated, opinions):
    assert [one.kind for one in findings(simulated(["negative"] * opinions))] == ["few"]
