"""Gathers a table with a row per opinion into reviews."""

import re
from collections.abc import Iterator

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


def gather_reviews(
    table: Table, text_column: str, id_column: str | None, labels: LabelColumns
) -> tuple[dict[int, Review], int, list[str]]:
    """The reviews by their first rows, how many rows had no text, and any warnings."""

    def cells(name: str | None) -> list[str]:
        return list(map(unguarded, table.cells[name].tolist())) if name else [""] * len(table.cells)

    def spans(*parts: str) -> Iterator[tuple[str, int | None, int | None]]:
        words, *offsets = (cells(labels.get(part)) for part in parts)
        starts, ends = ([whole_number(one) if one else None for one in each] for each in offsets)
        return zip(words, starts, ends, strict=True)

    labeller = Labeller(table.file_name)
    sentiments, warnings = _sentiment_labels(table, labels.get("sentiment"))
    categories = cells(labels.get("category"))
    targets, phrases = (
        spans("target", "start", "end"),
        spans("phrase", "phrase_start", "phrase_end"),
    )
    first_rows: dict[str | int, int] = {}
    gathered: dict[int, dict[str, list[Opinion]]] = {}  # by first row, then by text
    ids, first, previous, without_text = cells(id_column), 0, "", 0
    for row, (given_id, text, target, phrase) in enumerate(
        zip(ids, cells(text_column), targets, phrases, strict=True)
    ):
        # People leave the text out, or merge its cells, on a sentence's further rows.
        continues = given_id in ("", ids[first])
        if not text and continues and target[0] and occurrences(previous, target[0]):
            text = previous
        if not text:
            without_text += 1
            continue
        if given_id or text != previous:
            first = first_rows.setdefault(given_id or row, row)
        previous = text
        opinions = gathered.setdefault(first, {}).setdefault(text, [])
        opinion = Opinion(
            category=category_code(categories[row]),
            aspect=labeller.span(text, *target, taken=[o.aspect for o in opinions if o.aspect]),
            phrase=labeller.span(text, *phrase, taken=[o.phrase for o in opinions if o.phrase]),
            sentiment=labeller.sentiment(sentiments[row], f"data row {row + 1}"),
        )
        if opinion != Opinion() or not is_absent(target[0]):
            opinions.append(opinion)

    is_sentence = words_of(text_column) == ("sentence",)
    reviews = {}
    for row, texts in gathered.items():
        passages = (Passage(text, tuple(texts[text]), text_column, is_sentence) for text in texts)
        reviews[row] = Review(ids[row] or str(row + 1), tuple(passages))
    return reviews, without_text, [*warnings, *labeller.warnings()]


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
