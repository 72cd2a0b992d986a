"""A street photo, with a detector's boxes on it."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, Protocol

from matplotlib.axes import Axes
from matplotlib.path import Path

from apteach.boxes import Box, match_detections
from apteach.metrics import validation
from apteach.metrics.validation import Array
from apteach.plots.canvas import AxesOrCanvas, Canvas, accept_positional_axes, get_canvas

_Outcome = Literal["TP", "FP", "FN", ""]  # "" if the boxes are not matched

_MAX_BOXES = 2000
_FONT_SIZE, _LABEL_HEIGHT, _LABEL_PADDING = 10, 11, 1.5  # in points
_POINTS_PER_PIXEL = 1.9  # of a photo that fills half an explorer; used to keep labels apart
_TOP_MARGIN = 7  # in photo pixels, for the labels of boxes at the top edge
# These colors are not in the palette, so that the dark theme leaves them unchanged.
_BLACK, _WHITE = "#010101", "#FEFEFE"
_OUTCOME_STYLES: dict[_Outcome, tuple[str, str]] = {
    "TP": ("#56B4E9", "-"),
    "FP": ("#F58B3C", "--"),
    "FN": ("#F0E442", ":"),
    "": ("#56E9B4", "-"),
}


class StreetLike(Protocol):
    """The attributes of `apteach.streets.Street` that `street` reads."""

    @property
    def daylight_pixels(self) -> Array: ...

    @property
    def cars(self) -> Sequence[Box]: ...

    @property
    def trees(self) -> Sequence[Box]: ...

    @property
    def light(self) -> float: ...


@accept_positional_axes
def street(
    scene: StreetLike,
    boxes: Sequence[Box] = (),
    names: Sequence[object] | None = None,
    *,
    limit: float | None = 0.5,
    side: str = "",
    of: Literal["cars", "trees"] = "cars",
    ax: AxesOrCanvas | None = None,
) -> Axes:
    """A photo, with each box marked as a true or false positive, and the false negatives.

    Parameters
    ----------
    scene : Street
        From `apteach.streets`.
    boxes : list
        The predicted boxes, best first. At most 2,000.
    names : list, optional
        The label of each box. By default, its rank.
    limit : float or None
        The IoU threshold. If None, the boxes are drawn without being matched.
    side : str
        The label of the y axis.
    of : {"cars", "trees"}
        The class whose ground truth the boxes are matched to.
    ax : Axes, optional
        The Axes to draw on. By default, that of a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> from apteach import streets
    >>> ax = street(streets.draw(1)[0], [(10, 10, 34, 22)])
    """
    if len(boxes) > _MAX_BOXES:
        raise ValueError(
            f"boxes has {len(boxes):,} boxes, but street draws at most {_MAX_BOXES:,}. "
            "Pass only the highest-scoring ones."
        )
    validation.require_option("of", of, ("cars", "trees"))
    boxes = validation.as_boxes(boxes)
    names = range(1, len(boxes) + 1) if names is None else names
    outcomes: list[_Outcome] = [""] * len(boxes)
    if limit is not None:
        objects = getattr(scene, of)
        matches = match_detections(boxes, objects, limit)
        false_negatives = [box for index, box in enumerate(objects) if index not in matches]
        outcomes = ["FP" if object_index is None else "TP" for object_index in matches]
        outcomes += ["FN" for _ in false_negatives]
        boxes = [*boxes, *false_negatives]
        names = [*names, *[""] * len(false_negatives)]

    canvas = get_canvas(ax)
    height, width = scene.daylight_pixels.shape
    canvas.set_axes(
        spines="",
        xticks=[],
        yticks=[],
        ylabel=side,
        xlim=(0, width),
        ylim=(height + 1, -_TOP_MARGIN),
        aspect="equal",
    )
    canvas.draw_rectangle(0, width, -_TOP_MARGIN, height + 1, facecolor=_BLACK)
    canvas.draw_image(scene.daylight_pixels)
    canvas.draw_rectangle(0, width, 0, height, facecolor=_BLACK, alpha=round(1 - scene.light, 3))
    for box, outcome in zip(reversed(boxes), reversed(outcomes), strict=True):  # best on top
        draw_box_outline(canvas, box, *_OUTCOME_STYLES[outcome])

    label_boxes: list[Box] = []
    for box, outcome, name in zip(boxes, outcomes, names, strict=True):
        text = f"{name} {outcome}".strip()
        label_box = _find_label_box(box, text, (width, height), label_boxes)
        if text and label_box:
            label_boxes.append(label_box)
            color, _ = _OUTCOME_STYLES[outcome]
            _draw_label(canvas, label_box, text, color)
    return canvas.ax


def _find_label_box(
    box: Box, text: str, photo_size: tuple[int, int], label_boxes: Sequence[Box]
) -> Box | None:
    """Return an area at a corner of `box` that overlaps none of `label_boxes`, if there is one."""
    left, top, right, bottom = box
    photo_width, photo_height = photo_size
    width = (_estimate_text_width(text) + 2 * _LABEL_PADDING) / _POINTS_PER_PIXEL
    height = _LABEL_HEIGHT / _POINTS_PER_PIXEL
    gap = 0.5  # clears the outline
    for x in (left, right - width):
        for y in (top - gap - height, bottom + gap):
            label_left = max(0, min(x, photo_width - width))
            label_top = min(y, photo_height + 1 - height)
            candidate = label_left, label_top, label_left + width, label_top + height
            if not any(_is_overlapping(candidate, other) for other in label_boxes):
                return candidate
    return None


def _draw_label(canvas: Canvas, label_box: Box, text: str, color: str) -> None:
    """The opaque background is a marker, so that it is sized in points, as the text is."""
    left, top, _, bottom = label_box
    x, y = left + _LABEL_PADDING / _POINTS_PER_PIXEL, (top + bottom) / 2
    marker, size = _make_label_background(_estimate_text_width(text))
    canvas.draw_markers(
        [x], y, marker=marker, markersize=size, markeredgewidth=0, color=_BLACK, clip_on=False
    )
    canvas.draw_text(x, y, text, size=_FONT_SIZE, align="left", color=color)


def _estimate_text_width(text: str) -> float:
    """Return the width in points. A digit or capital is about twice as wide as a space or dot."""
    return 0.34 * _FONT_SIZE * (2 * len(text) - text.count(" ") - text.count("."))


@lru_cache(maxsize=64)
def _make_label_background(text_width: float) -> tuple[Path, float]:
    """Return a marker that covers text from the origin on, and its `markersize`."""
    left, right, y = -_LABEL_PADDING, text_width + _LABEL_PADDING, _LABEL_HEIGHT / 2
    vertices = [(left, -y), (right, -y), (right, y), (left, y), (left, -y)]
    return Path(vertices, closed=True), 2 * max(right, y)


def draw_box_outline(
    canvas: Canvas, box: Box, color: str = _WHITE, linestyle: str = "-", padding: float = 0
) -> None:
    """Outline `box`, padded by `padding` pixels on each side."""
    left, top, right, bottom = box
    style = {"facecolor": "none", "edgecolor": color, "linewidth": 1.8, "linestyle": linestyle}
    canvas.draw_rectangle(left - padding, right + padding, top - padding, bottom + padding, **style)


def _is_overlapping(a: Box, b: Box) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]
