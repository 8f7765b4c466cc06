"""Tables as CSV."""

import codecs
import re

import pandas as pd

# What spreadsheets take as the start of a formula, with the full-width forms that some accept.
_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_ROWS_AT_ONCE = 20_000  # as Python objects, cells take many times the memory


def csv(table: pd.DataFrame) -> bytes:
    """UTF-8, six decimals, missing values empty, and a `'` before text that would be a formula.

    >>> Path("shares.csv").write_bytes(csv(analysis.prevalence))
    """
    header = [_inert(str(name)) for name in table.columns]
    return b"".join(
        _lines(table.iloc[first : first + _ROWS_AT_ONCE], header if first == 0 else False)
        for first in range(0, max(len(table), 1), _ROWS_AT_ONCE)
    )


def spreadsheet_csv(table: pd.DataFrame) -> bytes:
    """`csv` with a byte-order mark, without which Excel shows "crème" as "crÃ¨me".

    >>> Path("sheet.csv").write_bytes(spreadsheet_csv(analysis.check_sheet()))
    """
    return codecs.BOM_UTF8 + csv(table)


def _lines(table: pd.DataFrame, header: list[str] | bool) -> bytes:
    columns = {place: _cells(table.iloc[:, place]).array for place in range(table.shape[1])}
    # With any other line end, Python 3.11 leaves a lone carriage return unquoted, to split its row.
    text = pd.DataFrame(columns).to_csv(index=False, header=header, lineterminator="\r\n")
    return text.encode(errors="replace")


def _cells(column: pd.Series) -> pd.Series:
    if column.dtype.kind in "iubM":
        return column
    return pd.Series([_cell(value) for value in column.tolist()], dtype=object)


def _cell(value: object) -> object:
    if isinstance(value, float):
        return f"{value:z.6f}" if value == value else None
    return _inert(value) if isinstance(value, str) else value


def _inert(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text
