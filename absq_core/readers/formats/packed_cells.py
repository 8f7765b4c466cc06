"""Tables with a row for each place, whose reviews are a list in one cell."""

import ast
import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from absq_core.errors import InputError
from absq_core.readers import names
from absq_core.readers.formats.records import DECODER, nested_reviews, table_from_json
from absq_core.readers.labels import is_absent
from absq_core.readers.table import Table
from absq_core.readers.wording import quoted

_LIST = re.compile(r"""\[\s*([{(]\s*)?["']""")


def with_cells_unpacked(table: Table, text_columns: Sequence[str]) -> Table:
    """A row for each review, unless the user chose another column as the text."""
    packed = [
        name
        for name, values in table.samples.items()
        if names.mentions(name, names.TEXT)
        and any(map(_LIST.match, values))
        and all(value.startswith("[") or is_absent(value) for value in values)
    ]
    plain = {names.name_key(name) for name in table.names if name not in packed}
    if not packed or not plain.isdisjoint(map(names.name_key, text_columns)):
        return table
    records = [
        row
        | {name: _unpacked(row[name], f"{table.file_name}, row {number}", name) for name in packed}
        for number, row in enumerate(table.cells.to_dict("records"), 2)
    ]
    if not nested_reviews(records):
        return table
    unpacked = table_from_json(table.file_name, table.format, records)
    return replace(unpacked, skipped=table.skipped, warnings=table.warnings)


def _unpacked(cell: str, place: str, column: str) -> Any:
    # pandas writes a list as Python does.
    for parse in (DECODER.decode, ast.literal_eval):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            items = [] if is_absent(cell) else parse(cell)
            items = [dict(enumerate(each, 1)) if type(each) is tuple else each for each in items]
            return DECODER.decode(json.dumps(items))  # so that Python's numbers become text
    raise InputError(
        f"{place}: the list of reviews in {quoted(column)} is cut off or malformed. Export the "
        "reviews as JSON, or with a row for each."
    )
