"""What a table or a chart was measured on, for whoever meets it away from its page."""

import re
import unicodedata
from dataclasses import dataclass

import pandas as pd
import plotly.graph_objects as go

from absq_core.analysis import Analysis
from absq_core.charts.style import with_scope
from absq_core.export.delimited import spreadsheet_csv
from absq_core.quantification.quantifiers import RECOMMENDED

_MOST_BYTES = 120
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Provenance:
    """Names and marks the downloads of one table or chart.

    `stored` is for the model's stored test results, which owe nothing to the analysis's reviews.
    `protocol` is how the samples were drawn, if any were.

    >>> origin = Provenance(analysis, protocol="shifted", stored=not analysis.can_evaluate)
    >>> Path(origin.file_name("errors", "csv")).write_bytes(origin.csv(evaluation.errors))
    """

    analysis: Analysis
    protocol: str = ""
    stored: bool = False

    @property
    def measured_on(self) -> str:
        profile = self.analysis.profile
        if self.stored:
            return f"stored test results of the {profile.name} model: {profile.manifest.tested_on}"
        return self.analysis.source.name

    def file_name(self, what: str, suffix: str) -> str:
        source = self.analysis.source
        parts = [source.name, " ".join(source.filters)] if source.filters else [source.name]
        if self.stored:
            parts = [f"{self.analysis.profile.name} model", "stored test results"]
        return file_name(*parts, f"{what} {self.protocol}", suffix=suffix)

    def marked(self, table: pd.DataFrame) -> pd.DataFrame:
        """The table with `protocol`, `measured_on`, `filter` and `checks`, where they apply."""
        protocol = {"protocol": self.protocol} if self.protocol else {}
        table = table.assign(**protocol, measured_on=self.measured_on)
        if self.stored:
            return table
        # Sampling evaluates the model alone.
        return with_scope_columns(table, self.analysis, uses_checks=not self.protocol)

    def csv(self, table: pd.DataFrame) -> bytes:
        return spreadsheet_csv(self.marked(table))

    def chart(self, chart: go.Figure) -> go.Figure:
        """The same chart, which now says under its title which filter and checks it has."""
        return chart if self.stored else with_scope(chart, self.analysis)


def with_scope_columns(
    table: pd.DataFrame, analysis: Analysis, *, uses_checks: bool = True
) -> pd.DataFrame:
    """With `filter` and `checks`, where there are any."""
    if filters := analysis.source.filters:
        table = table.assign(filter="; ".join(filters))
    if uses_checks and (note := analysis.checks_note):
        table = table.assign(checks=note)
        if "quantifier" in table:
            table["checks"] = table["checks"].where(table["quantifier"] == RECOMMENDED)
    return table


def file_name(*parts: str, suffix: str) -> str:
    """A name that is safe on any system: ("My reviews.csv", "report") gives My-reviews-report.html.

    The first part may be a file's name or path, whose folder and extension are dropped.
    """
    first = re.sub(r"^.*[/\\]|\.\w{1,5}$", "", parts[0], flags=re.DOTALL) if parts else ""
    words = [_words(part) for part in (first, *parts[1:])]
    # Each part is cut alone, so that a long first one cannot make two downloads share a name.
    room = _MOST_BYTES // len(words)
    cut = [word.encode()[:room].decode(errors="ignore").strip("-") for word in words]
    stem = "-".join(filter(None, cut)) or "absq"
    if _WINDOWS_DEVICES.fullmatch(stem):
        stem = f"absq-{stem}"
    return f"{stem}.{_words(suffix)}"


def _words(text: str) -> str:
    # Letters, their marks and digits, of any script.
    kept = (
        character if unicodedata.category(character)[0] in "LMN" or character == "_" else " "
        for character in unicodedata.normalize("NFKC", text)
    )
    return "-".join("".join(kept).split())
