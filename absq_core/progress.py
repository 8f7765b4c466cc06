"""How long work reports on itself."""

from collections.abc import Callable

# Called with the stage's name, the work done and the work in all. It may raise, to cancel.
Progress = Callable[[str, int, int], None]


def silent(stage: str, done: int, total: int) -> None:
    """Report nothing."""
