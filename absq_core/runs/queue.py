"""Runs take turns, so that many users cannot exhaust a server's cores or its memory."""

import threading

from absq_core.readers.wording import counted
from absq_core.runs.run import Run

# One run uses every core. A second place keeps a small file from waiting hours behind a huge one.
_AT_ONCE = 2
_MOST_WAITING = 20


class RunQueue:
    """First come, first served. Its threads last only while there is work."""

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
