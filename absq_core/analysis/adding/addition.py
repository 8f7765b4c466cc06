"""The record of a file that was added to an analysis."""

from dataclasses import dataclass, field

from absq_core.readers.wording import counted


@dataclass(frozen=True)
class Before:
    """What it takes to undo an addition."""

    replaced: dict[str, bytes]  # the edited reviews' rows of each table, as Parquet
    skipped: dict[str, int]
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class Addition:
    name: str
    added: int
    already_there: int
    edited: int
    before: Before | None = field(default=None, repr=False)

    @property
    def summary(self) -> str:
        parts = [f"Added {counted(self.added, 'review')} from {self.name}"]
        if self.already_there:
            parts.append(f"skipped {self.already_there:,} already there")
        if self.edited:
            parts.append(f"replaced {self.edited:,} that had been edited")
        return "; ".join(parts) + "."


def last_change(additions: tuple[Addition, ...]) -> int:
    """The batch of the last file that brought or replaced a review; 0 if none did."""
    return max((n for n, one in enumerate(additions, 1) if one.added or one.edited), default=0)
