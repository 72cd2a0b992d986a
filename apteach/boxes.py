"""IoU, non-maximum suppression, and object detection AP for one class, by COCO's rules.

A box is (left, top, right, bottom). For real COCO files, use pycocotools.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from math import inf, nan
from numbers import Real
from operator import attrgetter
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from apteach.metrics import validation
from apteach.metrics.formatting import Rows
from apteach.metrics.ranking import Interpolation, average_precision
from apteach.metrics.reports import Report, make_frame
from apteach.metrics.validation import Array

if TYPE_CHECKING:
    import pandas as pd

Box = tuple[float, ...]
AreaRange = tuple[float, float]  # inclusive
_Overlaps = list[tuple[int, float]]  # (object index, IoU), by ascending index

COCO_IOU_THRESHOLDS = [percent / 100 for percent in range(50, 100, 5)]


class Photo(NamedTuple):
    """One image's ground-truth boxes, predicted boxes, and a score for each predicted box."""

    objects: Sequence[Box]
    boxes: Sequence[Box]
    scores: Sequence[float]


class Detection(NamedTuple):
    score: float
    label: int  # 1 for a true positive, 0 for a false positive
    photo_index: int  # index into the list of photos
    box_index: int  # index into that photo's boxes


def area(box: Box) -> float:
    return _compute_area(validation.as_box(box))


def intersect_boxes(a: Box, b: Box) -> Box:
    """Return the intersection of two boxes. Its area is 0 if they are disjoint."""
    a, b = validation.as_box(a), validation.as_box(b)
    left, top = max(a[0], b[0]), max(a[1], b[1])
    right, bottom = min(a[2], b[2]), min(a[3], b[3])
    return left, top, max(left, right), max(top, bottom)


def iou(a: Box, b: Box) -> float:
    """Intersection over union: the area in both boxes, divided by the area in either.

    >>> iou((0, 0, 4, 2), (2, 0, 6, 2))  # 4 of 12
    0.3333333333333333
    """
    return _compute_iou(validation.as_box(a), validation.as_box(b))


def apply_nms(
    boxes: Sequence[Box] | Array,
    scores: ArrayLike,
    iou_threshold: float = 0.5,
    *,
    max_boxes: int | None = None,
) -> list[int]:
    """Non-maximum suppression: return the indices of the boxes to keep, by descending score.

    A box is suppressed if its IoU with a kept box is above `iou_threshold`. So 0 allows no overlap,
    and 1 keeps every box. Equal scores keep their input order. At most `max_boxes` are kept.

    >>> apply_nms([(1, 0, 5, 2), (0, 0, 4, 2), (6, 0, 9, 2)], [0.8, 0.9, 0.7])  # IoU 0.6 and 0
    [1, 2]
    """
    if not (isinstance(iou_threshold, Real) and 0 <= iou_threshold <= 1):
        raise ValueError(f"iou_threshold must be from 0 to 1, but is {iou_threshold!r}.")
    if max_boxes is not None:
        max_boxes = validation.as_integer("max_boxes", max_boxes, 0)
    coordinates = _as_box_array(boxes)
    box_count = len(coordinates)
    # A stable sort by descending score. Negating the scores would overflow an unsigned dtype.
    order = box_count - 1 - _as_box_scores(scores, box_count)[::-1].argsort(stable=True)[::-1]
    kept_indices = _suppress_greedily(coordinates, order.tolist(), float(iou_threshold))
    return list(islice(kept_indices, max_boxes))


def match(boxes: Sequence[Box], objects: Sequence[Box], limit: float = 0.5) -> list[int]:
    """Label each of one photo's `boxes`, given best first: 1 if it matches an object, else 0.

    `limit` is the IoU threshold.

    >>> match([(0, 0, 4, 2), (1, 0, 4, 2)], [(0, 0, 4, 2)])  # the second is a duplicate
    [1, 0]
    """
    return [int(index is not None) for index in match_detections(boxes, objects, limit)]


