"""Fetching and loading a pretrained transformer."""

import errno
import json
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import httpx2
import msgspec
from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache
from safetensors import SafetensorError
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor
from tqdm import tqdm

from absq_core.errors import ModelError
from absq_core.networks.transformer import Config, Transformer, plainly_named
from absq_core.progress import Progress, silent

_CONFIG = "config.json"
_WEIGHTS = "model.safetensors"
_FILES = (_CONFIG, "tokenizer.json", _WEIGHTS)
_ARCHITECTURES = ("bert", "roberta", "xlm-roberta", "camembert")
# Xet, which carries large files, raises RuntimeError whatever went wrong. A proxy's address that
# cannot be used raises ValueError, or ImportError if it is SOCKS.
_DOWNLOAD_ERRORS = (OSError, RuntimeError, ValueError, ImportError, httpx2.HTTPError)
_DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EACCES, errno.EROFS, errno.ENOTDIR)


def fetch(name: str, revision: str, progress: Progress = silent) -> Path:
    """The folder that holds a backbone. Once it is cached, the network is never asked again.

    `name` is a folder or a Hugging Face name, and `revision` a commit, branch or tag. A downloaded
    backbone's folder is named for its commit.
    """
    if (folder := Path(name)).is_dir():
        if missing := [file for file in _FILES if not (folder / file).is_file()]:
            raise ModelError(_lacks(name, missing[0]))
        _check_architecture(name, folder)
        return folder
    # The configuration comes first, so that the wrong kind of network costs no long download.
    folder = download(name, revision, [_CONFIG], progress, needed=_FILES)
    _check_architecture(name, folder)
    return download(name, folder.name, _FILES, progress)


def download(
    name: str,
    revision: str,
    files: Sequence[str],
    progress: Progress = silent,
    *,
    needed: Sequence[str] = (),
) -> Path:
    """The cached folder of these files of a Hugging Face model. Errors list `needed`, if given."""

    for file in files:
        try:
            path = try_to_load_from_cache(name, file, revision=revision)
            if not isinstance(path, str):
                bar = _bar_class(f"Downloading {name}", progress)
                path = hf_hub_download(name, file, revision=revision, tqdm_class=bar)
        except _DOWNLOAD_ERRORS as error:
            message = _refusal(error, name, revision, file) or (
                f"The language model {name} is not on this machine and could not be downloaded "
                f"from huggingface.co. {_remedy(error)}, or copy the Hugging Face cache from a "
                f"machine that has run: hf download {name} {' '.join(needed or files)} "
                f"--revision {revision}"
            )
            raise ModelError(message) from error
        folder = Path(str(path)).parents[file.count("/")]
        revision = folder.name  # a branch may move between one file and the next
    return folder


def _bar_class(stage: str, progress: Progress) -> type[tqdm]:
    """For one file. Xet makes two bars, of bytes fetched and written: the further one counts."""
    furthest = 0

    class Bar(tqdm):
        def __init__(self, *args: Any, total: int = 0, initial: int = 0, **kwargs: Any) -> None:
            super().__init__(total=total, initial=initial, disable=True)
            self.size = total  # Xet changes `total` as it goes

        def update(self, n: float | None = 1) -> None:
            nonlocal furthest
            self.n += n or 0
            furthest = max(furthest, min(int(self.n), self.size or int(self.n)))
            progress(stage, furthest, self.size or furthest)

    return Bar


def network(folder: Path) -> Transformer:
    try:
        config = msgspec.json.decode((folder / _CONFIG).read_bytes(), type=Config)
        stored = load_file(folder / _WEIGHTS)
        return Transformer(config, stored, _word_table(folder))
    except (OSError, KeyError, ValueError, RuntimeError, SafetensorError) as error:
        raise ModelError(_damaged(folder, error)) from error


@lru_cache(maxsize=3)
def _word_table(folder: Path) -> Tensor:
    """Shared, or each network would map the largest part of the file into memory anew."""
    return plainly_named(load_file(folder / _WEIGHTS))["embeddings.word_embeddings.weight"]


@lru_cache(maxsize=3)
def tokenizer(folder: Path) -> Tokenizer:
    """Shared, since a multilingual one takes a second and 300 MB. Leave its settings alone."""
    try:
        loaded = Tokenizer.from_file(str(folder / "tokenizer.json"))
    except Exception as error:  # tokenizers raises nothing narrower
        raise ModelError(_damaged(folder, error)) from error
    loaded.no_padding()
    return loaded


def _check_architecture(name: str, folder: Path) -> None:
    try:
        kind = json.loads((folder / _CONFIG).read_bytes())["model_type"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ModelError(_damaged(folder, error)) from error
    if kind not in _ARCHITECTURES:
        raise ModelError(
            f'The backbone {name} is a "{kind}" network, which absq cannot use. '
            f"Choose one of these kinds: {', '.join(_ARCHITECTURES)}."
        )


def _refusal(error: Exception, name: str, revision: str, file: str) -> str | None:
    """What to say where the connection is not at fault."""
    match error:
        case errors.GatedRepoError():
            return f"{name} is gated. Accept its terms on huggingface.co, then run: hf auth login"
        case errors.RepositoryNotFoundError() | errors.HFValidationError():
            return (
                f'The backbone "{name}" is neither a folder nor a public model on huggingface.co. '
                "Check its spelling or, if it is private, run: hf auth login"
            )
        case errors.RevisionNotFoundError():
            return f'{name} has no revision "{revision}". Give one of its commits, or "main".'
        case errors.RemoteEntryNotFoundError():
            return _lacks(name, file)
        case OSError() if error.errno in _DISK_ERRORS:
            return (
                f"The language model {name} could not be stored: {error.strerror}. "
                "Make room, or set HF_HOME to another folder."
            )
    return None


def _remedy(error: Exception) -> str:
    match error:
        case ImportError():
            return 'To go through your SOCKS proxy, run pip install "httpx2[socks]"'
        case RuntimeError():
            return (
                "The transfer was blocked or cut off. Try again with HF_HUB_DISABLE_XET=1, "
                "have your proxy allow *.hf.co"
            )
    return "Connect to the internet once, check your proxy's settings"


def _lacks(name: str, file: str) -> str:
    return f"The backbone {name} has no {file}. Choose one that has {', '.join(_FILES)}."


def _damaged(folder: Path, error: Exception) -> str:
    return f"The language model in {folder} cannot be read ({error}). Get a new copy of it."
