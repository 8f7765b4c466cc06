"""The table of clauses, on which categories, complaints and themes all rest."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from absq_core.categories.vectors import as_column
from absq_core.corpus import Span
from absq_core.text.any_script import split_any_sentences
from absq_core.text.clauses import split_clauses

_OFFSETS = ["aspect_start", "aspect_end", "opinion_start", "opinion_end"]
_WIDEST_GAP = 30  # characters between an aspect and its opinion words that still make one point
_TYPES = {"review": int, "sentence": "int32", "start": "int32", "end": "int32", "text": str}


def cut_into_clauses(texts: pd.Series, records: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
    """A row per clause of these reviews, and for each opinion its clause's number in its review.

    A clause has its `review`, the number of its `sentence` there, its `start` and `end` in the
    review's text, and its own `text`; its `vector` is yet to come. Every review has at least one.
    """
    opinions = defaultdict(list)
    columns = [records["sentence"], *(records[name].fillna(0) for name in _OFFSETS)]
    for row, (review, *opinion) in enumerate(
        zip(*(column.tolist() for column in (records["review"], *columns)), strict=True)
    ):
        opinions[review].append((row, *opinion))
    rows: list[tuple[int, int, int, int, str]] = []
    numbers = np.zeros(len(records), dtype=np.int32)
    for review, text in zip(texts.index.tolist(), texts.tolist(), strict=True):
        located = list(_located(text, opinions[review]))
        points = sorted({point for _, point, _ in located if point})
        spans = [
            (number, clause)
            for number, sentence in enumerate(split_any_sentences(text) or [Span(0, len(text))])
            for clause in split_clauses(text, sentence, list(filter(sentence.overlaps, points)))
        ]
        rows += [(review, number, *clause, clause.of(text)) for number, clause in spans]
        ends = [clause.end for _, clause in spans]
        for row, _, place in located:
            numbers[row] = min(bisect_right(ends, place), len(ends) - 1)
    clauses = pd.DataFrame(rows, columns=list(_TYPES)).astype(_TYPES)
    return clauses.assign(vector=as_column([None] * len(rows), clauses.index)), numbers


def _located(text: str, opinions: list[tuple[Any, ...]]) -> Iterator[tuple[int, Span | None, int]]:
    """Each opinion's row, the stretch of the review that it spans, and where its verdict stands."""
    start = 0
    for row, sentence, aspect_start, aspect_end, said_start, said_end in opinions:
        start = max(text.find(sentence, start), 0) or max(text.find(sentence), 0)
        aspect = Span(start + aspect_start, start + aspect_end) if aspect_end else None
        said = Span(start + said_start, start + said_end) if said_end else None
        point = None if said else aspect
        gap = max(aspect_start, said_start) - min(aspect_end, said_end)
        if aspect and said and gap <= _WIDEST_GAP:
            point = Span(min(aspect.start, said.start), max(aspect.end, said.end))
        yield row, point, (said or aspect or Span(start + len(sentence) // 2, 0)).start


def clause_rows(clauses: pd.DataFrame, records: pd.DataFrame) -> np.ndarray:
    """Each opinion's position in `clauses`, which is in the order of the reviews."""
    firsts = np.searchsorted(clauses["review"].to_numpy(), records["review"].to_numpy())
    return firsts + records["clause"].to_numpy()


def first_clauses(clauses: pd.DataFrame) -> np.ndarray:
    """The position of each review's first."""
    return np.flatnonzero(np.diff(clauses["review"].to_numpy(), prepend=-1))


def of_opinions(clauses: pd.DataFrame, records: pd.DataFrame, posterior: str) -> np.ndarray:
    """For each clause, the highest of its opinions' values in that column, or 0."""
    highest = np.zeros(len(clauses), np.float32)
    np.maximum.at(highest, clause_rows(clauses, records), records[posterior].to_numpy(np.float32))
    return highest


def likeliest(odds: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """The position of the clause with the highest odds in each review."""
    if not len(starts):
        return starts
    peaks = np.repeat(np.maximum.reduceat(odds, starts), np.diff(starts, append=len(odds)))
    rows = np.flatnonzero(odds == peaks)
    return rows[np.searchsorted(rows, starts)]
