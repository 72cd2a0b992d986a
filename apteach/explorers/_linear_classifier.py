from functools import cache

import numpy as np
from numpy.typing import NDArray

from apteach import plots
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
    make_slider,
)
from apteach.metrics.curves import confusion_counts
from apteach.metrics.formatting import format_value
from apteach.metrics.ranking import average_precision

PRESETS: Presets = {
    "Good direction": {"angle": 45},
    "Same, b far off": {"angle": 45, "b": 2},
    "Same, w doubled": {"angle": 45, "length": 2},
    "Backwards": {"angle": 225},
    "w = 0": {"length": 0},
}


def linear_classifier(preset: str | None = None) -> Explorer:
    """Turn and stretch w, move b, and compare what accuracy and AP make of it.

    Parameters
    ----------
    preset : str, optional
        The preset to start with. `.presets` lists them.

    Returns
    -------
    Explorer

    Examples
    --------
    >>> print(*linear_classifier("Backwards").controls)  # the names that .set() takes
    angle length b
    """
    spec = ExplorerSpec(
        description="Points of two classes in a plane with a decision boundary, their scores on "
        "a line, the ranking that these give, and bars for accuracy and AP.",
        layout=Layout(
            "plane line / plane strip / plane bars",
            325,
            width_ratios=(1, 1.75),
            narrow=Layout("plane / line / strip / bars", 520, height_ratios=(7.5, 1.8, 2.4, 1.6)),
        ),
        controls={
            "angle": make_slider("direction of w (°)", 100, 0, 360, 5),
            "length": make_slider("length of w", 1, 0, 2, 0.1),
            "b": make_slider("b", 0, -2.5, 2.5, 0.1),
        },
        presets=PRESETS,
        draw=_draw_frame,
    )
    return Explorer(spec, preset)


@cache
def _generate_dataset() -> tuple[NDArray[np.float64], NDArray[np.int_]]:
    labels = np.repeat([1, 0], [8, 12])
    # RandomState gives the same stream in every NumPy release.
    noise = np.random.RandomState(234).normal(0, 0.75, (20, 2))
    return np.where(labels[:, None], 0.65, -0.65) + noise, labels


def _draw_frame(
    plane: Canvas, line: Canvas, strip: Canvas, bars: Canvas, angle: int, length: float, b: float
) -> Caption:
    points, labels = _generate_dataset()
    weights = length * _compute_unit_vector(angle)
    scores = points @ weights + b
    accuracy = confusion_counts(labels, scores, 0).accuracy
    ap = average_precision(labels, scores)
    plots.decision_boundary(points, labels, weights, b, ax=plane)
    plane.add_drag_handle(_make_boundary_handle(angle, length, b))
    plane.add_drag_handle(_make_weight_handle(angle, length))
    plots.score_line(labels, scores, ax=line)
    if length:
        plots.ranking(labels[np.argsort(-scores)], ax=strip)
    else:
        strip.set_blank_axes((-0.08, 1), (-1.95, 0.9))
        strip.draw_text(0.5, -0.3, "no ranking: all scores tie")
    plots.meters({"accuracy": accuracy, "AP": ap}, ax=bars)
    correct_count = round(accuracy * len(labels))
    return Caption(
        f"{np.count_nonzero(scores >= 0)} of {len(labels)} items are predicted positive and "
        f"{correct_count} are classified correctly: accuracy {format_value(accuracy, 3)}. "
        f"The scores give AP {format_value(ap, 3)}."
    )


def _compute_unit_vector(degrees: float | NDArray[np.float64]) -> NDArray[np.float64]:
    radians = np.radians(degrees)
    return np.array([np.cos(radians), np.sin(radians)])


def _make_boundary_handle(angle: int, length: float, b: float) -> DragHandle:
    if not length:
        # An empty handle, because the browser identifies the handle of w by its index.
        return DragHandle("decision boundary", [make_horizontal_path("b")])
    normal, tangent = _compute_unit_vector(angle), _compute_unit_vector(angle + 90)
    # Clipped, so that the marker stays visible when the boundary leaves the panel.
    center = np.clip(-b / length, -2.7, 2.7) * normal
    # The hit area is a band around the boundary's chord in a circle of radius 3.
    offsets = np.outer([-1, 1, 1, -1], np.sqrt(9 - center @ center) * tangent)
    corners = center + offsets + np.outer([-0.25, -0.25, 0.25, 0.25], normal)
    path = DragPath(("b",), (0, 1), *np.outer(normal, [0, -1 / length]))
    marker = tuple(center + 0.8 * offsets[1])
    return DragHandle("decision boundary", [path], outline=tuple(corners.T), marker=marker)


def _make_weight_handle(angle: int, length: float) -> DragHandle:
    direction = _compute_unit_vector(angle)
    circle = max(length, 0.5) * _compute_unit_vector(np.linspace(0, 360, 25))
    paths = [
        DragPath(("angle",), (0, 360), *circle),
        DragPath(("length",), (0, 1), *np.outer(direction, [0, 1])),
    ]
    marker = tuple((length + 0.3) * direction)
    return DragHandle("weight vector w. Up and down stretch it", paths, marker=marker)
