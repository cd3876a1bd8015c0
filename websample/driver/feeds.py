"""Scrapy's CSV feed, made safe to open in a spreadsheet."""

from typing import Any

from scrapy.exporters import CsvItemExporter

from websample.files.output import csv_cell


class TextOnlyCsvExporter(CsvItemExporter):
    def serialize_field(self, field: Any, name: str, value: Any) -> Any:
        return csv_cell(value)
