"""A piece of long work, as those who wait for it see it, and the queue that carries it out."""

import logging
import threading
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import pandas as pd

from absq_core.errors import AbsqError
from absq_core.readers.wording import counted

_SECONDS_BEFORE_FORECAST = 2
# One run uses every core. A second place keeps a small file from waiting hours behind a huge one.
_AT_ONCE = 2
_MOST_WAITING = 20


class Provisional(NamedTuple):
    reviews: int
    ranking: pd.DataFrame


class _CancelledError(Exception):
    pass


class Run:
    """`job` is given the run, to report to. A `RunQueue` carries it out on another thread.

    >>> run = Run("Analysing", lambda run: analyse(run, corpus, "restaurants"))
    >>> RunQueue().submit(run)
    >>> while not run.wait(1):
    ...     print(run.status())
    """

    def __init__(
        self, title: str, job: Callable[["Run"], Any], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.title = title
        self.phase = ""
        self.step = ("Starting", 0, 1)
        self.provisional: Provisional | None = None
        self.result: Any = None
        self.error: str | None = None
        self.cancelled = False
        self._job: Callable[[Run], Any] | None = job
        self._clock = clock
        self._stage_began = (clock(), 0)
        self._ended = threading.Event()

    @property
    def finished(self) -> bool:
        return self.cancelled or self._ended.is_set()

    @property
    def share_done(self) -> float:
        """Of this stage."""
        _, done, total = self.step
        return min(done / max(total, 1), 1)

    def wait(self, seconds: float | None = None) -> bool:
        """Whether the work has stopped, after waiting this long for it to."""
        return self._ended.wait(seconds)

    def cancel(self) -> None:
        self.cancelled = True
        self._job = None  # with the corpus that it holds

    def report(self, stage: str, done: int, total: int) -> None:
        if self.cancelled:
            raise _CancelledError
        if stage != self.step[0] or done < self.step[1]:
            self._stage_began = (self._clock(), done)
        self.step = (stage, done, total)

    def status(self) -> str:
        """Such as "Reading sentences · 40% · about 2 minutes left"."""
        stage, _, total = self.step
        share = f"{self.share_done:.0%}" if total > 1 else ""
        return " · ".join(filter(None, (self.phase, stage, share, self._time_left())))

    def carry_out(self) -> None:
        job, self._job = self._job, None
        try:
            if job:
                self.report("Starting", 0, 1)
                result = job(self)
                self.result = None if self.cancelled else result
        except _CancelledError:
            pass
        except AbsqError as error:
            self.error = str(error)
        except MemoryError:
            self.error = "There is not enough memory for this file. Analyse it in parts."
        except BaseException:  # a panic in a library written in Rust is no Exception
            logging.getLogger(__name__).exception("The analysis failed")
            self.error = "The analysis failed unexpectedly. The server's terminal says why."

    def end(self, error: str | None = None) -> None:
        self.error = self.error or error
        self._job = None
        self._ended.set()

    def _time_left(self) -> str:
        """Of this stage, at its pace so far. Nothing, until there is a pace."""
        (_, done, total), (began, first) = self.step, self._stage_began
        spent = self._clock() - began
        if not first < done < total or spent < _SECONDS_BEFORE_FORECAST:
            return ""
        seconds = spent * (total - done) / (done - first)
        if seconds < 55:
            return f"about {5 * int(seconds / 5 + 1)} seconds left"
        if seconds < 5400:
            return f"about {counted(round(seconds / 60), 'minute')} left"
        return f"about {seconds / 3600:.1f} hours left"


class RunQueue:
    """Runs take turns, so that many users cannot exhaust a server's cores or its memory.

    First come, first served. Its threads last only while there is work.
    """

    def __init__(self, at_once: int = _AT_ONCE, most_waiting: int = _MOST_WAITING) -> None:
        self._free_places = at_once
        self._most_waiting = most_waiting
        self._waiting: list[Run] = []
        self._lock = threading.Lock()

    def submit(self, run: Run) -> None:
        with self._lock:
            self._tidy()
            if self._free_places:
                self._free_places -= 1
                # Not an executor's thread, which would keep the server from stopping.
                threading.Thread(target=self._serve, args=[[run]], daemon=True).start()
            elif len(self._waiting) < self._most_waiting:
                self._waiting.append(run)
                self._tidy()
            else:
                run.end("Too many analyses are waiting. Try again in a few minutes.")

    def _serve(self, turn: list[Run]) -> None:
        """The first run comes in a list, to be taken out: a thread holds on to its arguments."""
        while turn:
            run = turn.pop()
            run.carry_out()
            run.end()
            with self._lock:
                self._tidy()
                if self._waiting:
                    turn.append(self._waiting.pop(0))
                    self._tidy()
                else:
                    self._free_places += 1

    def _tidy(self) -> None:
        """Let the cancelled go, and tell the others where they stand."""
        waiting, self._waiting = self._waiting, []
        for run in waiting:
            if run.cancelled:
                run.end()
            else:
                ahead = counted(len(self._waiting) + 1, "other run")
                run.step = (f"Waiting for {ahead} to finish", 0, 1)
                self._waiting.append(run)
