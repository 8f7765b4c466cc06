"""Reads a table whose columns are known beforehand, such as a list of categories."""

from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd

from absq_core.errors import InputError
from absq_core.readers.formats.delimited import delimited_rows, has_bare_separator
from absq_core.readers.formats.records import is_json, parse_json, table_from_json
from absq_core.readers.formats.workbook import is_workbook, read_workbook
from absq_core.readers.header import ROWS_SEARCHED
from absq_core.readers.input_file import load
from absq_core.readers.names import words_of
from absq_core.readers.table import Row, filled, has_content, plain_text, unguarded
from absq_core.readers.wording import listed, quoted


def read_table(
    source: str | Path | bytes,
    *,
    name: str | None = None,
    columns: Sequence[str],
    optional: Sequence[str] = (),
    further: Callable[[str], bool] = lambda name: False,
) -> pd.DataFrame:
    """The named columns as text, indexed by the row numbers that a spreadsheet shows.

    An absent `optional` column is empty. Where one column is required, a bare list is that column.
    Any other column whose name passes `further` follows, named by its place.

    >>> read_table("mine.csv", columns=["category"], optional=["example"])
    """
    file = load(source, name)
    wanted = [*columns, *optional]

    def places(row: Row) -> dict[str, int]:
        keys = list(map(_key, row))
        return {column: keys.index(_key(column)) for column in wanted if _key(column) in keys}

    def merit(rows: Sequence[Row]) -> int:
        return max((len(places(row)) for row in rows[:ROWS_SEARCHED]), default=0)

    if is_workbook(file):
        grid = max(read_workbook(file)[1].values(), key=merit, default=[])
    elif is_json(file):
        cells = table_from_json(file.name, *parse_json(file)).cells
        grid = [list(cells), *cells.to_numpy().tolist()]
    else:
        grid = delimited_rows(file, lambda row: bool(places(row)))
    rows = {number: row for number, row in enumerate(grid, 1) if has_content(row)}
    if not rows:
        raise InputError(f"{file.name} is empty. It needs the columns {listed(wanted)}.")

    start = max(list(rows)[:ROWS_SEARCHED], key=lambda number: len(places(rows[number])))
    header = rows[start]
    found = places(header)
    if not found and len(columns) == 1 and all(map(_is_one_item, rows.values())):
        rows = {number: filled(row) for number, row in rows.items()}
        start, header, found = 0, [columns[0]], {columns[0]: 0}
    if missing := [column for column in columns if column not in found]:
        raise InputError(
            f"{file.name} has no column {quoted(missing[0])}. Its columns are "
            f"{listed(filled(header))}. Put a header that names it above the rows."
        )
    for place, cell in enumerate(header):
        if place not in found.values() and further(cell):
            wanted.append(f"Column {place + 1}")
            found[wanted[-1]] = place

    body = {}
    for number, row in rows.items():
        if number > start and has_content(row[len(header) :]):
            raise InputError(
                f"{file.name}, row {number} has more cells than the header. "
                "Put quotation marks around cells that hold a comma or a semicolon."
            )
        if number > start and row != header:
            cells = {column: row[place] for column, place in found.items() if place < len(row)}
            body[number] = [unguarded(plain_text(cells.get(each, ""))).strip() for each in wanted]
    return pd.DataFrame(list(body.values()), index=list(body), columns=wanted, dtype="str")


def _is_one_item(row: Row) -> bool:
    first, *others = filled(row)
    return not others and not has_bare_separator(first)


def _key(name: str) -> tuple[str, list[str]]:
    return "".join(words_of(name)).removesuffix("name"), list(filter(str.isdigit, name))
