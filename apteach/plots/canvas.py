"""The drawing interface of all plots, and its matplotlib backend. Explorers add an SVG backend."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from apteach.metrics.validation import Array
from apteach.plots.downsampling import MAX_EXACT_POINTS, Limits, simplify_curve, thin_markers
from apteach.plots.narrow import PLACEMENT_BY_TEXT, SETTINGS_BY_AXES, NarrowSettings, TextPlacement
from apteach.plots.palette import FOREGROUND

_ZORDER = 3  # shared by lines, polygons, images and text, so that they stack in calling order


class Canvas(ABC):
    """Abstract drawing primitives, and shapes composed of them.

    `style` takes the matplotlib keywords that both canvases support: `color`, `linewidth` and
    `linestyle` for a line; `facecolor`, `edgecolor`, `linewidth`, `linestyle` and `alpha` for a
    polygon, rectangle, area or bar; and for markers `marker`, `markersize`, `color`,
    `markerfacecolor`, `markeredgewidth` and `alpha`. All take `clip_on`.
    """

    ax: Axes
    narrow_settings: NarrowSettings

    @abstractmethod
    def set_axes(self, *, spines: str = "left bottom", title: str = "", **settings: Any) -> None:
        """Set limits, ticks and labels, as `Axes.set` does. `xlim` and `ylim` are required."""

    @abstractmethod
    def draw_line(self, x: ArrayLike, y: ArrayLike, **style: Any) -> None: ...

    @abstractmethod
    def draw_polygon(self, x: ArrayLike, y: ArrayLike, **style: Any) -> None: ...

    @abstractmethod
    def draw_image(self, pixels: Array) -> None:
        """Draw gray levels from 0 to 1 as unit squares, starting at the origin."""

    @abstractmethod
    def draw_text(
        self,
        x: float,
        y: float,
        text: str,
        *,
        size: float = 11,
        align: str = "center",
        bold: bool = False,
        color: str = FOREGROUND,
        narrow: TextPlacement | None = None,
    ) -> None:
        """Draw `text` literally, not as mathtext. `narrow` moves it in the narrow layout."""

    def set_narrow_axes(self, **settings: Any) -> None:
        """Replace limits, ticks or axis labels of `set_axes` in the narrow layout."""
        self.narrow_settings.axes |= settings

    def set_marker_spacing(self, spacing: float) -> None:
        """Shrink the markers in the narrow layout, if they would overlap at this distance in x."""
        self.narrow_settings.marker_spacing = spacing

    def add_drag_handle(self, handle: Any) -> None:  # noqa: B027
        """Register a draggable region. Only interactive backends override this."""

    def set_blank_axes(self, xlim: Sequence[float], ylim: Sequence[float], title: str = "") -> None:
        self.set_axes(spines="", xticks=[], yticks=[], xlim=xlim, ylim=ylim, title=title)

    def draw_texts(self, x: ArrayLike, y: ArrayLike, texts: Sequence[str], **style: Any) -> None:
        """Draw each text at its position. A scalar `x` or `y` applies to all."""
        x_values, y_values = np.full(len(texts), x, float), np.full(len(texts), y, float)
        for text_x, text_y, text in zip(x_values.tolist(), y_values.tolist(), texts, strict=True):
            self.draw_text(text_x, text_y, text, **style)

    def draw_markers(self, x: ArrayLike, y: ArrayLike, **style: Any) -> None:
        self.draw_line(x, np.full(np.shape(x), y, float), linestyle="none", **style)

    def draw_curve(self, x: Array, y: Array, **style: Any) -> None:
        """Draw a line whose `x` is monotonic."""
        self.draw_line(x, y, **style)

    def fill_area(self, x: Array, y: Array, base: float = 0, **style: Any) -> None:
        """Fill between y = `base` and a curve whose `x` is monotonic."""
        if len(x):
            self.draw_polygon(*_close_curve(x, y, base), **style)

    def draw_rectangle(
        self, left: float, right: float, bottom: float, top: float, **style: Any
    ) -> None:
        self.draw_polygon([left, right, right, left], [bottom, bottom, top, top], **style)

    def draw_bars(
        self, x: ArrayLike, tops: ArrayLike, width: float | Array, base: float = 0, **style: Any
    ) -> None:
        """Draw bars centered on `x`, all as one polygon."""
        centers = np.reshape(x, (-1, 1))
        if not len(centers):
            return
        corner_x = centers + np.multiply.outer(width, [-0.5, -0.5, 0.5, 0.5])
        corner_y = np.full(corner_x.shape, float(base))
        corner_y[:, 1] = corner_y[:, 2] = tops
        outline = _close_curve(corner_x.ravel(), corner_y.ravel(), base)
        self.draw_polygon(*outline, linewidth=0, **style)


class MatplotlibCanvas(Canvas):
    """Draws on an Axes. Large curves and marker sets are downsampled, again after each zoom."""

    def __init__(self, ax: Axes) -> None:
        self.ax = ax
        self.narrow_settings = SETTINGS_BY_AXES.setdefault(ax, NarrowSettings())

    def set_axes(self, *, spines: str = "left bottom", title: str = "", **settings: Any) -> None:
        self.ax.set(**settings)
        self.ax.set(xlim=settings["xlim"], ylim=settings["ylim"])  # ticks may have widened them
        self.ax.set_title(title, loc="left", size=11, weight="bold", parse_math=False)
        for side, spine in self.ax.spines.items():
            spine.set_visible(side in spines)
        self.ax.xaxis.label.set_parse_math(False)
        self.ax.yaxis.label.set_parse_math(False)

        def trim_spines(ax: Axes) -> None:
            """End each spine at its outer ticks, or at the axis limits if those are nearer."""
            for side, ticks, limits in [
                ("bottom", settings.get("xticks", ()), ax.get_xlim()),
                ("left", settings.get("yticks", ()), ax.get_ylim()),
            ]:
                if len(ticks):
                    low, high = np.clip([ticks[0], ticks[-1]], min(limits), max(limits))
                    ax.spines[side].set_bounds(low, high)

        self._observe_limits(trim_spines)

    def draw_line(self, x: ArrayLike, y: ArrayLike, **style: Any) -> None:
        self.ax.plot(x, y, zorder=_ZORDER, in_layout=False, **style)

    def draw_polygon(self, x: ArrayLike, y: ArrayLike, **style: Any) -> None:
        self.ax.fill(x, y, zorder=_ZORDER, **style)

    def draw_image(self, pixels: Array) -> None:
        height, width = pixels.shape
        self.ax.imshow(
            pixels,
            extent=(0, width, height, 0),
            zorder=_ZORDER,
            cmap="gray",
            vmin=0,
            vmax=1,
            interpolation="none",
        )

    def draw_text(
        self,
        x: float,
        y: float,
        text: str,
        *,
        size: float = 11,
        align: str = "center",
        bold: bool = False,
        color: str = FOREGROUND,
        narrow: TextPlacement | None = None,
    ) -> None:
        font = {"size": size, "weight": "bold" if bold else "normal", "color": color}
        placement = {"ha": align, "va": "center_baseline", "in_layout": False}
        artist = self.ax.text(x, y, text, font | placement, parse_math=False)
        if narrow:
            PLACEMENT_BY_TEXT[artist] = narrow

    def draw_markers(self, x: ArrayLike, y: ArrayLike, **style: Any) -> None:
        if np.size(x) <= MAX_EXACT_POINTS:
            return super().draw_markers(x, y, **style)
        super().draw_markers([], [], rasterized=True, **style)  # SVG takes 100 bytes per marker
        x, y = np.broadcast_arrays(np.asarray(x, float), np.asarray(y, float))
        self._bind_downsampled_data(thin_markers, x, y, self.ax.lines[-1].set_data)

    def draw_curve(self, x: Array, y: Array, **style: Any) -> None:
        if len(x) <= MAX_EXACT_POINTS:
            return super().draw_curve(x, y, **style)
        super().draw_curve(x[:1], y[:1], **style)
        self._bind_downsampled_data(simplify_curve, x, y, self.ax.lines[-1].set_data)

    def fill_area(self, x: Array, y: Array, base: float = 0, **style: Any) -> None:
        if len(x) <= MAX_EXACT_POINTS:
            return super().fill_area(x, y, base, **style)
        (polygon,) = self.ax.fill(x[:1], y[:1], zorder=_ZORDER, **style)

        def set_outline(x: Array, y: Array) -> None:
            polygon.set_xy(np.column_stack(_close_curve(x, y, base)))

        self._bind_downsampled_data(simplify_curve, x, y, set_outline)

    def _bind_downsampled_data(
        self,
        downsample: Callable[[Array, Array, Limits, Limits], tuple[Array, Array]],
        x: Array,
        y: Array,
        set_data: Callable[[Array, Array], None],
    ) -> None:
        """Pass `set_data` the points, downsampled for the current axis limits."""
        last_limits = None

        def update_data(ax: Axes) -> None:
            nonlocal last_limits
            limits = ax.get_xlim(), ax.get_ylim()
            if limits != last_limits:  # each further plot on this Axes sets the same limits
                last_limits = limits
                set_data(*downsample(x, y, *limits))

        self._observe_limits(update_data)

    def _observe_limits(self, callback: Callable[[Axes], None]) -> None:
        """Call `callback` now, and whenever the axis limits change."""
        callback(self.ax)
        self.ax.callbacks.connect("xlim_changed", callback)
        self.ax.callbacks.connect("ylim_changed", callback)


def _close_curve(x: Array, y: Array, base: float) -> tuple[Array, Array]:
    """Extend both ends of a curve to y = `base`."""
    return np.concatenate([x[:1], x, x[-1:]]), np.concatenate([[base], y, [base]])


AxesOrCanvas = Axes | Canvas


def get_canvas(ax: AxesOrCanvas | None) -> Canvas:
    """Wrap `ax` in a Canvas. If it is None, create a pyplot figure."""
    if ax is None:
        from matplotlib import pyplot

        _, ax = pyplot.subplots(layout="constrained")
    return ax if isinstance(ax, Canvas) else MatplotlibCanvas(ax)


def accept_positional_axes[**Parameters, Result](
    plot: Callable[Parameters, Result],
) -> Callable[Parameters, Result]:
    """Let `plot(ax, ...)` mean `plot(..., ax=ax)`."""

    @wraps(plot)
    def call_plot(*args: Any, **kwargs: Any) -> Result:
        if args and isinstance(args[0], AxesOrCanvas):
            kwargs["ax"], args = args[0], args[1:]
        return plot(*args, **kwargs)

    return call_plot
