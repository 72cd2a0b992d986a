"""Vector icons that stand for photos: a cat, a car or a tree, by day or by night."""

from functools import cache
from typing import Literal, get_args

import numpy as np
from matplotlib.path import Path
from numpy.typing import ArrayLike

from apteach.metrics import validation
from apteach.metrics.validation import Array
from apteach.plots import palette
from apteach.plots.canvas import Canvas

Subject = Literal["cats", "cars"]

# A layer is (day color, night color, polygons). A polygon is "x y x y ...", from -100 to 100.
# Cats and cars are blue, as all relevant items are. These colors are not in the palette, so that
# the dark theme leaves them unchanged.
_LAYERS = {
    "cats": [
        (
            "#5C9BCB",
            "#8F94A8",
            "-58 72 -20 38 20 38 58 72 62 16 68 -12 60 -42 36 -64 0 -72 -36 -64 -60 -42 -68 -12 "
            "-62 16",
        ),
        (
            "#2B2018",
            "#FFE66B",
            "-42 -2 -28 12 -14 -2 -28 -14, 42 -2 28 12 14 -2 28 -14, -10 -26 10 -26 0 -40",
        ),
        (
            "#2B2018",
            "#D5D9E6",
            "-26 -32 -84 -20 -84 -25, -26 -38 -82 -46 -81 -51, 26 -32 84 -20 84 -25, "
            "26 -38 82 -46 81 -51",
        ),
    ],
    "cars": [
        ("#2A7AB8", "#4A628F", "-80 -34 -80 2 -52 8 -32 42 28 42 52 8 80 -2 80 -34"),
        ("#F7FBFD", "#FFE66B", "-38 8 -24 32 -6 32 -6 8, 4 8 4 32 22 32 38 8"),
        (
            "#25252B",
            "#9599A8",
            "-62 -36 -53 -20 -35 -20 -26 -36 -35 -52 -53 -52, "
            "62 -36 53 -20 35 -20 26 -36 35 -52 53 -52",
        ),
    ],
    "trees": [
        ("#7A5230", "#5E5560", "-10 -78 -10 -40 10 -40 10 -78"),
        ("#3C8D4F", "#3F6B66", "0 78 38 22 18 22 56 -46 -56 -46 -18 22 -38 22"),
    ],
}
_DAY_SKY_COLOR, _NIGHT_SKY_COLOR, _MOON_COLOR = "#EAF5FB", "#171E38", "#F3EFC8"
_MOON_POLYGON = "72 84 54 78 46 62 54 46 72 42 62 52 60 62 63 74"


def draw_photos(
    canvas: Canvas,
    x: Array,
    y: ArrayLike,
    is_relevant: Array,
    subject: Subject,
    size: float,
    is_night: Array | None = None,
) -> None:
    """Draw `subject` in a blue frame for each relevant item, and a tree for each other item."""
    validation.require_option("of", subject, get_args(Subject))
    positions = np.array([x, np.full(len(x), y)])
    if is_night is None:
        is_night = np.zeros(len(x), bool)
    for icon, frame_color, has_icon in [
        (subject, palette.BLUE, is_relevant),
        ("trees", palette.ORANGE, ~is_relevant),
    ]:
        for night, is_selected in [(False, has_icon & ~is_night), (True, has_icon & is_night)]:
            if is_selected.any():
                _draw_icons(canvas, positions[:, is_selected], icon, frame_color, size, night=night)


def _draw_icons(
    canvas: Canvas, positions: Array, icon: str, frame_color: str, size: float, *, night: bool
) -> None:
    x, y = positions
    canvas.draw_markers(
        x,
        y,
        marker="s",
        markersize=size,
        color=frame_color,
        markerfacecolor=_NIGHT_SKY_COLOR if night else _DAY_SKY_COLOR,
        markeredgewidth=size / 14,
    )
    layers = [
        (night_color if night else day_color, polygons)
        for day_color, night_color, polygons in _LAYERS[icon]
    ]
    if night and icon == "trees":
        layers.insert(0, (_MOON_COLOR, _MOON_POLYGON))
    for color, polygons in layers:
        path, extent = _parse_polygons(polygons)
        # matplotlib scales a marker path to fill `markersize`; `extent` undoes that.
        canvas.draw_markers(
            x, y, marker=path, markersize=size * extent, markeredgewidth=0, color=color
        )


def draw_car(canvas: Canvas, left: float, top: float, right: float, bottom: float) -> None:
    """Draw the daytime car icon, stretched to fill a box."""
    for day_color, _, polygons in _LAYERS["cars"]:
        path, _ = _parse_polygons(polygons)
        for vertices in path.to_polygons():
            icon_x, icon_y = np.transpose(vertices)
            x = np.interp(icon_x, [-0.8, 0.8], [left, right])
            y = np.interp(icon_y, [-0.52, 0.42], [bottom, top])
            canvas.draw_polygon(x, y, facecolor=day_color)


@cache
def _parse_polygons(polygons: str) -> tuple[Path, float]:
    """Return one compound path scaled to [-1, 1], and its largest absolute coordinate."""
    paths = []
    for polygon in polygons.split(","):
        vertices = np.array(polygon.split(), float).reshape(-1, 2) / 100
        paths.append(Path([*vertices, vertices[0]], closed=True))
    path = Path.make_compound_path(*paths)
    return path, float(np.abs(np.asarray(path.vertices)).max())
