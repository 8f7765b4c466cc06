import numpy as np
import pandas as pd
import pytest

from absq_core.insights import change, findings

FOOD = "FOOD#QUALITY"
YEAR = pd.date_range("2025-01-01", "2025-12-31").repeat(3)


def over_the_year(simulated, chances, **options):
    negative = np.random.default_rng(0).random(len(YEAR)) < chances
    return simulated(np.where(negative, "negative", "positive"), dates=YEAR, **options)


@pytest.mark.parametrize("start", ["2025-03-12", "2025-08-01", "2025-12-05"])
def test_the_date_is_that_of_the_change_and_not_the_middle(simulated, start):
    analysis = over_the_year(simulated, np.where(start <= YEAR, 0.6, 0.15))
    found = change(analysis, FOOD)
    assert found.tone == "bad"
    assert abs(found.since - pd.Timestamp(start)) <= pd.Timedelta(7, "D")
    assert found in findings(analysis)


def test_a_dip_that_is_over_is_not_getting_worse(simulated):
    dip = (YEAR >= "2025-04-01") & (YEAR < "2025-11-15")
    found = change(over_the_year(simulated, np.where(dip, 0.7, 0.1)), FOOD)
    assert (found.tone, found.since.month) == ("good", 11)


def test_a_category_of_complaints_alone_changes_in_how_many_make_it(simulated):
    wrong = np.random.default_rng(1).random(len(YEAR)) < np.where(YEAR >= "2025-09-01", 0.3, 0.08)
    analysis = over_the_year(simulated, wrong, categories=np.where(wrong, "Wrong order", FOOD))
    found = change(analysis, "Wrong order")
    assert (found.tone, found.measure) == ("bad", "reviews")
    assert "of reviews complain about “Wrong order”" in found.text


@pytest.mark.parametrize(("reviews", "title"), [(1095, "Getting worse"), (15, "Too few to show")])
def test_one_group_alone_is_still_told_since_when(simulated, reviews, title):
    branch = np.where(np.arange(len(YEAR)) < reviews, "A", "B")
    chances = np.where(YEAR >= "2025-08-01", 0.6, 0.15)
    analysis = over_the_year(simulated, chances, fields={"branch": branch})
    assert change(analysis.filter(groups={"branch": "A"}), FOOD).title.startswith(title)
