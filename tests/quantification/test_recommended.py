"""Where Recommended once said what was not so."""

from dataclasses import replace

import numpy as np
import pytest
from simulation import simulate, simulated_logits, simulated_profile

from absq_core.quantification.calibration import softmax
from absq_core.quantification.recommended import recommended
from absq_core.quantification.reference import Reference, Sample, Setting

FOOD, PRICES = "FOOD#QUALITY", "FOOD#PRICES"


def sample_of(posteriors, **setting):
    return Sample(np.asarray(posteriors), np.zeros((len(posteriors), 4)), Setting(**setting))


@pytest.fixture(scope="module")
def reference():
    return simulated_profile().reference(FOOD, "given")


@pytest.fixture(scope="module")
def thinly_held_out(reference):
    """A category that was often neutral in training, and never in its eight held-out opinions."""
    held_out = reference.held_out
    plain = np.flatnonzero((held_out.labels != 1) & (held_out.posteriors[:, 1] < 0.005))[:8]
    own = np.isin(np.arange(len(held_out.labels)), plain)
    return Reference(held_out, own, np.array([0.7, 0.17, 0.13]))


def test_one_positive_opinion_is_not_shown_as_neutral(thinly_held_out):
    estimate, *_ = recommended(sample_of([[0.85, 0.11, 0.04]]), thinly_held_out)
    assert estimate[0] > 0.7


def test_faint_doubt_about_many_opinions_does_not_add_up_to_neutral(thinly_held_out):
    rng = np.random.default_rng(0)
    plain = np.repeat([[0.9, 0.06, 0.04], [0.05, 0.06, 0.89]], 150, axis=0)
    posteriors = softmax(np.log(plain) + rng.normal(0, 0.3, plain.shape))
    assert recommended(sample_of(posteriors), thinly_held_out)[0, 1] < 0.1


def test_what_was_not_measured_widens_the_interval_and_leaves_the_estimate(reference):
    praise = softmax(simulated_logits(np.zeros(2000, dtype=int), np.random.default_rng(0)))
    given, extracted, unfamiliar = (
        recommended(sample_of(praise, **setting), reference)[:, 0]
        for setting in ({}, {"extracted": True}, {"unfamiliar": True})
    )
    assert given[0] == extracted[0] > 0.97
    assert unfamiliar[0] == pytest.approx(given[0], abs=0.005)
    assert unfamiliar[1] < 0.9 < extracted[1] < given[1]


def test_opinions_that_are_hard_to_read_on_a_new_subject_are_less_readily_neutral(reference):
    unsure = [[0.5 - step, 0.2, 0.3 + step] for step in np.linspace(-0.2, 0.2, 12)]
    usual, doubted = (
        recommended(sample_of(unsure, extracted=True, unfamiliar=new), reference)[0, 1]
        for new in (False, True)
    )
    assert doubted < 0.75 * usual


def test_an_analysis_of_an_unfamiliar_subject_claims_no_near_certainty():
    analysis = simulate(["positive"] * 500)
    strange = replace(analysis, source=replace(analysis.source, familiar=False))
    assert (
        strange.estimate(["Recommended"])["low"][0]
        < 0.9
        < analysis.estimate(["Recommended"])["low"][0]
    )


def test_copies_of_one_opinion_are_right_or_wrong_together(reference):
    rng = np.random.default_rng(0)
    plain = np.repeat([[0.95, 0.02, 0.03], [0.03, 0.02, 0.95]], [20, 80], axis=0)
    distinct = softmax(np.log(plain) + rng.normal(0, 0.05, plain.shape))
    copied = np.concatenate([plain[:20], distinct[20:]])
    lows = [recommended(sample_of(own), reference)[1, 0] for own in (distinct, copied)]
    assert lows[1] < 0.02 < 0.05 < lows[0]


def with_three_doubtful(rest):
    branches = {"branch": ["Small"] * 3 + ["Large"] * 300}
    analysis = simulate([rest] * 303, [PRICES] * 3 + [PRICES, FOOD] * 150, fields=branches)
    records = analysis.records.copy()
    records.loc[:2, ["p_positive", "p_neutral", "p_negative"]] = softmax(
        np.log([0.64, 0.02, 0.34]) + np.eye(3) / 10
    )
    return replace(analysis, records=records)


@pytest.mark.parametrize(("rest", "place"), [("negative", 2), ("positive", 0)])
def test_a_small_group_is_pulled_towards_its_own_file_under_a_filter_too(rest, place):
    analysis = with_three_doubtful(rest)
    as_group = analysis.opinion_table.shares(PRICES, [np.arange(3)])["estimate"]
    filtered = analysis.filter(groups={"branch": "Small"}).at_level("entity").at_level("category")
    assert as_group[place] > 0.85
    assert filtered.estimate(["Recommended"])["estimate"].tolist() == as_group.tolist()


def test_a_small_category_is_pulled_towards_the_rest_of_its_file():
    analysis = with_three_doubtful("negative")
    records = analysis.records.assign(category=[PRICES] * 3 + [FOOD] * 300)
    assert replace(analysis, records=records).estimate(["Recommended"], PRICES)["estimate"][2] > 0.7
