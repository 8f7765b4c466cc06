"""How well a model reads other subjects and languages, on text that people labelled.

Run: python -m benchmarks.general people|languages|shares|precision [MODEL]
A MODEL may be a folder. `people` keeps the network's answers in the cache.
"""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd

import absq_core as absq
from absq_core.corpus import SENTIMENTS, Corpus, Passage, Review
from absq_core.inference.model import Model
from absq_core.training.general.languages import accuracy_by_language, opinions
from absq_core.training.general.people import read_set
from benchmarks.settings import DATA, SEMEVAL_TEST, ZOMATO

BOOKS = DATA / "memd" / "books_test.json"
RESTAURANT_TOPICS = ["Food", "Service", "Ambience", "Price", "Delivery"]
NATIVE = ("es_test.jsonl", "fr_test.jsonl", "nl_test.jsonl", "ru_test.jsonl", "zh_phones_test.xml")


def heard(texts: Sequence[str], model: Model) -> pd.DataFrame:
    """For each text, whether it yields an opinion of each sentiment."""
    reviews = tuple(Review(str(row), (Passage(text),)) for row, text in enumerate(texts))
    found = opinions(model, Corpus("texts", "text", reviews), extract=True, cache=True)
    counts = pd.crosstab(found["review"], found["sentiment"])
    return counts.reindex(range(len(texts)), columns=list(SENTIMENTS), fill_value=0) > 0


def people(model: Model) -> None:
    for table in (complaints, silence, sentiment):
        print(table(model).round(3).to_string(), end="\n\n", flush=True)
    held = model.profile.stored_evaluation("shifted").coverage["coverage"].mean()
    print(f"Intervals that hold under shift, on {model.profile.manifest.tested_on}: {held:.3f}")


def complaints(model: Model) -> pd.DataFrame:
    """The reviews that yield a negative opinion, of those with a complaint and those without."""
    rows = {}
    for path in sorted(DATA.glob("coded/*_test.csv")):
        coded = pd.read_csv(path, dtype=str, keep_default_na=False)
        complains = (coded["complaints"] != "").map({True: "complaining", False: "others"})
        rows[path.stem] = heard(coded["text"].tolist(), model)["negative"].groupby(complains).mean()
    return with_mean(pd.DataFrame(rows).T)


def silence(model: Model) -> pd.DataFrame:
    """The opinion-free sentences that yield neither praise nor a complaint."""
    rows = {}
    for path in (DATA / "dynasent" / "yelp_test.jsonl", SEMEVAL_TEST):
        found = heard([p.text for p in read_set(path).passages() if p.opinions == ()], model)
        is_silent = ~(found["positive"] | found["negative"])
        rows[path.name] = {"sentences": len(found), "no verdict": is_silent.mean()}
    return pd.DataFrame(rows).T


def sentiment(model: Model) -> pd.DataFrame:
    """Of given opinions."""

    def scores(path: Path) -> dict[str, float]:
        found = opinions(model, read_set(path), extract=False, cache=True)
        found = found[found["true_sentiment"].isin(SENTIMENTS)]
        is_right = found["sentiment"] == found["true_sentiment"]
        recall = is_right.groupby(found["true_sentiment"]).mean().add_suffix(" recall")
        return {"right": is_right.mean(), **recall}

    native = pd.DataFrame({name: scores(DATA / "native" / name) for name in NATIVE}).T
    english = pd.DataFrame({path.name: scores(path) for path in (SEMEVAL_TEST, BOOKS)}).T
    return pd.concat([with_mean(native), english])


def with_mean(table: pd.DataFrame) -> pd.DataFrame:
    return pd.concat([table, table.mean().to_frame("mean").T])


def languages(model: Model) -> None:
    scores = pd.Series(accuracy_by_language(model, DATA, "test"))
    print(scores.to_string(), f"Mean: {scores.mean():.1%}", sep="\n")


def shares(model: Model) -> None:
    """From the raw text of books, all opinions together."""
    analysis = absq.analyze(
        absq.read(BOOKS), model=model, ignore_labels=True, categories=["Books"], themes=False
    )
    table = analysis.estimate(quantifiers=["Recommended"])
    weighted = (table["estimate"] * table["n"]).groupby(table["sentiment"]).sum()
    found, true = (
        weighted / weighted.sum(),
        analysis.truth["sentiment"].value_counts(normalize=True),
    )
    print(pd.DataFrame({"found": found, "true": true}).round(3))
    ratio = len(analysis.records) / len(analysis.truth)
    print(f"AE {(found - true).abs().mean():.3f}; {ratio:.2f} times the labelled opinions")


def precision(model: Model) -> None:
    """How far int8 moves the shares of some Zomato reviews, under the same categories."""
    corpus, tables = absq.read(ZOMATO).take(list(range(0, 9000, 30))), []
    for name in ("fp32", "int8"):
        own = absq.load_model(model.folder, device="cpu", precision=name)
        analysis = absq.analyze(corpus, model=own, categories=RESTAURANT_TOPICS)
        tables.append(analysis.estimate(["Recommended"]).set_index(["category", "sentiment"]))
    exact, rounded = tables
    moved = (exact["estimate"] - rounded["estimate"]).abs()
    worst = (moved / (exact["high"] - exact["low"]) * 2).max()
    print(f"Largest move {moved.max():.3f}; at most {worst:.2f} of an interval's half-width")


BENCHMARKS: dict[str, Callable[[Model], None]] = {
    run.__name__: run for run in (people, languages, shares, precision)
}

if __name__ == "__main__":
    BENCHMARKS[sys.argv[1]](absq.load_model(*sys.argv[2:] or ["general"]))
