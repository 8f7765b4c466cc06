"""Mistakes in a command's options, caught before any long work or any writing."""

from argparse import Namespace
from collections.abc import Collection
from pathlib import Path

import pandas as pd

from absq_core.cli.terminal import tell
from absq_core.corpus import Columns
from absq_core.errors import InputError
from absq_core.files import check_writable, real

_READING_OPTIONS = ("text_column", "id_column", "rating_column", "date_order", "encoding")


def check_out(options: Namespace, names: Collection[str]) -> None:
    """Before the run, of the files that it will write."""
    from absq_core.export.ownership import EARLIER, check_output, unrecorded

    check_writable(options.out)
    check_inputs(options, names)
    check_output(options.out, names, overwrite=options.overwrite)
    if unrecorded(options.out, names):
        tell([f"The output in {options.out} may have been edited, so a copy goes to {EARLIER}."])


def check_inputs(options: Namespace, names: Collection[str]) -> None:
    outputs = [real(options.out / name) for name in names]
    given = vars(options)
    sheets = [file for name in ("add", "checks") for file in given.get(name) or ()]
    for file in filter(None, (given.get("file"), given.get("categories"), *sheets)):
        if real(Path(file)) in outputs:
            raise InputError(f"The output would replace {file} itself. Choose another --out.")


def check_breakdowns(options: Namespace, fields: pd.DataFrame, dates: pd.Series | None) -> None:
    from absq_core.analysis.grouping import find_column

    if options.group_by:
        find_column(options.group_by, fields.columns, options.file.name)
    if (options.date_column or options.period) and (dates is None or dates.isna().all()):
        raise InputError(
            f"{options.file.name} has no dates for a trend. Name their column with --date-column."
        )


def check_saved_input(options: Namespace, columns: Columns) -> None:
    """A saved analysis has been read and run already, so options for those steps cannot apply."""
    given = [name for name in ("model", "ignore_labels", *_READING_OPTIONS) if vars(options)[name]]
    if options.extractor != "default":
        given.append("extractor")
    if options.date_column and options.date_column.casefold() != (columns.date or "").casefold():
        given.append("date_column")
    if options.add:  # these then say where the model is, and how to read the added file
        given = [name for name in given if name in ("ignore_labels", "extractor")]
    if given:
        raise InputError(
            f"{options.file.name} is a saved analysis, which --{given[0].replace('_', '-')} "
            "cannot change. Leave that out, or analyse the reviews again."
        )
