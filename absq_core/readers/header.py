"""Finds the header among a table's first rows, and lays the other rows out under it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, count, takewhile, zip_longest
from statistics import median_high

from absq_core.errors import InputError
from absq_core.readers import limits, names
from absq_core.readers.labels import is_absent
from absq_core.readers.language import reads_like_a_sentence
from absq_core.readers.table import Row, Table, filled, has_content, text_frame
from absq_core.readers.wording import listed

ROWS_SEARCHED = 40
_FIGURES = re.compile(
    r"(\d\d?\.?[- ][^\W\d]{3,9}\.?[- ]\d|[A-Za-z]{3,9}\.? \d\d?,? \d|[-+]?)"
    r"\d[\d\s.,:/TZ+-]*([AaPp][Mm])?"
)
_CODE = re.compile(r"[A-Za-z]+(_\w+|\d+)")
_QUESTION_CODE = re.compile(r"\s*(Q|QID|F) ?\d[\d_. ]*(text)?", re.IGNORECASE)
_NEVER_AN_ANSWER = re.compile(r'\{"ImportId".*|Open-Ended Response', re.IGNORECASE)
_UNIT = re.compile(r"\(.*\)|\[.*\]|-+")
_TOTAL = re.compile(r"(grand |sub)?(totals?|sum|average|mean)\W*", re.IGNORECASE)


def table_from_rows(file_name: str, format_name: str, rows: Sequence[Row]) -> Table:
    """Lay out the rows under their header, without the empty ones."""
    rows = list(filter(has_content, rows))
    if not rows:
        raise InputError(f"{file_name} has no rows. Export it again, with the reviews in it.")
    start, end = find_header(rows)
    header = rows[start] if end else ()
    second = rows[start + 1] if end > start + 1 else ()
    # Exports pasted one under another bring their headers along.
    repeats = rows[start:end] if len(header) > 1 else []
    data = [row for row in rows[end:] if row not in repeats]
    skipped = Counter({"repeated header": len(rows) - end - len(data)})
    # What is as wide as the header may be more than a title.
    skipped["above the header"] = sum(1 < len(header) <= len(filled(row)) for row in rows[:start])
    if data and _is_totals(data[-1]):
        data.pop()
        skipped["totals row"] += 1
    if not data:
        raise InputError(
            f"{file_name} has a header ({listed(filled(header))}) but no rows under it. "
            "Export it again, with the reviews in it."
        )
    limits.check_cells(file_name, len(data), max(map(len, data)))

    columns: dict[str, Sequence[str]] = {}
    captions = {}
    for position, (given, caption, cells) in enumerate(
        zip_longest(header, second, zip_longest(*data, fillvalue=""), fillvalue=""), 1
    ):
        given, caption = " ".join(given.split()), " ".join(caption.split())
        if given or has_content(cells):
            plain = given or caption or f"Column {position}"
            numbered = (f"{plain} ({number})" for number in count(2))
            name = next(one for one in chain([plain], numbered) if one not in columns)
            columns[name] = cells or [""] * len(data)
            if caption and _QUESTION_CODE.fullmatch(name):
                captions[name] = caption
    return Table(file_name, format_name, text_frame(columns), end > 0, captions, skipped=+skipped)


def find_header(rows: Sequence[Row]) -> tuple[int, int]:
    """The rows that name the columns, below any title, as a slice. Empty if there are none."""
    rows = rows[:ROWS_SEARCHED]
    start = _first_header(rows)
    if start is None:
        return 0, 0
    end = start + 1
    while end < min(len(rows), start + 3) and _is_subheader(rows, start, end):
        end += 1
    return start, end


def _first_header(rows: Sequence[Row]) -> int | None:
    counts = [len(filled(row)) for row in rows]
    if max(counts) == 1:
        return _single_column_header([filled(row)[0] for row in rows[:5]])
    typical = max(median_high(counts), 2)
    # The search ends with the third full row, so that no review further down is taken for it.
    last = [index for index in range(len(rows)) if counts[index] >= typical][:3][-1]
    wide = [index for index in range(last + 1) if counts[index] > typical / 2]
    for index, row in enumerate(rows[:last]):
        # A survey's second row may be the fuller, since a question spans its options' columns.
        spans = counts[index] > 2 and row[0].strip() and not rows[index + 1][0].strip()
        is_first = spans or (counts[index] > 1 and _is_a_surveys(row))
        is_words = not any(map(is_figures, row))
        if is_first and is_words and _is_subheader(rows, index, index + 1):
            return index
    if named := [index for index in wide if usual_names(rows[index])]:
        return max(named, key=lambda index: counts[index])
    tried = wide[0], next(index for index in wide if counts[index] >= typical)
    return next((index for index in tried if _looks_like_header(rows, index)), None)


def _is_subheader(rows: Sequence[Row], start: int, index: int) -> bool:
    """Whether a row goes on describing the columns, as survey tools' second and third rows do."""
    header, row, below = rows[start], rows[index], rows[index + 2 :] or rows[index + 1 :]
    if len(header) > 1 and all(map(_UNIT.fullmatch, filled(row))):
        return True
    with_next = chain.from_iterable(map(filled, rows[index : index + 2]))
    if any(map(_NEVER_AN_ANSWER.fullmatch, with_next)):
        return True
    # In any language, such a row lacks the dates and numbers that every answer has.
    columns = zip(row, zip_longest(*below, fillvalue=""), strict=False)
    over_figures = [cell for cell, column in columns if all(map(is_figures, column))]
    if not over_figures or any(map(is_figures, over_figures)):
        return False
    labels = {cell for cell in over_figures if not is_absent(cell) and not cell[-1].isdigit()}
    labels |= {cell for cell, name in zip(row, header, strict=False) if cell and not name}
    labels |= set(filter(names.is_prompt, row))
    if not _is_a_surveys(header):
        return len(labels) >= 3
    return len(labels) >= 2 or (len(over_figures) >= 3 and all(map(_could_be_a_name, row)))


