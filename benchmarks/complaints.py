"""The shares of reviews that complain, against people's marks on whole reviews.

Run: python -m benchmarks.complaints shares|checks|codes|speed [--split dev] [--draws 50]

Each coded set is scored by a matcher that was fitted on the other five sets' development files.
"""

import time
import tracemalloc
from argparse import ArgumentParser
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import msgspec
import numpy as np
import pandas as pd

from absq_core.analysis import Analysis
from absq_core.analysis.checks.marks import mark_table
from absq_core.analysis.checks.review_sheet import waiting
from absq_core.analysis.filing import file_under
from absq_core.categories import matcher
from absq_core.categories.scheme import JOINT
from absq_core.inference.meanings import Meanings
from absq_core.training.matching import fitting, sources
from benchmarks.settings import DATA

# Checks, and the share of marks that the user gets wrong.
CONDITIONS = ((50, 0.0), (100, 0.0), (200, 0.0), (100, 0.05))
SIZES = (10_000, 50_000, 100_000)


def left_out(split: str) -> Iterator[tuple[sources.Coded, Analysis]]:
    """Each set under its own list. Its matcher stays in force until the next set is asked for."""
    written = sources.written_clauses()
    kinds = fitting.fit_kinds(written)
    trials = {
        name: fitting.trial_of(sources.coded_set(DATA, name, "dev"), kinds, written)
        for name in sources.CODED
    }
    for name in sources.CODED:
        others = [trial for other, trial in trials.items() if other != name]
        fitted = fitting.fit(kinds, others, fitting.written_files(kinds, written))
        with TemporaryDirectory() as folder, patch.object(matcher, "FITTED", Path(folder, "m")):
            matcher.FITTED.write_bytes(msgspec.json.encode(fitted))
            matcher.matcher.cache_clear()
            coded = sources.coded_set(DATA, name, split)
            yield coded, file_under(coded.analysis, coded.categories, Meanings(cache=True))
    matcher.matcher.cache_clear()


def scored(
    analysis: Analysis, marks: pd.DataFrame, among: np.ndarray | None = None
) -> pd.DataFrame:
    """A row per category. F1 is on the reviews that are `among` those to be scored."""
    shares, true = analysis.complaints(None, list(marks)), marks.mean().to_numpy()
    listed = np.column_stack([analysis.complaint_table.listed(name) for name in marks])
    rows = slice(None) if among is None else among
    return pd.DataFrame(
        {
            "f1": fitting.f1(listed[rows], marks.to_numpy()[rows]),
            "error": (shares["estimate"] - true).abs(),
            "held": (shares["low"] - 1e-9 <= true) & (true <= shares["high"] + 1e-9),
            "width": shares["high"] - shares["low"],
            "ratio": shares["high"] / shares["low"],
        }
    )


def report_shares(tables: dict[str, pd.DataFrame]) -> None:
    every = pd.concat(tables)
    by_set = every.groupby(level=0, sort=False).agg(
        f1=("f1", "mean"), error=("error", "mean"), held=("held", "sum"), of=("held", "size")
    )
    print(by_set.round(3), by_set[["f1", "error"]].mean().round(3).to_string(), sep="\n")
    print(f"{every['held'].sum()} of {len(every)} ranges hold; ", end="")
    print(f"the median high end is {every['ratio'].median():.1f} times the low end")


def one_draw(
    analysis: Analysis, marks: pd.DataFrame, count: int, slips: float, seed: int
) -> pd.Series:
    rng, drawn = np.random.default_rng(seed), waiting(analysis, seed).iloc[:count]
    answers = marks.loc[drawn.index] ^ (rng.random((count, marks.shape[1])) < slips)
    rows = [
        (review, JOINT.join(analysis.ids[name]), mark, drawn[review])
        for (review, name), mark in answers.stack().items()
    ]
    unchecked = ~analysis.reviews.index.isin(drawn.index)
    after = scored(replace(analysis, marks=mark_table(rows)), marks, unchecked)
    counted = marks.sample(count, random_state=rng) ^ (rng.random(answers.shape) < slips)
    return (
        after.drop(columns="ratio")
        .assign(
            f1_gain=after["f1"] - scored(analysis, marks, unchecked)["f1"],
            error_of_counting=(counted.mean() - marks.mean()).abs().to_numpy(),
        )
        .mean()
    )


def checks(split: str, draws: int) -> None:
    before, means = {}, {}
    for coded, analysis in left_out(split):
        before[coded.name] = scored(analysis, coded.marks)
        for count, slips in CONDITIONS:
            runs = [one_draw(analysis, coded.marks, count, slips, seed) for seed in range(draws)]
            means[count, slips, coded.name] = pd.DataFrame(runs).mean()
    report_shares(before)
    table = pd.DataFrame(means).T.rename_axis(["checks", "slips", "set"])
    by_condition = table.groupby(["checks", "slips"])
    summary = by_condition.mean().assign(worst_held=by_condition["held"].min())
    print(table.sort_index().round(4).to_string(), summary.round(4).to_string(), sep="\n")


def codes(split: str) -> None:
    """The specialists' own categories. Their errors were measured on the development files."""
    coded = [sources.coded_set(DATA, name, split) for name in ("fast_food", "restaurants")]
    tables = {}
    for analysis, marks in sources.sets_in_codes(DATA, split, coded):
        for first, *others in marks:
            for code in (one for one in others if one in analysis.categories):
                analysis = analysis.rename_category(code, first)
        names = [analysis.names_of(pd.Series(own[:1]))[0] for own in marks]
        truth = pd.DataFrame(dict(zip(names, marks.values(), strict=True)))
        tables[analysis.source.name] = scored(analysis, truth)
    report_shares(tables)


def repeated(analysis: Analysis, count: int) -> Analysis:
    """Its reviews over and over."""
    size = len(analysis.reviews)

    def pointing(table: pd.DataFrame) -> pd.DataFrame:
        copies = (table.assign(review=table["review"] + n) for n in range(0, count, size))
        return pd.concat(copies).query("review < @count").reset_index(drop=True)

    rows = np.arange(count) % size
    return replace(
        analysis,
        reviews=analysis.reviews.iloc[rows].reset_index(drop=True),
        fields=analysis.fields.iloc[rows].reset_index(drop=True),
        records=pointing(analysis.records),
        clauses=pointing(analysis.clauses),
        memory={},
    )


def speed() -> None:
    """A new list and all its shares, from an analysis that has just been opened."""
    coded, meanings = sources.coded_set(DATA, "phones_vi", "dev"), Meanings(cache=True)
    small = file_under(coded.analysis, coded.categories, meanings)
    for count in SIZES:
        large = repeated(small, count)
        start = time.process_time()
        file_under(large, coded.categories, meanings).complaints()
        seconds = time.process_time() - start
        tracemalloc.start()
        file_under(replace(large, memory={}), coded.categories, meanings).complaints()
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        print(f"{count:,} reviews, {len(large.clauses):,} clauses: {seconds:.2f} s, {peak:.0f} MB")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("shares", "checks", "codes", "speed"))
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--draws", type=int, default=50)
    options = parser.parse_args()
    if options.what == "shares":
        report_shares({one.name: scored(done, one.marks) for one, done in left_out(options.split)})
    elif options.what == "checks":
        checks(options.split, options.draws)
    elif options.what == "codes":
        codes(options.split)
    else:
        speed()


if __name__ == "__main__":
    main()
