"""Draggable regions of a picture. grips.js turns pointer and key events on them into gestures."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple, TypedDict

from matplotlib.transforms import Affine2DBase

MARKER_RADIUS = 4  # points
HIT_RADIUS = 14  # points around a marker that accept a press: enough for a finger

# A name and its arguments: (control, encoded value), (button,) or (move, *arguments).
type Gesture = tuple[Any, ...]
type Coordinates = Collection[float]
type Polygon = tuple[Coordinates, Coordinates]  # x and y of the vertices


class EncodedPath(TypedDict):
    """A `DragPath` in SVG coordinates, with the keys that grips.js reads."""

    gesture: Gesture
    span: tuple[float, float]
    points: list[list[float]]
    stops: Sequence[int] | None
    at: int | None


class EncodedHandle(TypedDict):
    """A `DragHandle` in SVG coordinates, with the keys that grips.js reads."""

    label: str
    panel: int  # an index into `Layout.panel_names`
    tracks: list[EncodedPath]
    outline: str
    knob: str
    click: Gesture | None
    jumps: bool
    free: bool


class DragPath(NamedTuple):
    """A polyline in data coordinates, whose points are evenly spaced over `value_range`."""

    gesture: Gesture  # (slider,) or (move, *arguments). A drag appends the value to it
    value_range: tuple[float, float]
    x: Coordinates
    y: Coordinates
    # Only for a move. For a slider, the browser reads both from the control.
    stops: Sequence[int] | None = None
    current_stop: int | None = None

    def encode(self, transform: Affine2DBase) -> EncodedPath:
        return {
            "gesture": self.gesture,
            "span": self.value_range,
            "points": _transform_points(transform, self.x, self.y, decimals=3),
            "stops": self.stops,
            "at": self.current_stop,
        }


class DragHandle(NamedTuple):
    """A drag follows one of `paths`. Left and right keys use the first, up and down the second."""

    label: str  # for a screen reader
    paths: Sequence[DragPath]
    outline: Polygon | None = None  # of the hit area
    marker: tuple[float, float] | None = None  # the center of a visible disk, also a hit area
    click: Gesture | None = None
    jumps_to_pointer: bool = False  # a press selects the nearest stop of every path
    follows_both_paths: bool = False  # every pair of stops is prefetched, so keep them few

    def encode(self, transform: Affine2DBase, panel_index: int) -> EncodedHandle:
        outline = marker = ""
        if self.marker:
            ((x, y),) = _transform_points(transform, self.marker[:1], self.marker[1:], decimals=1)
            outline, marker = _format_disk(x, y, HIT_RADIUS), _format_disk(x, y, MARKER_RADIUS)
        if self.outline:
            vertices = _transform_points(transform, *self.outline, decimals=1)
            outline += "M" + "L".join(f"{x} {y}" for x, y in vertices) + "Z"
        return {
            "label": self.label,
            "panel": panel_index,
            "tracks": [path.encode(transform) for path in self.paths],
            "outline": outline,
            "knob": marker,
            "click": self.click,
            "jumps": self.jumps_to_pointer,
            "free": self.follows_both_paths,
        }


def make_rectangle(left: float, right: float, bottom: float, top: float) -> Polygon:
    return [left, left, right, right], [bottom, top, top, bottom]


def make_horizontal_path(slider_name: str) -> DragPath:
    """Return a path on which one unit of x is one unit of the slider's value."""
    return DragPath((slider_name,), (0, 1), [0, 1], [0, 0])


def _transform_points(
    transform: Affine2DBase, xs: Coordinates, ys: Coordinates, *, decimals: int
) -> list[list[float]]:
    # Python floats: for so few points, NumPy's overhead would dominate the time per frame.
    (x_scale, _, x_offset), (_, y_scale, y_offset), _ = transform.get_matrix().tolist()
    return [
        [
            round(x_scale * float(x) + x_offset, decimals),
            round(y_scale * float(y) + y_offset, decimals),
        ]
        for x, y in zip(xs, ys, strict=True)
    ]


def _format_disk(x: float, y: float, radius: float) -> str:
    """Return SVG path data: two semicircles. Only the center is absolute, as narrow.js expects."""
    arc = f"a{radius} {radius} 0 0 1"
    return f"M{x} {y}m{-radius} 0{arc} {2 * radius} 0{arc} {-2 * radius} 0Z"
