"""An analysis's reviews as a corpus again, since a saved one does not come with its file."""

from collections import defaultdict
from itertools import groupby
from typing import Any

import pandas as pd

from absq_core.analysis.adding.rows import Rows
from absq_core.corpus import Corpus, Opinion, Passage, Review, Span

_PLACE = ["review", "sentence", "aspect_start", "model_category", "copy"]
_GIVEN_WORDS = ["opinion_start", "opinion_end", "opinion_words"]


def stored_corpus(rows: Rows, opinions: pd.DataFrame, *, with_opinions: bool = False) -> Corpus:
    """The whole texts or, `with_opinions`, just an analysis's records in their sentences."""
    columns = rows.columns
    records = defaultdict(list)
    for record in opinions.itertuples():
        records[record.review].append(record)
    reviews = tuple(
        Review(
            name,
            _given(records[row]) if with_opinions else _whole(text, records[row], columns.text),
        )
        for row, name, text in rows.reviews[["review_id", "text"]].itertuples()
    )
    table = rows.reviews.reset_index(drop=True)
    return Corpus(
        name=rows.name,
        format=rows.format,
        reviews=reviews,
        columns=columns,
        fields=rows.fields.reset_index(drop=True),
        dates=table["date"],
        ratings=table["rating"],
    )


def with_earlier_ids(again: pd.DataFrame, earlier: pd.DataFrame, *, given: bool) -> pd.DataFrame:
    """Another model's records of the same reviews. An opinion that is found again keeps its id."""
    kept = ["opinion_id", "true_sentiment", *(_GIVEN_WORDS if given else ())]
    known = _numbered(earlier)[[*_PLACE, *kept]]
    return _numbered(again.drop(columns=kept)).merge(known, "left", _PLACE)[again.columns]


def with_missed(again: pd.DataFrame, missed: pd.DataFrame) -> pd.DataFrame:
    """With earlier records that were not found again, in place of new ones on the same words."""
    new = again[again["opinion_id"].isna()].reset_index(names="row")
    pairs = new.merge(missed, on=["review", "sentence"], suffixes=("", "_missed"))
    overlap = (pairs["aspect_start"] < pairs["aspect_end_missed"]) & (
        pairs["aspect_start_missed"] < pairs["aspect_end"]
    )
    kept = again.drop(pairs["row"][overlap.fillna(True).to_numpy(bool)].unique())
    both = pd.concat([kept, missed.reindex(columns=again.columns, fill_value=0)])
    return both.sort_values("review", kind="stable", ignore_index=True).astype(again.dtypes)


def _numbered(records: pd.DataFrame) -> pd.DataFrame:
    return records.assign(copy=records.groupby(_PLACE[:-1], dropna=False).cumcount())


def _whole(text: str, records: list[Any], columns: tuple[str, ...]) -> tuple[Passage, ...]:
    """A review's passages were joined by line ends, which they may also hold."""
    lines = text.split("\n")
    if not columns:
        sentences = {record.sentence for record in records}
        return tuple(Passage(line, is_sentence=line in sentences) for line in lines)
    named, column = [], records[0].text_column if records else columns[0]
    for line in lines:
        column = next((one.text_column for one in records if one.sentence in line), column)
        named.append((column, line))
    return tuple(
        Passage("\n".join(line for _, line in own), column=column)
        for column, own in groupby(named, lambda pair: pair[0])
    )


def _given(records: list[Any]) -> tuple[Passage, ...]:
    return tuple(
        Passage(sentence, tuple(map(_opinion, own)), column, is_sentence=True)
        for (sentence, column), own in groupby(records, lambda one: (one.sentence, one.text_column))
    )


def _opinion(record: Any) -> Opinion:
    aspect = None if pd.isna(record.aspect_start) else Span(record.aspect_start, record.aspect_end)
    # With no opinion words, which would make one opinion of two that differ only in those.
    return Opinion(record.model_category, aspect)
