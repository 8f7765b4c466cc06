"""What the matcher is fitted on: people's marks on whole reviews, and model-written clauses."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from absq_core.analysis import Analysis
from absq_core.analysis.pipeline import analyze
from absq_core.categories.lists import read_list
from absq_core.categories.scheme import CategoryList
from absq_core.categories.vectors import as_column
from absq_core.inference.meanings import Meanings
from absq_core.readers import read

CODED = ("apps", "fast_food", "restaurants", "phones_vi", "cars_id", "transport_de")
MOST_REVIEWS = 1500
_FEWEST_COMPLAINTS = 5
# Where the coded sets' categories are also those of `restaurants`.
_AS_CODES: dict[str, dict[tuple[str, ...], tuple[str, ...]]] = {
    "fast_food": {
        ("SERVICE#GENERAL",): ("Rude service", "Slow service", "Wrong order"),
        ("FOOD#QUALITY",): ("Bad food",),
        ("FOOD#PRICES", "RESTAURANT#PRICES", "DRINKS#PRICES"): ("Cost",),
        ("AMBIENCE#GENERAL",): ("Dirty",),
    },
    "restaurants": {
        ("FOOD#QUALITY",): ("Food",),
        ("SERVICE#GENERAL",): ("Service",),
        ("AMBIENCE#GENERAL",): ("Atmosphere", "Noise"),
    },
}
_IN_CODES = {"restaurants": "memd/restaurant_{}.json", "laptops": "acos/laptop_quad_{}.tsv"}
_KINDS = {"-": "complaint", "+": "praise", "=": "story"}


@dataclass(frozen=True, eq=False)
class Coded:
    """Reviews as absq reads them, and what people marked each as complaining of."""

    name: str
    analysis: Analysis
    marks: pd.DataFrame  # review × category
    categories: CategoryList


def coded_set(data: Path, name: str, split: str) -> Coded:
    table = pd.read_csv(data / "coded" / f"{name}_{split}.csv", dtype=str, na_filter=False)
    table = table[:MOST_REVIEWS]
    file = table.drop(columns="complaints").to_csv(index=False).encode()
    corpus = read(file, name=f"{name}.csv", text_columns=["text"], id_column="id")
    analysis = analyze(corpus, themes=False, cache=True)
    categories = read_list(data / "coded" / f"{name}_categories.csv")
    named = table.set_index("id")["complaints"].loc[analysis.reviews["review_id"]].str.split(";")
    marks = pd.DataFrame([{one: one in own for one in categories} for own in named])
    return Coded(name, analysis, marks, categories)


def sets_in_codes(
    data: Path, split: str, coded: list[Coded]
) -> list[tuple[Analysis, Mapping[tuple[str, ...], np.ndarray]]]:
    """Analyses by a specialist, with people's marks for some of its codes or their unions."""
    found: list[tuple[Analysis, Mapping[tuple[str, ...], np.ndarray]]] = []
    for own in coded:
        if own.name in _AS_CODES and own.analysis.profile.name == "restaurants":
            pairs = _AS_CODES[own.name].items()
            marks = {codes: own.marks[list(names)].any(axis=1).to_numpy() for codes, names in pairs}
            found.append((own.analysis, marks))
    for model, file in _IN_CODES.items():
        corpus = read(data / file.format(split))
        analysis = analyze(corpus, model=model, ignore_labels=True, themes=False, cache=True)
        complaints = analysis.truth.query("sentiment == 'negative'").groupby("category")["review"]
        marks = {(code,): analysis.reviews.index.isin(own) for code, own in complaints}
        common = {codes: own for codes, own in marks.items() if own.sum() >= _FEWEST_COMPLAINTS}
        found.append((analysis, common))
    return found


def written_clauses() -> pd.DataFrame:
    """A row per line: `business`, `category`, its `example`, `kind`, `text` and `vector`."""
    rows, business, category, example = [], "", "", ""
    for path in sorted(Path(__file__).parent.glob("*.txt")):
        for line in filter(str.strip, path.read_text(encoding="utf-8").splitlines()):
            mark, _, text = line.partition(" ")
            if mark == "#":
                business = text
            elif mark == "##":
                category, _, example = (part.strip() for part in text.partition("|"))
            else:
                rows.append((business, category, example, _KINDS[mark], text))
    table = pd.DataFrame(rows, columns=["business", "category", "example", "kind", "text"])
    return table.assign(vector=vectors_of(table["text"]))


def vectors_of(texts: pd.Series) -> pd.Series:
    return as_column(Meanings(cache=True)(texts.tolist()), texts.index)
