"""CSV and TSV, and plain text with a review a line."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice

from absq_core.errors import InputError
from absq_core.readers import limits, names
from absq_core.readers.header import ROWS_SEARCHED, find_header, is_figures, usual_names
from absq_core.readers.input_file import InputFile
from absq_core.readers.table import Table, has_content, table_from_rows
from absq_core.readers.wording import counted

# On a tie the earlier wins: reviews are full of commas, and seldom hold the others.
_SEPARATORS = "\t;|,"
_ONE_COLUMN = "\0"  # never in an InputFile's text
_EXCEL_HINT = re.compile(r'\s*"?sep=([\t;|,])"?[\t;|,]*\n', re.IGNORECASE)
_LINES_TRIED = 500

NumberedRow = tuple[int, list[str]]


def read_delimited(source: InputFile) -> Table:
    hinted, lines = _lines(source)
    separator = hinted or _find_separator(lines[:_LINES_TRIED])
    if separator == _ONE_COLUMN:
        separator = _separator_in_wrapped_header(lines[:ROWS_SEARCHED])
    if separator == _ONE_COLUMN and source.suffix not in (".csv", ".tsv"):
        named = usual_names([next(filter(str.strip, lines), "")])
        if not named:
            return table_from_rows(source.name, "text", [[line] for line in lines if line.strip()])

    numbered = [each for each in _records(source.name, lines, separator) if has_content(each[1])]
    numbered = _with_rows_unwrapped(numbered, separator)
    rows = [row for _, row in numbered]
    warnings = _fit_to_header(source, numbered, separator) if rows else []
    one_a_line = separator == _ONE_COLUMN and source.suffix == ".txt"
    return table_from_rows(source.name, "text" if one_a_line else "csv", rows, warnings)


def delimited_rows(source: InputFile, merit: Callable[[list[list[str]]], int]) -> list[list[str]]:
    """Every row, empty or not, split by the separator whose first rows have the most merit."""
    hinted, lines = _lines(source)
    tried = lines[:_LINES_TRIED]
    likeliest_first = _find_separator(tried) + _ONE_COLUMN + _SEPARATORS
    separator = hinted or max(likeliest_first, key=lambda each: merit(_trial(tried, each)))
    rows = [row for _, row in _records(source.name, lines, separator)]
    return rows[1:] if hinted else rows  # a spreadsheet does not show the hint's line


def _lines(source: InputFile) -> tuple[str | None, list[str]]:
    """The separator, if a first line for Excel names it, and the lines with that one blanked."""
    hint = _EXCEL_HINT.match(source.text)
    lines = source.text.split("\n")
    if hint:
        lines[hint[0].count("\n") - 1] = ""
    return hint[1] if hint else None, lines


def _trial(lines: list[str], separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):
        parsed = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        rows.extend(filter(has_content, parsed))
    return rows


def _find_separator(lines: list[str]) -> str:
    """The separator that gives the most table-like rows, if any gives a table at all."""
    best, best_evidence = _ONE_COLUMN, (False, 0.0)
    for separator in _SEPARATORS:
        rows = _trial(lines, separator)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if not widths:
            continue
        width, agreeing = widths.most_common(1)[0]
        even = [row for row in rows if len(row) == width]
        share = agreeing / len(rows)
        top = [row for row in rows[:ROWS_SEARCHED] if len(row) > 1]
        if any(usual_names(row) and any(map(names.is_text_name, row)) for row in top):
            evidence = (True, share)
        elif _ends_every_row(rows) or (
            share >= 0.5 and not _is_punctuation(separator, lines, even)
        ):
            evidence = (False, share)
        else:
            continue
        if evidence > best_evidence:
            best, best_evidence = separator, evidence
    return best


def _separator_in_wrapped_header(lines: list[str]) -> str:
    first = [cell for [cell] in _trial(lines, _ONE_COLUMN)[:1]]
    named = (each for each in _SEPARATORS for row in _trial(first, each) if usual_names(row) > 1)
    return next(named, _ONE_COLUMN)


def _with_rows_unwrapped(numbered: list[NumberedRow], separator: str) -> list[NumberedRow]:
    """Excel, where it expects another separator, takes a line for one cell and saves it quoted."""

    def unwrapped(row: list[str]) -> list[str]:
        inner = (
            _trial(row, separator)
            if len(row) == 1 and has_bare_separator(row[0], separator)
            else []
        )
        return inner[0] if inner else row

    rows = [unwrapped(row) for _, row in numbered]
    widths = Counter(map(len, rows))
    width = max(widths, key=widths.__getitem__, default=0)
    return [
        (line, inner if len(inner) == width else row)
        for (line, row), inner in zip(numbered, rows, strict=True)
    ]


def has_bare_separator(cell: str, separators: str = _SEPARATORS) -> bool:
    """Whether a cell holds one as tables do, and not as sentences and figures do."""
    return re.search(rf"[{separators}](?! |\d{{3}}\b|$)", cell) is not None


def _ends_every_row(rows: list[list[str]]) -> bool:
    """As a spreadsheet leaves it where an empty column stands beside a list."""
    return all(len(row) > 1 and not has_content(row[1:]) for row in rows)


def _is_punctuation(separator: str, lines: list[str], rows: list[list[str]]) -> bool:
    """Whether a separator is only the commas or semicolons of sentences."""
    # Below one header, or a survey's two.
    columns = (column[1 + (len(rows) > 3) :] for column in zip(*rows, strict=True))
    if any(column and all(map(is_figures, column)) for column in columns):
        return False
    return sum(has_bare_separator(line, separator) for line in lines) < 0.8 * len(rows)


def _records(file_name: str, lines: list[str], separator: str) -> Iterator[NumberedRow]:
    """Each row, with the number of its first line."""
    position = width = 0
    while position < len(lines):
        offset = position
        # Strict, because otherwise one stray quotation mark swallows the rows below it.
        reader = csv.reader(
            (lines[index] + "\n" for index in range(offset, len(lines))),
            delimiter=separator,
            skipinitialspace=True,
            strict=True,
        )
        try:
            for row in reader:
                width = len(row) if has_content(row) else width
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


def _fit_to_header(source: InputFile, numbered: list[NumberedRow], separator: str) -> list[str]:
    """Mend, in place, rows with more cells than the header; refuse a last row that is cut off."""
    start, has_header = find_header([row for _, row in numbered[:ROWS_SEARCHED]])
    header = numbered[start][1]
    width = len(header)
    last_line, last = numbered[-1]
    if (
        len(last) < width
        and not source.text.endswith("\n")
        and all(len(row) >= width for _, row in numbered[start:-1])
    ):
        raise InputError(
            f"{source.name}, line {last_line}: the file ends after {len(last)} of the row's "
            f"{width} cells, so it seems to be cut off. Export it again, or delete that line."
        )
    if not has_header:
        return []

    body = [row for _, row in numbered[start + 1 :]]
    numbered_rows = all(len(row) == width + 1 and row[0].isdigit() for row in body)
    if body and numbered_rows and names.is_text_name(header[0]):
        header.insert(0, "")  # R numbers the rows in a column that it leaves out of the header
        return []

    texts = [position for position, name in enumerate(header) if names.is_text_name(name)]
    overlong = [(line, row) for line, row in numbered[start:] if has_content(row[width:])]
    joint = separator if separator in "\t|" else f"{separator} "
    for line, row in overlong:
        extra = len(row) - width
        # Figures where the review would go on are a decimal comma or a column with no name.
        if len(texts) != 1 or any(map(is_figures, row[texts[0] + 1 : texts[0] + extra + 1])):
            raise InputError(
                f"{source.name}, line {line} has {len(row)} cells, but the header has {width}. "
                f"Name every column, and put quotation marks around cells that hold {separator!r}."
            )
        pieces = slice(texts[0], texts[0] + extra + 1)
        row[pieces] = [joint.join(row[pieces])]
    if not overlong:
        return []
    return [
        f"{counted(len(overlong), 'row')} had more cells than the header (the first: line "
        f"{overlong[0][0]}). The extra cells were taken as part of the review."
    ]
