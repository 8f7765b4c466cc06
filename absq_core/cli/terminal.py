"""Progress and notices, on standard error."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from absq_core.progress import Progress

_COUNT = "{desc}: {percentage:3.0f}%|{bar:24}| {n:,}/{total:,}"
_TIMED = _COUNT + ", {remaining} left"


def print_any_script() -> None:
    """Windows gives redirected output its old code page, which has no "Łódź"."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """One bar for each stage in turn. A log file gets a line now and then rather than a stream."""
    bar: tqdm | None = None

    def show(stage: str, done: int, total: int) -> None:
        nonlocal bar
        if bar is None or (bar.desc, bar.total) != (stage, total) or done < bar.n:
            if bar is not None:
                bar.close()
            interval = 0.2 if sys.stderr.isatty() else 10
            bar = tqdm(
                desc=stage,
                total=total,
                initial=done,
                bar_format=_COUNT,
                mininterval=interval,
                smoothing=0.02,
            )
        # Until some of the work has been timed, tqdm would say "? left".
        bar.bar_format = _TIMED if bar.initial < done < total else _COUNT
        bar.update(done - bar.n)
        if done >= total:
            bar.close()

    try:
        yield show
    finally:
        if bar is not None:
            bar.close()


def tell(*lines: str) -> None:
    for line in lines:
        print(line, file=sys.stderr)


def warn(*lines: str) -> None:
    tell(*(f"Warning: {line}" for line in lines))
