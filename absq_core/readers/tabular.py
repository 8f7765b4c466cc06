"""Turns a table into a corpus."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pandas as pd

from absq_core.corpus import Columns, Corpus, Passage, Review
from absq_core.readers import names
from absq_core.readers.boilerplate import customers_words
from absq_core.readers.columns import roles
from absq_core.readers.columns.dates import YEARS, parse_dates
from absq_core.readers.columns.label_columns import LabelColumns, find_label_columns, labels_by_name
from absq_core.readers.columns.labelled_rows import gather_reviews
from absq_core.readers.columns.ratings import parse_ratings
from absq_core.readers.columns.text_columns import choose_text_columns
from absq_core.readers.formats.packed_cells import with_cells_unpacked
from absq_core.readers.labels import is_absent
from absq_core.readers.table import Table
from absq_core.readers.wording import counted, quoted

# Beside the labels in absq's own opinions.csv, these describe one opinion, not its review.
_PREDICTIONS = ("sentiment", "p_positive", "p_neutral", "p_negative", "entropy", "text_column")
_IN_RANGE = f" between {YEARS[0]} and {YEARS[-1]}"


@dataclass(frozen=True)
class Choices:
    """What the user said about the columns. None leaves it to us; "" says there is none."""

    text: Sequence[str] | None = None
    id: str | None = None
    date: str | None = None
    rating: str | None = None
    day_first: bool | None = None


def corpus_from_table(table: Table, choices: Choices) -> Corpus:
    table = with_cells_unpacked(table, choices.text or ())
    text, labels = _text_and_labels(table, choices.text)
    taken = {*text, *(labels.names if labels else ())}
    if labels and "p_positive" in table.cells:
        taken.update(_PREDICTIONS)
    others = [name for name in table.names if name not in taken]
    free = list(others)

    def claim(choice: str | None, find: Callable[[], str | None]) -> str | None:
        name = find() if choice is None else table.column_named(choice) if choice else None
        if name in free:
            free.remove(name)
        return name

    id_column = claim(choices.id, lambda: roles.find_id(table, free, repeats=labels is not None))
    date_column = claim(choices.date, lambda: roles.find_date(table, free))
    groups = roles.find_groups(table, free)
    subject = next(iter(groups), None)
    rating_column = claim(choices.rating, lambda: roles.find_rating(table, free, subject))

    warnings = list(table.warnings)
    if labels:
        labelled = gather_reviews(table, text[0], id_column, labels)
        reviews, rows, without_text = labelled.reviews, labelled.first_rows, labelled.without_text
        warnings += labelled.warnings
    else:
        reviews, rows = _review_per_row(table, text, id_column)
        without_text = len(table.cells) - len(rows)

    dates = ratings = day_first = None
    if date_column:
        # Rows without text are read too: theirs may be the one date that settles the order.
        parsed = parse_dates(table.cells[date_column].tolist(), choices.day_first)
        dates, day_first = _of_rows(parsed.values, rows), parsed.day_first
        warnings += _unread(_of_rows(table.cells[date_column], rows), dates, "date", _IN_RANGE)
        if day_first is not None and choices.day_first is None:
            warnings.append(
                f"The dates in {quoted(date_column)} could be read either way round. They were "
                f"read {'day' if day_first else 'month'} first; if that is wrong, switch the order."
            )
    elif choices.date is None:
        warnings += _unusable_dates(table, free)
    if rating_column:
        written = _of_rows(table.cells[rating_column], rows)
        ratings = parse_ratings(written.tolist())
        warnings += _unread(written, ratings, "rating")

    groups = tuple(name for name in groups if name != rating_column)
    fields = _of_rows(table.cells[others], rows)
    for name in groups:
        fields[name] = one_spelling(fields[name])
    return Corpus(
        name=table.file_name,
        format=table.format,
        reviews=tuple(reviews),
        columns=Columns(text, id_column, date_column, rating_column, groups, day_first),
        fields=fields,
        dates=dates,
        ratings=ratings,
        skipped=dict(Counter({"no text": without_text}) + Counter(table.skipped)),
        warnings=tuple(warnings),
    )


def _text_and_labels(
    table: Table, wanted: Sequence[str] | None
) -> tuple[tuple[str, ...], LabelColumns | None]:
    named = labels_by_name(table.names)
    # An "opinion" column is the review, unless it stands beside a target as its opinion words.
    other_text = any(names.is_text_name(name) for name in table.names if name not in named.names)
    labelled = (named.target or named.category) and other_text
    besides = named.names if labelled else [name for name in [named.target] if name]
    text = choose_text_columns(table, wanted, besides=besides)
    return text, find_label_columns(table, text[0]) if len(text) == 1 else None


def _review_per_row(
    table: Table, text: Sequence[str], id_column: str | None
) -> tuple[list[Review], list[int]]:
    ids = table.cells[id_column].tolist() if id_column else [""] * len(table.cells)
    reviews, rows = [], []
    columns = [map(customers_words, table.cells[name].tolist()) for name in text]
    for row, cells in enumerate(zip(*columns, strict=True)):
        passages = [
            Passage(cell, None, name) for name, cell in zip(text, cells, strict=True) if cell
        ]
        if passages:
            reviews.append(Review(ids[row] or str(row + 1), tuple(passages)))
            rows.append(row)
    return reviews, rows


def _of_rows(values: pd.Series | pd.DataFrame, rows: list[int]) -> pd.Series | pd.DataFrame:
    return values.iloc[rows].reset_index(drop=True)


def one_spelling(values: pd.Series) -> pd.Series:
    """Give the values of one group their commonest spelling."""
    commonest: dict[str, str] = {}
    spellings = {
        value: commonest.setdefault(names.group_key(value), value)
        for value in values.value_counts().index
    }
    return values.map(spellings)


def _unread(written: pd.Series, parsed: pd.Series, kind: str, bounds: str = "") -> list[str]:
    unread = [cell for cell in written[parsed.isna()].tolist() if not is_absent(cell)]
    if not unread:
        return []
    return [
        f"{counted(len(unread), 'value')} in {quoted(str(written.name))} could not be read as a "
        f"{kind}{bounds} (the first: {quoted(unread[0])}). Those reviews are kept, with no {kind}."
    ]


def _unusable_dates(table: Table, free: Sequence[str]) -> list[str]:
    for name in free:
        if roles.is_date_name(name) and "date" in names.words_of(name) and table.samples[name]:
            return [
                f"{quoted(name)} holds values such as {quoted(table.samples[name][0])}, which "
                f"could not be read as dates{_IN_RANGE}. For trends, export calendar dates."
            ]
    return []
