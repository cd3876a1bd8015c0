"""Charts as SVG. Series differ in marker or hatching as well as colour, so grey print works."""

import io
import textwrap
import warnings
from collections.abc import Sequence
from itertools import cycle
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from websample.analyses.result import Bars, Chart, Drawing, Heatmap, Lines, Series
from websample.report.formats import one_line, shorten

WIDTH = 4.8  # inches: the text stays legible at the width of a phone or of a journal's column
MOST_BARS = 24
MOST_CELLS = 24
MOST_NUMBERED_CELLS = 7
MOST_POINTS = 400
MOST_LABELS = 30

# Okabe and Ito's palette, without its yellow, which is faint on white.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#222222"]
MARKERS = "os^DvPX<>*hd"
DASHES: list[Any] = ["--", ":", "-.", (0, (8, 2)), (0, (4, 1, 1, 1, 1, 1))]
HATCHES = ["", "////", "....", "xxxx", "\\\\\\\\", "||||", "oo"]
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
STYLE: dict[Any, Any] = {
    "font.size": 9.5,
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "svg.fonttype": "none",  # text stays text: searchable, editable, and in any script
    "svg.hashsalt": "websample",  # the same chart gives the same bytes
    "text.parse_math": False,
    "text.usetex": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.edgecolor": "#555555",
    "grid.color": "#e4e4e4",
    "legend.frameon": False,
    "legend.fontsize": 9,
}


def as_svg(chart: Chart) -> bytes:
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the viewer's fonts draw the text
        figure = Figure(layout="constrained")
        axes = figure.add_subplot()
        match chart:
            case Bars():
                height = _draw_bars(axes, chart)
            case Lines():
                height = _draw_lines(axes, chart)
            case Heatmap():
                height = _draw_heatmap(axes, chart)
            case Drawing():
                height = _draw_points(axes, chart)
        figure.set_size_inches(WIDTH, height)
        output = io.BytesIO()
        metadata = {"Title": one_line(caption(chart)), "Date": None, "Creator": None}
        figure.savefig(output, format="svg", metadata=metadata, dpi=150)
    return output.getvalue()


def caption(chart: Chart) -> str:
    """The chart's title, and what its figure leaves out."""
    if isinstance(chart, Bars) and len(chart.labels) > MOST_BARS:
        return f"{chart.title} (the first {MOST_BARS} of {len(chart.labels):,})"
    return chart.title


def is_blank(chart: Chart) -> bool:
    match chart:
        case Heatmap():
            return not np.isfinite(_floats(chart.values)).any()
        case Drawing():
            return not len(chart.points)
    return not any(np.isfinite(_floats(series.y)).any() for series in chart.series)


def _floats(values: Sequence[Any]) -> Any:
    return np.asarray(values, dtype=float)


def _label(text: str, width: int = 26) -> str:
    return shorten(one_line(text), width)


def _axis_title(text: str, width: int) -> str:
    return textwrap.fill(one_line(text), width)


def _tick_labels(
    axis: Axis, *, shares: bool = False, log: bool = False, whole: bool = False
) -> None:
    if log:
        low, high = axis.get_view_interval()
        steps = (1,) if high > 200 * low else (1, 2, 5) if high > 4 * low else range(1, 10)
        axis.set_major_locator(LogLocator(subs=steps, numticks=8))
        axis.set_minor_locator(NullLocator())
    else:
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10], integer=whole))
    axis.set_major_formatter(
        FuncFormatter(lambda value, _: f"{100 * value:g}%" if shares else _tick(value))
    )


def _tick(value: float) -> str:
    if 0 < value < 1e-3 and np.isclose(value, 10 ** (power := round(np.log10(value))), atol=0):
        return "10" + str(power).translate(_SUPERSCRIPTS)
    return f"{value / 1e6:g}M" if abs(value) >= 1e6 else f"{value:,g}"


