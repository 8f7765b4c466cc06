"""absq analyze --categories."""

from argparse import Namespace

from absq_core.analysis import Analysis
from absq_core.analysis.filing import Choice, choice_of, file_under
from absq_core.categories.lists import as_table
from absq_core.cli.terminal import progress_bars, tell
from absq_core.export import spreadsheet_csv
from absq_core.files import write_files
from absq_core.inference.meanings import Meanings

# Not "categories.csv", which is what people will have called the list that they edited.
PROPOSAL = "discovered_categories.csv"


def chosen(options: Namespace) -> Choice | None:
    return None if options.categories is None else choice_of(options.categories)


def refiled(analysis: Analysis, choice: Choice | None, options: Namespace) -> Analysis:
    if choice is None:
        return analysis
    with progress_bars() as progress:
        meanings = Meanings(options.device, options.precision, not options.no_cache, progress)
        return file_under(analysis, choice, meanings)


def write_proposal(analysis: Analysis, options: Namespace) -> None:
    if analysis.scheme.kind == "discovered" and analysis.scheme.examples:
        write_files(options.out, {PROPOSAL: spreadsheet_csv(as_table(analysis.scheme))})
        tell([f"To change the categories, edit a copy of {PROPOSAL} and give it to --categories."])
