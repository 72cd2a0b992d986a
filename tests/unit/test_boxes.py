"""`boxes`, against counted unit squares and against pycocotools."""

from fractions import Fraction
from itertools import product

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from apteach import boxes, streets
from apteach.boxes import Photo
from tests.support.detection import DETECTORS, get_aps, make_lesson_photos, run_pycocotools


def make_crowded_photos(seed):
    """Return photos with tied scores and overlapping objects, near COCO's size boundaries."""
    rng, photos = np.random.default_rng(seed), []
    for _ in range(rng.integers(1, 5)):
        top_lefts = rng.integers(0, 4, (rng.integers(0, 6), 2)) * 4
        sides = rng.choice([28, 32, 36, 88, 96, 104], (len(top_lefts), 1))
        objects = np.hstack([top_lefts, top_lefts + sides])
        jittered = [box + rng.integers(-1, 2, 4) * 4 for box in objects.repeat(2, axis=0)]
        predictions = [box.tolist() for box in jittered if rng.random() < 0.7]
        predictions.append([200, 0, 240, 30])
        scores = rng.integers(6, size=len(predictions)).tolist()
        photos.append(Photo(objects.tolist(), predictions, scores))
    return photos


def get_unit_squares(box):
    left, top, right, bottom = box
    return set(product(range(left, right), range(top, bottom)))


def test_iou_matches_count_of_unit_squares():
    rng = np.random.default_rng(0)
    for _ in range(500):
        a, b = np.sort(rng.integers(7, size=(2, 2, 2)), axis=1).reshape(2, 4).tolist()
        intersection = get_unit_squares(a) & get_unit_squares(b)
        union = get_unit_squares(a) | get_unit_squares(b)
        assert boxes.iou(a, b) == approx(Fraction(len(intersection), len(union) or 1))
        assert boxes.area(boxes.intersect_boxes(a, b)) == len(intersection)


@pytest.mark.parametrize("seed", range(60))
def test_summary_and_match_equal_pycocotools_on_crowded_photos(seed):
    photos = make_crowded_photos(seed)
    evaluation = run_pycocotools([photos])
    assert boxes.summary(photos).aps == approx(get_aps(evaluation), nan_ok=True)
    image_results = evaluation.evalImgs[: len(photos)]  # the area range "all" comes first
    for photo, result in zip(photos, image_results, strict=True):
        order = np.argsort(np.negative(photo.scores), kind="stable")
        ranked_boxes = [photo.boxes[index] for index in order]
        for threshold, matches in zip(boxes.COCO_IOU_THRESHOLDS, result["dtMatches"], strict=True):
            assert boxes.match(ranked_boxes, photo.objects, threshold) == (matches > 0).tolist()


@pytest.mark.parametrize("detector", DETECTORS)
def test_summary_equals_pycocotools_on_lesson_photos(detector):
    photos, sides = make_lesson_photos(detector), (14, 20)
    for subset in (photos, photos[:12], photos[12:]):
        actual = boxes.summary(subset, sides).aps
        assert actual == approx(get_aps(run_pycocotools([subset], sides)))
        default_evaluation = run_pycocotools([subset], sides, exact_recall_levels=False)
        assert actual == approx(get_aps(default_evaluation), abs=0.01)


@pytest.mark.parametrize("detector", DETECTORS)
def test_mean_of_class_aps_equals_pycocotools_map(detector):
    scenes = streets.draw(6, seed=3)
    photos_by_class = [
        [streets.detect(scene, detector, of=name) for scene in scenes] for name in ("cars", "trees")
    ]
    expected = get_aps(run_pycocotools(photos_by_class))
    summaries = [boxes.summary(photos).aps for photos in photos_by_class]
    for name in ("AP50", "AP75", "AP"):
        assert np.mean([summary[name] for summary in summaries]) == approx(expected[name])


