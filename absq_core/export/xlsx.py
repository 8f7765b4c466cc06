"""Tables as worksheets, in which text is never anything but text."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

import pandas as pd
import xlsxwriter

_HEADER_ROW = 3
_MOST_ROWS = 1_048_576 - _HEADER_ROW - 1
_LONGEST_CELL = 32_767
_CUT = " … [cut to fit the cell]"
_WIDEST = 90
_ROWS_MEASURED = 200


@dataclass(frozen=True, eq=False)
class Sheet:
    name: str
    note: str
    table: pd.DataFrame
    formats: Mapping[str, str] = field(default_factory=dict)  # Excel's number formats, by column
    prose: bool = False  # wrap long text, and offer no filter


def to_xlsx(sheets: Sequence[Sheet]) -> bytes:
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True, "nan_inf_to_errors": True}) as book:
        for sheet in sheets:
            _add(book, sheet)
    return buffer.getvalue()


def _add(book: xlsxwriter.Workbook, sheet: Sheet) -> None:
    page = book.add_worksheet(sheet.name)
    table, note = sheet.table.iloc[:_MOST_ROWS], sheet.note
    if len(table) < len(sheet.table):
        note += f" Excel has room for only the first {len(table):,} of {len(sheet.table):,} rows."
    page.write_string(0, 0, sheet.name, book.add_format({"bold": True, "font_size": 15}))
    _write_text(page, 1, 0, note, book.add_format({"font_color": "#566070"}))
    heading = book.add_format({"bold": True, "font_color": "white", "bg_color": "#1d2530"})
    for place, (name, column) in enumerate(table.items()):
        style: dict[str, Any] = {"num_format": sheet.formats.get(name, "General")}
        if sheet.prose:
            style |= {"text_wrap": True, "valign": "top"}
        # A cell with no format of its own takes its column's, which is much quicker to write.
        page.set_column(place, place, _width(name, column), book.add_format(style))
        _write_text(page, _HEADER_ROW, place, name, heading)
        _write_column(page, place, column)
    page.freeze_panes(_HEADER_ROW + 1, 0)
    page.set_landscape()
    page.fit_to_pages(1, 0)
    page.repeat_rows(_HEADER_ROW)
    if sheet.prose:
        page.hide_gridlines(2)
    else:
        page.autofilter(_HEADER_ROW, 0, _HEADER_ROW + len(table), table.shape[1] - 1)


def _write_column(page: Any, place: int, column: pd.Series) -> None:
    column = column.reset_index(drop=True).dropna()
    cells = zip((column.index + _HEADER_ROW + 1).tolist(), column.tolist(), strict=True)
    for row, value in cells:
        if isinstance(value, str):
            _write_text(page, row, place, value)
        elif not isinstance(value, datetime):
            page.write_number(row, place, value)
        elif value.year > 1900:
            page.write_datetime(row, place, value)
        else:  # before Excel's calendar begins
            page.write_string(row, place, value.date().isoformat())


def _write_text(page: Any, row: int, place: int, text: str, *style: Any) -> None:
    # Excel counts UTF-16 units, of which an emoji is two.
    if 2 * len(text) > _LONGEST_CELL and len(units := text.encode("utf-16-le")) > 2 * _LONGEST_CELL:
        text = units[: 2 * (_LONGEST_CELL - len(_CUT))].decode("utf-16-le", "ignore") + _CUT
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take this for its own markup and write it unescaped.
        page.write_rich_string(row, place, text[0], text[1], text[2:], *style)
    elif text:
        page.write_string(row, place, text, *style)


def _width(name: str, column: pd.Series) -> int:
    values = column.iloc[:_ROWS_MEASURED].tolist()
    longest = max((len(value) for value in values if isinstance(value, str)), default=0)
    # The header shares its cell with the filter's button.
    return min(max(longest + 2, len(name) + 4, 12 if column.dtype.kind == "M" else 9), _WIDEST)
