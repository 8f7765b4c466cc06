"""A list of categories as people give it and keep it."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from absq_core.categories.scheme import OTHER, CategoryList, Scheme
from absq_core.errors import InputError
from absq_core.readers import read_table
from absq_core.readers.names import mentions, vocabulary

MOST_CATEGORIES = 200
_EXAMPLES = vocabulary("example phrase keyword synonym description definition")
_BULLET = re.compile(r"\s*(?:[-–—*•·●▪◦‣>]+|\(?\d{1,3}[.)](?!\d))\s*")
_COLON = re.compile(r"(?<!\d)[:：]|[:：](?!\d)")  # but not that of "9:00"
_BETWEEN_NAMES = re.compile(r"[;；\t]|(?:(?<!\d)[,，、]|,(?!\d))(?![^(]*\))")


def read_list(source: str | Path | bytes, name: str | None = None) -> CategoryList:
    """From a table with the column `category` and, if wanted, one or more of examples."""
    table = read_table(
        source,
        name=name,
        columns=["category"],
        optional=["example"],
        further=lambda each: mentions(each, _EXAMPLES),
    )
    name = name or ("The file" if isinstance(source, bytes) else Path(source).name)
    # People write a name once above its examples, and a merged cell is read the same way.
    table["category"] = table["category"].replace("", None).ffill().fillna("")
    rows = []
    for number, category, *examples in table.itertuples():
        if any(examples) and not category:
            raise InputError(f"{name}, row {number} has an example but no category. Name one.")
        rows += [(category, text) for text in ("", *examples)]
    return _gathered(rows, name)


def as_list(categories: Mapping[str, str | Iterable[str] | None] | Iterable[str]) -> CategoryList:
    """From names, or from names with their examples."""
    if not isinstance(categories, Iterable) or isinstance(categories, pd.DataFrame):
        raise InputError("Give the categories as a file, a list of names, or examples by name.")
    if not isinstance(categories, Mapping):
        return _gathered([(name, "") for name in categories], "The list")
    rows: list[tuple[str, Any]] = []
    for name, examples in categories.items():
        if isinstance(examples, str) or not isinstance(examples, Iterable):
            examples = [examples or ""]
        rows += [(name, text) for text in ("", *examples)]
    return _gathered(rows, "The list")


def parse_lines(text: str) -> CategoryList:
    """From typed lines such as "Slow service: long queue; waited an hour", or one line of names."""
    lines = [
        _BULLET.sub("", line, 1) if _BULLET.match(line) else line for line in text.splitlines()
    ]
    lines = [line for line in lines if line.strip()]
    if len(lines) == 1 and not _COLON.search(lines[0]):
        names = _BETWEEN_NAMES.split(lines[0].rstrip(". "))
        lines = [*names[:-1], re.sub(r"^\s+(?:and|&) ", "", names[-1])]
    rows = []
    for line in lines:
        name, *examples = _COLON.split(line, 1)
        rows += [(name.strip(" ,;"), example) for example in re.split("[;；]", "".join(examples))]
    return _gathered(rows, "The list")


def as_table(scheme: Scheme) -> pd.DataFrame:
    """The list as `read_list` reads it."""
    rows = [(name, text) for name, own in scheme.examples.items() for text in own or [""]]
    return pd.DataFrame(rows, columns=["category", "example"], dtype=str)


def _gathered(rows: Iterable[tuple[str, str]], source: str) -> CategoryList:
    """Names that differ only in case or spacing are one category, spelt as it first was."""
    spellings = {OTHER.casefold(): OTHER}
    examples: dict[str, list[str]] = {}
    for name, example in rows:
        if not (isinstance(name, str) and isinstance(example, str)):
            raise InputError(f"{source} has a name or an example that is not text.")
        if name := " ".join(name.split()):
            name = spellings.setdefault(name.casefold(), name)
            examples.setdefault(name, []).append(example.strip())
    if not examples:
        raise InputError(f"{source} has no categories. Give at least one name, such as Price.")
    if len(examples) > MOST_CATEGORIES:
        raise InputError(
            f"{source} has {len(examples):,} categories, and the most is {MOST_CATEGORIES}. "
            "Merge some, or check that it is the right file."
        )
    return {name: tuple(filter(None, dict.fromkeys(texts))) for name, texts in examples.items()}
