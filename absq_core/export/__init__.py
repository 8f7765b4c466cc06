"""An analysis as files: CSV tables, an xlsx workbook and an HTML report. See docs/output.md."""

from absq_core.export.delimited import csv, spreadsheet_csv
from absq_core.export.document import report
from absq_core.export.folder import write
from absq_core.export.provenance import Provenance, file_name
from absq_core.export.sheets import workbook

__all__ = ["Provenance", "csv", "file_name", "report", "spreadsheet_csv", "workbook", "write"]
