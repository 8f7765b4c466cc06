"""A server's analyses, in one SQLite file: a row for each, and a row for each of its parts.

A write is one transaction, so a kill or a full disk leaves the state before it.
"""

import os
import secrets
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from weakref import WeakValueDictionary

from platformdirs import user_data_path

from absq_core.analysis import Analysis, saved
from absq_core.errors import AbsqError, InputError

Change = Callable[[Analysis], Analysis]

_GB = 10**9
_USUAL_GB, _USUAL_GB_IN_MEMORY = 20, 2
_SECONDS_FOR_ANOTHER_PROCESS = 60
_SETUP = """
PRAGMA auto_vacuum = FULL;  -- what is deleted gives its room back,
PRAGMA secure_delete = ON;  -- and leaves no trace in the file
PRAGMA temp_store = MEMORY;
PRAGMA foreign_keys = ON;
CREATE TABLE IF NOT EXISTS analyses (
    token TEXT PRIMARY KEY, owner TEXT, edits INTEGER,
    format INTEGER, name TEXT, reviews INTEGER, changed REAL
);
CREATE TABLE IF NOT EXISTS parts (
    token TEXT REFERENCES analyses ON DELETE CASCADE, name TEXT, content BLOB, UNIQUE (token, name)
);
"""


class StoreError(AbsqError):
    """The store could not do it, and is as it was."""


class GoneError(StoreError):
    def __init__(self) -> None:
        super().__init__("That analysis is gone: it was deleted, or its address was cut short.")


class Entry(NamedTuple):
    token: str  # whoever knows it can read and edit the analysis
    name: str
    reviews: int
    changed: float  # seconds since 1970


