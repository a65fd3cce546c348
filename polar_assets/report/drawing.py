"""The look that all figures share, and turning one into SVG or PDF."""

import io
import re
import warnings
from typing import Any, Literal

import numpy as np
import pandas as pd
from matplotlib import style
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure as Canvas
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.ticker import MaxNLocator

from polar_assets.report.blocks import Figure

FigureFormat = Literal["svg", "pdf"]

# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
BLUE, ORANGE, GREEN, VERMILION = "#0072b2", "#e69f00", "#009e73", "#d55e00"
INK, GREY, PALE = "#22272e", "#7d8590", "#d5d9de"

WIDTH = 8.0  # inches
SYNTHETIC = "Synthetic data"

_STYLE: dict[Any, Any] = {
    "font.size": 9,
    "font.sans-serif": ["DejaVu Sans"],
    "text.color": INK,
    "text.parse_math": False,  # a community's name may hold dollar signs
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 9,
    "axes.titlelocation": "left",
    "axes.titley": 1.0,
    "axes.formatter.useoffset": False,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "xtick.labelsize": 8,
    "ytick.labelsize": 8,
    "legend.frameon": False,
    "legend.fontsize": 8,
    "lines.linewidth": 1.4,
    "lines.markersize": 3.5,
    "svg.fonttype": "none",  # text stays text, so the viewer's fonts cover every script
    "pdf.fonttype": 42,  # journals refuse the default, Type 3
}
_UNDATED: dict[FigureFormat, dict[str, None]] = {
    "svg": dict.fromkeys(["Creator", "Date", "Format", "Type"]),
    "pdf": {"CreationDate": None},
}
_TICK_STEPS = (1, 2, 3, 6, 12, 24, 60, 120, 600, 1200)  # months


def render(figure: Figure, format: FigureFormat, salt: str, is_synthetic: bool) -> bytes:
    """The same bytes each time, whatever the user's own matplotlib settings."""
    settings = _STYLE | {"svg.hashsalt": salt}
    with style.context(["default", settings]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        canvas = Canvas(figsize=(WIDTH, figure.height))
        figure.draw(canvas)
        if is_synthetic and figure.from_study:
            canvas.supxlabel(SYNTHETIC, x=0.995, ha="right", fontsize=8, color=VERMILION)
        ConstrainedLayoutEngine().execute(
            canvas
        )  # as the figure's own, it would cost a second drawing
        stream = io.BytesIO()
        canvas.savefig(stream, format=format, metadata=_UNDATED[format])
    return stream.getvalue()


def inline(svg: bytes) -> str:
    """An SVG file as an element, without the group ids that every other figure has too."""
    text = svg.decode()
    return re.sub(r'<g id="[^"]*"', "<g", text[text.index("<svg") :])


def position(months: Any) -> Any:
    """Where a month, or each of many, lies on a time axis."""
    return months.year * 12 + months.month - 1


def month_axis(axes: Axes, months: pd.DatetimeIndex, n_ticks: int = 10) -> None:
    first, last = position(months[0]), position(months[-1])
    step = next((s for s in _TICK_STEPS if len(months) <= s * n_ticks), _TICK_STEPS[-1])
    ticks = [at for at in range(first, last + 1) if at % step == 0]
    names = [f"{at // 12}" if step >= 12 else f"{at // 12}-{at % 12 + 1:02}" for at in ticks]
    axes.set_xticks(ticks, names)
    axes.set_xlim(first - 0.6, last + 0.6)


def line(axes: Axes, values: pd.Series, colour: str, **options: Any) -> None:
    """Plot a series that has a row for every month. NaN breaks it, and a lone month is a dot."""
    axes.plot(position(values.index), values.astype(float), color=colour, marker="o", **options)
    few_ticks(axes.yaxis)


def band(axes: Axes, low: pd.Series, high: pd.Series, colour: str, **options: Any) -> None:
    """Shade each month's own interval, so that nothing is shaded across a missing month."""
    edges = np.add.outer(np.asarray(position(low.index)), [-0.5, 0.5]).ravel()
    bottom, top = (np.repeat(end.to_numpy(float), 2) for end in (low, high))
    axes.fill_between(edges, bottom, top, color=colour, linewidth=0, **options)


def mark_capture_changes(axes: Axes, months: list[pd.Timestamp]) -> None:
    """Draw a line before each of the ``months`` in which a new capture method starts."""
    for month in months:
        axes.axvline(
            position(month) - 0.5, color=VERMILION, linewidth=0.8, label="Data capture changed"
        )


def volume(axes: Axes, n_replies: pd.Series) -> None:
    band(axes, n_replies * 0, n_replies, GREY, alpha=0.6)
    axes.set_ylim(bottom=0)
    axes.yaxis.set_major_locator(MaxNLocator(3, integer=True))
    axes.yaxis.set_major_formatter("{x:,.0f}")


def few_ticks(axis: Axis) -> None:
    axis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))


def as_percent(axis: Axis) -> None:
    axis.set_major_formatter(lambda share, _: f"{round(100 * share, 6):zg}%")


def legend(canvas: Canvas, *panels: Axes) -> None:
    """One row above the figure, with each label of the panels once."""
    handles: dict[str, Artist] = {}
    for axes in panels:
        found, labels = axes.get_legend_handles_labels()
        handles |= dict(zip(labels, found, strict=True))
    canvas.legend(handles.values(), handles, loc="outside upper left", ncols=len(handles))