def match_detections(
    boxes: Sequence[Box], objects: Sequence[Box], iou_threshold: float = 0.5
) -> list[int | None]:
    """Match `boxes`, given best first, to `objects`. Return each box's object index, or None."""
    iou_threshold = _as_iou_threshold(iou_threshold)
    objects = validation.as_boxes(objects)
    overlaps = (_find_overlaps(box, objects, iou_threshold) for box in validation.as_boxes(boxes))
    return list(_match_greedily(overlaps, iou_threshold))


def rank_detections(
    photos: Sequence[Photo], iou_threshold: float = 0.5, area_range: AreaRange = (0, inf)
) -> tuple[list[Detection], int]:
    """Return the boxes of all photos by descending score, and the number of objects.

    Equal scores keep their input order. An object whose area is outside `area_range` is ignored.
    So is a box that matches one, and an unmatched box whose own area is outside the range.
    """
    iou_threshold = _as_iou_threshold(iou_threshold)
    evaluator = _Evaluator(photos, iou_threshold)
    labels, object_count = evaluator.label_predictions(iou_threshold, area_range)
    detections = [
        Detection(prediction.score, label, prediction.photo_index, prediction.box_index)
        for prediction, label in zip(evaluator.predictions, labels, strict=True)
        if label is not None
    ]
    return detections, object_count


def ap(
    photos: Sequence[Photo],
    limit: float = 0.5,
    areas: AreaRange = (0, inf),
    interpolation: Interpolation | None = None,
) -> float:
    """The AP of all photos' boxes in one ranking, or NaN if there is no object.

    `limit` is the IoU threshold. Missed objects count, unless their area is outside `areas`.

    >>> ap([Photo([(0, 0, 4, 2), (5, 0, 9, 2)], [(0, 0, 4, 2)], [0.9])])  # one of two detected
    0.5
    """
    iou_threshold = _as_iou_threshold(limit)
    return _Evaluator(photos, iou_threshold).compute_ap(iou_threshold, areas, interpolation)


@dataclass(frozen=True, repr=False)
class Summary(Report):
    """COCO's six APs, by name in `aps`."""

    aps: dict[str, float]

    def get_rows(self) -> Rows:
        return [list(self.aps), list(self.aps.values())]

    @property
    def sentence(self) -> str:
        return "AP50 and AP75 are at one IoU threshold each. The others are means over ten."

    def to_frame(self) -> pd.DataFrame:
        """Return a DataFrame with one row per metric and the column "ap"."""
        return make_frame("metric", ["ap"], ((name, [ap]) for name, ap in self.aps.items()))


def summary(photos: Sequence[Photo], sides: tuple[float, float] = (32, 96)) -> Summary:
    """COCO's six 101-point APs. A medium object's area is from sides[0]² to sides[1]².

    >>> summary([Photo([(0, 0, 10, 10)], [(0, 0, 10, 7)], [0.9])]).aps["AP"]  # 5 thresholds of 10
    0.5
    """
    if not 0 < sides[0] < sides[1]:
        raise ValueError(f"sides must be two positive, increasing lengths, but is {sides!r}.")
    min_medium_area, max_medium_area = (validation.as_python_number(side) ** 2 for side in sides)
    evaluator = _Evaluator(photos, min(COCO_IOU_THRESHOLDS))

    def compute_aps(area_range: AreaRange) -> dict[float, float]:
        return {
            iou_threshold: evaluator.compute_ap(iou_threshold, area_range, "101-point")
            for iou_threshold in COCO_IOU_THRESHOLDS
        }

    ap_by_threshold = compute_aps((0, inf))
    return Summary(
        {
            "AP50": ap_by_threshold[0.5],
            "AP75": ap_by_threshold[0.75],
            "AP": fmean(ap_by_threshold.values()),
            "small": fmean(compute_aps((0, min_medium_area)).values()),
            "medium": fmean(compute_aps((min_medium_area, max_medium_area)).values()),
            "large": fmean(compute_aps((max_medium_area, inf)).values()),
        }
    )


