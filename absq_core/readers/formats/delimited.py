"""CSV and TSV, and plain text with a review a line."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from absq_core.errors import InputError
from absq_core.readers import limits, names
from absq_core.readers.header import (
    ROWS_SEARCHED,
    find_header,
    is_figures,
    table_from_rows,
    usual_names,
)
from absq_core.readers.input_file import InputFile
from absq_core.readers.table import Row, Table, has_content
from absq_core.readers.wording import counted

# On a tie the earlier wins: reviews are full of commas, and seldom hold the others.
_SEPARATORS = "\t;|,"
_ONE_COLUMN = "\0"  # never in an InputFile's text
_EXCEL_HINT = re.compile(r'\s*"?sep=([\t;|,])"?[\t;|,]*\n', re.IGNORECASE)
_LINES_TRIED = 500

NumberedRow = tuple[int, list[str]]


def read_delimited(source: InputFile) -> Table:
    separator, lines = _separator_and_lines(source, _names_the_text)
    if separator == _ONE_COLUMN and source.suffix not in (".csv", ".tsv"):
        written = [[line] for line in lines if line.strip()]
        if not written or not usual_names(written[0]):
            return table_from_rows(source.name, "text", written)
    numbered = [each for each in _records(source.name, lines, separator) if has_content(each[1])]
    warnings = _fit_to_header(source, numbered, separator) if numbered else ()
    format_name = "text" if separator == _ONE_COLUMN and source.suffix == ".txt" else "csv"
    table = table_from_rows(source.name, format_name, [row for _, row in numbered])
    return replace(table, warnings=warnings)


def _names_the_text(row: Row) -> bool:
    return bool(usual_names(row)) and any(names.is_text_name(one) or "?" in one for one in row)


def delimited_rows(source: InputFile, is_header: Callable[[Row], bool]) -> list[list[str]]:
    """Every row that a spreadsheet shows, empty or not."""
    separator, lines = _separator_and_lines(source, is_header)
    rows = [row for _, row in _records(source.name, lines, separator)]
    return rows[1:] if _EXCEL_HINT.match(source.text) else rows


def _separator_and_lines(
    source: InputFile, is_header: Callable[[Row], bool]
) -> tuple[str, list[str]]:
    """The separator that gives a header, or else the most even rows, if any gives a table.

    CleverCSV's sniffer would split a one-column list of reviews at its commas.
    """
    lines = source.text.split("\n")
    if hint := _EXCEL_HINT.match(source.text):
        lines[hint[0].count("\n") - 1] = ""
        return hint[1], lines
    tried, evidence = lines[:_LINES_TRIED], {}
    for separator in _SEPARATORS:
        rows = _trial(tried, separator)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        width = max(widths, key=widths.__getitem__, default=0)
        even = [row for row in rows if len(row) == width]
        top = [_unwrapped(row, separator) for row in rows[:ROWS_SEARCHED]]
        has_header = any(len(row) > 1 and is_header(row) for row in top)
        is_mostly_even = even and len(even) >= len(rows) / 2
        if has_header or (is_mostly_even and _is_table(separator, tried, even)):
            evidence[separator] = (has_header, len(even) / len(rows))
    return max(evidence, key=evidence.__getitem__, default=_ONE_COLUMN), lines


def _trial(lines: list[str], separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):
        parsed = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        rows.extend(filter(has_content, parsed))
    return rows


def _is_table(separator: str, lines: list[str], rows: list[list[str]]) -> bool:
    """Whether a separator is more than the commas or semicolons of sentences."""
    # Below one header, or a survey's two.
    columns = [column[1 + (len(rows) > 3) :] for column in zip(*rows, strict=True)]
    return (
        any(column and all(map(is_figures, column)) for column in columns)
        or not any(has_content(row[1:]) for row in rows)  # an empty column beside a list
        or sum(has_bare_separator(line, separator) for line in lines) >= 0.8 * len(rows)
    )


def has_bare_separator(cell: str, separators: str = _SEPARATORS) -> bool:
    """Whether a cell holds one as tables do, and not as sentences and figures do."""
    return re.search(rf"[{separators}](?! |\d{{3}}\b|$)", cell) is not None


def _unwrapped(row: list[str], separator: str) -> list[str]:
    """Excel, where it expects another separator, takes a line for one cell and saves it quoted."""
    is_wrapped = len(row) == 1 and has_bare_separator(row[0], separator)
    return next(iter(_trial(row, separator)), row) if is_wrapped else row


def _records(file_name: str, lines: list[str], separator: str) -> Iterator[NumberedRow]:
    """Each row, with the number of its first line."""
    position = width = 0
    while position < len(lines):
        offset = position
        rest = (lines[index] + "\n" for index in range(offset, len(lines)))
        # Strict, because otherwise one stray quotation mark swallows the rows below it.
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for row in reader:
                if len(row) == 1:
                    inner = _unwrapped(row, separator)
                    row = inner if width < 2 or len(inner) == width else row
                width = len(row) if 1 < len(row) != width and has_content(row) else width
                yield position + 1, row
                position = offset + reader.line_num
        except csv.Error as error:
            place = f"{file_name}, line {position + 1}"
            yield position + 1, _stray_quotes(lines[position], separator, width, error, place)
            position += 1


def _stray_quotes(line: str, separator: str, width: int, error: csv.Error, place: str) -> list[str]:
    """Read on its own a line whose quotation marks are the reviewer's, not the format's."""
    if "field limit" in str(error) and (separator != "\t" or len(line) > csv.field_size_limit()):
        raise InputError(
            f"{place}: a cell runs past {limits.MAX_REVIEW_CHARACTERS:,} characters, the limit "
            "for a review. Shorten it, or close its quotation mark."
        )
    # Many programs write TSV with no quoting at all, so there an open quote is no sign of a cut.
    if "end of data" not in str(error) or separator == "\t":
        escaped = "\\" if '\\"' in line else None
        lenient = csv.reader([line], delimiter=separator, skipinitialspace=True, escapechar=escaped)
        readings = [line.split(separator), *islice(lenient, 1)]
        for row in reversed(readings) if escaped else readings:
            if (len(row) == width or not width) and has_content(row):
                return row
    raise InputError(
        f"{place}: a quotation mark opens a cell and does not close it properly. "
        "Mend that line, or export the file again if it was cut off."
    )


def _fit_to_header(
    source: InputFile, numbered: list[NumberedRow], separator: str
) -> tuple[str, ...]:
    """Mend, in place, rows with more cells than the header; refuse a last row that is cut off."""
    start, end = find_header([row for _, row in numbered[:ROWS_SEARCHED]])
    (_, header), *body = numbered[start:]
    width, (last_line, last) = len(header), numbered[-1]
    is_cut = len(last) < width and not source.text.endswith("\n")
    if is_cut and all(len(row) >= width for _, row in body[:-1]):
        raise InputError(
            f"{source.name}, line {last_line}: the file ends after {len(last)} of the row's "
            f"{width} cells, so it seems to be cut off. Export it again, or delete that line."
        )
    overlong = [(line, row) for line, row in body if has_content(row[width:])]
    texts = [position for position, name in enumerate(header) if names.is_text_name(name)]
    if not end or not overlong:
        return ()
    if texts == [0] and all(len(row) == width + 1 and row[0].isdigit() for _, row in body):
        header.insert(0, "")  # R numbers the rows in a column that it leaves out of the header
        return ()
    joint = separator if separator in "\t|" else f"{separator} "
    for line, row in overlong:
        pieces = slice(texts[0], texts[0] + len(row) - width + 1) if len(texts) == 1 else None
        # Figures where the review would go on are a decimal comma or a column with no name.
        if pieces is None or any(map(is_figures, row[pieces][1:])):
            raise InputError(
                f"{source.name}, line {line} has {len(row)} cells, but the header has {width}. "
                f"Name every column, and put quotation marks around cells that hold {separator!r}."
            )
        row[pieces] = [joint.join(row[pieces])]
    return (
        f"{counted(len(overlong), 'row')} had more cells than the header (the first: line "
        f"{overlong[0][0]}). The extra cells were taken as part of the review.",
    )
