"""A file's name, bytes and text, from a path or an upload, and out of any archive."""

import gzip
import io
import math
import re
import zipfile
import zlib
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path, PurePath

import charset_normalizer

from absq_core.errors import InputError
from absq_core.readers import limits
from absq_core.readers.wording import listed

ZIP, _GZIP = b"PK\x03\x04", b"\x1f\x8b"
# What a damaged archive raises depends on which byte is wrong.
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
# Unrestricted, the library takes Western European files for Central European ones.
_ENCODINGS = {"utf_8": "UTF-8", "utf_32": "UTF-32", "utf_16": "UTF-16", "cp1252": "Windows-1252"}
_GARBLED = 0.2  # the library's own threshold on its measure of mess
_ASCII_RUN = re.compile(rb"[\0-\x7f][\0-\x7f]{19,}")  # so written, other bytes are skipped fast
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_OTHER_DOCUMENTS = {
    "a PDF": rb"%PDF",
    "a rich-text document": rb"\{\\rtf",
    "a web page": rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html|table)\b",
}
_CODE_FENCE = re.compile(r"\s*```\w*\n(.*\n)```\s*", re.DOTALL)


class EncodingNeeded(InputError):
    """Only the user can say which encoding the file is in."""


@dataclass(frozen=True)
class InputFile:
    name: str
    data: bytes
    suffix: str
    given_encoding: str | None = None

    @cached_property
    def encoding(self) -> str:
        """UTF-8 where none fits, since decoding as that finds the line at fault."""
        if self.given_encoding:
            return self.given_encoding
        # ASCII tells nothing, and would dilute the rest. Cuts in fours keep UTF-32 in step.
        telling = _ASCII_RUN.sub(lambda run: run[0][:8] + run[0][-8 - len(run[0]) % 4 :], self.data)
        # The library's threshold and order would put "â‚¬9" before "€9", and refuse emoji.
        matches = charset_normalizer.from_bytes(
            telling, cp_isolation=list(_ENCODINGS), threshold=math.inf, preemptive_behaviour=False
        )
        # The measure is a ratio, and too harsh on a few words such as "Thé, Café, Été".
        most = _GARBLED * max(1, 64 / (len(telling) + 1))
        fit = {one.encoding for one in matches if one.encoding != "cp1252" or one.chaos < most}
        return next((name for codec, name in _ENCODINGS.items() if codec in fit), "UTF-8")

    @cached_property
    def text(self) -> str:
        """The content, with every line end a line feed."""
        for kind, opening in _OTHER_DOCUMENTS.items():
            if re.match(opening, self.data):
                raise InputError(f"{self.name} is {kind}. Export it as CSV, xlsx or JSON instead.")
        try:
            start = self.data[:4096].decode(self.encoding, errors="replace")
            if len(_CONTROL_CHARACTER.findall(start)) > 4 + len(start) / 20:
                raise EncodingNeeded(
                    f'{self.name} is not text, nor a workbook. Save it as "CSV UTF-8".'
                )
            text = self.data.decode(self.encoding)
        except UnicodeDecodeError as error:
            raise EncodingNeeded(
                f"{self.name} is not text in {self.encoding}: line "
                f"{len(self.data[: error.start + 1].splitlines())} has a character of another "
                'encoding, or one that was cut in half. Save it as "CSV UTF-8", mend that line, '
                "or choose its encoding.",
                option="--encoding",
            ) from None
        except (LookupError, UnicodeError):
            raise EncodingNeeded(
                f'"{self.encoding}" is not an encoding. Name one such as UTF-8 or Windows-1250.'
            ) from None
        text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "").lstrip("\ufeff")
        fenced = _CODE_FENCE.fullmatch(text)
        return fenced[1] if fenced else text


def load(source: str | Path | bytes, name: str | None, encoding: str | None = None) -> InputFile:
    if isinstance(source, bytes):
        name, data = name or "The upload", source
        limits.check_size(name, len(data))
    else:
        name = name or Path(source).name
        data = _bytes_at(Path(source), name)
    try:
        return _unpacked(InputFile(name, data, PurePath(name).suffix.lower(), encoding))
    except DAMAGE:
        raise InputError(
            f"{name} is a damaged or cut-off archive or workbook, or has a password. "
            "Download or save it again, without one."
        ) from None


def _bytes_at(path: Path, name: str) -> bytes:
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Name one review file in it.")
        limits.check_size(name, path.stat().st_size)
        return path.read_bytes()
    except FileNotFoundError:
        raise InputError(f"There is no file {path}. Check the path.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror}.") from None


def _unpacked(file: InputFile) -> InputFile:
    """The one file in a gzip or ZIP archive. A workbook is a ZIP archive too, and stays one."""
    if file.data.startswith(_GZIP):
        with gzip.open(io.BytesIO(file.data)) as packed:
            # Seeking keeps nothing, and the size that gzip states wraps round at 4 GB.
            limits.check_unpacked(file.name, packed.seek(limits.MAX_UNPACKED_BYTES + 1))
            packed.seek(0)
            inner = file.name.lower().removesuffix(".gz")
            return replace(file, data=packed.read(), suffix=PurePath(inner).suffix)
    if not file.data.startswith(ZIP):
        return file
    with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
        members = archive.namelist()
        if "analysis.json" in members:
            raise InputError(
                f"{file.name} is a saved analysis, not a file of reviews. Open it with "
                "absq analyze, in the dashboard or with absq.load."
            )
        if "[Content_Types].xml" in members or "mimetype" in members:
            return file
        inside = [one for one in members if not re.search(r"(?i)(^|/)(\.|readme|licen)|/$", one)]
        if len(inside) != 1:
            raise InputError(
                f"{file.name} holds {listed(inside) or 'nothing'}, not one file of reviews. "
                "Unpack it, and choose one."
            )
        size = archive.getinfo(inside[0]).file_size
        limits.check_unpacked(file.name, size)
        with archive.open(inside[0]) as member:
            return replace(file, data=member.read(size), suffix=PurePath(inside[0]).suffix.lower())
