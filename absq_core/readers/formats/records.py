"""JSON, JSON Lines and Parquet: finds the reviews wherever they are nested, and flattens them."""

import ast
import io
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import Any

from absq_core.errors import InputError
from absq_core.readers import limits, names
from absq_core.readers.columns.labelled import describes_an_opinion
from absq_core.readers.header import table_from_rows
from absq_core.readers.input_file import InputFile
from absq_core.readers.labels import is_absent
from absq_core.readers.table import Table, cell_text, text_frame
from absq_core.readers.wording import quoted

Record = dict[str, Any]

# Numbers stay as written, so that a long id loses no digits.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, strict=False)
# A review can start with "[Update]" or '["Best"]', so a bracket is not enough to go by.
_OPENING = re.compile(
    r'\s*(\[\s*)*(\{\s*("[^"\n]*"\s*:|\})|\[\s*("(\\.|[^"\\])*"\s*)?(,|\]\s*[,\]]|\]\s*$))'
)
_PACKED_LIST = re.compile(r"""\[\s*([{(]\s*)?["']""")
_START_OF_VALUE = re.compile(r"[^\s,\x1e]")
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_MORE_REVIEWS = names.vocabulary("review data list extended full all preview")
_COLLECTIONS = names.vocabulary("data list item result record row feature edge node sentence entry")


def is_json(source: InputFile) -> bool:
    return bool(_OPENING.match(source.text)) or source.suffix in (".json", ".jsonl", ".ndjson")


def is_parquet(source: InputFile) -> bool:
    return source.data.startswith(b"PAR1\x15")


def read_parquet(source: InputFile) -> Table:
    from pyarrow import ArrowException, parquet

    items, size = [], 0
    try:
        file = parquet.ParquetFile(io.BytesIO(source.data))
        limits.check_cells(source.name, file.metadata.num_rows, file.metadata.num_columns)
        for batch in file.iter_batches(1000):
            size += batch.nbytes
            limits.check_unpacked(source.name, size)
            items += batch.to_pylist()
    except (ArrowException, OSError, ValueError, OverflowError):
        raise InputError(f"{source.name} is damaged or cut-off Parquet. Export it again.") from None
    return table_from_json(source.name, "parquet", items)


def parse_json(source: InputFile) -> tuple[str, list[Any]]:
    """The format's name and the top-level items: those of an array, or one for each line."""
    text, values, position = source.text, [], 0
    try:
        while start := _START_OF_VALUE.search(text, position):
            value, position = _DECODER.raw_decode(text, start.start())
            values.append(value)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{source.name}, line {error.lineno}, column {error.colno} is not valid JSON "
            f"({error.msg.removesuffix(' at').lower()}). "
            "Mend that line, or export the file again if it was cut off."
        ) from None
    except RecursionError:
        raise limits.too_deep(source.name) from None
    _check_depth(source.name, values)
    if _SURROGATE_ESCAPE.search(text):
        values = _as_text(values)
    if len(values) > 1 or source.suffix in (".jsonl", ".ndjson"):
        return "jsonl", values
    return "json", values[0] if values and isinstance(values[0], list) else values


def table_from_json(file_name: str, format_name: str, items: list[Any]) -> Table:
    if len(items) == 1 and isinstance(items[0], dict):
        items = _unwrap(items[0])
    if items and all(isinstance(item, list) for item in items):
        if not any(isinstance(cell, dict) for cell in items[0]):
            rows = [[cell_text(cell) for cell in item] for item in items]
            return table_from_rows(file_name, format_name, rows)
        items = [record for page in items for record in page]

    records = list(map(_as_record, items))
    while key := _nested_reviews(records):
        records = list(_descend(records, key))
    if key := _nested_opinions(records):
        records = [
            _merged(record, opinion, key)
            for record in records
            for opinion in _children(record, key) or [{}]
        ]
    keys = list(dict.fromkeys(name for record in records for name in record))
    if not keys:
        raise InputError(f"{file_name} has no records. Export it again, with the reviews in it.")
    limits.check_cells(file_name, len(records), len(keys))
    columns = {name: [cell_text(record.get(name)) for record in records] for name in keys}
    return Table(file_name, format_name, text_frame(columns), one_row_per_opinion=bool(key))


