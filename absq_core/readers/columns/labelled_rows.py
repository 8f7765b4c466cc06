"""Gathers a table with a row per opinion into reviews."""

import re
from dataclasses import dataclass, field

from absq_core.corpus import Opinion, Passage, Review
from absq_core.errors import InputError
from absq_core.readers.columns.label_columns import LabelColumns
from absq_core.readers.labels import (
    ACOS_SENTIMENTS,
    Labeller,
    category_code,
    is_absent,
    occurrences,
    whole_number,
)
from absq_core.readers.names import words_of
from absq_core.readers.table import Table, unguarded
from absq_core.readers.wording import quoted

_SIGNED_SENTIMENTS = {"-1": "negative", "0": "neutral", "1": "positive"}


@dataclass
class _Gathered:
    id: str
    first_row: int
    opinions: dict[str, list[Opinion]] = field(default_factory=dict)  # by text


@dataclass(frozen=True)
class LabelledReviews:
    reviews: list[Review]
    first_rows: list[int]
    without_text: int
    warnings: list[str]


def gather_reviews(
    table: Table, text_column: str, id_column: str | None, labels: LabelColumns
) -> LabelledReviews:
    def cells(name: str | None) -> list[str]:
        values = table.cells[name].tolist() if name else [""] * len(table.cells)
        return list(map(unguarded, values))

    def offsets(name: str | None) -> list[int | None]:
        return [whole_number(value) if value else None for value in cells(name)]

    labeller = Labeller(table.file_name)
    sentiments, warnings = _sentiment_labels(table, labels.sentiment)
    categories = cells(labels.category)
    targets = zip(cells(labels.target), offsets(labels.start), offsets(labels.end), strict=True)
    phrases = zip(
        cells(labels.phrase), offsets(labels.phrase_start), offsets(labels.phrase_end), strict=True
    )

    gathered: dict[str | int, _Gathered] = {}
    review, previous, without_text = None, "", 0
    for row, (given_id, text, target, phrase) in enumerate(
        zip(cells(id_column), cells(text_column), targets, phrases, strict=True)
    ):
        # People leave the text out, or merge its cells, on a sentence's further rows.
        continues = review is not None and given_id in ("", review.id)
        if not text and continues and target[0] and occurrences(previous, target[0]):
            text = previous
        if not text:
            without_text += 1
            continue
        if given_id or review is None or text != previous:
            review = gathered.setdefault(given_id or row, _Gathered(given_id or str(row + 1), row))
        previous = text
        opinions = review.opinions.setdefault(text, [])
        opinion = Opinion(
            category=category_code(categories[row]),
            aspect=labeller.span(text, *target, taken=[o.aspect for o in opinions if o.aspect]),
            phrase=labeller.span(text, *phrase, taken=[o.phrase for o in opinions if o.phrase]),
            sentiment=labeller.sentiment(sentiments[row], f"data row {row + 1}"),
        )
        if opinion != Opinion() or not is_absent(target[0]):
            opinions.append(opinion)

    is_sentence = words_of(text_column) == ("sentence",)
    reviews = [
        Review(
            each.id,
            tuple(
                Passage(text, tuple(opinions), text_column, is_sentence)
                for text, opinions in each.opinions.items()
            ),
        )
        for each in gathered.values()
    ]
    first_rows = [each.first_row for each in gathered.values()]
    return LabelledReviews(reviews, first_rows, without_text, warnings + labeller.warnings())


def _sentiment_labels(table: Table, name: str | None) -> tuple[list[str], list[str]]:
    """Each row's sentiment in words, and any warning about how it was read."""
    if name is None:
        return [""] * len(table.cells), []
    labels = table.cells[name].tolist()
    given = {label for label in set(labels) if not is_absent(label)}
    if not given and words_of(name)[0] == "true" and "p_positive" in table.cells:
        return labels, [
            'The "sentiment" column holds a model\'s predictions, so it was not taken as the '
            f"truth. Put checked labels in {quoted(name)}."
        ]
    codes = {label: re.sub(r"^\+|[.,]0+$", "", label) for label in given}
    numbers = set(codes.values())
    if not numbers or any(whole_number(number) is None for number in numbers):
        return labels, []
    if "-1" in numbers and numbers <= _SIGNED_SENTIMENTS.keys():
        return [_SIGNED_SENTIMENTS.get(codes.get(label, ""), "") for label in labels], []
    if "2" in numbers and "0" in numbers and numbers <= ACOS_SENTIMENTS.keys():
        return [ACOS_SENTIMENTS.get(codes.get(label, ""), "") for label in labels], [
            f"{quoted(name)} holds numbers, read as 0 negative, 1 neutral and 2 positive."
        ]
    raise InputError(
        f"{table.file_name}: the numbers in {quoted(name)} could stand for the sentiments in "
        "more than one way. Replace them with positive, neutral and negative."
    )
