"""How well and how fast opinions are filed. docs/categories.md has the figures.

python -m benchmarks.categories subjects [--split train]    no model is involved
python -m benchmarks.categories themes [--split train]      nor here
python -m benchmarks.categories complaints [--split train] [--model NAME]
OMP_NUM_THREADS=1 python -m benchmarks.categories speed [--model NAME] [--reviews 10000]

Constants are chosen with --split train, which for the complaints is the first 300 rows.
"""

import re
import time
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from absq_core.categories.discovery import discover
from absq_core.categories.sorting import sort_opinions
from absq_core.categories.space import unpack
from absq_core.categories.wording import wording
from absq_core.training.filing_space import given_opinions

import absq_core as absq
from absq_core.analysis.pipeline import random_part
from absq_core.categories.codes import entity, spelt_out
from absq_core.categories.lists import as_list
from absq_core.categories.scheme import OTHER, Scheme
from absq_core.categories.themes import find_themes
from absq_core.inference.meanings import Meanings
from benchmarks.settings import DATA, ZOMATO

# The space was fitted on no course or grocery reviews, but on hotel reviews from another set.
UNSEEN = {"coursera": "Coursera.xml", "food": "Amazon_FF.xml"}
SEEN = {"hotel": "Hotels_corr.xml"}
LANGUAGES = ("de", "ja", "ar")
# By the label that people gave, the line that a user might type.
COMPLAINTS = {
    "RudeService": ("Rude service", "the staff were rude and unfriendly"),
    "SlowService": ("Slow service", "waited a long time"),
    "OrderProblem": ("Wrong order", "they got my order wrong"),
    "BadFood": ("Bad food", "the food was cold and tasted bad"),
    "Filthy": ("Dirty", "the tables and floor were filthy"),
    "Cost": ("Cost", "overcharged and too expensive"),
}
TUNING_ROWS = 300
MEANINGS = Meanings(cache=True)


def subjects(split: str) -> None:
    table = pd.DataFrame({name: _scores(*sets) for name, *sets in _sets(split)}).T
    unseen = table.index.str.contains("|".join(UNSEEN)) & ~table.index.str.contains(", ")
    table.loc["Mean of the unseen, English"] = table[unseen].mean()
    print(table.to_string(float_format="{:.1f}".format))


def _sets(split: str) -> Iterator[tuple[str, pd.DataFrame, pd.DataFrame]]:
    """Each set's name, the opinions to file, and others to take examples from."""
    spare = "dev" if split == "train" else "train"
    for subject, file in (UNSEEN | SEEN).items():
        parts = [_mabsa(subject, "en", part) for part in (split, spare)]
        yield f"M-ABSA {subject}", parts[0], parts[1]
        # OATS has no split of its own, and holds all of M-ABSA's sentences.
        oats = _opinions(f"oats/{file}")
        own = [oats[_keys(oats).isin(_keys(part))] for part in parts]
        yield f"OATS {subject}", own[0], own[1]
    for language in LANGUAGES if split == "test" else ():
        for subject in UNSEEN:
            parts = [_mabsa(subject, language, part) for part in (split, spare)]
            yield f"M-ABSA {subject}, {language}", parts[0], parts[1]


def _mabsa(subject: str, language: str, split: str) -> pd.DataFrame:
    return _opinions(f"mabsa/{subject}/{language}/{split}.txt")


def _opinions(file: str) -> pd.DataFrame:
    opinions = given_opinions(absq.read(DATA / file)).dropna(subset="category")
    opinions["entity"] = opinions["category"].map(entity).map(spelt_out)
    return opinions[opinions["entity"] != "Polarity"]


def _keys(opinions: pd.DataFrame) -> pd.Series:
    return opinions["sentence"].map(lambda text: re.sub(r"\W", "", text.lower()))


def _scores(opinions: pd.DataFrame, spare: pd.DataFrame) -> dict[str, float]:
    """Percentages. An opinion left in OTHER is wrong, and OTHER is one cluster."""
    names = opinions["entity"].value_counts().index[:8]
    opinions = opinions[opinions["entity"].isin(names)].reset_index(drop=True)
    words, truth = wording(opinions), opinions["entity"]
    vectors = unpack(MEANINGS.of_opinions(words))

    def accuracy(examples: dict[str, list[str]]) -> float:
        listed = as_list(examples)
        known = MEANINGS.of_texts(text for name in listed for text in (name, *listed[name]))
        filed, _ = sort_opinions(vectors, words, Scheme("own", listed, known))
        return 100 * (filed["category"] == truth).mean()

    def with_five(texts: pd.Series) -> float:
        draws = (texts.sample(frac=1, random_state=seed) for seed in range(5))
        chosen = (draw.groupby(spare["entity"]).agg(lambda own: list(own[:5])) for draw in draws)
        return float(np.mean([accuracy({n: five.get(n, []) for n in names}) for five in chosen]))

    found = _discovered(vectors, words)
    return {
        "opinions": len(truth),
        "commonest": 100 * truth.value_counts(normalize=True).iloc[0],
        "names": accuracy({name: [] for name in names}),
        "five phrases": with_five(wording(spare)["phrase"]),
        "five sentences": with_five(spare["sentence"]),
        "purity": 100 * pd.crosstab(found, truth).max(axis=1).sum() / len(truth),
        "discovered": found[found != OTHER].nunique(),
        "in OTHER": 100 * (found == OTHER).mean(),
    }