class Store:
    """For any number of threads and processes. With no folder, it lives in memory.

    >>> store = Store(None)
    >>> token = store.add("a browser", analysis)
    >>> store.edit(token, lambda now: now.at_level("entity")).level
    'entity'
    """

    def __init__(
        self, folder: Path | None, most_bytes: float = _USUAL_GB * _GB, *, lists_all: bool = False
    ) -> None:
        self.folder = folder
        self._most_bytes = most_bytes
        self.lists_all = lists_all
        self._database: sqlite3.Connection | None = None
        self._lock = threading.Lock()
        self._editing: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
        # By token and number of edits, for as long as anybody holds them.
        self._in_use: WeakValueDictionary[tuple[str, int], Analysis] = WeakValueDictionary()

    @classmethod
    def from_environment(cls) -> "Store":
        place = os.environ.get("ABSQ_STORE") or user_data_path("absq", appauthor=False)
        folder = None if str(place).lower() == "none" else Path(place).expanduser().absolute()
        limit = os.environ.get("ABSQ_STORE_GB") or (_USUAL_GB if folder else _USUAL_GB_IN_MEMORY)
        try:
            most_bytes = float(limit) * _GB
        except ValueError:
            raise InputError(f'ABSQ_STORE_GB is "{limit}". Set it to a number.') from None
        return cls(folder, most_bytes, lists_all=os.environ.get("ABSQ_LIST_ALL") == "1")

    def entries(self, owner: str) -> list[Entry]:
        """The last to be changed comes first."""
        with self._transaction() as database:
            rows = database.execute(
                "SELECT token, name, reviews, changed FROM analyses WHERE owner = ? OR ? "
                "ORDER BY changed DESC",
                (owner, self.lists_all),
            )
            return [Entry(*row) for row in rows]

    def owns(self, owner: str, token: str) -> bool:
        return any(entry.token == token for entry in self.entries(owner))

    def check_room(self) -> None:
        """Fail before long work rather than after it."""
        with self._transaction() as database:
            query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
            if database.execute(query).fetchone()[0] >= self._most_bytes:
                raise StoreError(
                    f"The stored analyses have reached their limit of {self._most_bytes / _GB:g} "
                    "GB. Delete one that you no longer need, or ask whoever runs the dashboard "
                    "to raise ABSQ_STORE_GB."
                )

    def add(self, owner: str, analysis: Analysis) -> str:
        self.check_room()
        token, parts = secrets.token_urlsafe(24), saved.to_parts(analysis)
        with self._transaction(writes=True) as database:
            row = (token, owner, *_facts(analysis))
            database.execute("INSERT INTO analyses VALUES (?, ?, 0, ?, ?, ?, ?)", row)
            _put(database, token, parts)
        self._in_use[token, 0] = analysis
        return token

    def open(self, token: str) -> Analysis:
        """As it now is: the very object that was last given out, if nothing has changed since."""
        return self._latest(token)[0]

    def to_bytes(self, token: str) -> bytes:
        """As a saved analysis."""
        with self._transaction() as database:
            _state(database, token)
            return saved.zipped(_parts(database, token))

    def edit(self, token: str, change: Change) -> Analysis:
        """Apply `change` to the latest state, and write the parts that it replaced.

        Threads take turns. If another process gets in first, `change` is applied again.
        """
        with self._lock:
            turn = self._editing.setdefault(token, threading.Lock())
        with turn:
            while True:
                before, edits, format_version = self._latest(token)
                if (after := change(before)) is before:
                    return after
                is_old = format_version != saved.FORMAT_VERSION
                parts = saved.to_parts(after, since=None if is_old else before)
                with self._transaction(writes=True) as database:
                    if _state(database, token)[0] != edits:
                        continue
                    database.execute(
                        "UPDATE analyses SET edits = edits + 1, "
                        "(format, name, reviews, changed) = (?, ?, ?, ?) WHERE token = ?",
                        (*_facts(after), token),
                    )
                    database.execute("DELETE FROM parts WHERE token = ? AND ?", (token, is_old))
                    _put(database, token, parts)
                self._in_use[token, edits + 1] = after
                return after

    def rename(self, owner: str, token: str, name: str) -> None:
        if not (name := " ".join(name.split())):
            raise InputError("An analysis needs a name.")
        if self.owns(owner, token):
            self.edit(token, lambda now: replace(now, source=replace(now.source, name=name)))

    def delete(self, owner: str, token: str) -> None:
        if self.owns(owner, token):
            with self._transaction(writes=True) as database:
                database.execute("DELETE FROM analyses WHERE token = ?", (token,))

    def _latest(self, token: str) -> tuple[Analysis, int, int]:
        """With the number of its edits, and the format in which it is stored."""
        with self._transaction() as database:
            edits, format_version, name = _state(database, token)
            analysis = self._in_use.get((token, edits))
            parts = {} if analysis else _parts(database, token)
        if analysis is None:
            analysis = self._in_use.setdefault((token, edits), saved.from_parts(parts, name))
        return analysis, edits, format_version

    @contextmanager
    def _transaction(self, *, writes: bool = False) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock:
                self._database = self._database or self._connect()
                with self._database as database:
                    database.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
                    yield database
        except (sqlite3.Error, OSError) as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL:
                raise StoreError(
                    "The disk is full, so that could not be stored. Everything is as it was "
                    "before. Free some room, and try again."
                ) from error
            raise StoreError(
                f"The stored analyses cannot be {'changed' if writes else 'read'}: "
                f"{getattr(error, 'strerror', error)}. Nothing was changed. Check that the disk "
                "has room, and that absq may write to its folder, which ABSQ_STORE sets."
            ) from error

    def _connect(self) -> sqlite3.Connection:
        file = self.folder / "analyses.sqlite" if self.folder else None
        if file and not file.exists():
            file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            file.touch(mode=0o600)  # SQLite gives its journal the same permissions
        database = sqlite3.connect(
            file or ":memory:", _SECONDS_FOR_ANOTHER_PROCESS, check_same_thread=False
        )
        database.executescript(_SETUP)
        return database


def _facts(analysis: Analysis) -> tuple[int, str, int, float]:
    return saved.FORMAT_VERSION, analysis.source.name, len(analysis.reviews), time.time()


def _state(database: sqlite3.Connection, token: str) -> tuple[int, int, str]:
    query = "SELECT edits, format, name FROM analyses WHERE token = ?"
    if (row := database.execute(query, (token,)).fetchone()) is None:
        raise GoneError
    return row


def _parts(database: sqlite3.Connection, token: str) -> dict[str, bytes]:
    return dict(database.execute("SELECT name, content FROM parts WHERE token = ?", (token,)))


def _put(database: sqlite3.Connection, token: str, parts: Mapping[str, bytes]) -> None:
    rows = [(token, name, content) for name, content in parts.items()]
    database.executemany("INSERT OR REPLACE INTO parts VALUES (?, ?, ?)", rows)
