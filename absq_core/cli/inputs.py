"""The files and the model that a command's options name, checked before any long work."""

from argparse import Namespace
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, Any

import absq_core as absq
from absq_core.cli.terminal import tell
from absq_core.errors import InputError
from absq_core.files import check_writable, real
from absq_core.readers import unread_note

if TYPE_CHECKING:
    from absq_core.inference.model import Model


def reading_choices(options: Namespace) -> dict[str, Any]:
    return {
        "text_columns": options.text_column,
        "id_column": options.id_column,
        "date_column": options.date_column,
        "rating_column": options.rating_column,
        "day_first": options.date_order and options.date_order == "day-first",
        "encoding": options.encoding,
    }


def tell_how_read(corpus: "absq.Corpus") -> None:
    if corpus.encoding not in (None, "UTF-8"):
        tell(f"{corpus.name} was read as {corpus.encoding}. --encoding names another.")
    for note in unread_note(corpus):
        tell(f"{note} --text-column names the columns to read.")


def read_input(options: Namespace) -> "absq.Corpus":
    corpus = absq.read(options.file, **reading_choices(options))
    tell_how_read(corpus)
    if corpus.columns.day_first is not None and not options.date_order:
        other = "month" if corpus.columns.day_first else "day"
        tell(f"If the dates are written {other} first, add --date-order {other}-first.")
    return corpus


def choose_model(options: Namespace, corpus: "absq.Corpus") -> tuple["Model", list[str]]:
    """The model, and what to say of the choice once the command is known to be sound."""
    from absq_core.models.choice import AUTO, Fit

    name, why = options.model or AUTO, []
    if name == AUTO:
        name, reason = Fit.of(corpus).choice(getattr(options, "extractor", "default"))
        why = [f"Model: {name}. {reason}"]
    return absq.load_model(name, device=options.device, precision=options.precision), why


def check_out(options: Namespace, names: Collection[str]) -> None:
    """Before the run, of the files that it will write."""
    from absq_core.export.ownership import EARLIER, check_output, unrecorded

    check_writable(options.out)
    check_inputs(options, names)
    check_output(options.out, names, overwrite=options.overwrite)
    if unrecorded(options.out, names):
        tell(f"The output in {options.out} may have been edited, so a copy goes to {EARLIER}.")


def check_inputs(options: Namespace, names: Collection[str]) -> None:
    outputs = [real(options.out / name) for name in names]
    given = vars(options)
    sheets = [file for name in ("add", "checks") for file in given.get(name) or ()]
    for file in filter(None, (given.get("file"), given.get("categories"), *sheets)):
        if real(Path(file)) in outputs:
            raise InputError(f"The output would replace {file} itself. Choose another --out.")
