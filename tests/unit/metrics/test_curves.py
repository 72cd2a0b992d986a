import numpy as np
from pytest import approx
from sklearn import metrics as sklearn

import apteach
from apteach import average_precision
from tests.support.reference import generate_random_cases


def test_ap_curve_and_confusion_agree_with_scikit_learn():
    rng = np.random.default_rng(1)
    large_cases = [
        (rng.random(item_count) < prevalence, rng.normal(size=item_count).round(digits))
        for item_count in (5000, 50_000)
        for prevalence in (0.01, 0.5, 0.97)
        for digits in (1, 4, 12)
    ]
    sorted_cases = [
        ([1, 0, 0, 1, 1], scores) for scores in ([1, 2, 3, 4, 5], [5, 4, 3, 2, 1], [5, 4, 4, 4, 1])
    ]
    for labels, scores in [*generate_random_cases(60), *large_cases, *sorted_cases]:
        expected = sklearn.average_precision_score(labels, scores)
        assert average_precision(labels, scores) == approx(expected, abs=1e-12)
        curve = sklearn.precision_recall_curve(labels, scores)
        for actual, expected_array in zip(
            apteach.precision_recall_curve(labels, scores), curve, strict=True
        ):
            np.testing.assert_allclose(actual, expected_array)
        assert apteach.trapezoid_area(labels, scores) == approx(sklearn.auc(curve[1], curve[0]))
        matrix = sklearn.confusion_matrix(labels, np.array(scores) >= 0, labels=[1, 0])
        assert apteach.confusion_counts(labels, scores, 0) == tuple(matrix.T.ravel())


def test_trapezoid_area_without_ties_is_at_most_ap():
    for labels, _ in generate_random_cases(200):
        assert apteach.trapezoid_area(labels) <= average_precision(labels) + 1e-12


def test_empty_input_gives_a_curve_of_zero_area():
    assert apteach.precision_recall_curve([], [], n_relevant=2).recall.tolist() == [0]
    assert apteach.trapezoid_area([], [], n_relevant=2) == 0
