from dataclasses import replace

import pytest
from simulation import checked_by_truth

from absq_core.insights import change, complaints, findings, overview
from absq_core.insights.conclusions.finding import behind
from absq_core.insights.conclusions.trends import pooling_note
from absq_core.insights.tables.passages import theme_passages
from absq_core.insights.wording import column_noun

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
    ]
    assert found[0].title.startswith("Leading complaints: service")
    share, low, high = complaints(story).loc[0, ["estimate", "low", "high"]]
    assert f"{share:.0%} of reviews complain about service (between {low:.0%} and {high:.0%})" in (
        found[0].text
    )
    assert "Since about 10 July 2024" in found[2].text
    # The command line prints the text without its title.
    assert all("service" in one.text for one in found[:3])
    assert str(found[2].since.date()) == LATE


def test_the_leaders_are_named_together_until_checks_can_order_them(blocks):
    counts = {SERVICE: (40, 60), FOOD: (70, 30), PRICES: (98, 2)}
    analysis = blocks(*[(name, None, None, *own) for name, own in counts.items()])
    first, *rest = findings(analysis)
    assert first.title.startswith("Leading complaints: service")
    assert "food quality" in first.title
    assert "cannot say which comes first" in first.text
    assert "next" not in [one.kind for one in rest]
    assert [one.title for one in findings(checked_by_truth(analysis, 300))] == [
        "Fix first: service",
        "Then: food quality",
        "Doing well on food prices",
    ]


def test_exact_counts_that_nearly_tie_give_no_order(blocks):
    analysis = checked_by_truth(blocks((SERVICE, None, None, 9, 31), (FOOD, None, None, 9, 30)), 79)
    assert findings(analysis)[0].title == "Leading complaints: service and food quality"


def test_a_smaller_category_is_named_if_it_is_clearly_the_least_liked(blocks):
    rows = [
        (FOOD, None, None, 600, 600),
        (SERVICE, None, None, 500, 300),
        (PRICES, None, None, 0, 20),
    ]
    assert by_kind(blocks(*rows))["weakest"].category == PRICES


def test_the_overall_verdict_is_told_only_where_nothing_else_can_be(blocks):
    verdicts = ("RESTAURANT#GENERAL", None, None, 50, 150)
    found = findings(blocks(verdicts, (SERVICE, None, None, 60, 40)))
    assert [(one.kind, one.category) for one in found] == [("priority", SERVICE)]
    assert [one.title for one in findings(blocks(verdicts, (SERVICE, None, None, 2, 0)))] == [
        "Overall: mostly negative",
        "Too few opinions to conclude",
    ]


def test_the_manifest_says_which_categories_are_verdicts(blocks):
    analysis = blocks((FOOD, None, None, 50, 150), ("HOTEL#GENERAL", None, None, 60, 40))
    manifest = replace(analysis.profile.manifest, name="hotels", overall=(FOOD,))
    found = by_kind(replace(analysis, profile=replace(analysis.profile, manifest=manifest)))
    assert found["priority"].category == "HOTEL#GENERAL"


@pytest.mark.parametrize(("verdicts", "kind"), [(30, "priority"), (300, "overall")])
def test_an_entity_that_holds_the_verdict_is_never_dropped(blocks, verdicts, kind):
    analysis = blocks(
        ("LAPTOP#GENERAL", None, None, 0, verdicts),
        ("LAPTOP#QUALITY", None, None, 20, 100),
        ("BATTERY#GENERAL", None, None, 50, 0),
    )
    found = findings(analysis.at_level("entity"))
    assert (found[0].kind, found[0].tone, found[0].category) == (kind, "bad", "LAPTOP")
    assert ("Among them: build quality." in found[0].text) == (kind == "priority")
    assert "Nothing urgent to fix" not in [one.title for one in found]


def test_among_complaints_alone_the_commonest_leads_and_names_stay_as_typed(blocks):
    counts = {"OTHER": (10, 200), "Kalte Pommes": (30, 120), "配送": (0, 100), "خدمة": (60, 0)}
    found = findings(blocks(*[(name, None, None, *own) for name, own in counts.items()]))
    assert [one.title for one in found] == [
        "Leading complaints: “Kalte Pommes” and “配送”",
        "Doing well on “\u2068خدمة\u2069”",
    ]


def test_one_review_is_told_what_it_complains_of(simulated):
    (found,) = findings(simulated(["negative", "positive"], [SERVICE, FOOD], review=[0, 0]))
    assert found.text.endswith("The complaints so far: service (1 review).")


def test_nothing_is_found_about_what_fits_no_category(blocks):
    unfiled = [("OTHER", "A", EARLY, 95, 5), ("OTHER", "B", LATE, 10, 90)]
    own = [(FOOD, branch, day, 30, 20) for branch, day in (("A", EARLY), ("B", LATE))]
    assert {one.category for one in findings(blocks(*unfiled, *own))} == {FOOD}


def test_complaints_scattered_over_many_categories_are_not_all_clear(blocks):
    rows = [(f"Part {number}", None, None, 0, 2) for number in range(40)]
    assert {one.kind for one in findings(blocks((FOOD, None, None, 60, 0), *rows))} == {
        "few",
        "strength",
    }


