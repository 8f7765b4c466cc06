"""Whatever the shares and sizes, a finding's words agree with the figures."""

import re

import numpy as np
import pandas as pd
import pytest
from simulation import checked_by_truth

from absq_core.analysis.checks.answers import ANSWERS
from absq_core.corpus import SENTIMENTS
from absq_core.insights import complaints, findings, overview
from absq_core.insights.wording import percent

VERDICT = "HOTEL#GENERAL"
CATEGORIES = ["FOOD#QUALITY", "SERVICE#GENERAL", "HOTEL#PRICES", VERDICT, "Wrong order", "OTHER"]
PLAIN_SHARES = [(1, 0, 0), (0, 0, 1), (0, 1, 0), (0.5, 0, 0.5), (0.95, 0, 0.05)]


def random_analysis(simulated, seed):
    rng = np.random.default_rng(seed)
    sentiments, categories = [], []
    for category in rng.choice(CATEGORIES, rng.integers(1, 6), replace=False).tolist():
        size = int(rng.choice([1, 5, 19, 20, 30, 80, 400]))
        shares = rng.choice(PLAIN_SHARES) if rng.random() < 0.6 else rng.dirichlet([1, 0.3, 1])
        sentiments += rng.choice(SENTIMENTS, size, p=shares).tolist()
        categories += [category] * size
    review = rng.permutation(len(sentiments)) // rng.integers(1, 3)
    count = review.max() + 1
    blame = np.bincount(review, np.equal(sentiments, "negative"))

    def leaning():
        """From 0 to 1, and in some files higher or lower for the reviews that complain."""
        pull = rng.choice([-0.5, 0, 0.5])
        return np.argsort(np.argsort(rng.random(count) + pull * blame)) / count

    branches = np.take(list("ABC"), (3 * leaning()).astype(int))
    days = pd.Timestamp("2025-01-01") + pd.to_timedelta((300 * leaning()).astype(int), "D")
    analysis = simulated(
        sentiments,
        categories,
        review=review,
        fields={"branch": branches} if rng.random() < 0.7 else None,
        dates=days if rng.random() < 0.7 else None,
        ratings=5 - 2 * blame if rng.random() < 0.5 else None,
        seed=seed,
    )
    if (lot := rng.random()) < 0.3:
        analysis = checked(analysis, rng)
    elif lot < 0.6 and analysis.complaint_table.checkable:
        analysis = checked_by_truth(analysis, int(rng.choice([40, 2000])), seed)
    return analysis.at_level(rng.choice(["category", "entity", "attribute"]))


def checked(analysis, rng):
    """By a user who agrees with the labels, or one who often does not."""
    sheet = analysis.check_sheet(int(rng.choice([5, 40, 150])))
    true = sheet["opinion_id"].map(analysis.opinions.set_index("opinion_id")["true_sentiment"])
    answers = true.mask(rng.random(len(sheet)) < rng.choice([0, 0.5]), rng.choice(ANSWERS))
    return analysis.with_checks(sheet.assign(checked_sentiment=answers))


def check(finding, table, complaining):
    title, text = finding.title, finding.brief
    assert finding.category != "OTHER"
    if title.startswith(("Fix first", "Then", "Leading", "Other complaints")):
        row = complaining.loc[finding.category]
        assert row["specific"]
        figures = map(percent, row[["estimate", "low", "high"]])
        assert re.match("{} of reviews complain about [^%]* {} and {}".format(*figures), text)
    if title.startswith("Fix first") and not row["cost"] > 0:
        rivals = complaining[complaining["specific"] & (complaining["counted"] > 0)]
        assert (rivals["high"].drop(finding.category) < row["low"]).all()
    if title.startswith(("Doing well", "Overall: mostly", "Least liked")):
        assert table[f"{finding.sentiment}_low"][finding.category] > 0.5
    if title == "Nothing urgent to fix":
        assert complaining["counted"][table.index[table["negative"] >= 0.15]].lt(3).all()
    if pair := re.search(r"([\d.]+)% of (.*), against ([\d.]+)%", text):
        here, _, there = pair.groups()
        is_worse = title.startswith("Look at") or "worse" in title
        assert float(here) != float(there)
        assert (float(here) > float(there)) == is_worse
    assert finding.tone != "bad" or finding.sentiment != "positive"  # it never opens the praise
    assert not re.search(r"\bnan\b|None\b(?! of)|\b1 (reviews|opinions)|  | \.", f"{title} {text}")
    assert finding.tone == "neutral" or not re.search(r"(?<![\d.])0% of", text)
    for share, low, high in re.findall(r"([\d.]+)%[^%]*between ([\d.]+)% and ([\d.]+)%", text):
        assert float(low) <= float(share) <= float(high) <= 100


@pytest.mark.parametrize("seed", range(30))
def test_the_words_agree_with_the_figures(simulated, seed):
    analysis = random_analysis(simulated, seed)
    found = findings(analysis)
    table = overview(analysis).set_index("category")
    complaining = complaints(analysis).set_index("category")
    for finding in found:
        check(finding, table, complaining)
    assert 1 <= len(found) <= 6
    tones = ["bad" if "complaints so far" in one.text else one.tone for one in found]
    assert tones == sorted(tones, key=["bad", "good", "neutral"].index)
    blamed = {
        one.category for one in found if one.kind in ("priority", "next") and one.tone == "bad"
    }
    assert not blamed & {one.category for one in found if one.kind == "strength"}


def test_praise_alone_is_not_called_complaints(simulated):
    calm, strength = findings(simulated(["positive"] * 30, seed=1))
    assert calm.text == "None of the 30 reviews is read as complaining about food quality."
    assert strength.kind == "strength"


def test_an_even_split_is_no_strength(blocks):
    rows = [("FOOD#QUALITY", None, None, 20, 180), ("SERVICE#GENERAL", None, None, 53, 47)]
    more = ("FOOD#PRICES", None, None, 20, 80)
    assert "strength" not in [one.kind for one in findings(blocks(*rows, more))]
