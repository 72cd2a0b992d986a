"""A canvas that writes SVG directly, which is several times faster than matplotlib's renderer."""

from base64 import b64encode
from collections.abc import Callable
from functools import lru_cache
from html import escape
from io import BytesIO
from typing import Any, NamedTuple, TypedDict

import numpy as np
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Affine2DBase, Bbox, BboxTransform
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from apteach.explorers.framework.drag_handles import DragHandle, EncodedHandle
from apteach.explorers.framework.layout import FrozenSettings
from apteach.metrics import validation
from apteach.plots.canvas import Canvas
from apteach.plots.narrow import HIDDEN, MIN_FONT_SIZE, NarrowSettings, TextPlacement
from apteach.plots.palette import FOREGROUND

type LineStyle = str | tuple[float, tuple[float, ...]]  # as in matplotlib

# matplotlib's defaults, in units of the line width.
_DASH_PATTERNS = {"-": (), "--": (3.7, 1.6), ":": (1.0, 1.65), "-.": (6.4, 1.6, 1.0, 1.6)}
_PATH_COMMANDS = {int(Path.MOVETO): "M", int(Path.LINETO): "L", int(Path.CURVE4): "C"}
_VERTEX_TEMPLATES = {code: f"{command}%.1f %.1f" for code, command in _PATH_COMMANDS.items()}
_TEXT_ANCHORS = {"left": "start", "center": "middle", "right": "end"}
_MAX_UNSIMPLIFIED_VERTICES = 128


class _DrawCall(NamedTuple):
    format_element: Callable[..., str]  # called as format_element(transform, *data, **style)
    data: tuple[object, ...]
    style: dict[str, Any]


class RenderedPanel(NamedTuple):
    clipped_svg: str  # one nested <svg> element
    unclipped_svg: str  # one <g> element
    handles: list[EncodedHandle]


class NarrowPanel(TypedDict):
    """A panel in the narrow layout, with the keys that narrow.js reads. Lengths are in points."""

    bounds: list[float]  # x, y, width and height
    scale: list[float]  # with `offset`, maps a rendered position to its narrow position
    offset: list[float]
    markerScale: float
    minFontSize: float


class SvgCanvas(Canvas):
    """Records draw calls, because a panel's bounds depend on the settings of all panels."""

    def __init__(self) -> None:
        self.ax: Any = None  # plot functions return it
        self.settings: dict[str, Any] = {}
        self.narrow_settings = NarrowSettings()
        self._handles: list[DragHandle] = []
        self._calls: list[_DrawCall] = []

    def set_axes(self, **settings: Any) -> None:
        self.settings = settings

    def draw_line(self, x: ArrayLike, y: ArrayLike, **style: Any) -> None:
        format_element = _format_markers if "marker" in style else _format_line
        self._calls.append(_DrawCall(format_element, (x, y), style))

    def draw_polygon(self, x: ArrayLike, y: ArrayLike, **style: Any) -> None:
        self._calls.append(_DrawCall(_format_polygon, (x, y), style))

    def draw_image(self, pixels: NDArray[np.floating]) -> None:
        self._calls.append(_DrawCall(_format_image, (pixels,), {}))

    def draw_text(self, x: float, y: float, text: str, **style: Any) -> None:
        self._calls.append(_DrawCall(_format_text, (x, y, text), style | {"clip_on": False}))

    def add_drag_handle(self, handle: DragHandle) -> None:
        self._handles.append(handle)

    def freeze_settings(self, *, is_narrow: bool = False) -> FrozenSettings:
        """Return the axes settings in hashable form."""
        settings = self.settings | self.narrow_settings.axes if is_narrow else self.settings
        return tuple(
            (name, tuple(value) if isinstance(value, list | np.ndarray) else value)
            for name, value in settings.items()
        )

    def render(self, bounds: Bbox, panel_index: int) -> RenderedPanel:
        """`bounds` is the panel's rectangle, in points from the top left."""
        transform = self._transform = _make_transform(self.settings, bounds)
        clipped: list[str] = []
        unclipped: list[str] = []
        for format_element, data, style in self._calls:
            style = dict(style)
            elements = clipped if style.pop("clip_on", True) else unclipped
            elements.append(format_element(transform, *data, **style))
        x, y, width, height = (f"{number:.2f}" for number in bounds.bounds)
        viewport = f'x="{x}" y="{y}" width="{width}" height="{height}"'
        svg = f'<svg {viewport} viewBox="{x} {y} {width} {height}">{"".join(clipped)}</svg>'
        handles = [handle.encode(transform, panel_index) for handle in self._handles]
        return RenderedPanel(svg, f"<g>{''.join(unclipped)}</g>", handles)

    def encode_narrow_panel(self, bounds: Bbox) -> NarrowPanel:
        """Return how to move the result of `render` to `bounds`, the panel's narrow rectangle."""
        wide_matrix = self._transform.get_matrix()
        matrix = _make_transform(self.settings | self.narrow_settings.axes, bounds).get_matrix()
        scale = matrix.diagonal()[:2] / wide_matrix.diagonal()[:2]
        offset = matrix[:2, 2] - scale * wide_matrix[:2, 2]
        marker_sizes = (call.style.get("markersize", 0) for call in self._calls)
        marker_scale = self.narrow_settings.compute_marker_scale(marker_sizes, matrix[0, 0])
        return {
            "bounds": [round(float(number), 2) for number in bounds.bounds],
            "scale": scale.round(4).tolist(),
            "offset": offset.round(2).tolist(),
            "markerScale": round(float(marker_scale), 3),
            "minFontSize": MIN_FONT_SIZE,
        }