def with_cells_unpacked(table: Table, text_columns: Sequence[str]) -> Table:
    """A row for each review of a list in a cell, unless the user chose another column as text."""
    packed = [
        name
        for name, values in table.samples.items()
        if names.mentions(name, names.TEXT)
        and any(map(_PACKED_LIST.match, values))
        and all(value.startswith("[") or is_absent(value) for value in values)
    ]
    plain = {names.name_key(name) for name in table.names if name not in packed}
    if not packed or not plain.isdisjoint(map(names.name_key, text_columns)):
        return table
    records = table.cells.to_dict("records")
    for (number, row), name in product(enumerate(records, 2), packed):
        row[name] = _listed(row[name], f"{table.file_name}, row {number}", name)
    if not _nested_reviews(records):
        return table
    unpacked = table_from_json(table.file_name, table.format, records)
    return replace(unpacked, skipped=table.skipped, warnings=table.warnings)


def _listed(cell: str, place: str, column: str) -> Any:
    # pandas writes a list as Python does.
    for parse in (_DECODER.decode, ast.literal_eval):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            items = [] if is_absent(cell) else parse(cell)
            items = [dict(enumerate(each, 1)) if type(each) is tuple else each for each in items]
            return _as_text(items)
    raise InputError(
        f"{place}: the list of reviews in {quoted(column)} is cut off or malformed. Export the "
        "reviews as JSON, or with a row for each."
    )


def _as_text(values: list[Any]) -> list[Any]:
    """With numbers as text, and without the half of an emoji that a scraper's cut can leave."""
    return _DECODER.decode(_SURROGATE.sub("\ufffd", json.dumps(values, ensure_ascii=False)))


def _check_depth(file_name: str, level: list[Any]) -> None:
    for _ in range(limits.MAX_NESTING + 1):
        level = [
            child
            for node in level
            if isinstance(node, dict | list)
            for child in (node.values() if isinstance(node, dict) else node)
            if not isinstance(child, str)
        ]
    if level:
        raise limits.too_deep(file_name)


def _unwrap(document: Record) -> list[Any]:
    """The items of a document that is a table by rows, by columns or by id, as pandas writes."""
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        return [document["columns"], *document["data"]]
    parts = list(document.values())
    by_column = any(map(names.is_text_name, document))
    if by_column and all(isinstance(part, list) for part in parts):
        flat = not any(isinstance(cell, dict) for part in parts for cell in part)
        if flat and len(set(map(len, parts))) == 1:
            return [dict(zip(document, row, strict=True)) for row in zip(*parts, strict=True)]
    if parts and all(isinstance(part, dict) for part in parts):
        if by_column and all(part.keys() == parts[0].keys() for part in parts):
            rows = [{name: part[key] for name, part in document.items()} for key in parts[0]]
            if not any(isinstance(cell, list) for row in rows for cell in row.values()):
                return rows
        elif len(parts) > 1 and all(any(map(names.is_text_name, part)) for part in parts):
            return [{"id": key, **part} for key, part in document.items()]
    if len(parts) > 1 and all(isinstance(part, list) and part for part in parts):
        shapes = {frozenset(_as_record(part[0])) for part in parts}
        if len(shapes) == 1 and not by_column:
            return [{"name": name, "reviews": part} for name, part in document.items()]
    return [document]


def _as_record(item: Any, prefix: str = "") -> Record:
    """Flat, with inner keys joined by dots."""
    if not isinstance(item, dict):
        return {"text": item}
    record: Record = {}
    for key, value in item.items():
        # A feed converted from XML, such as the App Store's, wraps every value as {"label": ...}.
        if isinstance(value, dict) and value.keys() - {"attributes"} == {"label"}:
            value = value["label"]
        name = prefix + key.strip()
        record |= _as_record(value, f"{name}.") if isinstance(value, dict) else {name: value}
    return record


