"""Results for people: in the terminal, as CSV and SVG files, and as one HTML page."""

from websample.report.saving import save_result, write_report

__all__ = ["save_result", "write_report"]
