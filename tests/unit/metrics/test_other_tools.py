"""The claims of lessons 08 to 10 about other tools, checked against those tools."""

import numpy as np
import pytest
import pytrec_eval
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval
from pytest import approx
from sklearn import metrics as sklearn

from apteach import average_precision, average_precision_at_k
from tests.support.reference import generate_random_cases

LARGE, MEDIUM, SMALL = 150, 60, 10  # a box's side, in pixels


def evaluate_boxes(objects, detections):
    """Objects are (position, side), and detections (position, side, score).

    Boxes at different positions do not overlap. Positions from 1000 up lie in a second image.
    """

    def make_dataset(boxes):
        annotations = [
            {
                "id": index + 1,
                "image_id": 2 if position >= 1000 else 1,
                "category_id": 1,
                "iscrowd": 0,
                "area": side**2,
            }
            | {"bbox": [1000 * position, 0, side, side], "score": score[0] if score else None}
            for index, (position, side, *score) in enumerate(boxes)
        ]
        coco = COCO()
        coco.dataset = {
            "images": [{"id": 1}, {"id": 2}],
            "categories": [{"id": 1}],
            "annotations": annotations,
        }
        coco.createIndex()
        return coco

    evaluation = COCOeval(make_dataset(objects), make_dataset(detections), "bbox")
    evaluation.evaluate()
    evaluation.accumulate()
    evaluation.summarize()
    return evaluation


def compute_coco_stats(labels, scores, missed_count=0, sides=None):
    sides = sides or [LARGE] * len(labels)
    objects = [(position, sides[position]) for position, label in enumerate(labels) if label]
    objects += [(-1 - position, LARGE) for position in range(missed_count)]
    return evaluate_boxes(objects, list(zip(range(len(labels)), sides, scores, strict=True))).stats


def test_pycocotools_is_101_point_with_ties_in_input_order_and_missed_objects():
    for labels, scores in generate_random_cases(25, length_limit=8):
        relevant_count = (
            sum(labels) + 2
        )  # below 10, so no recall lands on one of its rounded levels
        actual = average_precision(
            labels, scores, n_relevant=relevant_count, ties="input", interpolation="101-point"
        )
        assert compute_coco_stats(labels, scores, missed_count=2)[0] == approx(actual)
    assert (
        compute_coco_stats([1, 0, 1], [0.8, 0.8, 0.3])[0]
        > compute_coco_stats([0, 1, 1], [0.8, 0.8, 0.3])[0]
    )


def test_pycocotools_orders_tied_images_by_id_and_keeps_100_boxes_of_each():
    detections = [(1000, LARGE, 0.5), (0, LARGE, 0.5)]
    assert evaluate_boxes([(1000, LARGE)], detections).stats[0] == approx(1 / 2)
    assert compute_coco_stats([0] * 99 + [1], range(100, 0, -1))[0] == approx(1 / 100)
    assert compute_coco_stats([0] * 100 + [1], range(101, 0, -1))[0] == 0


def test_pycocotools_recall_grid_and_iou_thresholds_are_as_documented():
    settings = COCOeval(iouType="bbox").params
    assert (settings.recThrs > np.arange(101) / 100).sum() == 10
    assert settings.iouThrs == approx(np.arange(50, 100, 5) / 100)
    assert compute_coco_stats([1] * 7, range(7, 0, -1), missed_count=3)[0] == approx(70 / 101)


def test_coco_ap_can_be_1_for_every_size_but_not_overall():
    stats = compute_coco_stats(
        [1, 0, 1, 0, 1], [5, 4, 3, 2, 1], sides=[LARGE, LARGE, MEDIUM, MEDIUM, SMALL]
    )
    assert stats[3:6] == approx([1, 1, 1])
    assert stats[0] == approx(382 / 505)
    assert average_precision([1, 0, 1, 0, 1], interpolation="101-point") == approx(382 / 505)


def test_coco_size_ranges_do_not_partition_the_detections():
    stats = compute_coco_stats([0, 1], [2, 1], sides=[SMALL, LARGE])
    assert (stats[0], stats[3], stats[5]) == approx((0.5, -1, 1))
    # One box, between a small and a medium object, is a hit for both sizes.
    evaluation = evaluate_boxes([(0, 31), (0, 33)], [(0, 32, 1)])
    assert evaluation.eval["precision"][0, :, 0, 1:3, -1] == approx(1)


