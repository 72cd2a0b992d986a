from fractions import Fraction

import numpy as np

from apteach import boxes
from apteach.explorers.framework import (
    Canvas,
    Caption,
    DragHandle,
    DragPath,
    Explorer,
    ExplorerSpec,
    Layout,
    Presets,
    make_horizontal_path,
    make_rectangle,
    make_slider,
)
from apteach.metrics.formatting import format_value
from apteach.plots import palette
from apteach.plots.icons import draw_car

type _Box = tuple[int, int, int, int]  # left, top, right, bottom

CAR_BOX = 8, 3, 14, 7
PRESETS: Presets = {
    "Exact": {"left": 8, "top": 3, "width": 6, "height": 4},
    "Inside the car": {"left": 9, "top": 4, "width": 4, "height": 2},
    "Round the car": {"left": 6, "top": 2, "width": 10, "height": 6},
}
_COLUMN_COUNT, _ROW_COUNT = 24, 12
_MAX_UNION_AREA = 84  # the car's box and the largest box of the sliders, disjoint
# Initial value, minimum and maximum.
_SLIDERS = {"left": (2, 0, 14), "top": (3, 0, 6), "width": (6, 1, 10), "height": (4, 1, 6)}


def overlap(preset: str | None = None) -> Explorer:
    """Drag a box over a car, and count the squares that make its IoU.

    Parameters
    ----------
    preset : str, optional
        The preset to start with. `.presets` lists them.

    Returns
    -------
    Explorer

    Examples
    --------
    >>> print(*overlap("Exact").controls)  # the names that .set() takes
    left top width height
    """
    spec = ExplorerSpec(
        description="A car's ground-truth box and a predicted box on a grid, beside bars for the "
        "areas of their intersection and their union.",
        layout=Layout(
            "grid bars",
            260,
            width_ratios=(2, 1),
            narrow=Layout("grid / bars", 380, height_ratios=(1.5, 1)),
        ),
        controls={name: make_slider(name, *arguments) for name, arguments in _SLIDERS.items()},
        moves={"put": lambda values, name, value: values | {name: value}},
        presets=PRESETS,
        draw=_draw_frame,
    )
    return Explorer(spec, preset)


def _draw_frame(
    grid: Canvas, bars: Canvas, left: int, top: int, width: int, height: int
) -> Caption:
    box = left, top, left + width, top + height
    iou = boxes.iou(box, CAR_BOX)
    is_true_positive = iou >= 0.5
    _draw_grid(grid, box, palette.BLUE if is_true_positive else palette.ORANGE)
    _add_box_handles(grid, box)

    intersection = int(boxes.area(boxes.intersect_boxes(box, CAR_BOX)))
    car_area, box_area = int(boxes.area(CAR_BOX)), width * height
    union = car_area + box_area - intersection
    union_text = f"union: {car_area} + {box_area} − {intersection} = {union}"
    bars.set_blank_axes((0, 1), (-0.2, 1))
    for y, area, text, color in [
        (0.85, intersection, f"intersection: {intersection}", palette.GRAY),
        (0.48, union, union_text, palette.SILVER),
    ]:
        bars.draw_text(0, y, text, align="left")
        bars.draw_rectangle(0, area / _MAX_UNION_AREA, y - 0.2, y - 0.08, facecolor=color)
    iou_text = f"IoU = {intersection}/{union} = {format_value(iou, 3)}"
    bars.draw_text(0, 0.05, iou_text, align="left", bold=True, size=13)
    return Caption(
        f"Your box {box} and the ground truth {CAR_BOX} have IoU "
        f"{format_value(Fraction(intersection, union), 3)}. "
        f"At IoU threshold 0.5, it is a {'true' if is_true_positive else 'false'} positive."
    )


def _draw_grid(canvas: Canvas, box: _Box, box_color: str) -> None:
    canvas.set_axes(
        spines="",
        xticks=range(0, _COLUMN_COUNT + 1, 4),
        yticks=range(0, _ROW_COUNT + 1, 4),
        xlim=(-0.3, _COLUMN_COUNT + 0.3),
        ylim=(_ROW_COUNT + 0.3, -0.3),
        aspect="equal",
    )
    draw_car(canvas, *CAR_BOX)
    for (left, top, right, bottom), color in [
        (CAR_BOX, palette.SILVER),
        (box, palette.SILVER),
        (boxes.intersect_boxes(box, CAR_BOX), palette.GRAY),
    ]:
        canvas.draw_rectangle(left, right, top, bottom, facecolor=color, alpha=0.5)
    column_x, column_y = _make_grid_lines(_COLUMN_COUNT, length=_ROW_COUNT)
    row_y, row_x = _make_grid_lines(_ROW_COUNT, length=_COLUMN_COUNT)
    for x, y in [(column_x, column_y), (row_x, row_y)]:
        canvas.draw_line(x, y, color=palette.SILVER, linewidth=0.5)
    left, top, right, bottom = CAR_BOX
    canvas.draw_rectangle(
        left, right, top, bottom, facecolor="none", edgecolor=palette.FOREGROUND, linestyle="--"
    )
    left, top, right, bottom = box
    canvas.draw_rectangle(
        left, right, top, bottom, facecolor="none", edgecolor=box_color, linewidth=2.6
    )


def _make_grid_lines(cell_count: int, length: int) -> tuple[np.ndarray, np.ndarray]:
    """Return parallel lines, separated by NaN, as coordinates across and along them."""
    return np.arange(cell_count + 1).repeat(3), np.tile([0, length, np.nan], cell_count + 1)


def _add_box_handles(canvas: Canvas, box: _Box) -> None:
    left, top, right, bottom = box
    position_paths = [make_horizontal_path("left"), _make_vertical_path("top", top)]
    size_paths = [make_horizontal_path("width"), _make_vertical_path("height", bottom - top)]
    outline = make_rectangle(left, right, top, bottom)
    canvas.add_drag_handle(DragHandle("your box", position_paths, outline, follows_both_paths=True))
    canvas.add_drag_handle(
        DragHandle("its corner", size_paths, marker=(right, bottom), follows_both_paths=True)
    )


def _make_vertical_path(slider_name: str, value: int) -> DragPath:
    """In an image y grows downward. The stops descend, so that the up key lowers the value."""
    _, minimum, maximum = _SLIDERS[slider_name]
    stops = list(range(maximum, minimum - 1, -1))
    return DragPath(("put", slider_name), (0, 1), [0, 0], [0, 1], stops, current_stop=value)
