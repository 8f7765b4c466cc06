"""Keeps a user's work behind the token in their address bar, so that a refresh finds it again."""

import secrets
import threading
import time
from collections.abc import Callable
from typing import Generic, TypeVar

from cachetools import TTLCache

HOURS_KEPT = 12
_MOST_ROWS = 2_000_000
_MOST_ENTRIES = 40

T = TypeVar("T")


def new_token() -> str:
    return secrets.token_urlsafe(24)


class LinkStore(Generic[T]):
    """In memory only. When it is full, whatever was used longest ago makes room."""

    def __init__(
        self,
        rows: Callable[[T], int],
        clock: Callable[[], float] = time.time,
        most_rows: int = _MOST_ROWS,
    ) -> None:
        def weight(value: T) -> int:
            return min(max(rows(value), most_rows // _MOST_ENTRIES), most_rows)

        self._entries: TTLCache[str, T] = TTLCache(most_rows, HOURS_KEPT * 3600, clock, weight)
        self._lock = threading.Lock()

    def put(self, token: str, value: T) -> None:
        with self._lock:
            self._entries[token] = value

    def get(self, token: str) -> T | None:
        with self._lock:
            self._entries.expire()
            return self._entries.get(token)
