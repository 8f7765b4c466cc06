"""Writing into a folder that may hold the user's files. absq replaces only its own, unchanged."""

import hashlib
import shutil
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path

import msgspec

from absq_core.errors import InputError
from absq_core.files import check_replaceable, locked, write_files
from absq_core.readers.wording import joined

RECORD = ".written-by-absq"
EARLIER = "earlier-output"
# How the tables begin that absq wrote before it kept a record, or whose record was not copied.
_SHARES = b"category,quantifier,sentiment,estimate,low,high,true,n"
_TABLES: dict[str, tuple[bytes, ...]] = {
    "prevalence.csv": (_SHARES,),
    "groups.csv": (b"group," + _SHARES,),
    "trend.csv": (b"period," + _SHARES,),
    "samples.csv": (b"sample," + _SHARES,),
    "opinions.csv": (b"review_id,sentence,aspect,aspect_start,",),
    "complaints.csv": (b"group,category,estimate,low,high,",),
    "review_categories.csv": (b"review_id,category,p_complaint,",),
    "themes.csv": (b"category,sentiment,theme,n,",),
    "checks.csv": (b"review_id,text,target,from,to,",),
    "errors.csv": (b"category,quantifier,ae,rae,kld", b"seed,protocol,category,"),
    "scores.csv": (b"subset,precision,recall,",),
}
# The other files, by the table that they were written with.
_BESIDE = {
    "report.html": "prevalence.csv",
    "workbook.xlsx": "prevalence.csv",
    "discovered_categories.csv": "prevalence.csv",
    "predictions.tsv": "scores.csv",
    "tables.md": "errors.csv",
}


def write_output(
    folder: Path,
    files: Mapping[str, bytes],
    *,
    stale: Collection[str] = (),
    overwrite: bool = False,
) -> None:
    """All the files or none. A `stale` one is removed, unless it is the user's.

    Where no record says whether a file of absq's was changed, a copy is kept in `EARLIER`.
    """
    with locked(folder):
        check_output(folder, files, overwrite=overwrite)
        record = _record(folder)
        kept = {*files, *users_files(folder, stale)}
        stale = [name for name in stale if name not in kept and _is_removable(folder / name)]
        if doubtful := unrecorded(folder, [*files, *stale]):
            names = (f"{EARLIER}-{number}".removesuffix("-1") for number in count(1))
            copies = next(folder / name for name in names if not (folder / name).exists())
            copies.mkdir()
            for name in doubtful:
                shutil.copy2(folder / name, copies)
        record = {name: digest for name, digest in record.items() if name not in stale}
        record |= {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
        # The record first: whatever a kill leaves is then described by the one that is there.
        write_files(folder, {RECORD: msgspec.json.encode(record), **files}, stale=stale)


def check_output(folder: Path, names: Collection[str], *, overwrite: bool) -> None:
    for name in names:
        check_replaceable(folder / name)
    if not overwrite and (theirs := users_files(folder, names)):
        one = len(theirs) == 1
        raise InputError(
            f"{joined(theirs)} in {folder.absolute()} would be lost: absq did not write "
            f"{'it, or it has' if one else 'them, or they have'} been changed since. "
            f"Move {'it' if one else 'them'}, choose another folder, or overwrite.",
            option="--overwrite",
        )


def users_files(folder: Path, names: Collection[str]) -> list[str]:
    """Those that are there, and that absq did not write or somebody has changed."""
    if not folder.is_dir():
        return []
    with locked(folder):
        record, earlier = _record(folder), unrecorded(folder, names)
        there = [name for name in names if (folder / name).is_file() and name not in earlier]
        return [name for name in there if record.get(name) != fingerprint(folder / name)]


def unrecorded(folder: Path, names: Iterable[str]) -> list[str]:
    """Those that look like absq's, though the record does not have them."""
    record = _record(folder)

    def is_unrecorded(name: str) -> bool:
        if name in record or not (folder / name).is_file():
            return False
        return is_unrecorded(_BESIDE[name]) if name in _BESIDE else _is_table(folder / name)

    return list(filter(is_unrecorded, names))


def fingerprint(path: Path) -> str:
    """Of a file's content; empty if it cannot be read."""
    with suppress(OSError), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
    return ""


def _record(folder: Path) -> dict[str, str]:
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode((folder / RECORD).read_bytes(), type=dict[str, str])
    return {}


def _is_table(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return file.read(100).startswith(_TABLES.get(path.name, ()))
    return False


def _is_removable(path: Path) -> bool:
    """Not a sheet to fill in that has a table's name, nor what was made a link or read-only."""
    return (
        path.is_file()
        and _is_table(path)
        and not path.is_symlink()
        and bool(path.stat().st_mode & 0o222)
    )
