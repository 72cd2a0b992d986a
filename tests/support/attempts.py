"""A correct and a wrong answer to every exercise. Needs only the standard library and NumPy."""

from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

import numpy as np

from apteach import average_precision, boxes
from tests.support.reference import compute_reference_ap

MODEL_1, MODEL_2 = "D+ D+ D- D- N+ N+ N- N-", "D+ N+ D- D+ N- N+ D- N-"


class Attempts(NamedTuple):
    correct: object
    wrong: object
    mistake_id: str  # which the verdict on `wrong` must name


def make_formula(compute_term):
    """Return the function of (n, r) that averages `compute_term(n, r, i)` for i from 1 to r."""
    return lambda n, r: sum(compute_term(n, r, i) for i in range(1, r + 1)) / r


def make_night_shift(amount):
    return lambda score, group: score + amount if group == "night" else score


def compute_ap_divided_by_n(labels):
    return compute_reference_ap(labels) * sum(labels) / len(labels)


def compute_pooled_ap(batches):
    labels, scores = (sum(parts, []) for parts in zip(*batches, strict=True))
    return compute_reference_ap(labels, scores)


def compute_auc(labels):
    pairs = [(first, second) for first, second in combinations(labels, 2) if first != second]
    return Fraction(pairs.count((1, 0)), len(pairs))


def compute_f1(labels, predictions):
    return 2 * np.dot(labels, predictions) / (np.sum(labels) + np.sum(predictions))


def match_without_removal(detections, cars, limit):
    return [any(boxes.iou(box, car) >= limit for car in cars) for box in detections]


ATTEMPTS = {
    "warm_up": Attempts(0.75, 3, "count-not-proportion"),
    "precision_by_hand": Attempts(3 / 5, 3 / 7, "denominator-n"),
    "ap_by_hand": Attempts(19 / 35, 76 / 35, "not-averaged"),
    "q1": Attempts(1, 3 / 11, "divided-by-n"),
    "q2": Attempts(289 / 1485, 0, "worst-is-zero"),
    "own_precision": Attempts(
        lambda labels, k: np.mean(labels[:k]),
        lambda labels, k: sum(labels[:k]) / len(labels),
        "denominator-n",
    ),
    "own_ap": Attempts(compute_reference_ap, compute_ap_divided_by_n, "divided-by-n"),
    "q3": Attempts(
        make_formula(lambda n, r, i: i / (n - r + i)),
        make_formula(lambda n, r, i: 1 / (n - r + i)),
        "numerator-always-1",
    ),
    "q4": Attempts(lambda n, r: r / n, lambda n, r: 0.5, "chance-is-half"),
    "q5": Attempts(
        make_formula(lambda n, r, i: i / (1 + (i - 1) * n // r)),
        lambda n, r: r / n,
        "unshifted-ranking",
    ),
    "q5_direction": Attempts("c. Higher", "lower", "shift-lowers-ap"),
    "chance_by_hand": Attempts("25/48", 0.25, "prevalence"),
    "read_off": Attempts((2 / 3, 0.4), (0.4, 2 / 3), "precision-recall-swapped"),
    "read_off_tie": Attempts(["3/5", "3/4"], (1, 0.75), "split-tie"),
    "tied_ap": Attempts(43 / 60, 11 / 12, "tie-in-listed-order"),
    "q6_accuracy": Attempts("b", "a", "accuracy-ignores-bias"),
    "q6": Attempts("(D)", "c", "reversal-is-complement"),
    "q6_why": Attempts("c", "d", "ap-uses-best-threshold"),
    "flipped": Attempts(11 / 30, 1 / 6, "reversal-is-complement"),
    "mean_ap": Attempts(0.6, 0.835, "weighted-by-class-size"),
    "pooled_accuracy": Attempts("67.5%", 0.75, "groups-weighted-equally"),
    "pooled_by_hand": Attempts(0.7, 1, "mean-of-group-aps"),
    "own_paradox_1": Attempts("N+ N- N- D+", "D+ N- N+", "pooled-not-below-groups"),
    "repair": Attempts(make_night_shift(45), make_night_shift(20), "wrong-shift"),
    "own_paradox_2": Attempts((MODEL_2, MODEL_1), (MODEL_1, MODEL_1), "group-not-won"),
    "which_model": Attempts("b", "a", "assumes-per-group-thresholds"),
    "what_follows": Attempts("c", "a", "pooled-between-groups"),
    "overall_mean": Attempts("b", "a", "shared-shift-changes-ap"),
    "resample_by_hand": Attempts(0.75, 5 / 6, "duplicate-dropped"),
    "large_p_value": Attempts("b", "c", "p-value-as-probability-of-null"),
    "noise": Attempts("c", "d", "resamples-as-items"),
    "all_point": Attempts(11 / 15, 1, "global-maximum"),
    "missed": Attempts(11 / 24, 11 / 12, "divided-by-hit-count"),
    "micro_ap": Attempts(34 / 45, 0.7, "ranking-unchanged"),
    "own_iou": Attempts(
        boxes.iou,
        lambda a, b: boxes.iou(a, b) / (1 + boxes.iou(a, b)),
        "intersection-not-subtracted",
    ),
    "boxes_by_hand": Attempts(21 / 40, 0.7, "divided-by-hit-count"),
    "own_match": Attempts(boxes.match, match_without_removal, "object-matched-twice"),
    "detection_map": Attempts(9 / 16, 31 / 48, "wrong-class-not-penalized"),
    "dark_street": Attempts("b", "d", "ap-uses-one-threshold"),
    "sizes": Attempts("c", "d", "pooled-between-groups"),
    "own_auc": Attempts(compute_auc, lambda labels: 1 - compute_auc(labels), "reversed-ranking"),
    "own_f1": Attempts(
        lambda labels, scores, threshold: compute_f1(labels, np.greater_equal(scores, threshold)),
        lambda labels, scores, threshold: compute_f1(labels, np.greater(scores, threshold)),
        "strict-threshold",
    ),
    "ap_at_k": Attempts(53 / 150, 53 / 210, "divided-by-r"),
    "finding_less": Attempts("c", "a", "r-grows-with-hits"),
    "bug_predictions": Attempts(
        compute_reference_ap,
        lambda labels, scores: compute_reference_ap(labels, [score >= 0.5 for score in scores]),
        "binarized-scores",
    ),
    "bug_batches": Attempts(
        compute_pooled_ap,
        lambda batches: np.mean([average_precision(*batch) for batch in batches]),
        "mean-of-batch-aps",
    ),
}
