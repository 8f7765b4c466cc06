"""An analysis as one file: Parquet, JSON and safetensors in a zip. See docs/output.md."""

import io
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from pathlib import Path

import msgspec
import pandas as pd

from absq_core.analysis.checks.answers import CHECK_COLUMNS
from absq_core.analysis.checks.marks import MARK_COLUMNS
from absq_core.analysis.migrations import Stored, migrate
from absq_core.analysis.result import Analysis
from absq_core.analysis.tables import Source
from absq_core.categories.codes import Level
from absq_core.categories.scheme import Scheme
from absq_core.errors import InputError, ModelError
from absq_core.files import write_files
from absq_core.inference.records import POSTERIORS
from absq_core.models.bundle import profile_files, read_profile

FORMAT_VERSION = 3
SUFFIX = ".absq"
_HEADER = "analysis.json"
_MOST_UNPACKED_BYTES = 4 * 2**30
# The analysis's tables, and the columns that each must have.
_TABLES = {
    "reviews": ["review_id", "text", "date", "rating"],
    "fields": [],
    "records": ["review", "opinion_id", "sentence", "model_category", "clause", *POSTERIORS],
    "clauses": ["review", "sentence", "start", "end", "text", "vector"],
    "truth": ["review", "category", "sentiment"],
    "fits": [],
    "homes": [],
    "checks": list(CHECK_COLUMNS),
    "marks": list(MARK_COLUMNS),
}


@dataclass(frozen=True)
class _Header:
    """The rest of the analysis, by the names that it has there."""

    source: Source
    level: Level
    scheme: Scheme
    problem_names: dict[str, str] = field(default_factory=dict)


def to_parts(analysis: Analysis, since: Analysis | None = None) -> dict[str, bytes]:
    """The files of the zip. With `since`, only those that are not that analysis's very objects.

    Every analysis of one format has the same parts, so these can be laid over the earlier ones.
    """

    def is_new(name: str) -> bool:
        return since is None or getattr(analysis, name) is not getattr(since, name)

    parts = {}
    header = {part.name: getattr(analysis, part.name) for part in fields(_Header)}
    if any(map(is_new, header)):
        parts[_HEADER] = msgspec.json.encode({"format_version": FORMAT_VERSION, **header})
    for name in filter(is_new, _TABLES):
        table = getattr(analysis, name)
        parts[f"{name}.parquet"] = table.to_parquet(compression="zstd", index=True)
    if is_new("profile"):
        parts |= {f"model/{name}": file for name, file in profile_files(analysis.profile).items()}
    return parts


def from_parts(parts: Mapping[str, bytes], name: str) -> Analysis:
    """The analysis that `to_parts` took apart, in today's format or an earlier one."""
    with _reporting_damage(name):
        written = msgspec.json.decode(parts[_HEADER])
        if written["format_version"] > FORMAT_VERSION:
            raise InputError(f"{name} was saved by a newer absq. Upgrade absq to open it.")
        profile = read_profile(lambda part: parts[f"model/{part}"], f"The model in {name}")
        stored = migrate(Stored(written, _read_tables(parts)), FORMAT_VERSION)
        header = msgspec.convert(stored.header, _Header)
        _check_whole(stored.tables)
        return Analysis(profile=profile, **vars(header), **stored.tables)


def zipped(parts: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def to_bytes(analysis: Analysis) -> bytes:
    return zipped(to_parts(analysis))


def save(analysis: Analysis, path: str | Path) -> None:
    """Write a file that reopens without the reviews' own file and without the model.

    >>> save(analysis, "reviews.absq")
    """
    write_files(Path(path).parent, {Path(path).name: to_bytes(analysis)})


def is_saved(source: str | Path | bytes, name: str = "") -> bool:
    """Whether this is meant as a saved analysis, damaged or not."""
    if (name if isinstance(source, bytes) else str(source)).lower().endswith(SUFFIX):
        return True
    try:
        with _open(source) as archive:
            return _HEADER in archive.namelist()
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
        return False


def load(source: str | Path | bytes, *, name: str = "The file") -> Analysis:
    """Reopen a saved analysis, from its path or its bytes.

    >>> load("reviews.absq").prevalence
    """
    if not isinstance(source, bytes):
        name = Path(source).name
        if not Path(source).is_file():
            raise InputError(f"There is no file {source}.")
    with _reporting_damage(name), _open(source) as archive:
        if sum(member.file_size for member in archive.infolist()) > _MOST_UNPACKED_BYTES:
            raise InputError(f"{name} unpacks to more than 4 GB, which is the limit.")
        parts = {part: archive.read(part) for part in archive.namelist()}
    return from_parts(parts, name)


@contextmanager
def _reporting_damage(name: str) -> Iterator[None]:
    try:
        yield
    except ModelError as error:
        raise InputError(str(error)) from error
    except _DAMAGE as error:
        raise InputError(
            f"{name} is damaged or is not a saved analysis. "
            "Get another copy, or analyse the reviews again."
        ) from error


_DAMAGE = (
    OSError,
    EOFError,
    KeyError,
    TypeError,
    ValueError,
    RuntimeError,
    zipfile.BadZipFile,
    zlib.error,
)


def _open(source: str | Path | bytes) -> zipfile.ZipFile:
    return zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source)


def _read_tables(parts: Mapping[str, bytes]) -> dict[str, pd.DataFrame]:
    files = [name for name in parts if name.endswith(".parquet") and "/" not in name]
    return {Path(name).stem: pd.read_parquet(io.BytesIO(parts[name])) for name in files}


def _check_whole(tables: Mapping[str, pd.DataFrame]) -> None:
    """A check of what is not there is no damage: a filter keeps every check."""
    for name, columns in _TABLES.items():
        if missing := set(columns) - set(tables[name].columns):
            raise KeyError(missing)
    reviews, records, clauses = (tables[name] for name in ("reviews", "records", "clauses"))
    sizes = clauses["review"].value_counts().sort_index()
    agreements = [
        reviews.index.is_unique,
        tables["fields"].index.equals(reviews.index),
        sizes.index.equals(reviews.index),
        tables["truth"]["review"].isin(reviews.index).all(),
        (records["clause"] < records["review"].map(sizes)).all(),
        tables["fits"].empty or tables["fits"].index.equals(clauses.index),
        tables["homes"].empty or tables["homes"].index.equals(records.index),
    ]
    if not all(agreements):
        raise ValueError("its tables disagree on their rows")
