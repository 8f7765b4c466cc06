"""absq check, and the sheets that absq analyze takes back."""

from argparse import Namespace

import absq_core as absq
from absq_core.cli.terminal import tell
from absq_core.errors import InputError
from absq_core.readers.wording import counted

_TO_FILL_IN = {
    "opinion": "checked_sentiment with positive, neutral, negative or none, and checked_category "
    "only to change it",
    "review": "checked_complaints with every category that the review complains of, joined by ; "
    "or with none",
}


def write_sheet(options: Namespace) -> None:
    from absq_core.analysis.saved import is_saved
    from absq_core.export.ownership import write_output

    if options.file.is_file() and not is_saved(options.file):
        raise InputError(
            f"{options.file.name} is not a saved analysis. Make one with: "
            f"absq analyze {options.file} --out DIR --save FILE.absq"
        )
    _check_destination(options)
    sheet = absq.load(options.file).check_sheet(options.count, options.seed, unit=options.unit)
    if sheet.empty:
        raise InputError(f"{options.file.name} has no unchecked {options.unit}.")
    write_output(options.out.parent, {options.out.name: absq.export.spreadsheet_csv(sheet)})
    tell(
        [
            f"Wrote {counted(len(sheet), options.unit)} to {options.out}. From the top down, fill "
            f"in {_TO_FILL_IN[options.unit]}. Then: absq analyze {options.file} "
            f"--checks {options.out} --out DIR --save {options.file}"
        ]
    )


def with_sheets(analysis: "absq.Analysis", options: Namespace) -> "absq.Analysis":
    for path in options.checks or ():
        analysis = analysis.with_checks(path)
    if options.checks and not analysis.check_count:
        tell(["No row has its answer filled in, so nothing was corrected."], "Warning: ")
    elif options.checks and not options.save:
        tell([f"{options.file.name} is unchanged. To keep the checks, add --save {options.file}."])
    return analysis


def _check_destination(options: Namespace) -> None:
    from absq_core.export.ownership import users_files

    out = options.out
    if out.suffix.lower() != ".csv":
        raise InputError(
            "The sheet is a CSV file, so give it a name such as sheet.csv.", option="--out"
        )
    if users_files(out.parent, [out.name]):
        raise InputError(
            f"{out} holds answers or other work of yours, which would be lost. Choose another name."
        )
