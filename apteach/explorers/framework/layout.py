"""The panels of a picture. matplotlib lays out and renders their axes, once per set of settings."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure
from matplotlib.transforms import Affine2D, Bbox

from apteach.plots.canvas import MatplotlibCanvas
from apteach.plots.narrow import NARROW_WIDTH
from apteach.plots.svg import DPI, create_figure, render_svg_content, use_course_style, wrap_in_svg

WIDTH = 820  # pixels: fits a 1280-pixel screen with JupyterLab's file browser open

type FrozenSettings = tuple[tuple[str, Any], ...]  # the keyword arguments of `Canvas.set_axes`


class Layout(NamedTuple):
    """Panels by name, as for `subplot_mosaic`: "left right / below below" has two rows.

    `narrow` arranges the same panels for a phone. By default they are in one column.
    """

    mosaic: str
    height: int = 270  # pixels
    width_ratios: tuple[float, ...] | None = None
    height_ratios: tuple[float, ...] | None = None
    narrow: Layout | None = None
    width: int = WIDTH

    @property
    def panel_names(self) -> list[str]:
        return [
            name for name in dict.fromkeys(self.mosaic.replace("/", " ").split()) if name != "."
        ]

    def make_narrow_layout(self) -> Layout:
        row_height = self.height // len(self.mosaic.split("/"))
        column = Layout(" / ".join(self.panel_names), row_height * len(self.panel_names))
        return (self.narrow or column)._replace(width=NARROW_WIDTH)

    def make_figure(self) -> tuple[Figure, dict[str, MatplotlibCanvas]]:
        figure = create_figure(self.width, self.height)
        axes = figure.subplot_mosaic(
            [[*row.split()] for row in self.mosaic.split("/")],
            width_ratios=self.width_ratios,
            height_ratios=self.height_ratios,
        )
        return figure, {name: MatplotlibCanvas(ax) for name, ax in axes.items()}

    def wrap_in_svg(self, content: str) -> str:
        return wrap_in_svg(content, self.width, self.height)


@lru_cache(maxsize=32)
def render_axes(
    layout: Layout, panel_settings: tuple[FrozenSettings, ...]
) -> tuple[str, dict[str, Bbox]]:
    """Return the empty axes as SVG, and each panel's bounds in points from the top left."""
    with use_course_style():
        figure, canvases = layout.make_figure()
        for name, settings in zip(layout.panel_names, panel_settings, strict=True):
            canvases[name].set_axes(**dict(settings))
        svg = render_svg_content(figure)
    to_points = Affine2D().translate(0, -1).scale(layout.width, -layout.height).scale(72 / DPI)
    bounds = {
        name: Bbox(np.sort(to_points.transform(canvas.ax.get_position()), axis=0))
        for name, canvas in canvases.items()
    }
    return svg, bounds