def themes(split: str) -> None:
    """A file in three parts: how many of the last two's opinions share a theme with the first's."""
    for subject in UNSEEN | SEEN:
        mixed, english = (_joined(subject, split, rest) for rest in (("de", "ja"), ("en", "en")))
        print(f"{subject}: {mixed:.0%} in German and Japanese, {english:.0%} if all are English")


def _joined(subject: str, split: str, rest: tuple[str, str]) -> float:
    files = [_mabsa(subject, language, split) for language in ("en", *rest)]
    parts = [
        file.iloc[n * len(file) // 3 : (n + 1) * len(file) // 3] for n, file in enumerate(files)
    ]
    opinions = pd.concat(parts, ignore_index=True)
    words = wording(opinions)
    vectors = unpack(MEANINGS.of_opinions(words))
    groups = opinions[["sentiment"]].assign(category=_discovered(vectors, words))
    keys = groups.assign(theme=find_themes(vectors, words, groups)["theme"]).agg(" ".join, axis=1)
    return keys[len(parts[0]) :].isin(keys[: len(parts[0])]).mean()


def _discovered(vectors: np.ndarray, words: pd.DataFrame) -> pd.Series:
    scheme = discover(vectors, words, pd.util.hash_pandas_object(words))
    return sort_opinions(vectors, words, scheme)[0]["category"]


def complaints(analysis: absq.Analysis, split: str) -> None:
    """The people's labels are a column of the file, which the filing never sees."""
    is_tuning = analysis.reviews.index < TUNING_ROWS
    lines = dict(COMPLAINTS.values())
    for title, categories in {"A name and one example": lines, "Names alone": list(lines)}.items():
        part = absq.refile(analysis, categories).subset(is_tuning == (split == "train"))
        negative = part.opinions["sentiment"] == "negative"
        estimates = absq.insights.complaints(part).set_index("category")["estimate"]
        rows = {}
        for label, (name, _) in COMPLAINTS.items():
            true = part.fields["policies_violated"].str.contains(label)
            own = part.records["review"][negative & (part.opinions["category"] == name)]
            found = part.reviews.index.isin(own)
            rows[name] = {
                "F1": 2 * (found & true).sum() / (found.sum() + true.sum()),
                "share": estimates[name],
                "people's": true.mean(),
                "gap": abs(estimates[name] - true.mean()),
            }
        table = pd.DataFrame(rows).T
        table.loc["Mean"] = table.mean()
        print(f"{title}, {len(part.reviews):,} reviews, the {part.profile.name} model")
        print(table.to_string(float_format="{:.3f}".format))


def speed(model: dict[str, Any], reviews: int) -> None:
    """In seconds of processor time."""
    corpus = random_part(absq.read(ZOMATO), reviews)
    without, analysis = _timed(lambda: absq.analyze(corpus, themes=False, **model))
    first, analysis = _timed(lambda: absq.refile(analysis, "discover"))
    print(
        f"{len(analysis.records):,} opinions by the {analysis.profile.name} model: {without:.1f} s"
    )
    print(f"Vectors, discovery and themes, loading included: {first:.1f} s, +{first / without:.0%}")
    large = replace(analysis, records=analysis.records.sample(50_000, replace=True, random_state=0))
    large = replace(large, records=large.records.reset_index(drop=True))
    for name, categories in {"own": dict(COMPLAINTS.values()), "discovered": "discover"}.items():
        seconds, _ = _timed(lambda: absq.refile(large, categories))  # noqa: B023
        print(f"Refiling 50,000 opinions under {name} categories, with themes: {seconds:.2f} s")


def _timed(work: Callable[[], absq.Analysis]) -> tuple[float, absq.Analysis]:
    start = time.process_time()
    analysis = work()
    return time.process_time() - start, analysis


def main() -> None:
    parser = ArgumentParser(usage=__doc__)
    parser.add_argument("what", choices=("subjects", "themes", "complaints", "speed"))
    parser.add_argument("--split", choices=("train", "test"), default="test")
    parser.add_argument("--model")
    parser.add_argument("--reviews", type=int, default=10_000)
    options = parser.parse_args()
    model = {"model": options.model} if options.model else {}
    if options.what == "subjects":
        subjects(options.split)
    elif options.what == "themes":
        themes(options.split)
    elif options.what == "speed":
        speed(model, options.reviews)
    else:
        corpus = absq.read(DATA / "exports" / "mcdonalds_yelp.csv")
        complaints(absq.analyze(corpus, cache=True, **model), options.split)


if __name__ == "__main__":
    main()
