from dataclasses import replace

import pandas as pd

from absq_core.insights.tables.quantifier_study import QuantifierStudy, with_truth_of

FOOD, PRICES = "FOOD#QUALITY", "FOOD#PRICES"


def test_its_samples_are_those_of_evaluate(simulated):
    analysis = simulated(["positive", "negative"] * 12, [FOOD] * 20 + [PRICES] * 4)
    study = QuantifierStudy(analysis)
    errors = study.evaluation("natural", [FOOD, PRICES], ["CC"]).errors
    pd.testing.assert_frame_equal(errors, analysis.evaluate(quantifiers=["CC"]).errors)
    assert study.unsampled("natural", [FOOD, PRICES]) == [PRICES]


def test_without_labels_an_entity_gets_the_stored_results_of_its_categories(simulated):
    study = QuantifierStudy(simulated(["positive"] * 5, labelled=False).at_level("entity"))
    samples = study.evaluation("shifted", ["FOOD"], ["PACC"]).samples
    assert study.stored
    assert FOOD in set(samples["category"]) <= {FOOD, PRICES}
    assert set(samples["quantifier"]) == {"PACC"}


def test_a_part_gets_the_truth_of_its_own_reviews(simulated):
    labelled = simulated(["positive", "negative", "neutral", "negative"])
    part = simulated(["positive"] * 2, labelled=False)
    part = replace(part, reviews=labelled.reviews.iloc[[2, 1]].reset_index(drop=True))
    truth = with_truth_of(labelled, part).truth
    assert dict(zip(truth["review"], truth["sentiment"], strict=True)) == {
        0: "neutral",
        1: "negative",
    }
