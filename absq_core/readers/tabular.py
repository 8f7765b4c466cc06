"""Turns a table into a corpus."""

from collections import Counter
from collections.abc import Callable, Sequence

import pandas as pd

from absq_core.corpus import Columns, Corpus, Passage, Review
from absq_core.readers import names
from absq_core.readers.boilerplate import customers_words
from absq_core.readers.columns import roles
from absq_core.readers.columns.dates import YEARS, parse_dates
from absq_core.readers.columns.labelled import find_label_columns, gather_reviews, labels_by_name
from absq_core.readers.columns.ratings import NPS_GROUP, nps_groups, parse_ratings
from absq_core.readers.columns.text_columns import choose_text_columns, prose_columns
from absq_core.readers.labels import is_absent
from absq_core.readers.table import Table
from absq_core.readers.wording import counted, quoted

# Beside the labels in absq's own opinions.csv, these describe one opinion, not its review.
_PREDICTIONS = ("sentiment", "p_positive", "p_neutral", "p_negative", "entropy", "text_column")
_IN_RANGE = f"with a year between {YEARS[0]} and {YEARS[-1]}"


def corpus_from_table(table: Table, choices: Columns) -> Corpus:
    """`choices` is what the user said: None leaves a column to us, and "" says there is none."""
    text = choose_text_columns(table, choices.text, besides=_never_the_text(table))
    labels = find_label_columns(table, text[0]) if len(text) == 1 else {}
    taken = {*text, *labels.values()}
    if labels and "p_positive" in table.cells:
        taken.update(_PREDICTIONS)
    others = [name for name in table.names if name not in taken]
    free = roles.without_replies(table, others)

    def claim(choice: str | None, find: Callable[[], str | None]) -> str | None:
        if choice == "":
            return None
        name = find() if choice is None else table.column_named(choice)
        if name in free:
            free.remove(name)
        return name

    id_column = claim(choices.id, lambda: roles.find_id(table, free, repeats=bool(labels)))
    date_column = claim(choices.date, lambda: roles.find_date(table, free))
    groups = roles.find_groups(table, free)
    subject = next(iter(groups), None)
    rating_column = claim(choices.rating, lambda: roles.find_rating(table, free, subject))

    warnings = list(table.warnings)
    if labels:
        reviews, without_text, mended = gather_reviews(table, text[0], id_column, labels)
        warnings += mended
    else:
        reviews = _review_per_row(table, text, id_column)
        without_text = len(table.cells) - len(reviews)
    kept = table.cells.iloc[list(reviews)].reset_index(drop=True)

    dates = ratings = day_first = None
    if date_column:
        # Rows without text are read too: theirs may be the one date that settles the order.
        parsed = parse_dates(table.cells[date_column].tolist(), choices.day_first)
        dates, day_first = parsed.values[list(reviews)].reset_index(drop=True), parsed.day_first
        warnings += _unparsed(kept[date_column], dates, "date", f" {_IN_RANGE}")
        if day_first is not None and choices.day_first is None:
            warnings.append(
                f"The dates in {quoted(date_column)} could be read either way round. They were "
                f"read {'day' if day_first else 'month'} first; if that is wrong, switch the order."
            )
    elif choices.date is None:
        warnings += _unusable_dates(table, free)
    if rating_column:
        ratings = parse_ratings(kept[rating_column].tolist())
        warnings += _unparsed(kept[rating_column], ratings, "rating")

    groups = tuple(name for name in groups if name != rating_column)
    fields = kept[others].assign(**{name: one_spelling(kept[name]) for name in groups})
    if nps := rating_column is not None and roles.is_nps(table, rating_column):
        fields[NPS_GROUP] = nps_groups(ratings)
        groups = (*(name for name in groups if not roles.names_nps_groups(table, name)), NPS_GROUP)
    return Corpus(
        name=table.file_name,
        format=table.format,
        reviews=tuple(reviews.values()),
        columns=Columns(text, id_column, date_column, rating_column, groups, day_first, nps),
        fields=fields,
        dates=dates,
        ratings=ratings,
        skipped=dict(Counter({"no text": without_text}) + Counter(table.skipped)),
        warnings=tuple(warnings),
        unread=prose_columns(table, others),
    )


def _never_the_text(table: Table) -> list[str]:
    """An "opinion" column is the review, unless it stands beside a target as its opinion words."""
    named = labels_by_name(table.names)
    other_text = any(map(names.is_text_name, set(table.names) - set(named.values())))
    is_labelled = other_text and ("target" in named or "category" in named)
    return [name for part, name in named.items() if is_labelled or part == "target"]


def _review_per_row(table: Table, text: Sequence[str], id_column: str | None) -> dict[int, Review]:
    ids = table.cells[id_column].tolist() if id_column else [""] * len(table.cells)
    reviews = {}
    columns = [map(customers_words, table.cells[name].tolist()) for name in text]
    for row, cells in enumerate(zip(*columns, strict=True)):
        passages = [
            Passage(cell, None, name, False, table.captions.get(name, ""))
            for name, cell in zip(text, cells, strict=True)
            if cell
        ]
        # Where a form has several boxes, "N/A" is how an empty one is exported.
        if passages and (len(text) == 1 or not all(map(is_absent, cells))):
            reviews[row] = Review(ids[row] or str(row + 1), tuple(passages))
    return reviews


def one_spelling(values: pd.Series) -> pd.Series:
    """Give the values of one group their commonest spelling."""
    commonest: dict[str, str] = {}
    by_count = values.value_counts().index
    return values.map({one: commonest.setdefault(names.group_key(one), one) for one in by_count})


def _unparsed(written: pd.Series, parsed: pd.Series, kind: str, bounds: str = "") -> list[str]:
    cells = [cell for cell in written[parsed.isna()].tolist() if not is_absent(cell)]
    if not cells:
        return []
    return [
        f"{counted(len(cells), 'value')} in {quoted(str(written.name))} could not be read as a "
        f"{kind}{bounds} (the first: {quoted(cells[0])}). Those reviews are kept, with no {kind}."
    ]


def _unusable_dates(table: Table, free: Sequence[str]) -> list[str]:
    for name in filter(roles.is_date_name, free):
        value = next(iter(table.samples[name]), "")
        with_year = parse_dates([f"{value}/2000"]).values.dt.year[0]
        lacks_year = with_year == 2000 and not value.isdigit()
        if lacks_year or (value and "date" in names.words_of(name)):
            fault = "have no year" if lacks_year else f"are not dates {_IN_RANGE}"
            return [
                f"{quoted(name)} holds values such as {quoted(value)}, which {fault}, so the "
                "reviews have no dates. For trends, export calendar dates with their year."
            ]
    return []
