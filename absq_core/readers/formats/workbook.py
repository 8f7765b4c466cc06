"""The cells of an Excel or OpenDocument workbook."""

import io
import re
import zipfile
import zlib
from dataclasses import dataclass

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from absq_core.errors import InputError
from absq_core.readers import limits
from absq_core.readers.input_file import InputFile

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_ODS = b"application/vnd.oasis.opendocument.spreadsheet"
_DIMENSION = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"')
# What zipfile raises for a damaged archive depends on which byte is wrong.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


@dataclass(frozen=True)
class Workbook:
    format: str
    sheets: dict[str, list[list[str]]]  # the visible ones, from row 1, with their empty rows


def is_workbook(source: InputFile) -> bool:
    return source.data.startswith((_ZIP, _OLD_OFFICE))


def read_workbook(source: InputFile) -> Workbook:
    try:
        format_name = _archive_format(source) if source.data.startswith(_ZIP) else "xls"
        return Workbook(format_name, _sheets(source))
    except PasswordError:
        problem = "is protected by a password. Save a copy without one."
    except OverflowError:
        problem = "has a number too large for its cell's date or time format. Save it as CSV."
    except BaseException as error:
        # The parser's panic is no Exception, and its class cannot be imported.
        panicked = type(error).__name__ == "PanicException"
        if not (panicked or isinstance(error, (CalamineError, *_DAMAGE))):
            raise
        problem = "is a damaged or cut-off workbook, or no workbook. Download or save it again."
    raise InputError(f"{source.name} {problem}")


def _sheets(source: InputFile) -> dict[str, list[list[str]]]:
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(source.data))
    sheets = {}
    for about in workbook.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
            sheet = workbook.get_sheet_by_name(about.name)
            limits.check_cells(source.name, sheet.height, sheet.width)
            above: list[list[str]] = [[]] * (sheet.start[0] if sheet.start else 0)
            sheets[about.name] = above + [list(map(_cell_text, row)) for row in sheet.to_python()]
    return sheets


def _archive_format(source: InputFile) -> str:
    """Which kind of workbook a ZIP archive is, once it is known to be safe to open."""
    with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
        members = archive.namelist()
        unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked > limits.MAX_UNPACKED_BYTES:
            raise InputError(
                f"{source.name} unpacks to {unpacked / 1e6:,.0f} MB, and the limit is "
                f"{limits.MAX_UNPACKED_BYTES / 1e6:,.0f} MB. Split it, or save it as CSV."
            )
        if "analysis.json" in members:
            raise InputError(
                f"{source.name} is a saved analysis, not a file of reviews. Open it with "
                "absq analyze, in the dashboard or with absq.load."
            )
        # The checksums catch damage that the parser would read past.
        if archive.testzip() is not None:
            raise zipfile.BadZipFile
        if "mimetype" in members and archive.read("mimetype").startswith(_ODS):
            return "ods"
        if "xl/workbook.xml" not in members:
            raise InputError(
                f"{source.name} is a ZIP archive or a document, not an xlsx workbook. "
                "Unpack it, or save the reviews as xlsx or CSV."
            )
        for name in members:
            with archive.open(name) as member:
                if extent := _DIMENSION.search(member.read(4096)):
                    columns = sum(
                        (letter - 64) * 26**place for place, letter in enumerate(extent[1][::-1])
                    )
                    limits.check_cells(source.name, int(extent[2]), columns)
    return "xlsx"


def _cell_text(cell: object) -> str:
    if isinstance(cell, str):
        return cell.replace("\r\n", "\n").replace("\r", "\n")
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)
