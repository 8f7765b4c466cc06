"""The file and the model that a command's options name."""

from argparse import Namespace
from typing import TYPE_CHECKING, Any

import absq_core as absq
from absq_core.cli.terminal import tell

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
    from absq_core.readers import unread_note

    if corpus.encoding not in (None, "UTF-8"):
        tell([f"{corpus.name} was read as {corpus.encoding}. --encoding names another."])
    tell([f"{note} --text-column names the columns to read." for note in unread_note(corpus)])


def read_input(options: Namespace) -> "absq.Corpus":
    corpus = absq.read(options.file, **reading_choices(options))
    tell_how_read(corpus)
    if corpus.columns.day_first is not None and not options.date_order:
        other = "month" if corpus.columns.day_first else "day"
        tell([f"If the dates are written {other} first, add --date-order {other}-first."])
    return corpus


def choose_model(options: Namespace, corpus: "absq.Corpus") -> tuple["Model", list[str]]:
    """The model, and what to say of the choice once the command is known to be sound."""
    from absq_core.models.choice import AUTO, Fit

    name, why = options.model or AUTO, []
    if name == AUTO:
        name, reason = Fit.of(corpus).choice(getattr(options, "extractor", "default"))
        why = [f"Model: {name}. {reason}"]
    return absq.load_model(name, device=options.device, precision=options.precision), why