def test_a_theme_counts_the_reviews_that_its_finding_opens(story):
    for finding in findings(story):
        theme = finding.themes[0]
        part = behind(finding, story)
        rows = theme_passages(part, theme.name, finding.category, finding.sentiment)
        assert rows["review"].nunique() == theme.reviews
        assert f"Most often: “{theme.name}”" in finding.text
        assert theme.name not in finding.brief


def test_as_many_groups_are_behind_as_the_comparison_marks(blocks):
    rows = [(FOOD, name, None, 40, 160) for name in ("A", "B", "")]
    analysis = blocks(*rows, *[(FOOD, name, None, 180, 20) for name in "CDEF"])
    table, found = complaints(analysis, "branch"), by_kind(analysis)["group"]
    assert (table["verdict"] == "worse").sum() == 3
    assert "one of 3 " in found.text
    share = table.set_index("group")["estimate"][found.group]
    assert f"{share:.0%} of its 200 reviews" in found.text


def test_a_changing_mix_of_branches_is_not_getting_worse(blocks):
    rows = [
        (FOOD, "Good", EARLY, 360, 40),
        (FOOD, "Good", LATE, 90, 10),
        (FOOD, "Bad", EARLY, 40, 60),
        (FOOD, "Bad", LATE, 160, 240),
    ]
    assert "change" not in by_kind(blocks(*rows))
    asked = change(blocks(*rows), FOOD)
    assert asked.tone == "neutral"
    assert "look worse, perhaps because more of them come from one branch" in asked.text
    unbranched = [(category, None, *rest) for category, _, *rest in rows]
    assert by_kind(blocks(*unbranched))["change"].tone == "bad"


def test_a_worsening_that_the_mix_hides_quotes_no_contrary_shares(blocks):
    found = by_kind(
        blocks(
            (FOOD, "Good", EARLY, 200, 0),
            (FOOD, "Good", LATE, 640, 160),
            (FOOD, "Bad", EARLY, 320, 480),
            (FOOD, "Bad", LATE, 40, 160),
        )
    )["change"]
    assert found.tone == "bad"
    assert "%" not in found.brief


def test_falling_stars_do_not_explain_away_a_change(blocks):
    ratings = [5] * 160 + [1] * 40 + [5] * 80 + [1] * 120
    analysis = blocks((FOOD, None, EARLY, 160, 40), (FOOD, None, LATE, 80, 120), ratings=ratings)
    assert by_kind(analysis, "stars")["change"].tone == "bad"


def test_a_trend_is_explained_only_where_the_finding_holds_groups_fixed(blocks, story):
    assert "one branch gets more" in pooling_note(story)
    assert not pooling_note(story.filter(groups={"branch": ["A"]}))
    rated = blocks((FOOD, None, EARLY, 20, 20), ratings=[5] * 20 + [1] * 20)
    assert not pooling_note(rated, "stars")


@pytest.mark.parametrize(
    ("column", "values", "title"),
    [
        ("Shop", ["7", "12"], "Look at: Shop 12"),
        ("stars", ["5", "1"], None),
        ("NPS group", ["Promoters", "Detractors"], None),
        ("Question", ["Likes", "Dislikes"], None),
        ("Item", ["What did you like?", "What could we do better?"], None),
    ],
)
def test_only_a_place_can_fall_behind(simulated, column, values, title):
    fields = {column: [values[0]] * 100 + [values[1]] * 100}
    ratings = [5] * 100 + [1] * 100
    analysis = simulated(["positive"] * 100 + ["negative"] * 100, fields=fields, ratings=ratings)
    for by in (None, column):
        assert getattr(by_kind(analysis, by).get("group"), "title", None) == title


@pytest.mark.parametrize(
    ("header", "noun"),
    [("Restaurant", "restaurant"), ("Hotel_Name", "hotel"), ("SKU", "SKU"), ("Name", "name")],
)
def test_a_header_reads_as_a_noun(header, noun):
    assert column_noun(header) == noun


def test_good_even_reviews_raise_no_alarm(blocks):
    analysis = blocks(*[(FOOD, b, day, 98, 2) for b in "AB" for day in (EARLY, LATE)])
    assert [(one.kind, one.tone) for one in findings(analysis)] == [
        ("priority", "good"),
        ("strength", "good"),
    ]
    assert findings(analysis, "branch")[-1].title == "No group is clearly behind"


def test_a_group_that_is_ahead_is_not_put_down_to_chance(blocks):
    rows = [(FOOD, f"Usual {number}", None, 40, 60) for number in range(10)]
    found = by_kind(blocks(*rows, (FOOD, "Harbour", None, 90, 10)), "branch")["group"]
    assert found.text.endswith("Harbour draws clearly fewer.")


def test_a_blank_group_is_nowhere_to_look(blocks):
    found = by_kind(blocks((FOOD, "A", None, 160, 40), (FOOD, "", None, 40, 160)), "branch")
    assert "group" not in found


@pytest.mark.parametrize("opinions", [0, 3])
def test_few_opinions_support_no_finding(simulated, opinions):
    assert [one.kind for one in findings(simulated(["negative"] * opinions))] == ["few"]
