"""Sentences from whole reviews in which people marked the complaints, but not where they stand."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from absq_core.corpus import SENTIMENTS, Corpus, Opinion, Passage, Review, Span
from absq_core.inference.model import Model
from absq_core.inference.plan import Sentence
from absq_core.inference.records import POSTERIORS
from absq_core.training.examples import Example, examples_from
from absq_core.training.general.languages import opinions
from absq_core.training.matching.sources import MOST_REVIEWS
from absq_core.training.recipe import Recipe

_MOST_A_SET = 2200
# A review with no mark may complain of something that its set has no code for.
_SURE_DESPITE_MARKS = 0.85


def marked_examples(model: Model, path: Path, recipe: Recipe) -> Iterator[Example]:
    """Each review's most negative sentence, as the model reads it and the marks correct it.

    The first reviews of a set are left to the matcher, which must meet the model's real mistakes.
    """
    table = pd.read_csv(path, dtype=str, na_filter=False)[MOST_REVIEWS:][:_MOST_A_SET]
    if table.empty:
        return
    reviews = tuple(Review(row.id, (Passage(row.text),)) for row in table.itertuples())
    found = opinions(model, Corpus(path.name, "text", reviews), extract=True, cache=True)
    by_review = dict(iter(found.groupby("review")))
    for number, (text, marks) in enumerate(zip(table["text"], table["complaints"], strict=True)):
        if number in by_review:
            yield from _corrected(by_review[number], bool(marks), recipe)
        elif len(recipe.encoder.splitter.sentences(text)) == 1:
            missed = (Opinion(sentiment="negative"),) if marks else ()
            yield from map(_without_spans, examples_from([Sentence(text, missed)], "", recipe))


def _corrected(found: pd.DataFrame, complains: bool, recipe: Recipe) -> Iterator[Example]:
    found = found.sort_values("p_negative", ascending=False)
    text = found["sentence"].iloc[0]
    found = found[found["sentence"] == text].drop_duplicates(["aspect_start", "aspect_end"])
    posteriors = found[POSTERIORS].to_numpy(float, copy=True)
    if complains:
        posteriors[0] = (0, 0, 1)
    elif posteriors[0, 2] < _SURE_DESPITE_MARKS:
        posteriors[:, 2] = 0
    else:
        return
    posteriors /= posteriors.sum(axis=1, keepdims=True)
    labels = tuple(
        Opinion(None, _span(row, "aspect"), _span(row, "opinion"), SENTIMENTS[best])
        for (_, row), best in zip(found.iterrows(), np.argmax(posteriors, axis=1), strict=True)
    )
    for example in examples_from([Sentence(text, labels)], "", recipe):
        if len(example.opinions) == len(labels):
            example = replace(example, posteriors=tuple(map(tuple, posteriors.tolist())))
            # A false complaint may be praise or narration, so it teaches sentiment alone.
            is_doubtful = not complains and found["sentiment"].iloc[0] == "negative"
            yield replace(example, quads=None) if is_doubtful else example


def _without_spans(example: Example) -> Example:
    return replace(example, marks_phrases=False, marks_aspects=False) if example.quads else example


def _span(row: pd.Series, name: str) -> Span | None:
    start, end = row[f"{name}_start"], row[f"{name}_end"]
    return None if pd.isna(start) else Span(int(start), int(end))
