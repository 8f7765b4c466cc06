"""Whether comparisons find what is there, and only that: python benchmarks/decisions.py FILE.absq

FILE.absq is a saved analysis of reviews with a grouping column, dates and ratings, such as:
absq analyze zomato_restaurants.csv --out out --save zomato.absq
"""

import argparse
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from tempfile import TemporaryDirectory

import numpy as np

import absq_core as absq
from absq_core import Analysis, export, insights
from absq_core.inference.records import POSTERIORS
from absq_core.insights.tables.costs import rating_costs
from absq_core.insights.tables.groups import against_the_rest, split_by
from absq_core.insights.tables.parts import complaint_tally
from absq_core.insights.tables.significance import verdicts
from absq_core.insights.tables.trends import change_points

RUNS = 100
GROUPS, OPINIONS, DROP = 10, 200, 0.2
REAL = ["better", "worse"]


def stars_correlation(analysis: Analysis, by: str, category: str) -> float:
    """Over the file's first 20 groups."""
    first = analysis.filter(groups={by: list(analysis.fields[by].unique()[:20])})
    net = insights.compare(first, by, [category]).groupby("group")["net"].first()
    return net.corr(first.reviews["rating"].groupby(first.fields[by]).mean())


def flags_groups(analysis: Analysis, by: str, rng: np.random.Generator) -> bool:
    fields = analysis.fields.assign(**{by: rng.permutation(analysis.fields[by].to_numpy())})
    # The verdicts do not depend on the quantifier, so the quickest will do.
    table = insights.compare(replace(analysis, fields=fields), by, quantifiers=["PCC"])
    return table["verdict"].isin(REAL).any()


def flags_periods(analysis: Analysis, rng: np.random.Generator) -> bool:
    reviews = analysis.reviews.assign(date=rng.permutation(analysis.reviews["date"].to_numpy()))
    table = insights.trend(replace(analysis, reviews=reviews), quantifiers=["PCC"])
    return table["verdict"].isin(REAL).any()


def flags_complaints(analysis: Analysis, by: str, rng: np.random.Generator) -> bool:
    partition, names = split_by(analysis, by)
    shuffled = [replace(partition, parts=rng.permutation(partition.parts))]
    tallies = {name: complaint_tally(shuffled, name, len(names)) for name in analysis.categories}
    return any(np.isin(verdicts(test), REAL).any() for test in against_the_rest(tallies).values())


def flags_change(analysis: Analysis, by: str, rng: np.random.Generator) -> bool:
    reviews = analysis.reviews.assign(date=rng.permutation(analysis.reviews["date"].to_numpy()))
    partition, _ = split_by(replace(analysis, reviews=reviews), by)
    return any(point.is_real for point in change_points(partition).values())


def flags_cost(analysis: Analysis, rng: np.random.Generator) -> bool:
    reviews = analysis.reviews.assign(rating=rng.permutation(analysis.reviews["rating"].to_numpy()))
    return not rating_costs(replace(analysis, reviews=reviews)).empty


def finds_drop(
    analysis: Analysis, category: str, rng: np.random.Generator, *, true_share: bool
) -> bool:
    """Deal whole reviews at random into groups, with all their categories, and spoil group 0."""
    records = analysis.records
    own = records.iloc[analysis.opinion_table.rows(category)]
    sizes = own["review"].value_counts().reindex(analysis.reviews.index, fill_value=0)
    groups = sizes.sample(frac=1, random_state=rng).cumsum() // OPINIONS
    dealt = replace(analysis, fields=groups.sort_index().astype(str).to_frame("group"))

    # A fifth of the group's opinions, all positive, get the posteriors of others that are not.
    # Drawing each true label from its posterior adds the classifier's mistakes, which blur a drop.
    posteriors = own[POSTERIORS].to_numpy()
    drawn = rng.random(len(own)) < posteriors[:, 0]
    positive = drawn if true_share else posteriors.argmax(axis=1) == 0
    inside = groups.loc[own["review"]].to_numpy() == 0
    spoiled = rng.permutation(own.index[inside & positive])[: round(DROP * inside.sum())]
    planted = records.copy()
    planted.loc[spoiled, POSTERIORS] = rng.choice(posteriors[~positive], len(spoiled))

    dealt = replace(dealt, records=planted).filter(groups={"group": list(map(str, range(GROUPS)))})
    table = insights.compare(dealt, "group", [category], ["PCC"])
    return (table.loc[table["group"] == "0", "verdict"] == "worse").any()


def one_opinion_each(analysis: Analysis) -> Analysis:
    """Of each review, one opinion per category."""
    records = analysis.records.sample(frac=1, random_state=0)
    return replace(analysis, records=records.drop_duplicates(["review", "category"]).sort_index())


def rate(trial: Callable[[np.random.Generator], bool]) -> str:
    return f"{np.mean([trial(np.random.default_rng(seed)) for seed in range(RUNS)]):.0%}"


def seconds(work: Callable[[Analysis], object], analysis: Analysis) -> str:
    """The best of three, each as after a change of filter, with nothing computed yet."""
    times = []
    for _ in range(3):
        start = time.perf_counter()
        work(replace(analysis))
        times.append(time.perf_counter() - start)
    return f"{min(times):.2f} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--category", default="FOOD#QUALITY")
    options = parser.parse_args()
    analysis, category = absq.load(options.file), options.category
    by = analysis.source.columns.groups[0]
    print(f"{len(analysis.reviews):,} reviews, {len(analysis.records):,} opinions, by {by}")

    def show(what: str, figure: str, target: str) -> None:
        print(f"{what:<56}{figure:>8}   {target}", flush=True)

    correlation = stars_correlation(analysis, by, category)
    show("Net sentiment against stars, first 20 groups", f"{correlation:.3f}", "at least 0.85")
    shuffles = {
        "group": partial(flags_groups, analysis, by),
        "group's complaints": partial(flags_complaints, analysis, by),
        "period": partial(flags_periods, analysis),
        "change point": partial(flags_change, analysis, by),
        "cost to the rating": partial(flags_cost, analysis),
    }
    for what, shuffle in shuffles.items():
        show(f"Shuffled runs that flag any {what}", rate(shuffle), "at most 10%")
    drops = {
        "share as read, whole reviews": (analysis, False),
        "true share, whole reviews": (analysis, True),
        "true share, one opinion a review": (one_opinion_each(analysis), True),
    }
    for what, (pool, true_share) in drops.items():
        found = rate(partial(finds_drop, pool, category, true_share=true_share))
        show(f"Planted drops found: {what}", found, "at least 80%")

    pages: dict[str, Callable[[Analysis], object]] = {
        "Findings": insights.findings,
        "Compare, one category": lambda one: insights.compare(one, by, [category]),
        "Trend, one category": lambda one: insights.trend(one, None, [category]),
        "Evidence, one category": lambda one: insights.evidence(one, category),
    }
    for what, work in pages.items():
        show(what, seconds(work, analysis), "under 1 s")
    part = analysis.filter(groups={by: list(analysis.fields[by].iloc[:3000].unique())})
    with TemporaryDirectory() as folder:
        taken = seconds(lambda one: export.write(one, folder), part)
    show(f"Writing the output of {len(part.reviews):,} reviews", taken, "about 3 s")


if __name__ == "__main__":
    main()