def apply_reference_nms(candidates, scores, iou_threshold):
    """Compare each box with every kept box, by counting unit squares."""
    squares, kept_indices = list(map(get_unit_squares, candidates)), []
    for index in sorted(range(len(scores)), key=lambda index: -scores[index]):
        if all(
            len(squares[index] & squares[kept])
            <= iou_threshold * len(squares[index] | squares[kept])
            for kept in kept_indices
        ):
            kept_indices.append(index)
    return kept_indices


@pytest.mark.parametrize("iou_threshold", [Fraction(tenths, 10) for tenths in (0, 1, 3, 5, 6, 10)])
def test_apply_nms_equals_brute_force(iou_threshold):
    """The cases have tied scores, boxes with no area, and IoUs that equal the threshold."""
    rng = np.random.default_rng(0)
    for box_count in [*range(30)] * 4:
        top_lefts = rng.integers(-4, 4, (box_count, 2))
        array = np.hstack([top_lefts, top_lefts + rng.integers(7, size=(box_count, 2))])
        scores = rng.integers(5, size=box_count).tolist()
        expected = apply_reference_nms(array.tolist(), scores, iou_threshold)
        assert boxes.apply_nms(array.tolist(), scores, float(iou_threshold)) == expected
        assert boxes.apply_nms(array, scores, iou_threshold, max_boxes=3) == expected[:3]


@pytest.mark.parametrize("dtype", ["uint8", "int16", "float16"])
@pytest.mark.parametrize("convert", [np.asarray, pd.DataFrame])
def test_apply_nms_does_not_overflow_in_small_dtype(dtype, convert):
    candidates = np.array([(0, 0, 250, 250), (0, 0, 250, 200), (250, 0, 255, 9)], dtype)
    assert boxes.apply_nms(convert(candidates), np.array([1, 200, 0], dtype)) == [1, 2]


def test_summary_has_no_limit_of_100_boxes_unlike_pycocotools():
    car, false_positive = (0, 0, 50, 50), (100, 0, 150, 50)
    predictions, scores = [false_positive] * 100 + [car], range(101, 0, -1)
    photos = [Photo([car], predictions, scores)]
    assert boxes.summary(photos).aps["AP"] == approx(1 / 101)
    expected = get_aps(run_pycocotools([photos]))
    assert expected["AP"] == 0
    truncated_photos = [Photo([car], predictions[:100], scores[:100])]
    assert boxes.summary(truncated_photos).aps == approx(expected, nan_ok=True)


def test_summary_to_frame_has_row_per_metric_and_nan_for_empty_sizes():
    photos = [Photo([(0, 0, 10, 10)], [(0, 0, 10, 7)], [0.9])]
    frame = boxes.summary(photos).to_frame()
    assert frame.index.name == "metric"
    assert list(frame.index) == ["AP50", "AP75", "AP", "small", "medium", "large"]
    assert frame.dtypes.to_dict() == {"ap": np.float64}
    assert frame["ap"].to_dict() == approx(get_aps(run_pycocotools([photos])), nan_ok=True)


def test_summary_computes_each_iou_once_and_skips_disjoint_pairs(monkeypatch):
    pairs, compute_iou = [], boxes._compute_iou

    def record_pair(a, b):
        pairs.append((a, b))
        return compute_iou(a, b)

    monkeypatch.setattr(boxes, "_compute_iou", record_pair)
    objects = [(10 * index, 0, 10 * index + 10, 10) for index in range(50)]
    assert boxes.summary([Photo(objects, objects, range(50))]).aps["AP"] == 1
    assert pairs == [(box, box) for box in objects]


def test_match_detections_breaks_iou_tie_by_higher_index():
    objects = [(0, 0, 4, 2), (2, 0, 6, 2)]
    assert boxes.match_detections([(1, 0, 5, 2)] * 3, objects) == [1, 0, None]


def test_match_is_exact_for_coordinates_beyond_float_precision():
    left = 2**60
    ground_truth = [(left, 0, left + 4, 2**60)]
    assert boxes.match([(left, 0, left + 1, 2**60), (left, 0, left + 2, 2**60)], ground_truth) == [
        0,
        1,
    ]


