"""Values out to CSV and XLSX files, and back in from them."""

from fieldmark.review.spreadsheets.exporting import ExportReport, export_again, export_values
from fieldmark.review.spreadsheets.importing import ImportReport, import_values
from fieldmark.review.spreadsheets.notation import SpreadsheetError

__all__ = ["ExportReport", "ImportReport", "SpreadsheetError", "export_again", "export_values", "import_values"]
