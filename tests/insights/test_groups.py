from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from absq_core import InputError
from absq_core.corpus import SENTIMENTS
from absq_core.insights import compare, compare_analyses
from absq_core.insights.tables.groups import only_group

FOOD, SERVICE = "FOOD#QUALITY", "SERVICE#GENERAL"


@pytest.fixture(scope="module")
def branches(blocks):
    return blocks(
        *[(FOOD, name, None, 140, 60) for name in "ABCDEFGH"],
        (FOOD, "Bad", None, 60, 140),
        (FOOD, "Best", None, 190, 10),
        (FOOD, "Lucky", None, 3, 0),
        (SERVICE, "A", None, 30, 30),
        (SERVICE, "Bad", None, 30, 30),
    )


def by_group(table, column):
    return table.groupby("group", sort=False)[column].first()


def test_real_differences_are_flagged_and_a_lucky_group_does_not_lead(branches):
    verdicts = by_group(compare(branches, "branch", [FOOD]), "verdict")
    assert (verdicts.index[0], verdicts.index[-1]) == ("Best", "Bad")
    assert verdicts[verdicts != "unclear"].to_dict() == {
        "Best": "better",
        "Bad": "worse",
        "Lucky": "too few",
    }


def test_a_group_is_quantified_afresh_with_the_range_of_its_filter(branches):
    table = compare(branches, "BRANCH", FOOD, ["CC", "Recommended"])
    own = table[table["group"] == "Bad"].reset_index(drop=True)
    alone = branches.filter(groups={"branch": ["Bad"]}).estimate(["CC", "Recommended"], [FOOD])
    assert list(table.columns[:9]) == ["group", *alone.columns[:8]]
    assert own["estimate"].tolist() == alone["estimate"].tolist()
    assert own["true"].tolist() == [0.3, 0, 0.7] * 2
    assert own["low"][:3].isna().all()
    assert own[["low", "high"]][3:].equals(alone[["low", "high"]][3:])


def test_the_correction_does_not_depend_on_what_is_displayed(branches):
    whole = compare(branches, "branch", quantifiers=["CC"])
    part = compare(branches, "branch", [FOOD], ["CC"])
    pd.testing.assert_frame_equal(whole[whole["category"] == FOOD], part)
    assert set(whole.loc[whole["category"] == SERVICE, "group"]) == {"A", "Bad"}


def test_a_few_long_reviews_are_not_many_opinions(simulated):
    sentiments = ["positive"] * 280 + ["negative"] * 120 + ["positive"] * 40 + ["negative"] * 80

    def odd_one(per_review):
        review = [*range(400), *(400 + np.arange(120) // per_review)]
        fields = {"branch": ["usual"] * 400 + ["odd"] * (120 // per_review)}
        table = compare(simulated(sentiments, review=review, fields=fields), "branch")
        return table[table["group"] == "odd"].iloc[0]

    many, few = odd_one(1), odd_one(20)
    assert (many["verdict"], many["reviews"]) == ("worse", 120)
    assert (few["verdict"], few["reviews"]) == ("unclear", 6)


def test_unanimous_groups_do_not_differ(blocks):
    analysis = blocks(*[(FOOD, name, None, size, 0) for name, size in [("A", 6), ("B", 300)]])
    assert set(compare(analysis, "branch")["verdict"]) == {"unclear"}


def test_praise_that_fades_to_neutral_is_worse(simulated):
    sentiments = np.repeat(SENTIMENTS * 2, [700, 0, 300, 90, 50, 60])
    analysis = simulated(sentiments, fields={"branch": ["A"] * 1000 + ["B"] * 200})
    assert by_group(compare(analysis, "branch"), "verdict")["B"] == "worse"


def test_shuffled_labels_are_seldom_flagged(simulated):
    """With reviews whose opinions agree, and groups from tiny to large."""
    rng = np.random.default_rng(0)
    review = np.sort(rng.integers(1200, size=3000))
    angry = rng.random(1200)[review] < 0.2
    sentiments = np.where(rng.random(3000) < np.where(angry, 0.9, 0.03), "negative", "positive")
    groups = rng.geometric(0.08, review.max() + 1).astype(str)
    analysis = simulated(sentiments, rng.choice([FOOD, SERVICE], 3000), review=review)
    flagged = 0
    for _ in range(20):
        shuffled = replace(analysis, fields=pd.DataFrame({"branch": rng.permutation(groups)}))
        table = compare(shuffled, "branch", quantifiers=["PCC"])
        flagged += table["verdict"].isin(["better", "worse"]).any()
    assert flagged <= 2


def test_a_drop_of_twenty_points_in_one_of_ten_groups_is_usually_found(simulated):
    found = 0
    group = np.repeat(np.arange(10), 200)
    for seed in range(5):
        chance = np.random.default_rng([1, seed]).random(2000)
        labels = np.digitize(chance + 0.2 * (group == 0), [0.65, 0.7])
        analysis = simulated(np.take(SENTIMENTS, labels), fields={"branch": group}, seed=seed)
        table = compare(analysis, "branch", quantifiers=["PCC"])
        found += by_group(table, "verdict")["0"] == "worse"
    assert found >= 4


def test_blank_values_are_one_group_and_a_single_group_is_not_tested(simulated):
    analysis = simulated(["positive"] * 9, fields={"branch": ["", " ", None, *["A", "A "] * 3]})
    assert by_group(compare(analysis, "branch"), "n").to_dict() == {"A": 6, "(blank)": 3}
    alone = only_group(analysis, "branch", "A")
    assert alone.fields["branch"].tolist() == ["A", "A "] * 3
    assert compare(alone, "branch")["verdict"].tolist() == ["too few"] * 3


def test_ratings_are_grouped_by_value_not_by_spelling(simulated):
    fields = {"stars": ["4", "4.0", "4.5", "Like"]}
    analysis = simulated(["positive"] * 4, fields=fields, ratings=[4, 4, 4.5, np.nan])
    assert by_group(compare(analysis, "Stars"), "n").to_dict() == {"4": 2, "4.5": 1, "(blank)": 1}
    assert only_group(analysis, "stars", "4").opinions["review_id"].tolist() == ["1", "2"]


def test_a_column_that_cannot_group_is_refused(simulated):
    analysis = simulated(["positive"] * 2500, fields={"reviewer": range(2500)})
    with pytest.raises(InputError, match='"reviewer" has 2,500 different values'):
        compare(analysis, "reviewer")
    with pytest.raises(InputError, match='no column "branch"'):
        compare(analysis, "branch")


def test_no_opinions_give_an_empty_table_with_the_same_columns(branches):
    table = compare(branches.filter(groups={"branch": []}), "branch")
    assert table.empty
    assert list(table.columns) == list(compare(branches, "branch", [SERVICE]).columns)
    assert compare(branches, "branch", ["NOT#THERE"]).empty


def test_two_files_compare_like_two_groups_of_one(branches):
    both = branches.filter(groups={"branch": ["A", "Bad"]})
    files = {name: only_group(both, "branch", name) for name in ("A", "Bad")}
    pd.testing.assert_frame_equal(compare_analyses(files), compare(both, "branch"))


def test_files_at_different_levels_meet_at_the_entity(branches):
    table = compare_analyses({"fine": branches, "coarse": branches.at_level("entity")})
    assert set(table["category"]) == {"FOOD", "SERVICE"}
    assert set(table["verdict"]) == {"unclear"}
    assert table.loc[table["category"] == "SERVICE", "true"].tolist() == [0.5, 0, 0.5] * 2
