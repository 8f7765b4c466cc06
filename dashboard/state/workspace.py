"""One user's analyses, and whatever else a reload must find again by the token in the address."""

import threading
from collections import deque
from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import streamlit as st
from cachetools import LRUCache

from absq_core.analysis import Analysis, saved
from absq_core.runs import Run, rows_held
from state.link_store import LinkStore, new_token
from state.pending_upload import Upload
from state.revision import Kind, Revision

SAMPLE = Path(__file__).parents[1] / "sample" / "synthetic_reviews.absq"
SAMPLE_NOTICE = "These reviews are a sample: synthetic, and model-labelled."
# Keys of `Work.files`. Any other is the name of an extractor on trial.
MAIN, SECOND = "main", "second"
_MOST_UNDOS = 20

T = TypeVar("T")


Change = Callable[[Analysis], Analysis]
_EDITING = threading.Lock()


class Task(NamedTuple):
    run: Run
    finish: Callable[[Any], None]  # takes in the run's result
    ends_on: str  # the page that then shows it


@dataclass
class Work:
    """Shared by every tab that has its token, so that none overwrites another's revisions."""

    files: dict[str, Analysis]  # replaced on a change and never altered, which `memo` relies on
    token: str = ""  # none while there is nothing of the user's to keep
    upload: Upload | None = None
    task: Task | None = None
    revisions: dict[tuple[str, Kind], deque[Revision]] = field(default_factory=dict)
    choices: dict[str, Any] = field(default_factory=dict)

    @property
    def analysis(self) -> Analysis:
        return self.files[MAIN]

    def edit(self, kind: Kind, what: str, change: Change, file: str = MAIN) -> None:
        """Apply `change` to the analysis as it now is, under a lock. Any thread may call this."""
        with _EDITING:
            before = self.files[file]
            self.files = self.files | {file: change(before)}
            made = self.revisions.setdefault((file, kind), deque(maxlen=_MOST_UNDOS))
            made.append(Revision(kind, what, before, self.files[file]))

    def undoable(self, kind: Kind, file: str = MAIN) -> str | None:
        made = self.revisions.get((file, kind))
        return made[-1].what if made and made[-1].can_undo(self.files[file]) else None

    def undo(self, kind: Kind, file: str = MAIN) -> None:
        with _EDITING:
            if self.undoable(kind, file):
                last = self.revisions[file, kind].pop()
                self.files = self.files | {file: last.undo(self.files[file])}

    def rows(self) -> int:
        earlier = [revision.before for made in self.revisions.values() for revision in made]
        uncollected = self.task.run.results() if self.task else []
        held = rows_held([*self.files.values(), *earlier, *uncollected])
        return held + (self.upload.rows() if self.upload else 0)


_STORE: LinkStore[Work] = LinkStore(Work.rows)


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


def enter(token: str) -> None:
    """Begin a run of the script. A new session takes up the work that its address names."""
    if "work" not in st.session_state:
        found = _STORE.get(token)
        st.session_state["work"] = found or Work({MAIN: _sample()})
        st.session_state["came for lost work"] = bool(token and not found)
    if current().token:
        keep(current())


def keep(work: Work) -> None:
    """Store it as it now is: weighed again, and with its link's hours starting anew."""
    _STORE.put(work.token, work)


def current() -> Work:
    return st.session_state["work"]


def is_sample() -> bool:
    return current().analysis is _sample()


def is_lost() -> bool:
    """Whether the address named work that is gone, and nothing has taken its place yet."""
    return st.session_state["came for lost work"] and not current().token


def make_private() -> Work:
    """Call this before a file of the user's comes in: others may know the old token."""
    work = current()
    revisions = {key: made.copy() for key, made in work.revisions.items()}
    own = replace(work, token=new_token(), revisions=revisions, choices=dict(work.choices))
    st.session_state["work"] = own
    keep(own)
    return own


def take_in(files: dict[str, Analysis], instead_of: Collection[str] = ()) -> None:
    """Hold these beside the main analysis or, if there is a new one among them, start afresh."""
    work = current()
    gone = set(work.files) if MAIN in files else {*files, *instead_of}
    work.files = {name: one for name, one in work.files.items() if name not in gone} | files
    work.revisions = {key: made for key, made in work.revisions.items() if key[0] not in gone}
    if MAIN in files:
        work.choices = {}


def edit(kind: Kind, what: str, change: Change, file: str = MAIN) -> bool:
    """`Work.edit` for a page. False if it could not be stored, which the page's top then says."""
    work = current() if current().token else make_private()
    work.edit(kind, what, change, file)
    return True


def undo(kind: Kind, file: str = MAIN) -> None:
    current().undo(kind, file)


def memo(key: Hashable, compute: Callable[[], T]) -> T:
    """Until an analysis changes. Per session, since Streamlit's caches are shared between users."""
    files, results = st.session_state.get("memo", (None, None))
    if files is not current().files:
        results = LRUCache(128)
        st.session_state["memo"] = current().files, results
    if key not in results:
        results[key] = compute()
    return results[key]
