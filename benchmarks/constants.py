"""Recommended's constants against their neighbours, on validation data alone.

Run: python -m benchmarks.constants [NAME...]

The rule: the narrowest natural intervals that keep every coverage some points above its target
(90% shifted, 93% otherwise), since test reviews differ more than held-out ones, with no loss of
natural AE. A neighbour that gains under 0.001 of AE or 0.01 of width is not worth the change.
"""

import sys
from collections.abc import Iterator
from dataclasses import fields, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

import absq_core as absq
from absq_core.evaluation.protocols import PROTOCOLS, sample_size, shifted
from absq_core.models.bundle import list_models, load_profile
from absq_core.models.profile import Profile
from absq_core.quantification.constants import CHOSEN, Constants
from absq_core.quantification.recommended import recommended
from absq_core.quantification.reference import Reference, Sample
from absq_core.quantification.tables import labels_of, shares_of
from absq_core.training.held_out import Predictions, calibrate
from benchmarks.settings import DATA

SAMPLES = 10
CATEGORIES = 12
# From raw text to shares: on the model's own subject, and on others.
FAMILIAR = {"restaurants": "memd/restaurant_dev.json", "laptops": "acos/laptop_quad_dev.tsv"}
UNFAMILIAR = {"restaurants": "memd/books_dev.json", "laptops": "memd/clothing_dev.json"}


class Case(NamedTuple):
    suite: str
    source: str
    sample: Sample
    reference: Reference
    true: np.ndarray


def cross_fitted(profile: Profile, rng: np.random.Generator) -> Iterator[Case]:
    """Samples of each half of the held-out opinions, with all that is fitted from the other."""
    held_out = profile.held_out["given"]
    logits, labels, categories = np.log(held_out.posteriors), held_out.labels, held_out.categories
    first = rng.permutation(len(labels)) % 2 == 0
    for fit in (first, ~first):
        alone = np.arange(fit.sum())
        calibration, fitted = calibrate(
            Predictions(logits[fit], logits[fit], labels[fit], categories[fit], alone), 0
        )
        half = replace(profile, held_out={"given": fitted})
        opinions = Sample(calibration(logits), logits)
        for category in pd.Series(categories[~fit]).value_counts().index[:CATEGORIES]:
            rows = np.flatnonzero(~fit & (categories == category))
            size, reference = (
                sample_size(category, len(rows)),
                half.reference(category, "given"),
            )
            for protocol in list(PROTOCOLS) * (SAMPLES if size else 0):
                drawn = rows[PROTOCOLS[protocol](labels[rows], size, rng)]
                true = shares_of(labels[drawn])
                yield Case(protocol, profile.name, opinions.take(drawn), reference, true)
        # The shifted protocol repeats opinions. Here each is there once, of any category.
        rows, pooled = np.flatnonzero(~fit), half.reference("", "given")
        for size in (15, 30, 60) * SAMPLES:
            drawn = np.unique(rows[shifted(labels[rows], size, rng)])
            true = shares_of(labels[drawn])
            yield Case("no copies", profile.name, opinions.take(drawn), pooled, true)


def from_raw_text(model: str, file: str, rng: np.random.Generator) -> Iterator[Case]:
    """Random halves of a labelled file, against all of its own opinions, found or not."""
    corpus = absq.read(DATA / file)
    analysis = absq.analyze(corpus, model=model, ignore_labels=True, themes=False, cache=True)
    for _ in range(3 * SAMPLES):
        half = analysis.subset(rng.random(len(analysis.reviews)) < 0.5)
        if file in UNFAMILIAR.values():  # its categories are not the model's
            everything = half.opinion_table.sample(np.arange(len(half.records)))
            true = shares_of(labels_of(half.truth["sentiment"]))
            yield Case("unfamiliar", model, everything, half.opinion_table.reference(""), true)
            continue
        for category, sentiments in half.truth.groupby("category")["sentiment"]:
            if min(len(rows := half.opinion_table.rows(category)), len(sentiments)) >= 10:
                true = shares_of(labels_of(sentiments))
                yield Case(
                    "raw text",
                    model,
                    half.opinion_table.sample(rows),
                    half.opinion_table.reference(category),
                    true,
                )


def on_books(rng: np.random.Generator) -> Iterator[Case]:
    """The given opinions of a subject that `general` has never seen."""
    corpus = absq.read(DATA / "memd/books_train.json")
    analysis = absq.analyze(corpus, model="general", themes=False, cache=True)
    table, labels = analysis.opinion_table, labels_of(analysis.records["true_sentiment"])
    for category in analysis.categories[:CATEGORIES]:
        rows, reference = table.rows(category), table.reference(category)
        size = sample_size(category, len(rows) // 3)  # as in a test file
        for protocol in list(PROTOCOLS) * (SAMPLES if size else 0):
            drawn = rows[PROTOCOLS[protocol](labels[rows], size, rng)]
            true = shares_of(labels[drawn])
            yield Case(f"books, {protocol}", "general", table.sample(drawn), reference, true)


def score(cases: list[Case], constants: Constants) -> pd.Series:
    """For each suite: the mean AE and width, and the coverage of its worst model."""
    results = np.array([recommended(case.sample, case.reference, constants) for case in cases])
    estimate, low, high = results.transpose(1, 0, 2)
    true = np.array([case.true for case in cases])
    table = pd.DataFrame(
        {
            "suite": [case.suite for case in cases],
            "source": [case.source for case in cases],
            "ae": np.abs(estimate - true).mean(axis=1),
            "held": ((low - 1e-9 <= true) & (true <= high + 1e-9)).mean(axis=1),
            "width": (high - low).mean(axis=1),
        }
    )
    by_source = table.groupby(["suite", "source"], sort=False).mean()
    suites = by_source.groupby("suite", sort=False)
    return suites.agg({"ae": "mean", "held": "min", "width": "mean"}).stack()


def main(names: list[str]) -> None:
    rng = np.random.default_rng(0)
    cases = [case for name in list_models() for case in cross_fitted(load_profile(name), rng)]
    for model, file in [*FAMILIAR.items(), *UNFAMILIAR.items()]:
        cases += from_raw_text(model, file, rng)
    cases += on_books(rng)
    scores = {"chosen": score(cases, CHOSEN)}
    for name in names or [field.name for field in fields(Constants)]:
        for factor in (2 / 3, 3 / 2):
            value = factor * getattr(CHOSEN, name)
            scores[f"{name} {value:.3g}"] = score(cases, replace(CHOSEN, **{name: value}))
    print(pd.DataFrame(scores).T.round(3).to_string())


if __name__ == "__main__":
    main(sys.argv[1:])