@pytest.mark.parametrize("low_score", [10**30, Fraction(1, 3)])
def test_ap_ranks_scores_that_differ_beyond_float_precision(low_score):
    car, false_positive = (0, 0, 5, 5), (9, 9, 12, 12)
    scores = [low_score, low_score + Fraction(1, 10**30)]
    assert boxes.ap([Photo([car], [false_positive, car], scores)]) == 1


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda: boxes.iou((5, 5, 2, 2), (0, 0, 9, 9)), "right < left.*x, y, width, height"),
        (lambda: boxes.area((10, 10, 20, 5)), r"bottom < top.*x \+ width, y \+ height"),
        (lambda: boxes.intersect_boxes((0, 0, np.nan, 5), (0, 0, 9, 9)), "NaN or infinite"),
        (lambda: boxes.match([], [], 50), "limit is an IoU"),
        (lambda: boxes.ap([Photo([], [(0, 0, 1, 1)], [])]), "one score for each box"),
        (lambda: boxes.ap([Photo([], [(0, 0, 1, 1)], [np.nan])]), "NaN"),
        (lambda: boxes.ap(Photo([(0, 0, 1, 1)], [], [])), "must be a list"),
        (lambda: boxes.match((0, 0, 1, 1), (0, 0, 1, 1)), "four numbers"),
        (lambda: boxes.apply_nms([], [], 50), "iou_threshold must be from 0 to 1, but is 50"),
        (lambda: boxes.apply_nms([], [], np.nan), "iou_threshold must"),
        (lambda: boxes.apply_nms([], [], max_boxes=-1), "max_boxes"),
        (lambda: boxes.apply_nms([(0, 0, 1, 1)], []), "one score for each box"),
        (lambda: boxes.apply_nms([(0, 0, 1, 1)], [np.nan]), "NaN"),
        (lambda: boxes.apply_nms(np.array([(5, 5, 2, 2)]), [1]), "right < left"),
        (lambda: boxes.apply_nms(np.array([(0, 0, np.inf, 2)]), [1]), "NaN or infinite"),
        (lambda: boxes.apply_nms(np.ones((4, 5)), range(4)), "four numbers"),
        (lambda: boxes.summary([], (96, 32)), r"increasing.*\(96, 32\)"),
    ],
)
def test_invalid_input_raises_descriptive_error(function, message):
    with pytest.raises(ValueError, match=message):
        function()


@pytest.mark.parametrize("dtype", ["uint8", "int16", "float16"])
def test_arrays_and_data_frames_give_same_results_as_lists(dtype):
    photo = Photo([(0, 0, 250, 250)], [(250, 0, 255, 9), (0, 0, 250, 200)], [0, 200])
    arrays = Photo(*(np.array(field, dtype) for field in photo))
    frames = Photo(
        pd.DataFrame(arrays.objects),
        pd.DataFrame(arrays.boxes)[::-1],
        pd.Series(arrays.scores)[::-1],
    )
    assert boxes.iou(arrays.objects[0], frames.boxes.iloc[0]) == 0.8
    assert boxes.ap([photo]) == 1
    expected = approx(boxes.summary([photo]).aps, nan_ok=True)
    assert boxes.summary(iter([list(arrays)])).aps == expected
    assert boxes.summary([list(frames)]).aps == expected


@pytest.mark.parametrize(("dtype", "side"), [("uint8", 200), ("int16", 300), ("float16", 300)])
def test_areas_do_not_overflow_in_small_dtype(dtype, side):
    box = np.array([0, 0, side, side], dtype)
    assert boxes.area(box) == boxes.area(tuple(box)) == side**2
    assert boxes.area(boxes.intersect_boxes(box, box)) == side**2
    aps = boxes.summary([Photo([box], [box], [1])], np.array([side - 10, side + 10], dtype)).aps
    assert aps["medium"] == 1
    assert np.isnan([aps["small"], aps["large"]]).all()
