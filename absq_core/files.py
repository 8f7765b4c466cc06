"""Writing files so that a failure leaves the earlier ones as they were."""

import logging
import os
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from uuid import uuid4

from absq_core.errors import InputError

_log = logging.getLogger(__name__)
_ASIDE = ".absq-"
_held: ContextVar[frozenset[Path]] = ContextVar("locked folders", default=frozenset())


def write_files(folder: Path, files: Mapping[str, bytes], *, stale: Iterable[str] = ()) -> None:
    """Write them all aside, and only then move them into place and remove the stale ones.

    If one cannot be replaced, none is. A kill leaves the first file, old or new, and of the others
    only those of the same run. A replaced file keeps its permissions, and a link its place.
    """
    new = {real(folder / name): content for name, content in files.items()}
    gone = [path for name in stale if (path := real(folder) / name) not in new]
    with _reporting(folder), ExitStack() as stack:
        parents = sorted({path.parent for path in (*new, *gone)} or {real(folder)})
        asides = {parent: stack.enter_context(_aside(parent)) for parent in parents}
        for path in new:
            check_replaceable(path)
        spares = {path: asides[path.parent] / str(n) for n, path in enumerate((*new, *gone))}
        for path, content in new.items():
            _write(spares[path], content, like=path)
        _swap(list(new), spares)
    for name in files:
        _log.info("Wrote %s", folder / name)


def check_writable(folder: Path) -> None:
    """Fail before long work rather than after it, and leave nothing behind."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise InputError(f"{nearest} is a file, not a folder. Choose another place.")
    write_files(nearest, {})


def check_replaceable(path: Path) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder, so no file can be written there.")
    if os.path.lexists(real(path)) and not path.is_file():
        raise InputError(f"{path} is no ordinary file. Choose another name.")
    # The mode too, since an administrator has access to everything.
    if path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise InputError(f"{path} is read-only. Make it writable, or choose another name.")


def real(path: Path) -> Path:
    """With links followed. `Path.resolve` raises where they form a loop."""
    return Path(os.path.realpath(path))


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other threads and processes of absq from writing there. It may be nested."""
    folder = real(folder)
    with _reporting(folder), ExitStack() as stack:
        if folder not in _held.get():
            folder.mkdir(parents=True, exist_ok=True)
            _lock(folder, stack)
            stack.callback(_held.reset, _held.set(_held.get() | {folder}))
        yield


def _lock(folder: Path, until: ExitStack) -> None:
    if sys.platform == "win32":
        from filelock import FileLock

        until.enter_context(FileLock(folder / ".absq.lock"))
    else:  # where filelock would leave its file behind, and the folder itself can be locked
        import fcntl

        descriptor = os.open(folder, os.O_RDONLY)
        until.callback(os.close, descriptor)
        with suppress(OSError):  # some network drives have no locks
            fcntl.flock(descriptor, fcntl.LOCK_EX)


@contextmanager
def _aside(folder: Path) -> Iterator[Path]:
    # Not tempfile's: its folders are private, and on Windows files stay so when moved out.
    aside = folder / f"{_ASIDE}{uuid4().hex[:12]}"
    with locked(folder):
        # Under the lock, any other is what a killed run left.
        for leftover in folder.glob(_ASIDE + "[0-9a-f]" * 12):
            shutil.rmtree(leftover, ignore_errors=True)
        aside.mkdir()
        try:
            yield aside
        finally:
            shutil.rmtree(aside, ignore_errors=True)


@contextmanager
def _reporting(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Cannot write to {folder}: {error.strerror}. Choose another place."
        ) from error


def _write(path: Path, content: bytes, like: Path) -> None:
    old = like.stat() if like.exists() else None
    path.touch(0o600 if old else 0o666)
    if old:
        if sys.platform != "win32":
            with suppress(OSError):  # only an administrator may give a file away
                os.chown(path, old.st_uid if os.geteuid() == 0 else -1, old.st_gid)
        with suppress(OSError):  # a memory stick has no permissions
            path.chmod(stat.S_IMODE(old.st_mode))
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())  # or a power cut could keep the new name and lose its content


def _swap(new: list[Path], spares: Mapping[Path, Path]) -> None:
    """Every old file leaves before a new one comes. The first is replaced, so is never missing."""
    olds = {path: spare.with_suffix(".old") for path, spare in spares.items() if path.exists()}
    try:
        for path, old in olds.items():
            if path not in new[:1]:
                path.replace(old)
            elif len(spares) > 1:
                Path(shutil.copy2(path, old.with_suffix(".copy"))).replace(old)
        for path in new:
            spares[path].replace(path)
    except BaseException as error:
        arrived = [one for one in new if not spares[one].exists()]
        for one in arrived:
            if one not in olds:
                one.unlink()
        for one, old in olds.items():
            if old.exists() and (one in arrived or not one.exists()):
                old.replace(one)
        if isinstance(error, PermissionError):
            raise InputError(
                f"{path} cannot be replaced, so nothing was changed. If it is open in Excel "
                "or another program, close it and try again."
            ) from error
        raise
