"""A file's name, bytes and text, from a path or an upload, and out of any archive."""

import gzip
import io
import re
import zipfile
import zlib
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path, PurePath

import chardet

from absq_core.errors import InputError
from absq_core.readers import limits
from absq_core.readers.wording import listed

ZIP, _GZIP = b"PK\x03\x04", b"\x1f\x8b"
# What a damaged archive raises depends on which byte is wrong.
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
# What spreadsheets write. Unrestricted, the library takes short files for old DOS or Mac ones.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-32", "cp874", "cp932", "cp949", "gb18030", "big5"),
    *(f"cp{page}" for page in range(1250, 1257)),
)
# The commonest gets this much more confidence, since a file of a few words fits several.
_HEAD_START: dict[str | None, float] = {"Windows-1252": 0.02}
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
        if self.given_encoding:
            return self.given_encoding
        # A few cut characters do not make it another encoding: decoding will name their line.
        kept = self.data.decode(errors="ignore")
        valid = len(kept.encode())
        if len(self.data) - valid <= valid - len(kept):
            return "UTF-8"
        guesses = chardet.detect_all(
            self.data, ignore_threshold=True, max_bytes=len(self.data), include_encodings=_ENCODINGS
        )
        best = max(guesses, key=lambda one: one["confidence"] + _HEAD_START.get(one["encoding"], 0))
        return (best["encoding"] or "UTF-8").removesuffix("-SIG")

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