def test_duplicate_detection_is_a_false_positive():
    boxes = [(0, LARGE, 3), (0, LARGE, 2), (1, LARGE, 1)]
    expected = evaluate_boxes([(0, LARGE), (1, LARGE)], boxes).stats[0]
    assert expected == approx(average_precision([1, 0, 1], interpolation="101-point"))


def test_no_relevant_item_gives_minus_1_in_coco_and_0_in_scikit_learn():
    assert compute_coco_stats([0, 0], [2, 1])[0] == -1
    with pytest.warns(UserWarning):
        assert sklearn.average_precision_score([0, 0], [2, 1]) == 0


def test_scikit_learn_has_no_n_relevant_and_ignores_input_order():
    assert sklearn.average_precision_score([1, 0, 1], [3, 2, 1]) == approx(5 / 6)
    with pytest.raises(TypeError):
        sklearn.average_precision_score([1, 0, 1], [3, 2, 1], n_relevant=4)
    for labels in ([1, 0, 1], [0, 1, 1]):
        assert sklearn.average_precision_score(labels, [0.8, 0.8, 0.3]) == approx(7 / 12)


def test_trec_eval_breaks_ties_by_descending_name_and_counts_missed_documents():
    for labels, scores in generate_random_cases(60):
        names = [f"doc{index}" for index in range(len(labels))]
        judgments = dict(zip(names, labels, strict=True)) | {"never returned": 1}
        run = dict(zip(names, map(float, scores), strict=True))
        expected = pytrec_eval.RelevanceEvaluator({"q": judgments}, {"map"}).evaluate({"q": run})
        _, labels, scores = zip(*sorted(zip(names, labels, scores, strict=True))[::-1], strict=True)
        actual = average_precision(labels, scores, n_relevant=sum(labels) + 1, ties="input")
        assert expected["q"]["map"] == approx(actual)


def test_trec_eval_divides_ap_at_k_by_r():
    for labels, _ in generate_random_cases(60):
        judgments = {str(rank): label for rank, label in enumerate(labels)} | {"never returned": 1}
        run = {str(rank): -float(rank) for rank in range(len(labels))}
        evaluator = pytrec_eval.RelevanceEvaluator({"q": judgments}, {"map_cut.1,3,10,30"})
        for name, expected in evaluator.evaluate({"q": run})["q"].items():
            k = int(name.split("_")[-1])
            assert average_precision_at_k(labels, k, n_relevant=sum(labels) + 1) == approx(expected)


@pytest.mark.parametrize(
    ("actual", "predicted", "k", "expected"),
    [
        ("ab", "aab", 3, (1 + 2 / 3) / 2),
        ("ab", "aab", 2, 1 / 2),
        ("aab", "ab", 3, 2 / 3),
        ("abcd", "xa", 3, (1 / 2) / 3),
        ("ab", "", 3, 0),
    ],
)
def test_documented_options_reproduce_kaggle_apk(actual, predicted, k, expected):
    """`expected` follows from the rules in docs/tools.md. Each letter is an id."""
    labels = [
        item in actual and predicted.index(item) == index for index, item in enumerate(predicted)
    ]
    options = {"divide_by": "reachable", "n_relevant": len(actual)}
    assert average_precision_at_k(labels, k, **options) == approx(expected)


def test_ap_at_k_rejects_an_empty_actual_list():
    with pytest.raises(ValueError, match="no relevant item"):
        average_precision_at_k([0, 0], 2, divide_by="reachable", n_relevant=0)


def test_pytrec_eval_ties_close_scores_and_gives_0_for_no_relevant_item():
    def compute_trec_ap(judgments, run):
        evaluator = pytrec_eval.RelevanceEvaluator({"q": judgments}, {"map"})
        return evaluator.evaluate({"q": run})["q"]["map"]

    assert compute_trec_ap({"a": 1, "b": 0}, {"a": 1 + 1e-6, "b": 1.0}) == 1
    assert compute_trec_ap({"a": 1, "b": 0}, {"a": 1 + 1e-9, "b": 1.0}) == 1 / 2
    assert average_precision([1, 0], [1 + 1e-9, 1.0]) == 1
    assert compute_trec_ap({"a": 0}, {"a": 1.0}) == 0


def test_float_voc_grid_misses_a_recall_of_seven_tenths():
    grid = np.arange(0.0, 1.1, 0.1)  # as in py-faster-rcnn's voc_ap
    assert np.mean(grid <= 7 / 10) == approx(7 / 11)  # each level reached has precision 1
    assert average_precision([1] * 7, n_relevant=10, interpolation="11-point") == approx(8 / 11)
