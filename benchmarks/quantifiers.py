"""Every quantifier on the explicit opinions of the SemEval-2016 restaurant test file.

Run: python -m benchmarks.quantifiers
"""

import time

import numpy as np
import pandas as pd

import absq_core as absq
from absq_core.evaluation.protocols import PAPER_SIZES
from absq_core.quantification.quantifiers import QUANTIFIERS, RECOMMENDED, TRAINING_SHARES, quantify
from benchmarks.settings import SEMEVAL_TEST

MAIN = list(PAPER_SIZES)


def accuracy(analysis: absq.Analysis) -> None:
    opinions = analysis.opinions
    right = opinions["sentiment"] == opinions["true_sentiment"]
    kind = opinions["aspect"].notna().map({True: "explicit", False: "implicit"})
    print(right.groupby(kind).agg(["sum", "size", "mean"]), end="\n\n")


def protocols(analysis: absq.Analysis) -> None:
    for protocol in ("natural", "shifted"):
        evaluation = analysis.evaluate(
            protocol,
            explicit_only=True,
            categories=MAIN,
            quantifiers=(TRAINING_SHARES, *QUANTIFIERS),
        )
        table = evaluation.errors.pivot_table("ae", "quantifier", "category", sort=False)
        print(
            f"AE, {protocol}", table.assign(mean=table.mean(axis=1)).round(4).to_string(), sep="\n"
        )
        print(evaluation.coverage[["coverage", "width"]].mean().round(3).to_dict(), end="\n\n")


def whole_chain(corpus: absq.Corpus) -> None:
    analysis = absq.analyze(corpus, model="restaurants", ignore_labels=True, themes=False)
    errors = analysis.errors.query("category in @MAIN").groupby("quantifier", sort=False)["ae"]
    print("AE from raw text, whole file", errors.mean().round(4).to_string(), sep="\n")
    shares = analysis.estimate([RECOMMENDED], MAIN)
    print(f"{shares['true'].between(shares['low'], shares['high']).sum()} of 12 intervals hold")
    free = [passage.text for passage in corpus.passages() if passage.opinions == ()]
    alarms = pd.Series(free).isin(analysis.opinions["sentence"])
    print(f"Opinion-free sentences given an opinion: {alarms.sum()} of {len(free)}\n")


def speed(analysis: absq.Analysis) -> None:
    rng = np.random.default_rng(0)
    samples = {
        category: analysis.opinion_table.sample(rng.choice(len(analysis.records), 2500))
        for category in analysis.categories
    }
    # Jitter, or the resampled opinions would fall into fewer bins than 30,000 real ones.
    for sample in samples.values():
        sample.posteriors[:] *= np.exp(rng.normal(0, 0.5, sample.posteriors.shape))
        sample.posteriors[:] /= sample.posteriors.sum(axis=1, keepdims=True)
    start = time.perf_counter()
    for category, sample in samples.items():
        quantify(RECOMMENDED, [sample], analysis.opinion_table.reference(category))
    print(f"Recommended, {len(samples)} categories of 2,500: {time.perf_counter() - start:.2f} s")


if __name__ == "__main__":
    test = absq.read(SEMEVAL_TEST)
    given = absq.analyze(test, model="restaurants", themes=False)
    accuracy(given)
    protocols(given)
    whole_chain(test)
    speed(given)
