"""How large and how deep a file may be. docs/input.md states the same figures."""

from absq_core.errors import InputError

MAX_FILE_BYTES = 1_000_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_REVIEW_CHARACTERS = 100_000
MAX_NESTING = 50
MAX_CELLS = 100_000_000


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
