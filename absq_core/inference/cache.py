"""The network's answers, kept on disk, so that a run can resume and a grown file costs little."""

import hashlib
import sqlite3
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import msgspec
from platformdirs import user_cache_path

from absq_core.errors import AbsqError
from absq_core.inference.jobs import Job, Outcome, Prediction

# Raise this with any change to the code that alters what a given network answers.
_VERSION = 3
_MOST_BYTES = 2 * 10**9
_RESUMABLE_SECONDS = 12 * 3600
_DECODER = msgspec.msgpack.Decoder(list[Prediction])


def cache_folder() -> Path:
    return user_cache_path("absq")


class Cache:
    """One SQLite file per network. Sentences are stored only as hashes."""

    def __init__(self, fingerprint: str) -> None:
        self.path = _path("opinions", fingerprint)

    def get(self, jobs: Sequence[Job], precisions: Sequence[str]) -> list[list[Prediction] | None]:
        """Each job's answer at the first of these precisions that has one."""
        query = "SELECT findings FROM answers WHERE job = ?"

        def find(job: Job) -> list[Prediction] | None:
            for precision in precisions:
                if row := database.execute(query, [_key(job, precision)]).fetchone():
                    return _DECODER.decode(row[0])
            return None

        with _open(self.path) as database:
            return [find(job) for job in jobs]

    def put(self, jobs: Sequence[Job], outcome: Outcome) -> None:
        """All or nothing, so that a resumed run forms the same batches as an unbroken one."""
        keys = (_key(job, outcome.precision) for job in jobs)
        rows = zip(keys, map(msgspec.msgpack.encode, outcome.predictions), strict=True)
        with _open(self.path) as database:
            database.executemany("INSERT OR REPLACE INTO answers VALUES (?, ?)", rows)


class VectorCache:
    """The same for the sentence encoder's packed vectors."""

    def __init__(self, fingerprint: str) -> None:
        self.path = _path("vectors", fingerprint)

    def get(self, texts: Sequence[str]) -> dict[str, bytes]:
        query = "SELECT findings FROM answers WHERE job = ?"
        with _open(self.path) as database:
            rows = ((text, database.execute(query, [_hash(text)]).fetchone()) for text in texts)
            return {text: row[0] for text, row in rows if row}

    def put(self, vectors: Mapping[str, bytes]) -> None:
        rows = [(_hash(text), vector) for text, vector in vectors.items()]
        with _open(self.path) as database:
            database.executemany("INSERT OR REPLACE INTO answers VALUES (?, ?)", rows)


def _path(kind: str, fingerprint: str) -> Path:
    digest = hashlib.sha256(f"{_VERSION} {fingerprint}".encode()).hexdigest()
    _trim()
    return cache_folder() / f"{kind}-{digest[:16]}.sqlite"


def _trim() -> None:
    """Delete the stalest files until the rest fit, but none that a run may be about to resume."""
    with suppress(OSError):  # another run may be trimming too
        files = sorted(cache_folder().glob("*.sqlite"), key=lambda path: -path.stat().st_mtime)
        total = 0
        for path in files:
            total += (status := path.stat()).st_size
            if total > _MOST_BYTES and time.time() - status.st_mtime > _RESUMABLE_SECONDS:
                path.unlink()
                total -= status.st_size


@contextmanager
def _open(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with closing(sqlite3.connect(path, timeout=60)) as database, database:
            database.execute(
                "CREATE TABLE IF NOT EXISTS answers (job PRIMARY KEY, findings) WITHOUT ROWID"
            )
            yield database
    except (OSError, sqlite3.Error, msgspec.DecodeError) as error:
        raise AbsqError(
            f"The cache {path} cannot be used ({error}). Delete it, or do without it.",
            option="--no-cache",
        ) from error


def _key(job: Job, precision: str) -> bytes:
    return _hash((*job, precision))


def _hash(value: object) -> bytes:
    return hashlib.blake2b(ascii(value).encode(), digest_size=16).digest()
