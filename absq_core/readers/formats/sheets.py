"""Finds the reviews among a workbook's sheets."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from absq_core.errors import InputError
from absq_core.readers import names
from absq_core.readers.columns.text_columns import AmbiguousTextColumn, choose_text_columns
from absq_core.readers.formats.workbook import Workbook
from absq_core.readers.table import Table, has_content, table_from_rows
from absq_core.readers.wording import listed, quoted


def table_from_sheets(file_name: str, book: Workbook, text_columns: Sequence[str] | None) -> Table:
    """The sheet with the most reviews, together with any that continue it."""
    sheets = {name: list(filter(has_content, rows)) for name, rows in book.sheets.items()}
    tables: dict[str, Table] = {}
    merits: dict[str, tuple[bool, int]] = {}
    refusals = []
    for sheet, rows in sorted(sheets.items(), key=lambda item: -len(item[1])):
        try:
            table = table_from_rows(file_name, book.format, rows)
            merits[sheet] = _merit(table, text_columns)
            tables[sheet] = table
        except InputError as error:
            refusals.append(error)
    if not tables:
        raise refusals[0] if refusals else InputError(f"{file_name} has no visible sheet.")

    best = max(merits, key=lambda sheet: merits[sheet])
    table = tables[best]
    used = [sheet for sheet in sheets if sheet == best or _continues(table, tables.get(sheet))]
    warnings = []
    if len(used) > 1:
        table = _stack({sheet: tables[sheet] for sheet in used})
        warnings.append(f"The sheets {listed(used)} have the same columns and were read as one.")
    if others := [sheet for sheet in tables if sheet not in used and tables[sheet].has_header]:
        warnings.append(
            f"The reviews were taken from the sheet {quoted(best)}, and {listed(others)} left out. "
            "To analyse another sheet, save it as a file of its own."
        )
    return replace(table, warnings=tuple(warnings))


def _merit(table: Table, text_columns: Sequence[str] | None) -> tuple[bool, int]:
    """A column named for reviews counts for more than the length of a sheet of instructions."""
    try:
        columns = choose_text_columns(table, text_columns)
    except AmbiguousTextColumn as error:
        columns = error.candidates
    named = any(names.is_text_name(name) or names.is_prompt(name) for name in columns)
    return named, int((table.cells[list(columns)] != "").any(axis="columns").sum())


def _continues(table: Table, other: Table | None) -> bool:
    """Whether a sheet holds more of the same, and is not a sorted or filtered copy."""
    if other is None or not other.has_header or other.names != table.names:
        return False
    return len(other.cells.merge(table.cells.drop_duplicates())) < len(other.cells) / 2


def _stack(tables: dict[str, Table]) -> Table:
    parts = [{"Sheet": sheet, **table.cells} for sheet, table in tables.items()]
    cells = pd.concat(map(pd.DataFrame, parts), ignore_index=True)
    skipped = pd.DataFrame([table.skipped for table in tables.values()]).sum().astype(int)
    return replace(next(iter(tables.values())), cells=cells, skipped=skipped.to_dict())
