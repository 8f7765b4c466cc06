"""How large and how deep a file may be. docs/input.md states the same figures."""

from absq_core.errors import InputError

MAX_FILE_BYTES = 1_000_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_REVIEW_CHARACTERS = 100_000
MAX_NESTING = 50
MAX_CELLS = 100_000_000


def check_size(file_name: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(
            f"{file_name} is {size / 1e6:,.0f} MB, and the limit is "
            f"{MAX_FILE_BYTES / 1e6:,.0f} MB. Split it into smaller files."
        )


def check_unpacked(file_name: str, size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(
            f"{file_name} unpacks to more than the limit of {MAX_UNPACKED_BYTES / 1e6:,.0f} MB. "
            "Split it into smaller files."
        )


def check_cells(file_name: str, rows: int, columns: int) -> None:
    """Refuse a table before it is laid out, since a small sparse file can span a huge one."""
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"{file_name} spans {rows:,} rows by {columns:,} columns, and the limit is "
            f"{MAX_CELLS:,} cells. Delete the rows and columns you do not need."
        )


def too_deep(file_name: str) -> InputError:
    return InputError(
        f"{file_name} is nested more than {MAX_NESTING} levels deep. "
        "Export the reviews as a flat list or as CSV."
    )
