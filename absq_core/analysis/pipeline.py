"""The one expensive call."""

import random
from dataclasses import fields
from pathlib import Path

from absq_core.analysis.filing import Categories, choice_of, file_under
from absq_core.analysis.reading import read_through
from absq_core.analysis.result import Analysis
from absq_core.corpus import Corpus
from absq_core.errors import InputError
from absq_core.inference.meanings import Meanings
from absq_core.inference.model import Model, load_model
from absq_core.models.choice import AUTO, Fit
from absq_core.models.extractors import DEFAULT
from absq_core.progress import Progress, silent


def analyze(
    corpus: Corpus,
    *,
    model: str | Path | Model = AUTO,
    extractor: str = DEFAULT,
    ignore_labels: bool = False,
    categories: Categories | None = None,
    themes: bool = True,
    cache: bool = False,
    cluster: str | None = None,
    progress: Progress = silent,
) -> Analysis:
    """Classify the opinions that the corpus gives or, where it gives none, those that we find.

    `ignore_labels` finds them even so, and keeps the file's own only as the truth. `cache` keeps
    the network's answers on disk for later runs. `cluster` is the address of a Dask scheduler.
    `categories` is as in `refile`. Without them, `themes=False` spares the sentence encoder.
    The model "auto" is the shipped one that fits the reviews; `Analysis.profile.name` says which.

    >>> analysis = analyze(read("reviews.csv"), model="restaurants")
    >>> analysis.prevalence
    """
    if not isinstance(corpus, Corpus):
        raise InputError("analyze takes a corpus. Get one with read(FILE).")
    choice = None if categories is None else choice_of(categories)
    fit = Fit.of(corpus)
    model = load_model(fit.choice(extractor).name if model == AUTO else model)
    tables = read_through(corpus, model, fit, extractor, ignore_labels, cache, cluster, progress)
    if choice or themes:
        meanings = Meanings(model.device, model.precision, cache, progress)
        tables = file_under(tables, choice or "model", meanings)
    return Analysis(**{part.name: getattr(tables, part.name) for part in fields(tables)})


def random_part(corpus: Corpus, reviews: int) -> Corpus:
    """A seeded random part of a corpus, for a provisional answer."""
    count = len(corpus.reviews)
    return corpus.take(sorted(random.Random(0).sample(range(count), min(reviews, count))))
