from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from apteach import boxes, plots, streets
from apteach.boxes import Detection, Photo
from apteach.explorers._captions import DayNightAps, describe_pooled_ap
from apteach.explorers.framework import (
    Canvas,
    Caption,
    DragHandle,
    DragPath,
    Explorer,
    ExplorerSpec,
    Layout,
    Menu,
    Presets,
    Values,
    make_rectangle,
    make_slider,
)
from apteach.metrics.curves import Curve, precision_recall_curve
from apteach.metrics.formatting import format_value
from apteach.metrics.ranking import average_precision
from apteach.plots import palette
from apteach.plots.detections import draw_box_outline
from apteach.streets import BOXES_PER_PHOTO, Street

PHOTOS_PER_GROUP = 12
DETECTORS = {1: streets.detector_1, 2: streets.detector_2}
PRESETS: Presets = {
    "Night, detector 1": {"darkness": 0.7},
    "Night, detector 2": {"darkness": 0.7, "detector": 2, "threshold": 0.74},
    "Strict IoU": {"limit": 0.85},
}
_PHOTO_INDICES = {
    "day": range(PHOTOS_PER_GROUP),
    "night": range(PHOTOS_PER_GROUP, 2 * PHOTOS_PER_GROUP),
    "pooled": range(2 * PHOTOS_PER_GROUP),
}


class _Evaluation(NamedTuple):
    detections: list[Detection]  # of all photos, by descending score
    car_count: int
    curves: dict[str, tuple[Curve, float]]  # with their APs, by the keys of _PHOTO_INDICES


def detection(preset: str | None = None) -> Explorer:
    """Two detectors look for cars, by day and by night. Click the PR curve to see each box.

    Parameters
    ----------
    preset : str, optional
        The preset to start with. `.presets` lists them.

    Returns
    -------
    Explorer

    Examples
    --------
    >>> print(*detection("Strict IoU").controls)  # the names that .set() takes
    darkness detector limit threshold photo box
    """
    detector_options = [(f"detector {number}", number) for number in DETECTORS]
    controls = {
        "darkness": make_slider("darkness at night", 0, 0, 0.9, 0.05),
        "detector": Menu(description="detector", options=detector_options),
        "limit": make_slider("IoU threshold", 0.5, 0.1, 0.95, 0.05),
        "threshold": make_slider("score threshold", 0.44, 0, 1, 0.02),
        "photo": make_slider("photo", 1, 1, PHOTOS_PER_GROUP),
        # The selected box: 0 for none, then those of the day photo, then those of the night photo.
        "box": make_slider("box", 0, 0, 2 * BOXES_PER_PHOTO),
    }
    controls["box"].layout.display = "none"
    spec = ExplorerSpec(
        description="A street by day and one by night, with a detector's boxes marked as true or "
        "false positives, and its false negatives, beside the PR curves of day, night and "
        "both pooled.",
        layout=Layout(
            "day curves / night curves",
            330,
            width_ratios=(1.05, 1),
            narrow=Layout("day / night / curves", 505),
        ),
        controls=controls,
        constrain=_clear_stale_selection,
        moves={"pick": _select_rank},
        presets=PRESETS,
        draw=_draw_frame,
    )
    for detector in DETECTORS:  # fill the cache, so that the first use of the menu is fast
        _detect_in_daylight(detector)
    return Explorer(spec, preset)


@cache
def _generate_streets() -> list[Street]:
    return streets.draw(PHOTOS_PER_GROUP, seed=0) + streets.draw(PHOTOS_PER_GROUP, seed=1)


@cache
def _detect_in_daylight(detector: int) -> list[Photo]:
    return [streets.detect(street, DETECTORS[detector]) for street in _generate_streets()]


@lru_cache(maxsize=64)
def _detect_cars(detector: int, darkness: float) -> list[Photo]:
    """Dimming a photo preserves the order of its windows, so only the kept boxes are rescored."""
    photos = list(_detect_in_daylight(detector))
    for index in _PHOTO_INDICES["night"]:
        dimmed_street = _generate_streets()[index]._replace(light=1 - darkness)
        scores = streets.rescore(dimmed_street, photos[index].boxes, DETECTORS[detector])
        photos[index] = photos[index]._replace(scores=scores)
    return photos


@lru_cache(maxsize=64)
def _evaluate_detector(detector: int, darkness: float, iou_threshold: float) -> _Evaluation:
    photos = _detect_cars(detector, darkness)
    detections, car_count = boxes.rank_detections(photos, iou_threshold)
    curves = {}
    for group, indices in _PHOTO_INDICES.items():
        labels = [detection.label for detection in detections if detection.photo_index in indices]
        group_car_count = sum(len(photos[index].objects) for index in indices)
        curves[group] = (
            precision_recall_curve(labels, n_relevant=group_car_count),
            average_precision(labels, n_relevant=group_car_count),
        )
    return _Evaluation(detections, car_count, curves)


