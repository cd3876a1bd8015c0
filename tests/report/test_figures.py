import math
from xml.etree import ElementTree

import numpy as np
import pytest

from tests.report.results import AWKWARD
from websample.analyses.result import Bars, Drawing, Heatmap, Lines, Point, Series
from websample.report.figures import as_svg, caption

pytestmark = pytest.mark.filterwarnings("error")

COUNT = len(AWKWARD)
EACH_KIND = [
    Bars("t", AWKWARD, [Series(name, [0.1] * COUNT) for name in AWKWARD[:2]], "axis"),
    Lines("t", [Series(name, [1, 2], [0, 1]) for name in AWKWARD], "x", "y"),
    Heatmap("t", AWKWARD, AWKWARD, np.eye(COUNT).tolist(), "rows", "columns"),
    Drawing("t", [Point(name, 0, y, 1) for y, name in enumerate(AWKWARD)], [(0, 1)]),
]


def elements(chart, tag):
    return list(ElementTree.fromstring(as_svg(chart)).iterfind(f".//{{*}}{tag}"))


def texts(chart):
    return [element.text for element in elements(chart, "text")]


@pytest.mark.parametrize("chart", EACH_KIND, ids=lambda chart: type(chart).__name__)
def test_labels_stay_text(chart):
    found = texts(chart)
    assert {"=SUM(A1:A9)", "_hidden", "日本語 العربية"} <= set(found)
    assert any(text.startswith("$\\brok") for text in found)
    assert max(map(len, found)) < 60


def test_the_same_chart_gives_the_same_bytes():
    chart = Lines("t", [Series("a", [1, 2], [0, 1])], "x", "y")
    assert as_svg(chart) == as_svg(chart)


def test_many_bars_are_cut_and_the_caption_says_so():
    labels = [f"topic {number}" for number in range(482)]
    chart = Bars("Topics", labels, [Series("Share", [0.002] * 482)], "share")
    assert [text for text in texts(chart) if text.startswith("topic")] == labels[:24]
    assert caption(chart) == "Topics (the first 24 of 482)"


def test_a_million_points_make_a_small_file():
    x = np.arange(1, 1_000_001)
    chart = Lines("t", [Series("a", 1 / x, x, style="points")], "x", "y", log_x=True, log_y=True)
    assert len(as_svg(chart)) < 80_000


def test_series_differ_in_shape_as_well_as_colour():
    series = [Series(str(number), [number, 0], [0, 1]) for number in range(12)]
    shapes = {path.get("d") for path in elements(Lines("t", series, "x", "y"), "defs/{*}path")}
    assert len(shapes) >= 12


@pytest.mark.parametrize(
    "chart",
    [
        Lines("t", [Series("a", [0, 0], [0, 1])], "x", "y", log_x=True, log_y=True),
        Lines("t", [Series("a", [math.nan, 1], [1, 2], [None, 0], [None, math.inf])], "x", "y"),
        Lines("t", [Series("a", [5], [1]), Series("b", [], [])], "x", "y", log_x=True),
        Bars("t", ["a", "b"], [Series("s", [math.nan, 0], (), [0, 0], [1, math.inf])], "x"),
        Heatmap("t", ["a"], ["b", "c"], [[0, math.nan]], "x", "y"),
        Drawing("t", [Point("x", 3, 50, 0)], outlines=[[(0, 40), (9, 40), (9, 60)]]),
    ],
)
def test_degenerate_values_draw_without_warnings(chart):
    assert "x" in texts(chart)