def _legend(axes: Axes, handles: Sequence[Any], series: Sequence[Series]) -> float:
    """Name the series below the plot, and return the height that this takes."""
    if len(series) < 2:
        return 0
    names = [_label(one.name, 56) for one in series]
    columns = min(len(names), 4, max(1, 62 // (max(map(len, names)) + 7)))
    axes.figure.legend(handles, names, loc="outside lower center", ncols=columns, columnspacing=1)
    return 0.1 + 0.2 * -(-len(names) // columns)


def _draw_bars(axes: Axes, chart: Bars) -> float:
    labels = [_label(label) for label in chart.labels[:MOST_BARS]]
    places, thickness = np.arange(len(labels)), 0.76 / len(chart.series)
    handles = []
    for index, series in enumerate(chart.series):
        y = places + (index - (len(chart.series) - 1) / 2) * thickness
        handles.append(
            axes.barh(
                y,
                _floats(series.y[:MOST_BARS]),
                thickness,
                color=COLOURS[index % len(COLOURS)],
                hatch=HATCHES[index % len(HATCHES)],
                edgecolor="white",
                linewidth=0,
                alpha=0.7,
            )
        )
        if len(series.low):
            low, high = _floats(series.low[:MOST_BARS]), _floats(series.high[:MOST_BARS])
            axes.hlines(y, low, high, color="black", linewidth=1.2)
    axes.set_yticks(places, labels)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.set_xlabel(_axis_title(chart.axis, 40))
    axes.set_ylabel(_axis_title(chart.label_axis, 20))
    axes.grid(axis="x")
    _tick_labels(axes.xaxis, shares=chart.shares)
    rows = len(labels) * max(0.22, 0.08 + 0.1 * len(chart.series))
    return 0.8 + rows + _legend(axes, handles, chart.series)


def _draw_lines(axes: Axes, chart: Lines) -> float:
    handles, whole, dashes = [], True, cycle(DASHES)
    for index, series in zip(_families(chart), chart.series, strict=True):
        y = _floats(series.y)
        x = _floats(series.x) if len(series.x) else np.arange(len(y), dtype=float)
        drawable = np.isfinite(x) & ((x > 0) | (not chart.log_x)) & ((y > 0) | (not chart.log_y))
        kept = _thinned(np.flatnonzero(drawable), chart.log_x)
        whole = whole and not (x[kept] % 1).any()
        colour, points = COLOURS[index % len(COLOURS)], series.style == "points"
        marked = points or (series.style == "line" and (len(chart.series) > 1 or len(kept) < 16))
        handles += axes.plot(
            x[kept],
            y[kept],
            color=colour,
            linestyle=next(dashes) if series.style == "dashed" else "" if points else "-",
            linewidth=1.4,
            marker=MARKERS[index % len(MARKERS)] if marked else "",
            markersize=3.5 if points else 4.5,
            markevery=1 if points else max(1, len(kept) // 8),
        )
        if len(series.low):
            low, high = _floats(series.low)[kept], _floats(series.high)[kept]
            if points:
                axes.vlines(x[kept], low, high, color=colour, linewidth=0.8)
            else:
                axes.fill_between(x[kept], low, high, color=colour, alpha=0.15, linewidth=0)
    if chart.log_x and axes.dataLim.x1 > 0:
        axes.set_xscale("log")
    if chart.log_y and axes.dataLim.y1 > 0:
        axes.set_yscale("log")
    axes.set_xlabel(_axis_title(chart.x_axis, 56))
    axes.set_ylabel(_axis_title(chart.y_axis, 38))
    axes.grid()
    _tick_labels(axes.xaxis, log=axes.get_xscale() == "log", whole=whole)
    _tick_labels(axes.yaxis, log=axes.get_yscale() == "log", shares=chart.shares)
    return 3.1 + _legend(axes, handles, chart.series)


def _families(chart: Lines) -> list[int]:
    """By series, its colour and marker. A dashed fit has those of the series it is named for."""
    names: list[str] = []
    families = []
    for series in chart.series:
        fitted = [series.style == "dashed" and series.name.startswith(name) for name in names]
        if not any(fitted):
            names.append(series.name)
        families.append(fitted.index(True) if any(fitted) else len(names) - 1)
    return families


def _thinned(indexes: Any, log: bool) -> Any:
    """At most `MOST_POINTS` of them, evenly spread along the axis, with both ends."""
    if len(indexes) <= MOST_POINTS:
        return indexes
    spread = np.geomspace if log else np.linspace
    return indexes[np.unique(spread(1, len(indexes), MOST_POINTS).round().astype(int)) - 1]


def _draw_heatmap(axes: Axes, chart: Heatmap) -> float:
    values = _floats(chart.values)
    image = axes.imshow(values, cmap="Blues", aspect="auto", interpolation="none")
    image.set_clim(min(0, np.nanmin(values)))
    bar = axes.figure.colorbar(image, ax=axes, location="top", aspect=30)
    _tick_labels(bar.ax.xaxis, shares=chart.shares)
    for axis, names in (axes.xaxis, chart.columns), (axes.yaxis, chart.rows):
        step = -(-len(names) // MOST_CELLS)
        axis.set_ticks(range(0, len(names), step), [_label(name, 20) for name in names[::step]])
    axes.tick_params(length=0, labelsize=9 if max(values.shape) <= 16 else 8)
    longest = max(len(_label(name, 20)) for name in chart.columns)
    upright = longest * min(len(chart.columns), MOST_CELLS) < 36
    axes.tick_params(axis="x", labelrotation=0 if upright else 90)
    if max(values.shape) <= MOST_NUMBERED_CELLS:
        for (row, column), value in np.ndenumerate(values):
            text = f"{value:.0%}" if chart.shares else f"{round(value, 2):,g}"
            colour = "white" if _floats([image.norm(value)])[0] > 0.6 else "black"
            if np.isfinite(value):
                axes.text(column, row, text, ha="center", va="center", color=colour, fontsize=8)
    axes.spines[:].set_visible(False)
    axes.set_xlabel(_axis_title(chart.column_axis, 40))
    axes.set_ylabel(_axis_title(chart.row_axis, 34))
    return 1.3 + (0 if upright else 0.07 * longest) + min(3.4, max(1.4, 0.22 * len(chart.rows)))


def _draw_points(axes: Axes, chart: Drawing) -> float:
    places = _floats([(point.x, point.y) for point in chart.points])
    sizes = _floats([point.size for point in chart.points]).clip(0)
    if chart.outlines:
        outlines = PolyCollection(chart.outlines, facecolor="#f1f1ee", edgecolor="#aaa", lw=0.4)
        axes.add_collection(outlines)
    edges = [places[[start, end]] for start, end in chart.edges]
    axes.add_collection(LineCollection(edges, color="#a8a8a8", linewidth=0.7, zorder=1))
    areas = 10 + 240 * sizes / (sizes.max() or 1)
    axes.scatter(
        places[:, 0],
        places[:, 1],
        areas,
        color=COLOURS[0],
        alpha=0.6,
        edgecolor="white",
        linewidth=0.5,
    )
    axes.set_axis_off()
    axes.margins(*((0.02, 0.02) if chart.outlines else (0.16, 0.1)))
    axes.autoscale_view()
    width, height = np.ptp(axes.get_xlim()), np.ptp(axes.get_ylim())
    inches = 4.2
    if chart.outlines:
        stretch = 1 / np.cos(np.radians(np.clip(np.mean(axes.get_ylim()), -70, 70)))
        axes.set_aspect(stretch)
        inches = float(np.clip(WIDTH * stretch * height / width, 2, 5))
    _label_points(axes, chart, (WIDTH * 72 / width, inches * 72 / height), areas)
    return inches


def _label_points(axes: Axes, chart: Drawing, scale: tuple[float, float], areas: Any) -> None:
    """Label the largest points, above or else below, where no earlier label is in the way."""
    taken: list[tuple[float, float, float]] = []  # centre and half the width, in printer's points
    for index in np.argsort(-areas, kind="stable")[:MOST_LABELS]:
        point = chart.points[index]
        label, lift = _label(point.label, 22), areas[index] ** 0.5 / 2 + 5
        for offset in lift, -lift:
            x, y, half = point.x * scale[0], point.y * scale[1] + offset, 2.5 * len(label)
            if all(abs(x - x2) > half + half2 or abs(y - y2) > 10 for x2, y2, half2 in taken):
                taken.append((x, y, half))
                axes.annotate(
                    label,
                    (point.x, point.y),
                    (0, offset),
                    textcoords="offset points",
                    ha="center",
                    va="center",
                    fontsize=8.5,
                )
                break