def _make_transform(settings: dict[str, Any], bounds: Bbox) -> Affine2DBase:
    (left, right), (bottom, top) = settings["xlim"], settings["ylim"]
    return BboxTransform(Bbox([[left, top], [right, bottom]]), bounds).frozen()


def _format_line(
    transform: Affine2DBase,
    x: ArrayLike,
    y: ArrayLike,
    *,
    color: str,
    linewidth: float = 1.5,
    linestyle: LineStyle = "-",
) -> str:
    style = f"fill: none; {_format_stroke(color, linewidth, linestyle)}"
    if linestyle == "-":
        style += "; stroke-linecap: square"
    return _format_path(_format_path_data(transform, x, y), style)


def _format_polygon(
    transform: Affine2DBase,
    x: ArrayLike,
    y: ArrayLike,
    *,
    facecolor: str,
    edgecolor: str = "none",
    linewidth: float = 1,
    linestyle: LineStyle = "-",
    alpha: float = 1,
) -> str:
    style = f"fill: {facecolor}; {_format_stroke(edgecolor, linewidth, linestyle)}"
    return _format_path(f"{_format_path_data(transform, x, y)}Z", style, alpha)


def _format_markers(
    transform: Affine2DBase,
    x: ArrayLike,
    y: ArrayLike,
    *,
    marker: str | Path,
    markersize: float,
    color: str,
    markerfacecolor: str | None = None,
    markeredgewidth: float = 1,
    alpha: float = 1,
    linestyle: str = "none",
) -> str:
    centers = transform.transform_affine(np.array([x, y], float).T)
    if marker == "o" and markerfacecolor in (None, color):
        # A line of length 0 with round caps is a disk, and is much cheaper to parse and rasterize.
        shape = "h0"
        style = f"{_format_stroke(color, markersize + markeredgewidth)}; stroke-linecap: round"
    else:
        shape = _format_marker_shape(marker, markersize)
        style = f"fill: {markerfacecolor or color}; {_format_stroke(color, markeredgewidth)}"
    path_data = f"M%.1f %.1f{shape}" * len(centers) % tuple(centers.ravel().tolist())
    return _format_path(path_data, style, alpha)


def _format_path(path_data: str, style: str, alpha: float = 1) -> str:
    if alpha != 1:
        style += f"; opacity: {alpha}"
    return f'<path d="{path_data}" style="{style}"/>'


