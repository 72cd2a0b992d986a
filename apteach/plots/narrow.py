"""The narrow layout of a picture, which the site shows on phones.

Nothing is drawn a second time. The panels are stacked and resized, positions follow their panel,
and text keeps its size. A plot adjusts the result with `Canvas.set_narrow_axes`,
`Canvas.set_marker_spacing`, and the `narrow` argument of `Canvas.draw_text`.

This module lays out a matplotlib figure. The explorers' js/narrow.js lays out their frames.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import nan
from typing import Any, Literal, NamedTuple
from weakref import WeakKeyDictionary

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

NARROW_WIDTH = 440  # pixels. Scaled to a 360-pixel screen, MIN_FONT_SIZE is still 11 pixels
MIN_FONT_SIZE = 10  # points
# On a wider screen, 10 points in an 820-pixel picture are 11 pixels. The site's CSS repeats this.
NARROW_MEDIA_QUERY = "screen and (max-width: 680px)"
_MARKER_FILL = 0.88  # the largest size of a marker, as a fraction of the marker spacing


class TextPlacement(NamedTuple):
    """A position in data coordinates."""

    x: float
    y: float
    align: Literal["left", "center", "right"] = "left"


HIDDEN = TextPlacement(nan, nan)


@dataclass
class NarrowSettings:
    """How one panel differs in the narrow layout."""

    axes: dict[str, Any] = field(default_factory=dict)  # keyword arguments of `Axes.set`
    marker_spacing: float | None = None  # in units of x

    def compute_marker_scale(self, marker_sizes: Iterable[float], points_per_unit: float) -> float:
        """Return the factor, at most 1, at which the largest marker fits into `marker_spacing`."""
        largest_size = max(marker_sizes, default=0)
        if not self.marker_spacing or not largest_size:
            return 1
        return min(1, _MARKER_FILL * self.marker_spacing * abs(points_per_unit) / largest_size)


# Each plot function wraps an Axes in a new canvas, so a canvas cannot hold these.
SETTINGS_BY_AXES = WeakKeyDictionary[Axes, NarrowSettings]()
PLACEMENT_BY_TEXT = WeakKeyDictionary[Text, TextPlacement]()


def apply_narrow_layout(figure: Figure, panels: Sequence[Axes]) -> None:
    """Resize `figure`, and stack its side-by-side `panels`, each as tall as before."""
    figure.set_size_inches(NARROW_WIDTH / figure.dpi, figure.get_figheight() * len(panels))
    grid = figure.add_gridspec(len(panels), 1, hspace=0.1)
    for row, ax in enumerate(panels):
        for twin in [other for other in figure.axes if other.bbox.bounds == ax.bbox.bounds]:
            twin.set_subplotspec(grid[row])
        ax.set(**SETTINGS_BY_AXES.get(ax, NarrowSettings()).axes)
    for text in figure.findobj(Text):
        text.set_fontsize(max(float(text.get_fontsize()), MIN_FONT_SIZE))
        if (placement := PLACEMENT_BY_TEXT.get(text)) is HIDDEN:
            text.set_visible(False)
        elif placement:
            text.set(x=placement.x, y=placement.y, ha=placement.align)
        text.set_in_layout(True)  # so that the panel shrinks before a label leaves the figure
    figure.draw_without_rendering()  # the marker sizes depend on the panels' final widths
    for ax in panels:
        _scale_markers(ax)


def _scale_markers(ax: Axes) -> None:
    left, right = ax.get_xlim()
    points_per_unit = ax.bbox.width * 72 / ax.figure.dpi / (right - left)
    sizes = [line.get_markersize() for line in ax.lines]
    scale = SETTINGS_BY_AXES.get(ax, NarrowSettings()).compute_marker_scale(sizes, points_per_unit)
    for line, size in zip(ax.lines, sizes, strict=True):
        line.set(markersize=scale * size, markeredgewidth=scale * line.get_markeredgewidth())
