"""Writing files so that a failure leaves the earlier ones as they were."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from absq_core.errors import InputError


def write_files(folder: Path, files: Mapping[str, bytes], *, stale: Iterable[str] = ()) -> None:
    """Write them all aside, and only then move them into place and remove the stale ones."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name in files:
            if (folder / name).is_dir():
                raise InputError(f"{folder / name} is a folder, so no file can be written there.")
        with TemporaryDirectory(dir=folder, prefix=".absq-") as aside:
            for number, content in enumerate(files.values()):
                Path(aside, str(number)).write_bytes(content)
            for number, name in enumerate(files):
                (folder / name).parent.mkdir(exist_ok=True)
                Path(aside, str(number)).replace(folder / name)
        for name in set(stale) - set(files):
            (folder / name).unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot write to {folder}: {error.strerror}. Choose another place."
        ) from error


def check_writable(folder: Path) -> None:
    """Fail before long work rather than after it, and leave nothing behind."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise InputError(f"{nearest} is a file, not a folder. Choose another place.")
    write_files(nearest, {})