def _format_image(transform: Affine2DBase, pixels: NDArray[np.floating]) -> str:
    row_count, column_count = pixels.shape
    (left, top), (right, bottom) = transform.transform_affine([(0, 0), (column_count, row_count)])
    bounds = f'x="{left:.2f}" y="{top:.2f}" width="{right - left:.2f}" height="{bottom - top:.2f}"'
    gray_levels = (255 * pixels).round().astype(np.uint8).tobytes()
    source = f"data:image/png;base64,{_encode_png(gray_levels, (column_count, row_count))}"
    return f'<image {bounds} style="image-rendering: pixelated" href="{source}"/>'


@lru_cache(maxsize=64)
def _encode_png(gray_levels: bytes, size: tuple[int, int]) -> str:
    buffer = BytesIO()
    Image.frombytes("L", size, gray_levels).quantize(16).save(buffer, "png")
    return b64encode(buffer.getvalue()).decode()


def _format_text(
    transform: Affine2DBase,
    x: float,
    y: float,
    text: str,
    *,
    size: float = 11,
    align: str = "center",
    bold: bool = False,
    color: str = FOREGROUND,
    narrow: TextPlacement | None = None,
) -> str:
    svg_x, svg_y, _ = (transform.get_matrix() @ (x, y, 1)).tolist()
    style = f"font-size: {size}px; text-anchor: {_TEXT_ANCHORS[align]}; fill: {color}"
    if bold:
        style += "; font-weight: bold"
    baseline_offset = 0.38 * size  # centers the text vertically. narrow.js scales it with the font
    attributes = f'x="{svg_x:.1f}" y="{svg_y:.2f}" dy="{baseline_offset:.2f}"'
    if narrow is HIDDEN:
        attributes += ' data-narrow="hidden"'
    elif narrow:
        svg_x, svg_y, _ = (transform.get_matrix() @ (narrow.x, narrow.y, 1)).tolist()
        attributes += f' data-narrow="{svg_x:.1f} {svg_y:.1f} {_TEXT_ANCHORS[narrow.align]}"'
    return f'<text {attributes} style="{style}">{escape(text)}</text>'


@lru_cache(maxsize=256)
def _format_stroke(color: str, width: float, linestyle: LineStyle = "-") -> str:
    if color == "none" or not width:
        return "stroke: none"
    style = f"stroke: {color}; stroke-width: {width}"
    if isinstance(linestyle, str):
        validation.require_option("linestyle", linestyle, _DASH_PATTERNS)
    dashes = _DASH_PATTERNS[linestyle] if isinstance(linestyle, str) else linestyle[1]
    if dashes:
        style += "; stroke-dasharray: " + " ".join(f"{dash * width:.2f}" for dash in dashes)
    return style


def _format_path_data(transform: Affine2DBase, x: ArrayLike, y: ArrayLike) -> str:
    """Return a polyline, simplified to screen resolution if long. A NaN starts a new subpath."""
    vertices = np.array([x, y], float).T
    is_long = len(vertices) > _MAX_UNSIMPLIFIED_VERTICES
    path = Path(vertices).cleaned(transform, remove_nans=True, simplify=is_long)
    # The last code of a cleaned path is STOP.
    template = "".join(map(_VERTEX_TEMPLATES.__getitem__, np.asarray(path.codes)[:-1].tolist()))
    return template % tuple(np.asarray(path.vertices)[:-1].ravel().tolist())


@lru_cache(maxsize=256)
def _format_marker_shape(shape: str | Path, size: float) -> str:
    """Return path data in relative commands, which start at the marker's center."""
    marker = MarkerStyle(shape)
    transform = marker.get_transform() + Affine2D().scale(size, -size)
    position = subpath_start = np.zeros(2)
    path_data = ""
    for points, code in marker.get_path().iter_segments(transform):
        if code == Path.CLOSEPOLY:
            position = subpath_start
            path_data += "z"
            continue
        offsets = points.reshape(-1, 2) - position
        position = points[-2:]
        if code == Path.MOVETO:
            subpath_start = position
        path_data += _PATH_COMMANDS[int(code)].lower()
        path_data += " ".join(f"{offset:.2f}" for offset in offsets.flat)
    return path_data
