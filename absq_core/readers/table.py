"""A table of text cells: what CSV, workbooks and JSON all become before they become reviews."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from absq_core.errors import InputError
from absq_core.readers import names
from absq_core.readers.wording import listed, quoted

Row = Sequence[str]

_SAMPLE_SIZE = 300
_FORMULA_GUARD = re.compile(r"'([\t\n]|\s*[=+\-@＝＋－＠])")


@dataclass(frozen=True, eq=False)
class Table:
    file_name: str
    format: str
    cells: pd.DataFrame  # stripped text, "" where empty, with a RangeIndex
    has_header: bool = True
    # The question behind a column that a survey tool names only Q1.
    captions: Mapping[str, str] = field(default_factory=dict)
    one_row_per_opinion: bool = False  # known from the file's structure, not guessed
    skipped: Mapping[str, int] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()

    @property
    def names(self) -> list[str]:
        return list(self.cells.columns)

    @cached_property
    def samples(self) -> dict[str, list[str]]:
        """Some of each column's values, none empty, spread over the whole file."""
        return {name: spread(column[column != ""]).tolist() for name, column in self.cells.items()}

    def meaning(self, name: str) -> str:
        """The name to judge a column by."""
        return self.captions.get(name, name)

    def column_named(self, wanted: str) -> str:
        for name in sorted(self.names, key=lambda name: name != wanted):
            if names.name_key(wanted) in map(names.name_key, (name, self.meaning(name))):
                return name
        raise InputError(
            f"{self.file_name} has no column {quoted(wanted)}. Its columns are "
            f"{listed(self.names)}."
        )


def spread(values: pd.Series | pd.DataFrame) -> pd.Series | pd.DataFrame:
    count = min(len(values), _SAMPLE_SIZE)
    return values.iloc[np.linspace(0, len(values) - 1, count).round().astype(int)]


def text_frame(columns: Mapping[str, Iterable[str]]) -> pd.DataFrame:
    plain = {name: [plain_text(cell).strip() for cell in cells] for name, cells in columns.items()}
    return pd.DataFrame(plain, dtype="str")


def plain_text(text: str) -> str:
    """Text as typed: macOS stores "é" as two characters, and web pages lend no-break spaces."""
    return unicodedata.normalize("NFC", text).replace("\xa0", " ")


def cell_text(value: object) -> str:
    """What a workbook, JSON or Parquet holds, as CSV would."""
    if isinstance(value, str):
        return value.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list):
        return ", ".join(cell_text(item) for item in value if not isinstance(item, dict))
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return "" if pd.isna(value) else str(value)


def filled(row: Row) -> list[str]:
    return [cell.strip() for cell in row if cell.strip()]


def has_content(row: Row) -> bool:
    return any(map(str.strip, row))


def unguarded(cell: str) -> str:
    """Without the apostrophe that absq's exports put before what would be run as a formula."""
    return cell[1:] if _FORMULA_GUARD.match(cell) else cell
