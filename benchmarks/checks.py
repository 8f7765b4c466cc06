"""What 100 checks do to the shares, with a labelled file's true sentiments playing the user.

Run: python -m benchmarks.checks [--model laptops] [--sets books hotel] [--split test]

Constants were chosen with --split dev and train. The model must not have been trained on the sets.
"""

from argparse import ArgumentParser
from dataclasses import replace

import numpy as np
import pandas as pd

import absq_core as absq
from absq_core.analysis.checks.answers import check_table
from absq_core.analysis.checks.opinion_sheet import waiting
from absq_core.evaluation.protocols import PROTOCOLS, shifted
from absq_core.quantification.quantifiers import RECOMMENDED
from absq_core.quantification.tables import FEW_OPINIONS, labels_of, shares_of
from benchmarks.settings import DATA

FAR_OFF = 0.05


def resampled(analysis: absq.Analysis, rng: np.random.Generator) -> absq.Analysis:
    """A file of the same size, in which each category has shares drawn from the whole simplex."""
    labels = labels_of(analysis.records["true_sentiment"])
    own = map(analysis.opinion_table.rows, analysis.categories)
    rows = np.concatenate([rows[shifted(labels[rows], len(rows), rng)] for rows in own])
    records = analysis.records.iloc[rows].reset_index(drop=True)
    records["opinion_id"] = "op-" + records.index.astype(str)
    truth = records[["review"]].assign(
        category=records["model_category"], sentiment=records["true_sentiment"]
    )
    return replace(analysis, records=records, truth=truth)


def checked(analysis: absq.Analysis, count: int, seed: int) -> absq.Analysis:
    drawn = waiting(analysis, seed).iloc[:count]
    true = analysis.records[["opinion_id", "true_sentiment"]].iloc[drawn.index].to_numpy()
    rows = [(*own, None, chance, "model") for own, chance in zip(true, drawn, strict=True)]
    return replace(analysis, checks=check_table(rows))


def one_draw(analysis: absq.Analysis, count: int, seed: int) -> pd.DataFrame:
    """A row for each category that is large enough to report."""
    names = [
        name
        for name in analysis.categories
        if len(analysis.opinion_table.rows(name)) >= FEW_OPINIONS
    ]
    before = analysis.estimate([RECOMMENDED], names)
    after = checked(analysis, count, seed).estimate([RECOMMENDED], names)
    labels = labels_of(analysis.records["true_sentiment"])
    counted = np.random.default_rng(seed).choice(len(labels), count, replace=False)
    # A category that none of the random labels is about takes the shares of them all.
    own = [np.intersect1d(counted, analysis.opinion_table.rows(name)) for name in names]
    alone = np.concatenate([shares_of(labels[rows if len(rows) else counted]) for rows in own])
    true = before["true"]
    shares = pd.DataFrame(
        {
            "model": (before["estimate"] - true).abs(),
            "labels": (alone - true).abs(),
            "checks": (after["estimate"] - true).abs(),
            "held_before": true.between(before["low"] - 1e-9, before["high"] + 1e-9),
            "held": true.between(after["low"] - 1e-9, after["high"] + 1e-9),
            "width_before": before["high"] - before["low"],
            "width": after["high"] - after["low"],
        }
    )
    return shares.groupby(before["category"]).mean()


def measure(analysis: absq.Analysis, protocol: str, draws: int, count: int) -> dict[str, float]:
    rng = np.random.default_rng(0)
    files = (resampled(analysis, rng) if protocol == "shifted" else analysis for _ in range(draws))
    table = pd.concat([one_draw(file, count, seed) for seed, file in enumerate(files)])
    means, far = table.mean(), table[table["model"] > FAR_OFF].mean()
    return {
        **means,
        "below_labels": 1 - means["checks"] / means["labels"],
        "far_share": (table["model"] > FAR_OFF).mean(),
        "far_model": far["model"],
        "far_checks": far["checks"],
        "far_cut": 1 - far["checks"] / far["model"],
        "worst_held": table["held"].groupby(level=0).mean().min(),
    }


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="laptops")
    parser.add_argument("--sets", nargs="+", default=["books", "hotel"], help="of MEMD")
    parser.add_argument("--split", default="test", choices=("train", "dev", "test"))
    parser.add_argument("--draws", type=int, default=200)
    parser.add_argument("--count", type=int, default=100)
    options = parser.parse_args()
    results = {}
    for name in options.sets:
        corpus = absq.read(DATA / "memd" / f"{name}_{options.split}.json")
        analysis = absq.analyze(corpus, model=options.model, themes=False, cache=True)
        for protocol in PROTOCOLS:
            results[name, protocol] = measure(analysis, protocol, options.draws, options.count)
    print(pd.DataFrame(results).round(3).to_string())


if __name__ == "__main__":
    main()
