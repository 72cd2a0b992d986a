"""The mAP exercise of lesson 09, against pycocotools on the table that the lesson shows."""

import re
from fractions import Fraction

import pytest
from pytest import approx

from apteach import average_precision, exercises
from apteach.boxes import Photo
from tests.support.detection import run_pycocotools
from tools.build import SOURCES

OBJECT_COUNTS = {"car": 4, "tree": 2}


def make_box(class_name, number, iou=1):
    """Return the box of an object, or a part of it that has `iou` with it."""
    left, top = 20 * number, 20 * list(OBJECT_COUNTS).index(class_name)
    return left, top, left + 10 * iou, top + 10


def test_detection_map_agrees_with_pycocotools_matching():
    text, _ = SOURCES[9].read_text("utf-8").split("exercises.detection_map.check")
    rows = re.findall(r"\| [A-F] \| (\w+) \| ([\d.]+) \| (\w+) (\d) \| ([\d.]+) \|", text)[-6:]
    photos = {
        name: Photo([make_box(name, index + 1) for index in range(count)], [], [])
        for name, count in OBJECT_COUNTS.items()
    }
    for predicted_class, score, true_class, number, iou in rows:
        photos[predicted_class].boxes.append(make_box(true_class, int(number), float(iou)))
        photos[predicted_class].scores.append(float(score))
    evaluation = run_pycocotools([[photo] for photo in photos.values()])

    results = evaluation.evalImgs[::4]  # the first of each class's four area ranges is "all"
    labels = [(result["dtMatches"][0] > 0).astype(int).tolist() for result in results]
    counts = list(OBJECT_COUNTS.values())
    aps = [
        average_precision(ranking, n_relevant=count, exact=True)
        for ranking, count in zip(labels, counts, strict=True)
    ]
    assert exercises.detection_map.together(*labels, counts, aps, 2)
    assert exercises.detection_map.judge.expected == sum(aps) / 2
    assert evaluation.stats[1] == approx((51 * 2 / 3 + 51 + 50 * 2 / 3) / 202)


@pytest.mark.parametrize(
    ("car_ap", "tree_ap", "expected_id"),
    [
        ("7/24", "1", "wrong-class-not-penalized"),
        ("23/48", "1", "ranked-in-true-class"),
        ("5/12", "5/6", "iou-ignored"),
        ("1/12", "5/6", "removes-below-threshold"),
        ("7/18", "5/6", "undetected-object-omitted"),
        ("7/12", "5/6", "divided-by-hit-count"),
        ("7/18", "5/9", "divided-by-n"),
        ("1/3", "5/6", "interpolated"),
        ("13/80", "2/3", "ranks-across-classes"),
    ],
)
def test_detection_map_names_the_mistake(car_ap, tree_ap, expected_id):
    answer = round(float(Fraction(car_ap) + Fraction(tree_ap)) / 2, 3)
    assert expected_id in exercises.detection_map.check(answer).mistakes


def test_detection_map_names_a_mistake_in_each_class_from_the_whole_expression():
    verdict = exercises.detection_map.check("((1/2 + 1/3)/4 + (1/1 + 1/3)/2)/2")
    assert verdict.mistakes[0] == "numerator-always-1"