class _Prediction(NamedTuple):
    score: float
    photo_index: int
    box_index: int
    area: float
    overlaps: _Overlaps


class _Evaluator:
    """Validates, ranks and computes IoUs once, for any IoU threshold of at least `min_iou`."""

    def __init__(self, photos: Iterable[Photo], min_iou: float) -> None:
        self.object_areas: list[float] = []  # objects are numbered across all photos
        self.predictions: list[_Prediction] = []
        for photo_index, (objects, boxes, scores) in enumerate(map(_as_photo, photos)):
            for box_index, (box, score) in enumerate(zip(boxes, scores, strict=True)):
                overlaps = _find_overlaps(box, objects, min_iou, len(self.object_areas))
                self.predictions.append(
                    _Prediction(score, photo_index, box_index, _compute_area(box), overlaps)
                )
            self.object_areas.extend(map(_compute_area, objects))
        self.predictions.sort(key=attrgetter("score"), reverse=True)

    def label_predictions(
        self, iou_threshold: float, area_range: AreaRange
    ) -> tuple[list[int | None], int]:
        """Return each prediction's label (None if ignored), and the number of objects in range."""
        min_area, max_area = map(validation.as_python_number, area_range)
        ignored_objects = {
            index
            for index, area in enumerate(self.object_areas)
            if not min_area <= area <= max_area
        }
        overlaps = map(attrgetter("overlaps"), self.predictions)
        matches = _match_greedily(overlaps, iou_threshold, ignored_objects)
        labels: list[int | None] = []
        for prediction, object_index in zip(self.predictions, matches, strict=True):
            if object_index is None:
                labels.append(0 if min_area <= prediction.area <= max_area else None)
            else:
                labels.append(None if object_index in ignored_objects else 1)
        return labels, len(self.object_areas) - len(ignored_objects)

    def compute_ap(
        self,
        iou_threshold: float,
        area_range: AreaRange,
        interpolation: Interpolation | None,
    ) -> float:
        min_area, max_area = map(validation.as_python_number, area_range)
        if not any(min_area <= area <= max_area for area in self.object_areas):
            return nan
        labels, object_count = self.label_predictions(iou_threshold, area_range)
        ranking = [label for label in labels if label is not None]
        return average_precision(ranking, n_relevant=object_count, interpolation=interpolation)


def _match_greedily(
    overlaps_by_box: Iterable[_Overlaps],
    iou_threshold: float,
    ignored_objects: Collection[int] = (),
) -> Iterator[int | None]:
    """For each box in order, yield the unmatched object with the highest IoU, or None.

    As in pycocotools, a tie goes to the higher index, and an ignored object is matched only
    if no other object reaches `iou_threshold`.
    """
    matched_objects: set[int] = set()
    for overlaps in overlaps_by_box:
        best_index, best_iou, is_best_ignored = None, iou_threshold, True
        for index, overlap in overlaps:
            if overlap < iou_threshold or index in matched_objects:
                continue
            is_ignored = index in ignored_objects
            is_better = overlap >= best_iou if is_ignored == is_best_ignored else is_best_ignored
            if is_better:
                best_index, best_iou, is_best_ignored = index, overlap, is_ignored
        if best_index is not None:
            matched_objects.add(best_index)
        yield best_index