def _children(record: Record, key: str) -> list[Record]:
    value = record.get(key)
    return list(map(_as_record, value)) if isinstance(value, list) else []


def _lists(records: list[Record]) -> dict[str, Any]:
    """The first item under each key that holds lists, the key with the most items first."""
    sizes: Counter[str] = Counter()
    firsts: dict[str, Any] = {}
    for record in records:
        for key, value in record.items():
            if isinstance(value, list) and value:
                sizes[key] += len(value)
                firsts.setdefault(key, value[0])
    return {key: firsts[key] for key, _ in sizes.most_common()}


def _nested_reviews(records: list[Record]) -> str | None:
    """The key under which these records keep their reviews, unless they are reviews themselves."""
    with_text = {key for record in records[:1000] for key in record if _is_text(key, record[key])}
    own_text = any(not names.mentions(key, names.SUBJECT | {"summary"}) for key in with_text)
    lists = {key: first for key, first in _lists(records).items() if not names.is_reply(key)}
    of_records = [key for key, first in lists.items() if isinstance(first, dict)]
    if own_text:
        return next(filter(_names_reviews, of_records), None)
    for key, first in lists.items():
        is_named = _names_reviews(key) or names.head_of(key) in names.TEXT | _COLLECTIONS
        if is_named and isinstance(first, dict | str):
            return key
    with_texts = (key for key in of_records if any(map(names.is_text_name, _as_record(lists[key]))))
    return next(iter(of_records) if len(records) == 1 else with_texts, None)


def _names_reviews(key: str) -> bool:
    """As "user_reviews_extended" does, and "review_photos" does not."""
    words = names.words_of(key)
    is_named = "review" in words and _MORE_REVIEWS.issuperset(words[words.index("review") :])
    return is_named and not names.is_reply(key)


def _is_text(key: str, value: Any) -> bool:
    is_words = isinstance(value, str) and not value.isdigit()
    return is_words and (names.is_text_name(key) or names.head_of(key) in names.DISLIKED)


def _descend(records: list[Record], key: str) -> Iterator[Record]:
    shape = _as_record(_lists(records)[key]).keys()
    for record in records:
        # One enclosing record is an envelope; several are the places that the reviews are about.
        inherited = {
            name if name.startswith("parent.") else f"parent.{name}": value
            for name, value in record.items()
            if not isinstance(value, list) and (len(records) > 1 or name.startswith("parent."))
        }
        for child in _all_children(record, key, shape):
            yield child | inherited


def _all_children(record: Record, key: str, shape: Set[str]) -> list[Record]:
    """The reviews of every list like `key`'s, since a preview may stand beside the whole."""
    lists = [_children(record, key)]
    alike = (_children(record, other) for other in record if other != key and _names_reviews(other))
    lists += [one for one in alike if one and len(shape & one[0].keys()) > len(shape) / 2]
    reviews, *others = sorted(lists, key=len, reverse=True)
    for children in others:
        seen = set(map(_opening, reviews))
        reviews += [child for child in children if _opening(child) not in seen]
    return reviews


def _opening(review: Record) -> str:
    return max(map(cell_text, review.values()), key=names.length_in_words, default="")[:40]


def _nested_opinions(records: list[Record]) -> str | None:
    for key, first in _lists(records).items():
        if isinstance(first, dict) and describes_an_opinion(list(_as_record(first))):
            return key
    return None


def _merged(record: Record, opinion: Record, key: str) -> Record:
    """An opinion's row. Its labels displace the review's namesakes; its text and id do not."""
    row = {name: value for name, value in record.items() if name != key}
    for name, value in opinion.items():
        if name in row and names.head_of(name) in names.LABEL:
            row[f"parent.{name}"] = row[name]
        clashes = name in record and names.head_of(name) not in names.LABEL
        row[f"{key}.{name}" if clashes or name == "id" else name] = value
    return row
