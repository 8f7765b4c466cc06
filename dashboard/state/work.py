"""What one browser has in hand on one analysis. Any thread may use it: it has no session state."""

import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from secrets import token_hex
from typing import Any, Literal, NamedTuple

from absq_core.analysis import Analysis
from absq_core.corpus import Corpus
from absq_core.errors import AbsqError, InputError
from absq_core.models.choice import Fit
from absq_core.runs.run import Run
from absq_core.runs.store import Change, GoneError, Store

# Keys of `Work.files`. Any other is the name of an extractor on trial.
MAIN, SECOND = "main", "second"
Kind = Literal["checks", "corrections", "categories", "addition"]
_PARTS = [part.name for part in fields(Analysis)]
_MOST_UNDOS = 20  # of each kind
_BYTES_IN_A_ROW = 300


class Revision(NamedTuple):
    """An edit that was made, and how to take it back without touching any other."""

    kind: Kind
    what: str
    before: Analysis
    after: Analysis

    def can_undo(self, now: Analysis) -> bool:
        """Not once its parts have changed again. Any later edit may rest on added reviews."""
        parts = _PARTS if self.kind == "addition" else self._changed()
        return all(getattr(now, part) is getattr(self.after, part) for part in parts)

    def undo(self, now: Analysis) -> Analysis:
        if not self.can_undo(now):
            raise InputError(f"The analysis has changed since {self.what}, so that stays.")
        return replace(now, **{part: getattr(self.before, part) for part in self._changed()})

    def _changed(self) -> list[str]:
        before, after = self.before, self.after
        return [part for part in _PARTS if getattr(before, part) is not getattr(after, part)]


@dataclass
class Upload:
    """A file of reviews between its upload and its analysis."""

    name: str
    data: bytes
    role: str  # which of the user's files it is to become
    id: str = field(default_factory=token_hex)
    corrections: dict[str, Any] = field(default_factory=dict)  # arguments of `read`
    attempted: dict[str, Any] | None = None  # the corrections that were last read with
    corpus: Corpus | None = None  # from the last reading that succeeded
    error: AbsqError | None = None  # from the last reading
    columns: tuple[str, ...] = ()
    fit: Fit | None = None  # of the corpus, kept since it takes a moment

    def rows(self) -> int:
        """About how many rows of an analysis take as much memory."""
        return len(self.data) // _BYTES_IN_A_ROW


class Task(NamedTuple):
    run: Run
    finish: Callable[[Any], None]  # shows the run's result
    ends_on: str  # the page on which it does


@dataclass
class Work:
    """Shared by that browser's tabs. The analyses are the store's, and the rest is in memory."""

    store: Store
    browser: str
    files: dict[str, Analysis]  # replaced on a change and never altered, which `memo` relies on
    tokens: dict[str, str] = field(default_factory=dict)  # of those files that are stored
    upload: Upload | None = None
    task: Task | None = None
    revisions: dict[tuple[str, Kind], deque[Revision]] = field(default_factory=dict)
    choices: dict[str, Any] = field(default_factory=dict)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    @property
    def analysis(self) -> Analysis:
        return self.files[MAIN]

    @property
    def token(self) -> str:
        """Empty for the sample, until it is edited."""
        return self.tokens.get(MAIN, "")

    def refresh(self) -> None:
        """Take up the edits that have been stored, whoever made them."""
        for file, token in list(self.tokens.items()):
            try:
                if (latest := self.store.open(token)) is not self.files.get(file):
                    self.files = self.files | {file: latest}
            except GoneError:
                if file == MAIN:
                    raise
                self.drop(file)

    def hold(self, file: str, analysis: Analysis, token: str = "") -> None:
        self.drop(file)
        self.files = self.files | {file: analysis}
        if token:
            self.tokens[file] = token

    def drop(self, file: str) -> None:
        self.tokens.pop(file, None)
        self.files = {name: one for name, one in self.files.items() if name != file}
        self.revisions = {key: made for key, made in self.revisions.items() if key[0] != file}

    def edit(self, kind: Kind, what: str, change: Change, file: str = MAIN) -> None:
        """Apply `change` to the analysis as it is stored by now, and store the result.

        Editing the sample makes a copy of one's own. So does adding reviews to someone else's
        analysis, or they could read the file.
        """
        states = []

        def noted(now: Analysis) -> Analysis:
            states.append(now)
            return change(now)

        with self._lock:
            token = self.tokens.get(file)
            if token and (kind != "addition" or self.store.owns(self.browser, token)):
                after = self.store.edit(token, noted)
            else:
                after = noted(self.store.open(token) if token else self.files[file])
                self.tokens[file] = self.store.add(self.browser, after)
            if after is not states[-1]:
                made = self.revisions.setdefault((file, kind), deque(maxlen=_MOST_UNDOS))
                made.append(Revision(kind, what, states[-1], after))

    def undoable(self, kind: Kind, file: str = MAIN) -> str | None:
        made = self.revisions.get((file, kind))
        return made[-1].what if made and made[-1].can_undo(self.files[file]) else None

    def undo(self, kind: Kind, file: str = MAIN) -> None:
        with self._lock:
            if made := self.revisions.get((file, kind)):
                self.files = self.files | {file: self.store.edit(self.tokens[file], made[-1].undo)}
                made.pop()

    def rows(self) -> int:
        """Reviews and opinions, as a measure of memory. A table that several share counts once."""
        earlier = [one.before for made in list(self.revisions.values()) for one in list(made)]
        held = [*self.files.values(), *earlier]
        tables = {id(table): table for one in held for table in (one.reviews, one.records)}
        return sum(map(len, tables.values())) + (self.upload.rows() if self.upload else 0)
