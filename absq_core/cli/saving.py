"""absq analyze --save, which replaces no work of the user's, or of another command."""

from argparse import Namespace
from pathlib import Path

from absq_core.analysis import Analysis, saved
from absq_core.analysis.adding.addition import last_change
from absq_core.analysis.filing import Choice
from absq_core.categories.scheme import Scheme, listed_scheme
from absq_core.errors import InputError
from absq_core.export.ownership import fingerprint
from absq_core.files import check_replaceable, check_writable, locked, real
from absq_core.readers.wording import counted, joined


class ChangedError(InputError):
    """The saved analysis that a command was changing is no longer the one that it opened."""


def users_work(analysis: Analysis, given: Choice | None = None) -> list[str]:
    """In words, what analysing its file again would lose. `given` categories are in a file too."""
    work = [counted(analysis.check_count, "check")] if analysis.check_count else []
    if analysis.scheme.kind == "own" and not _is_as_given(analysis.scheme, given):
        work.append("your own categories")
    if analysis.problem_names:
        work.append("your edits of problems")
    if last_change(analysis.source.additions):
        work.append("added reviews")
    return work


def _is_as_given(scheme: Scheme, given: Choice | None) -> bool:
    return isinstance(given, dict) and scheme.examples == listed_scheme("own", given, {}).examples


class Destination:
    """The file of --save. Making one checks it, and so comes before the run."""

    def __init__(self, options: Namespace, given: Choice | None) -> None:
        self._path: Path = options.save
        self._given = given
        path = self._path
        check_writable(real(path).parent)
        if path.is_dir() or real(path) == real(options.out):
            raise InputError(f"--save needs a file's name, such as {path / 'reviews.absq'}.")
        check_replaceable(path)
        if path.exists() and not saved.is_saved(path):
            raise InputError(f"{path} exists and is no saved analysis. Choose another name.")
        self._seen = fingerprint(path)
        self.is_input = path.exists() and options.file.exists() and path.samefile(options.file)
        if not (self.is_input or options.overwrite):
            self._check_holds_no_work()

    def save(self, analysis: Analysis) -> None:
        with locked(real(self._path).parent):
            if fingerprint(self._path) != self._seen:
                if self.is_input:
                    raise ChangedError(
                        f"Another command changed {self._path} while this one ran, so nothing "
                        "was saved."
                    )
                self._check_holds_no_work()
            saved.save(analysis, self._path)

    def _check_holds_no_work(self) -> None:
        path = self._path
        if not path.exists() or not path.stat().st_size:
            return
        try:
            work = users_work(saved.load(path), self._given)
        except InputError as error:
            raise InputError(
                f"{path} cannot be opened, so it may hold work that would be lost. "
                "Choose another name, or overwrite it.",
                option="--overwrite",
            ) from error
        if work:
            raise InputError(
                f"{path} holds {joined(work)}, which would be lost. To carry on with it, analyse "
                f"{path.name} itself. Otherwise choose another name, or overwrite it.",
                option="--overwrite",
            )
