"""Which analysis this tab has open, and how its pages edit it."""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TypeVar

import streamlit as st
from cachetools import LRUCache, TTLCache

from absq_core.analysis import Analysis, saved
from absq_core.errors import AbsqError
from absq_core.runs.store import Change, GoneError, Store
from server import browser_of
from state import session
from state.work import MAIN, Kind, Work

SAMPLE = Path(__file__).parents[1] / "sample" / "synthetic_reviews.absq"
SAMPLE_NOTICE = "These reviews are a sample: synthetic, and model-labelled."
_MOST_ROWS = 2_000_000
_ROWS_OF_A_MODEL = 10_000  # what even the smallest analysis counts for

T = TypeVar("T")

# By browser and token, so that a reload finds its preview, its run and its steps to undo.
_RECENT: TTLCache[tuple[str, str], Work] = TTLCache(
    _MOST_ROWS,
    ttl=12 * 3600,
    getsizeof=lambda work: min(work.rows() + _ROWS_OF_A_MODEL, _MOST_ROWS),
)
_RECENT_LOCK = threading.Lock()

store = cache(Store.from_environment)


@cache
def _sample() -> Analysis:
    """Without its labels: agreeing with another model's labels would pass for accuracy."""
    sample = saved.load(SAMPLE)
    unlabelled = sample.records["true_sentiment"].where(lambda column: column.isna())
    return replace(
        sample,
        source=replace(sample.source, warnings=(SAMPLE_NOTICE,)),
        records=sample.records.assign(true_sentiment=unlabelled),
        truth=sample.truth.iloc[:0],
    )


def browser() -> str:
    if not session.get("browser"):
        session.put("browser", browser_of(st.context.cookies))
    return session.get("browser")


def current() -> Work:
    return session.get("work")


def is_sample() -> bool:
    return current().analysis is _sample()


def enter(token: str) -> None:
    """Begin a run of the script. A new session opens the analysis that its address names."""
    try:
        if current() is None:
            switch_to(token)
        catch_up()
    except AbsqError as error:
        if current() and not isinstance(error, GoneError):
            raise
        switch_to("")
        session.put("not opened", str(error))


def switch_to(token: str) -> None:
    """Open a stored analysis or, with no token, the sample."""
    with _RECENT_LOCK:
        work = _RECENT.get((browser(), token))
    if work and work.token == token:
        work.refresh()
        _take_up(work)
    else:
        begin(store().open(token) if token else _sample(), token)


def begin(analysis: Analysis, token: str) -> None:
    """A result for which there was no room has no token, and can still be read and downloaded."""
    work = Work(store(), browser(), {})
    work.hold(MAIN, analysis, token)
    _take_up(work)


def why_not_opened() -> str | None:
    """If the address named an analysis that failed to open, and none has taken its place."""
    return None if current().token else session.get("not opened")


def put_beside(file: str, analysis: Analysis, token: str = "") -> None:
    """Hold it beside the main analysis. One with no token is stored only once it is edited."""
    current().hold(file, analysis, token)
    catch_up()


def drop(file: str) -> None:
    current().drop(file)
    catch_up()


def delete(token: str) -> None:
    store().delete(browser(), token)
    with _RECENT_LOCK:
        for key in [key for key in _RECENT if key[1] == token]:
            _RECENT.pop(key, None)
    if current().token == token:
        switch_to("")
        session.take("selection")


def edit(kind: Kind, what: str, change: Change, file: str = MAIN) -> bool:
    """`Work.edit` for a callback. False if it failed, which the page's top then says."""
    with reporting():
        current().edit(kind, what, change, file)
        catch_up()
        return True
    return False


@contextmanager
def reporting() -> Iterator[None]:
    """An error that is the user's to read ends the block, and is reported."""
    try:
        yield
    except AbsqError as error:
        report(str(error))


def report(problem: str) -> None:
    """For a callback, which cannot draw: the top of the page will say it."""
    session.put("problem", problem)


def memo(key: Hashable, compute: Callable[[], T]) -> T:
    """Until an analysis changes. Per session, since Streamlit's caches are shared between users."""
    _, results = session.get("memo")
    if key not in results:
        results[key] = compute()
    return results[key]


def catch_up() -> None:
    """Show what is stored by now."""
    work = current()
    work.refresh()
    if session.get("memo", [None])[0] is not work.files:
        session.put("memo", (work.files, LRUCache(128)))
    with _RECENT_LOCK:
        _RECENT[work.browser, work.token] = work


def _take_up(work: Work) -> None:
    session.put("work", work)
    session.take("not opened")
    session.take("task")
    catch_up()
