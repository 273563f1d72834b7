"""The evaluation's figures, modelled on the papers'.

Each is an SVG image. Users' labels are drawn as plain text, and never parsed as mathtext.
"""

import warnings
from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from io import BytesIO
from typing import Any, NamedTuple, ParamSpec

import numpy as np
from matplotlib import colormaps, rc_context
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from gaze_dynamics.report.style import ZONE_COLOURS

_P = ParamSpec("_P")
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "text.usetex": False,
    "svg.fonttype": "none",  # the browser's fonts, which cover every script
    "svg.hashsalt": "gaze_dynamics",
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
}
_WIDTH, _COLUMNS = 11, 3
_LONGEST_LABEL = 28
_LARGEST_RATIO = 3  # one stray window would otherwise flatten every violin
_COLOURS = {zone.label: colour for zone, colour in ZONE_COLOURS.items()}


class Line(NamedTuple):
    """One line of a plot. A None in `y` leaves a gap, and `band` has lower and upper bounds."""

    label: str
    colour: str
    x: Sequence[float]
    y: Sequence[float | None]
    band: tuple[Sequence[float | None], Sequence[float | None]] | None = None
    style: str = "-"


def _image(draw: Callable[_P, Figure]) -> Callable[_P, str]:
    """Decorate a function that draws a figure, so that it returns an SVG data URL."""

    @wraps(draw)
    def drawn(*arguments: _P.args, **keywords: _P.kwargs) -> str:
        with rc_context(_STYLE), warnings.catch_warnings(), BytesIO() as svg:
            warnings.filterwarnings("ignore", "Glyph .* missing")
            draw(*arguments, **keywords).savefig(svg, format="svg", metadata={"Date": None})
            return "data:image/svg+xml;base64," + b64encode(svg.getvalue()).decode()

    return drawn


@_image
def confusions(panels: Mapping[str, Mapping[str, Any]]) -> Figure:
    """Confusion matrices side by side, with each row normalised to sum to 1."""
    rows = max(len(panel["truths"]) for panel in panels.values())
    columns = sum(len(panel["answers"]) for panel in panels.values())
    figure = Figure((2.2 * len(panels) + 0.6 * columns, 1.6 + 0.45 * rows))
    for index, (title, panel) in enumerate(panels.items(), 1):
        axes, counts = figure.add_subplot(1, len(panels), index), np.array(panel["counts"])
        shares = counts / counts.sum(axis=1, keepdims=True)
        edges = [np.arange(size + 1) - 0.5 for size in shares.shape[::-1]]
        axes.pcolormesh(*edges, shares, cmap="Blues", vmin=0, vmax=1, edgecolors="white")
        for (y, x), share in np.ndenumerate(shares):
            text = (f"{share:.0%}" if share >= 0.005 else "<1%") if share else ""
            axes.text(x, y, text, ha="center", va="center", color="w" if share > 0.55 else "k")
        truths = zip(panel["truths"], counts.sum(axis=1), strict=True)
        axes.set_yticks(range(len(counts)), [f"{_plain(name)} ({n})" for name, n in truths])
        _name_columns(axes, [_plain(name) for name in panel["answers"]])
        axes.set(title=title, xlabel="Answer", ylabel="Truth (cases)")
        axes.invert_yaxis()
        axes.spines[:].set_visible(False)
    return figure


@_image
def violins(spreads: Mapping[str, Mapping[str, Any]], title: str, ideal: float) -> Figure:
    """One violin for each zone, drawn from its percentiles, with the median and quartiles."""
    figure = Figure((min(_WIDTH, 3 + len(spreads)), 3.6))
    axes = figure.add_subplot()
    axes.axhline(ideal, color="grey", linestyle=":")
    for x, (zone, spread) in enumerate(spreads.items()):
        values = np.minimum(spread["percentiles"], _LARGEST_RATIO)
        if np.ptp(values):
            bodies: Any = axes.violinplot(values, [x], widths=0.85, showextrema=False)["bodies"]
            bodies[0].set(color=_COLOURS[zone], alpha=0.7)
        axes.vlines(x, values[25], values[75], color="k", linewidth=3)
        axes.plot(x, values[50], "o", color="w", markeredgecolor="k", clip_on=False, zorder=3)
    _name_columns(axes, [f"{zone} ({spread['windows']})" for zone, spread in spreads.items()])
    axes.set(title=title, xlim=(-0.6, len(spreads) - 0.4), xlabel="Zone (windows)")
    axes.set_ylim(0, max(axes.get_ylim()[1], ideal + 0.1))
    return figure