def _get_selection_values(detection: Detection) -> dict[str, int]:
    group_index, photo_index = divmod(detection.photo_index, PHOTOS_PER_GROUP)
    return {
        "photo": photo_index + 1,
        "box": group_index * BOXES_PER_PHOTO + detection.box_index + 1,
    }


def _clear_stale_selection(values: Values, changed_name: str) -> Values:
    return values | {"box": 0} if changed_name in ("photo", "detector") else values


def _select_rank(values: Values, rank: int) -> Values:
    evaluation = _evaluate_detector(values["detector"], values["darkness"], values["limit"])
    rank = min(rank, len(evaluation.detections))
    return values | _get_selection_values(evaluation.detections[rank - 1])


def _find_selected_rank(detections: list[Detection], photo: int, box: int) -> int | None:
    if box:
        for rank, detection in enumerate(detections, 1):
            if _get_selection_values(detection) == {"photo": photo, "box": box}:
                return rank
    return None


def _draw_frame(
    day: Canvas,
    night: Canvas,
    curves: Canvas,
    darkness: float,
    detector: int,
    limit: float,
    threshold: float,
    photo: int,
    box: int,
) -> Caption:
    iou_threshold = round(limit, 9)  # a slider's 0.6 may be slightly above 0.6
    photos = _detect_cars(detector, darkness)
    evaluation = _evaluate_detector(detector, darkness, iou_threshold)
    selected_rank = _find_selected_rank(evaluation.detections, photo, box)
    selected = evaluation.detections[selected_rank - 1] if selected_rank else None

    selection_note = ""
    for canvas, group, light in [(day, "day", 1.0), (night, "night", 1 - darkness)]:
        photo_index = _PHOTO_INDICES[group][photo - 1]
        street = _generate_streets()[photo_index]._replace(light=light)
        _, photo_boxes, scores = photos[photo_index]
        box_labels = [f"{score:.2f}" for score in scores if score >= threshold]
        visible_boxes = photo_boxes[: len(box_labels)]  # they are sorted by descending score
        plots.street(street, visible_boxes, box_labels, limit=iou_threshold, side=group, ax=canvas)
        if selected and selected.photo_index == photo_index:
            selected_box = photo_boxes[selected.box_index]
            draw_box_outline(canvas, selected_box, padding=1.2)
            iou = max((boxes.iou(selected_box, car) for car in street.cars), default=0.0)
            threshold_note = " (below the threshold)" if selected.score < threshold else ""
            selection_note = (
                f" The ringed point is the white box in {group} photo {photo}: rank "
                f"{selected_rank}, score {selected.score:.2f}{threshold_note}, "
                f"IoU {format_value(iou, 2)}, a {'true' if selected.label else 'false'} positive."
            )

    group_curves = {group: evaluation.curves[group] for group in ("day", "night")}
    plots.pr_curves(group_curves, evaluation.curves["pooled"], title="", ax=curves)
    kept = [detection for detection in evaluation.detections if detection.score >= threshold]
    _draw_curve_points(curves, evaluation, len(kept), selected_rank)
    tp = sum(detection.label for detection in kept)
    aps = DayNightAps(*(ap for _, ap in evaluation.curves.values()))
    return Caption(
        f"{describe_pooled_ap(aps, decimals=3)} In all {len(photos)} photos, at this score "
        f"threshold: TP = {tp}, FP = {len(kept) - tp}, FN = {evaluation.car_count - tp}."
        f"{selection_note}"
    )


def _draw_curve_points(
    canvas: Canvas, evaluation: _Evaluation, kept_count: int, selected_rank: int | None
) -> None:
    """Mark each detection on the pooled curve, in gray if its score is below the threshold."""
    curve, _ = evaluation.curves["pooled"]
    x, y = curve.recall[-2::-1], curve.precision[-2::-1]
    is_true_positive = np.array([detection.label for detection in evaluation.detections], bool)
    ranks = np.arange(1, len(is_true_positive) + 1)
    is_kept = ranks <= kept_count
    for mask, color in [
        (~is_kept, palette.SILVER),
        (is_kept & ~is_true_positive, palette.ORANGE),
        (is_kept & is_true_positive, palette.BLUE),
    ]:
        canvas.draw_markers(
            x[mask], y[mask], marker="s", markersize=3.4, markeredgewidth=0, color=color
        )
    if selected_rank:
        canvas.draw_markers(
            x[[selected_rank - 1]],
            y[selected_rank - 1],
            marker="o",
            markersize=11,
            markerfacecolor="none",
            markeredgewidth=2,
            color=palette.FOREGROUND,
            clip_on=False,
        )
    path = DragPath(
        ("pick",),
        value_range=(1, len(ranks)),
        x=x.tolist(),
        y=y.tolist(),
        stops=ranks.tolist(),
        current_stop=selected_rank or max(kept_count, 1),
    )
    outline = make_rectangle(-0.02, 1.04, 0, 1.05)
    canvas.add_drag_handle(
        DragHandle("box on the PR curve", [path], outline, jumps_to_pointer=True)
    )