def _is_a_surveys(header: Row) -> bool:
    return any(names.is_prompt(name) or _QUESTION_CODE.fullmatch(name) for name in header)


def is_figures(cell: str) -> bool:
    """Whether a cell is a number or a date, which a column's name seldom is."""
    return _FIGURES.fullmatch(cell.strip()) is not None


def usual_names(row: Row) -> int:
    """How many recognised names a row holds; none if it is no header, or one might be chance."""
    cells = filled(row)
    if sum(map(is_figures, cells)) > len(cells) / 4:
        return 0
    usual = {names.name_key(cell) for cell in cells if names.is_usual_name(cell)}
    return len(usual) if len(usual) > 1 or any(map(names.is_text_name, usual)) else 0


def _is_totals(row: Row) -> bool:
    label, *rest = filled(row)
    return len(row) > 1 and bool(_TOTAL.fullmatch(label)) and all(map(is_figures, rest))


def _looks_like_header(rows: Sequence[Row], index: int) -> bool:
    over_figures = []
    for cell, *below in zip_longest(*rows[index:], fillvalue=""):
        if cell.strip() and sum(map(is_figures, below)) > len(filled(below)) / 2:
            over_figures.append(not is_figures(cell))
        elif cell.strip() in filled(below):
            return False
    if over_figures:
        return sum(over_figures) > len(over_figures) / 2
    return all(names.is_prompt(cell) or _could_be_a_name(cell) for cell in filled(rows[index]))


def _could_be_a_name(cell: str) -> bool:
    is_short = names.length_in_words(cell) <= 3
    return is_short and not reads_like_a_sentence(cell) and not is_figures(cell)


def _single_column_header(cells: list[str]) -> int | None:
    """With no other column to go by, a line is a review unless it is plainly a header."""
    above_reviews = list(takewhile(lambda cell: not reads_like_a_sentence(cell), cells))
    named = [index for index, cell in enumerate(above_reviews) if usual_names([cell])]
    if named:
        return named[-1] if named[-1] + 1 < len(cells) else named[0]
    asks = names.asks_the_customer(cells[0]) and cells[0].endswith(("?", ":"))
    return 0 if asks or _CODE.fullmatch(cells[0]) else None