def _suppress_greedily(coordinates: Array, order: list[int], iou_threshold: float) -> Iterator[int]:
    """Yield each index of `order` whose box is not suppressed by one that was yielded earlier."""
    # With the boxes sorted by left edge, those that can overlap one box lie in one slice.
    sorted_indices = coordinates[:, 0].argsort()
    lefts, tops, rights, bottoms = coordinates[sorted_indices].T.copy()
    max_rights = np.maximum.accumulate(rights)
    areas = (rights - lefts) * (bottoms - tops)
    is_suppressed = np.zeros(len(coordinates), bool)
    for index in order:
        if is_suppressed[index]:
            continue
        yield index
        left, top, right, bottom = box = coordinates[index].tolist()
        if not (box_area := _compute_area(box)):  # its IoU with every box is 0
            continue
        nearby = slice(max_rights.searchsorted(left), lefts.searchsorted(right))
        widths = np.minimum(rights[nearby], right) - np.maximum(lefts[nearby], left)
        heights = np.minimum(bottoms[nearby], bottom) - np.maximum(tops[nearby], top)
        intersections = np.maximum(widths, 0) * np.maximum(heights, 0)
        ious = intersections / (box_area + areas[nearby] - intersections)
        is_suppressed[sorted_indices[nearby][ious > iou_threshold]] = True


def _find_overlaps(
    box: Box, objects: Sequence[Box], min_iou: float, first_index: int = 0
) -> _Overlaps:
    """Return the objects whose IoU with `box` is at least `min_iou`, which must be positive."""
    left, top, right, bottom = box
    return [
        (index, overlap)
        for index, other in enumerate(objects, first_index)
        # Most pairs are disjoint, and these comparisons are much cheaper than an IoU.
        if other[0] < right and left < other[2] and other[1] < bottom and top < other[3]
        if (overlap := _compute_iou(box, other)) >= min_iou
    ]


def _compute_area(box: Box) -> float:
    left, top, right, bottom = box
    return (right - left) * (bottom - top)


def _compute_iou(a: Box, b: Box) -> float:
    # The innermost loop of matching. Calls of min, max and _compute_area would double its time.
    left_a, top_a, right_a, bottom_a = a
    left_b, top_b, right_b, bottom_b = b
    width = (right_b if right_b < right_a else right_a) - (left_b if left_b > left_a else left_a)
    height = (bottom_b if bottom_b < bottom_a else bottom_a) - (top_b if top_b > top_a else top_a)
    if width <= 0 or height <= 0:
        return 0.0
    intersection = width * height
    area_a = (right_a - left_a) * (bottom_a - top_a)
    area_b = (right_b - left_b) * (bottom_b - top_b)
    union = area_a + area_b - intersection
    return intersection / union if union else 0.0  # tiny float areas can underflow to 0


def _as_iou_threshold(limit: float) -> float:
    if not 0 < limit <= 1:
        raise ValueError(f"limit is an IoU threshold, above 0 and at most 1, but is {limit!r}.")
    return validation.as_python_number(limit)


def _as_photo(photo: Photo) -> Photo:
    if isinstance(photo, dict) or len(photo) != 3:
        raise ValueError(
            "photos must be a list of Photo(objects, boxes, scores), but has an element of type "
            f"{type(photo).__name__} and length {len(photo)}."
        )
    objects, boxes, scores = photo
    boxes = validation.as_boxes(boxes)
    score_column = _as_box_scores(scores, len(boxes))
    return Photo(validation.as_boxes(objects), boxes, score_column.tolist())


def _as_box_scores(scores: ArrayLike, box_count: int) -> Array:
    score_count = len(validation.as_column(scores, "scores"))
    if box_count != score_count:
        raise ValueError(
            f"boxes and scores differ in length: {box_count} and {score_count}. "
            "Pass one score for each box."
        )
    return validation.as_scores(scores, box_count)


def _as_box_array(boxes: Sequence[Box] | Array) -> Array:
    """Return a float64 array with a row per box."""
    is_valid_array = (  # this skips the slower validation of one box at a time
        isinstance(boxes, np.ndarray)
        and boxes.shape[1:] == (4,)
        and boxes.dtype.kind in "iuf"
        and np.isfinite(boxes).all()
        and (boxes[:, :2] <= boxes[:, 2:]).all()
    )
    return np.asarray(boxes if is_valid_array else validation.as_boxes(boxes), float).reshape(-1, 4)
