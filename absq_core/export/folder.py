"""Everything that `absq analyze` writes."""

from pathlib import Path

from absq_core.analysis import Analysis
from absq_core.analysis.checks.opinion_sheet import labelled_table
from absq_core.categories.lists import as_table
from absq_core.export.contents import Contents
from absq_core.export.delimited import csv, spreadsheet_csv
from absq_core.export.document import render
from absq_core.export.ownership import write_output
from absq_core.export.provenance import Provenance, with_scope_columns
from absq_core.export.sheets import build
from absq_core.insights.conclusions.finding import Finding

# A sheet is slow to write, and opinions.csv lies beside it with them all.
_WORKBOOK_OPINIONS = 5000
# Each row of these says for itself whether it was checked.
_ROW_BY_ROW = ("review_categories.csv", "opinions.csv", "checks.csv")
# Not "categories.csv", which is what people will have called the list that they edited.
PROPOSAL = "discovered_categories.csv"
ALWAYS = (
    "prevalence.csv",
    "complaints.csv",
    "review_categories.csv",
    "themes.csv",
    "opinions.csv",
    "report.html",
    "workbook.xlsx",
)


def write(
    analysis: Analysis,
    folder: str | Path,
    *,
    group_by: str | None = None,
    period: str | None = None,
    trend: bool = False,
    overwrite: bool = False,
) -> list[Finding]:
    """Write the tables, the report and the workbook, all or none, and return the findings.

    `group_by` adds groups.csv, and `trend` or a `period` adds trend.csv. A file in the way
    that absq did not write, or that has been changed, is an error unless `overwrite` is given.

    >>> write(analysis, "results", group_by="branch")
    """
    trend = trend or period is not None
    contents = Contents(analysis, group_by, period, whole_groups=bool(group_by), whole_trend=trend)
    tables = {
        "groups.csv": contents.groups if group_by else None,
        "trend.csv": contents.trend if trend else None,
        "prevalence.csv": analysis.prevalence,
        "complaints.csv": contents.all_complaints,
        "review_categories.csv": analysis.review_categories,
        "themes.csv": analysis.themes,
        "opinions.csv": analysis.opinions,
        "checks.csv": labelled_table(analysis) if len(analysis.checks) else None,
        "errors.csv": Provenance(analysis).marked(analysis.errors) if analysis.has_truth else None,
    }
    files = {
        name: csv(with_scope_columns(table, analysis, uses_checks=name not in _ROW_BY_ROW))
        for name, table in tables.items()
        if table is not None
    }
    files["report.html"] = render(contents).encode(errors="replace")
    files["workbook.xlsx"] = build(contents, _WORKBOOK_OPINIONS)
    if has_proposal(analysis):
        files[PROPOSAL] = spreadsheet_csv(as_table(analysis.scheme))
    write_output(Path(folder), files, stale=tables, overwrite=overwrite)
    return contents.findings


def has_proposal(analysis: Analysis) -> bool:
    return analysis.scheme.kind == "discovered" and bool(analysis.scheme.examples)
