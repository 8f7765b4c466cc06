"""An edit that was made, and how to take it back without touching any other."""

from dataclasses import fields, replace
from typing import Literal, NamedTuple

from absq_core.analysis import Analysis
from absq_core.errors import InputError

Kind = Literal["checks", "categories", "addition"]
_PARTS = [part.name for part in fields(Analysis)]


class Revision(NamedTuple):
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
