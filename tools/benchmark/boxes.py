"""Time `apteach.boxes` against pycocotools' COCOeval, and measure how it scales."""

from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from functools import partial
from io import StringIO
from math import log

import numpy as np
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from apteach import boxes
from apteach.boxes import Box, Photo
from tools.benchmark.timing import (
    measure_seconds,
    measure_speedup,
    print_table_header,
    print_table_row,
)

OBJECT_SIDE = 50
# The side of the square that holds the objects' corners, for a number of objects.
LAYOUTS: dict[str, Callable[[int], float]] = {
    "scattered": lambda object_count: 2 * OBJECT_SIDE * object_count**0.5,
    "all overlapping": lambda _: OBJECT_SIDE / 5,
}


def run_benchmark() -> None:
    title = "`boxes`: times faster than pycocotools"
    print_table_header(title, "photos × boxes", "layout", "`match`", "`ap`", "`summary`")
    for photo_count, box_count in [(1, 5), (500, 10), (20, 100), (1, 400)]:
        for layout in LAYOUTS:
            photos = _make_photos(photo_count, box_count, layout)
            print_table_row(f"{photo_count} × {box_count}", layout, *_measure_speedups(photos))

    small_count, large_count = 250, 1000
    title = f"`boxes.match`: growth from {small_count} to {large_count:,} boxes and objects"
    print_table_header(
        title, "layout", f"ms for {small_count}", f"ms for {large_count:,}", "exponent"
    )
    for layout in LAYOUTS:
        small_time, large_time = (
            _time_match(box_count, layout) for box_count in (small_count, large_count)
        )
        exponent = log(large_time / small_time, large_count / small_count)
        print_table_row(layout, 1000 * small_time, 1000 * large_time, exponent)

    box_counts = 100, 1000, 10_000
    print_table_header("`boxes.apply_nms`: ms", "layout", *(f"{count:,}" for count in box_counts))
    for layout in LAYOUTS:
        print_table_row(layout, *(1000 * _time_nms(count, layout) for count in box_counts))


def _make_photos(photo_count: int, box_count: int, layout: str) -> list[Photo]:
    """Return photos with one jittered box per object, by descending score."""
    rng, photos = np.random.default_rng(0), []
    for _ in range(photo_count):
        top_lefts = rng.uniform(0, LAYOUTS[layout](box_count), (box_count, 2))
        objects = np.hstack([top_lefts, top_lefts + OBJECT_SIDE])
        predictions = rng.permutation(objects + rng.uniform(-5, 5, objects.shape))
        scores = np.sort(rng.random(box_count))[::-1]
        object_boxes = list(map(tuple, objects.tolist()))
        predicted_boxes = list(map(tuple, predictions.tolist()))
        photos.append(Photo(object_boxes, predicted_boxes, scores.tolist()))
    return photos


def _match_photos(photos: list[Photo]) -> list[list[int]]:
    return [boxes.match(photo.boxes, photo.objects) for photo in photos]


def _time_match(box_count: int, layout: str) -> float:
    photos = _make_photos(1, box_count, layout)
    return min(measure_seconds(partial(_match_photos, photos)) for _ in range(3))


def _time_nms(box_count: int, layout: str) -> float:
    (photo,) = _make_photos(1, box_count, layout)
    run_nms = partial(boxes.apply_nms, np.array(photo.boxes), np.array(photo.scores))
    return min(measure_seconds(run_nms) for _ in range(3))


def _measure_speedups(photos: list[Photo]) -> list[float]:
    """Return the ratios for `match`, `ap` and `summary`. Building COCO's index is not timed."""
    with redirect_stdout(StringIO()):  # pycocotools prints its progress
        ground_truth = _make_coco_dataset([photo.objects for photo in photos], photos)
        detections = _make_coco_dataset([photo.boxes for photo in photos], photos)

        def run_cocoeval(*, single_threshold: bool, accumulate: bool) -> None:
            evaluation = COCOeval(ground_truth, detections, "bbox")
            evaluation.params.maxDets = [len(photos[0].boxes)]
            if single_threshold:
                evaluation.params.iouThrs = np.array([0.5])
                evaluation.params.areaRng = [[0, 1e10]]
            evaluation.evaluate()
            if accumulate:
                evaluation.accumulate()

        return [
            measure_speedup(
                partial(_match_photos, photos),
                partial(run_cocoeval, single_threshold=True, accumulate=False),
            ),
            measure_speedup(
                partial(boxes.ap, photos, interpolation="101-point"),
                partial(run_cocoeval, single_threshold=True, accumulate=True),
            ),
            measure_speedup(
                partial(boxes.summary, photos),
                partial(run_cocoeval, single_threshold=False, accumulate=True),
            ),
        ]


def _make_coco_dataset(boxes_by_photo: list[Sequence[Box]], photos: list[Photo]) -> COCO:
    """Index the boxes, with the scores of `photos`. COCOeval ignores ground-truth scores."""
    annotations: list[dict[str, object]] = []
    for photo_index, (photo_boxes, photo) in enumerate(zip(boxes_by_photo, photos, strict=True)):
        for (left, top, right, bottom), score in zip(photo_boxes, photo.scores, strict=True):
            width, height = right - left, bottom - top
            annotation = {"id": len(annotations) + 1, "image_id": photo_index, "category_id": 1}
            geometry = {"bbox": [left, top, width, height], "area": width * height}
            annotations.append({**annotation, **geometry, "iscrowd": 0, "score": score})
    coco = COCO()
    coco.dataset = {
        "images": [{"id": index} for index in range(len(photos))],
        "categories": [{"id": 1}],
        "annotations": annotations,
    }
    coco.createIndex()
    return coco