@_image
def scanpaths(panels: Mapping[str, Sequence[Mapping[str, Any]]], span_s: float) -> Figure:
    """One row for each maneuver, drawn from its `runs` of (start, end, zone)."""
    figure, grid = _grid(panels, 1.4 + 0.16 * max(map(len, panels.values())), columns=2)
    seen = set()
    for axes, paths in zip(grid, panels.values(), strict=True):
        for y, path in enumerate(paths):
            spans = [(start, end - start) for start, end, _ in path["runs"]]
            colours = [_COLOURS[zone] for *_, zone in path["runs"]]
            axes.broken_barh(spans, (y - 0.4, 0.8), facecolors=colours, linewidth=0)
            seen |= {zone for *_, zone in path["runs"]}
        axes.set_yticks(range(len(paths)), [_plain(path["driver"]) for path in paths], size=7)
        axes.axvline(0, color="k")
        axes.set(xlim=(-span_s, span_s), ylim=(len(paths) - 0.5, -0.5), xlabel="Seconds from SyncF")
    _legend(figure, {zone: colour for zone, colour in _COLOURS.items() if zone in seen})
    return figure


@_image
def lines(panels: Mapping[str, Sequence[Line]], x_label: str, y_label: str) -> Figure:
    """Line plots, one for each panel, with the y axis from 0 to 1."""
    figure, grid = _grid(panels, 2.7, columns=2 if len(panels) in (2, 4) else _COLUMNS)
    key = {}
    for axes, drawn in zip(grid, panels.values(), strict=True):
        for line in drawn:
            y = np.array(line.y, float)
            axes.plot(line.x, y, line.style, color=line.colour, clip_on=False)
            if line.band:
                low, high = np.array(line.band, float)
                axes.fill_between(line.x, low, high, color=line.colour, alpha=0.15, linewidth=0)
            key[line.label] = line.colour
        axes.set(xlabel=x_label, ylabel=y_label, xmargin=0, ylim=(0, 1))
        axes.grid(alpha=0.3)
    _legend(figure, key)
    return figure


def distinct_colour(index: int, count: int) -> str:
    return to_hex(colormaps["turbo"](0.05 + 0.9 * index / count))


def _grid(titles: Mapping[str, Any], height: float, columns: int) -> tuple[Figure, list[Axes]]:
    columns = min(columns, len(titles))
    rows = -(-len(titles) // columns)
    figure = Figure((_WIDTH if columns > 1 else 0.65 * _WIDTH, rows * height + 0.4))
    numbered = enumerate(titles, 1)
    return figure, [figure.add_subplot(rows, columns, n, title=_plain(t, 50)) for n, t in numbered]


def _legend(figure: Figure, colours: Mapping[str, str]) -> None:
    patches = [Patch(color=colour) for colour in colours.values()]
    names = [_plain(label, 60) for label in colours]
    columns = max(int(figure.get_figwidth() // (0.8 + 0.075 * max(map(len, names)))), 1)
    legend = figure.legend(
        patches, ["key"] * len(patches), loc="outside lower center", ncols=columns
    )
    # Set the names afterwards, because a legend drops a label that begins with an underscore.
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set_text(name)


def _name_columns(axes: Axes, names: Sequence[str]) -> None:
    axes.set_xticks(range(len(names)), names, rotation=30, ha="right", rotation_mode="anchor")


def _plain(label: str, longest: int = _LONGEST_LABEL) -> str:
    """Truncate a label to fit the figure, and blank out unprintable characters, which break XML."""
    text = "".join(letter if letter.isprintable() else " " for letter in label)
    return text if len(text) <= longest else text[: longest - 1] + "…"
