"""The cells of an Excel or OpenDocument workbook, and the sheets that hold its reviews."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd
import python_calamine as calamine
from xlsxwriter.utility import xl_cell_to_rowcol

from absq_core.errors import InputError
from absq_core.readers import limits, names
from absq_core.readers.columns.text_columns import AmbiguousTextColumn, choose_text_columns
from absq_core.readers.header import table_from_rows
from absq_core.readers.input_file import DAMAGE, ZIP, InputFile
from absq_core.readers.table import Table, cell_text
from absq_core.readers.wording import counted, listed, quoted

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_DIMENSION = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3}\d{1,7})"')

Sheets = dict[str, list[list[str]]]  # the visible ones, from row 1, with their empty rows


def is_workbook(source: InputFile) -> bool:
    return source.data.startswith((ZIP, _OLD_OFFICE))


def read_workbook(source: InputFile) -> tuple[str, Sheets]:
    """The format's name, and the sheets."""
    try:
        return _checked_format(source) if source.data.startswith(ZIP) else "xls", _sheets(source)
    except calamine.PasswordError:
        problem = "is protected by a password. Save a copy without one."
    except OverflowError:
        problem = "has a number too large for its cell's date or time format. Save it as CSV."
    except BaseException as error:
        # The parser's panic is no Exception, and its class cannot be imported.
        panicked = type(error).__name__ == "PanicException"
        if not (panicked or isinstance(error, (calamine.CalamineError, *DAMAGE))):
            raise
        problem = "is a damaged or cut-off workbook, or no workbook. Download or save it again."
    raise InputError(f"{source.name} {problem}")


def _sheets(source: InputFile) -> Sheets:
    workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(source.data))
    shown = (calamine.SheetTypeEnum.WorkSheet, calamine.SheetVisibleEnum.Visible)
    sheets = {}
    for about in workbook.sheets_metadata:
        if (about.typ, about.visible) == shown:
            sheet = workbook.get_sheet_by_name(about.name)
            limits.check_cells(source.name, sheet.height, sheet.width)
            above: list[list[str]] = [[]] * (sheet.start[0] if sheet.start else 0)
            sheets[about.name] = above + [list(map(cell_text, row)) for row in sheet.to_python()]
    return sheets


def _checked_format(source: InputFile) -> str:
    """Which kind of workbook a ZIP archive is, once it is known to be safe to open."""
    with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
        limits.check_unpacked(source.name, sum(member.file_size for member in archive.infolist()))
        # The checksums catch damage that the parser would read past.
        if archive.testzip() is not None:
            raise zipfile.BadZipFile
        for name in archive.namelist():
            with archive.open(name) as member:
                if extent := _DIMENSION.search(member.read(4096)):
                    last_row, last_column = xl_cell_to_rowcol(extent[1].decode())
                    limits.check_cells(source.name, last_row + 1, last_column + 1)
        return "ods" if "mimetype" in archive.namelist() else "xlsx"


def table_from_sheets(source: InputFile, wanted: Sequence[str]) -> Table:
    """The sheet with the most reviews, together with any that continue it."""
    format_name, sheets = read_workbook(source)
    tables: dict[str, Table] = {}
    texts: dict[str, Sequence[str]] = dict.fromkeys(sheets, ())
    refusals = []
    for sheet, rows in sorted(sheets.items(), key=lambda item: -len(item[1])):
        try:
            tables[sheet] = table_from_rows(source.name, format_name, rows)
            texts[sheet] = choose_text_columns(tables[sheet], wanted)
        except AmbiguousTextColumn as error:
            texts[sheet] = error.candidates
        except InputError as error:
            refusals.append(error)
    if not any(texts.values()):
        raise refusals[0] if refusals else InputError(f"{source.name} has no visible sheet.")

    def merit(sheet: str) -> tuple[bool, int]:
        """A column named for reviews counts for more than the length of a sheet of instructions."""
        named = any(names.is_text_name(name) or names.is_prompt(name) for name in texts[sheet])
        return named, int(tables[sheet].cells[list(texts[sheet])].ne("").any(axis="columns").sum())

    best, *others = sorted(tables, key=merit, reverse=True)
    table, parts, warnings = tables[best], {best: tables[best].cells}, []
    spellings = {names.name_key(name): name for name in table.names}
    for sheet in others:
        own = {names.name_key(name): name for name in tables[sheet].names}
        known = {name: spellings.setdefault(key, name) for key, name in own.items()}
        cells = tables[sheet].cells.rename(columns=known)
        if tables[sheet].has_header and _continues(pd.concat(parts), cells, texts[best]):
            parts[sheet] = cells
        elif texts[sheet] and (tables[sheet].has_header or texts[sheet] == texts[best]):
            warnings.append(
                f"The reviews were taken from the sheet {quoted(best)}, and {quoted(sheet)} left "
                f"out ({counted(len(cells), 'row')}). To analyse it, save it as a file of its own."
            )
    if len(parts) > 1:
        used = [sheet for sheet in sheets if sheet in parts]
        cells = pd.concat(pd.DataFrame({"Sheet": sheet, **parts[sheet]}) for sheet in used)
        skipped = sum((Counter(tables[sheet].skipped) for sheet in used), Counter[str]())
        table = replace(table, cells=cells.fillna("").reset_index(drop=True), skipped=skipped)
        warnings.insert(0, f"The sheets {listed(used)} are alike, and were read as one.")
    return replace(table, warnings=tuple(warnings))


def _continues(so_far: pd.DataFrame, cells: pd.DataFrame, texts: Sequence[str]) -> bool:
    """Whether a sheet holds more of the same, and is not a sorted or filtered copy."""
    shared = list(cells.columns.intersection(so_far.columns))
    if set(texts).isdisjoint(shared) or len(shared) < min(cells.shape[1], so_far.shape[1]) / 2:
        return False
    copied = cells[shared].merge(so_far[shared].drop_duplicates())
    return len(copied) < len(cells) / 2
