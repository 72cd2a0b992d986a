from functools import cache

import numpy as np

from apteach import boxes, plots, streets
from apteach.explorers.framework import (
    Canvas,
    Caption,
    Explorer,
    ExplorerSpec,
    Layout,
    Presets,
    make_slider,
)
from apteach.metrics.formatting import format_value
from apteach.metrics.ranking import average_precision

CARS = [(8, 12, 56, 36), (74, 16, 122, 40), (88, 10, 136, 34)]  # the last is partly hidden
DETECTIONS = {  # by descending score
    "A": (8, 12, 56, 36),
    "B": (12, 14, 60, 38),
    "C": (2, 8, 50, 32),
    "D": (74, 16, 122, 40),
    "E": (67, 18, 115, 42),
    "F": (88, 10, 136, 34),
}
PRESETS: Presets = {"Threshold 0.5": {"nms_threshold": 0.5}, "Threshold 0": {"nms_threshold": 0.0}}
_HIDDEN_CAR_BRIGHTNESS = 0.55  # sets it off from the car in front


def nms(preset: str | None = None) -> Explorer:
    """Move the threshold of non-maximum suppression, and see which boxes stay and their AP.

    Parameters
    ----------
    preset : str, optional
        The preset to start with. `.presets` lists them.

    Returns
    -------
    Explorer

    Examples
    --------
    >>> print(*nms("Threshold 0").controls)  # the names that .set() takes
    nms_threshold
    """
    spec = ExplorerSpec(
        description="Three cars, two of which overlap, with six boxes before non-maximum "
        "suppression and the kept boxes after it, beside the PR curve of the kept boxes.",
        layout=Layout(
            "before curve / after curve",
            330,
            width_ratios=(1.05, 1),
            narrow=Layout("before / after / curve", 560),
        ),
        controls={"nms_threshold": make_slider("NMS threshold", 1, 0, 1, 0.05)},
        presets=PRESETS,
        draw=_draw_frame,
    )
    return Explorer(spec, preset)


@cache
def _paint_street() -> streets.Street:
    *front_cars, hidden_car = CARS
    foreground = streets.paint([("car", car) for car in front_cars]).daylight_pixels
    background = streets.paint([("car", hidden_car)]).daylight_pixels
    return streets.Street(np.maximum(foreground, _HIDDEN_CAR_BRIGHTNESS * background), [*CARS])


def _draw_frame(before: Canvas, after: Canvas, curve: Canvas, nms_threshold: float) -> Caption:
    names, all_boxes = list(DETECTIONS), list(DETECTIONS.values())
    kept_indices = boxes.apply_nms(all_boxes, -np.arange(len(all_boxes)), nms_threshold)
    kept_names = [names[index] for index in kept_indices]
    kept_boxes = [all_boxes[index] for index in kept_indices]
    labels = boxes.match(kept_boxes, CARS)

    plots.street(_paint_street(), all_boxes, names, limit=None, side="before NMS", ax=before)
    plots.street(_paint_street(), kept_boxes, kept_names, side="after NMS", ax=after)
    plots.rule_area(labels, "step", n_relevant=len(CARS), ax=curve)
    ap = average_precision(labels, n_relevant=len(CARS), exact=True)
    return Caption(
        f"NMS keeps {', '.join(kept_names)}, with labels {' '.join(map(str, labels))}. "
        f"Duplicates: {labels.count(0)}. False negatives: {len(CARS) - sum(labels)}. "
        f"AP = {format_value(ap)}."
    )
