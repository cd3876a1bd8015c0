import csv
import io
import json
import math

import numpy as np
import pytest

from tests.report.results import Given
from websample.analyses.result import Bars, Column, Series, Table
from websample.errors import UserError
from websample.report import save_result
from websample.report.formats import as_csv, as_json, cell_text, file_names, grid, shorten


@pytest.mark.parametrize(
    ("cell", "kind", "text"),
    [
        (0.2449, "share", "24.5%"),
        (0, "share", "0.0%"),
        (0.0002, "share", "<0.1%"),
        (0.9998, "share", ">99.9%"),
        (1, "share", "100.0%"),
        (-0.00001, "share", "0.0%"),
        (1234567.4, "count", "1,234,567"),
        (np.int32(1200), "number", "1,200"),
        (np.float32(0.012345), "number", "0.0123"),
        (2.5, "number", "2.50"),
        (99.97, "number", "100"),
        (1999, "text", "1999"),
        (True, "text", "yes"),
        (None, "count", "–"),
        (math.nan, "share", "–"),
        (math.inf, "count", "–"),
        ("two\nlines", "text", "two lines"),
    ],
)
def test_cells(cell, kind, text):
    assert cell_text(cell, kind) == text


def test_low_and_high_join_and_empty_columns_go():
    columns = [Column(heading, "count") for heading in ("Pages", "Low", "High", "Unknown")]
    shown = grid(Table("Size", columns, [(5, 4, 6, None), (50, 40, math.inf, None)]))
    assert [column.heading for column in shown.columns] == ["Pages", "95% interval"]
    assert shown.rows == [["5", "4 to 6"], ["50", "40 or more"]]


def test_shortened_text_keeps_both_ends():
    assert shorten("Science/Biology/Mammals", 13) == "Scie…/Mammals"
    assert shorten("Science", 7) == "Science"


def test_csv_keeps_precision_and_disarms_formulas():
    rows = [("=1+1", -0.123456789), ("@cmd", math.nan), ('é, "x"', np.float64(2.5))]
    data = as_csv([Column("+heading"), Column("Value", "number")], rows)
    assert data.startswith(b"\xef\xbb\xbf")
    assert list(csv.reader(io.StringIO(data.decode("utf-8-sig")))) == [
        ["'+heading", "Value"],
        ["'=1+1", "-0.123456789"],
        ["'@cmd", ""],
        ['é, "x"', "2.5"],
    ]


def test_json_is_standard_whatever_the_numbers():
    values = [math.nan, np.int64(3), np.arange(4)[::2], {1: 0.5}]
    assert json.loads(as_json(Given(own_tables=values)))["own_tables"] == [
        None,
        3,
        [0, 2],
        {"1": 0.5},
    ]


def test_file_names_are_plain_and_distinct():
    titles = ["../Pages, by level", "Pages by level", "pages-by-level", "???"]
    assert file_names(titles, ".csv") == [
        "pages-by-level.csv",
        "pages-by-level-2.csv",
        "pages-by-level-3.csv",
        "untitled.csv",
    ]


def test_saving_writes_every_row_and_skips_blank_charts(tmp_path):
    table = Table("Shares", [Column("N", "count")], [[number] for number in range(500)])
    charts = [Bars("Shares", ["a"], [Series("s", [1])], "x"), Bars("Blank", [], [], "x")]
    paths = save_result(Given(own_tables=[table], own_charts=charts), tmp_path / "new/folder")
    assert [path.name for path in paths] == ["shares.csv", "shares.svg"]
    assert len(paths[0].read_text().splitlines()) == 501


def test_saving_refuses_a_file_as_its_folder(tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(UserError, match="is a file"):
        save_result(Given(), tmp_path / "notes")
    assert (tmp_path / "notes").read_text() == "mine"
