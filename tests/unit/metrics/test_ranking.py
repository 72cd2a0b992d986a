from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from pytest import approx

import apteach
from apteach import average_precision
from apteach.metrics.ranking import count_below
from tests.support.reference import compute_reference_ap, generate_random_cases

LABELS, SCORES = [1, 0, 1, 0], [0.9, 0.7, 0.4, 0.2]


@pytest.mark.parametrize("interpolation", [None, "all-point", "11-point", "101-point"])
def test_ap_agrees_with_brute_force(interpolation):
    for index, (labels, scores) in enumerate(generate_random_cases(150)):
        options = {"n_relevant": sum(labels) + index % 3, "interpolation": interpolation}
        expected = compute_reference_ap(labels, scores, *options.values())
        assert average_precision(labels, scores, exact=True, **options) == expected
        assert average_precision(labels, scores, **options) == approx(expected, abs=1e-14)


def test_tie_rules_equal_sorting_by_a_secondary_key():
    for labels, scores in generate_random_cases(150):
        for ties, sign in [("input", 0), ("best", -1), ("worst", 1)]:
            items = sorted(
                zip(scores, labels, strict=True), key=lambda item: (-item[0], sign * item[1])
            )
            expected = compute_reference_ap([label for _, label in items])
            assert average_precision(labels, scores, ties=ties, exact=True) == expected


@pytest.mark.parametrize(
    ("labels", "areas"),
    [
        ([1, 0, 1, 0, 0, 1], "13/18 13/18 8/11 73/101 61/90"),
        ([0, 1, 1, 0, 1], "53/90 29/45 106/165 976/1515 83/180"),
    ],
)
def test_interpolations_give_known_areas(labels, areas):
    *aps, trapezoid = map(Fraction, areas.split())
    interpolations = None, "all-point", "11-point", "101-point"
    assert [
        average_precision(labels, interpolation=rule, exact=True) for rule in interpolations
    ] == aps
    assert apteach.trapezoid_area(labels) == approx(trapezoid)


@pytest.mark.parametrize(
    ("labels", "scores", "options", "ap"),
    [
        (LABELS, SCORES, {}, "5/6"),
        ([1, 0, 0, 0, 0], [0.5] * 5, {}, "1/5"),
        ([1, 0, 1], [0.8, 0.8, 0.3], {}, "7/12"),
        ([0, 1, 1], [0.8, 0.8, 0.3], {}, "7/12"),
        ([0, 1, 1], [3, 2, 2], {}, "2/3"),
        ([1, 0], [0.0, -0.0], {}, "1/2"),
        ([1, 0, 1], [0.8, 0.8, 0.3], {"ties": "input"}, "5/6"),
        ([1, 0, 1], [0.9, 0.6, 0.3], {"n_relevant": 4}, "5/12"),
        ([0, 0], [2, 1], {"n_relevant": 4}, "0"),
        ([], [], {"n_relevant": 2}, "0"),
        ([], None, {"n_relevant": 2, "pos_label": "car", "interpolation": "101-point"}, "0"),
        ([], [], {"n_relevant": 2, "ties": "input", "interpolation": "all-point"}, "0"),
        ([0, 0], None, {"n_relevant": 4, "interpolation": "11-point"}, "0"),
        (["ham", "spam", "ham", "spam"], [0.7, 0.9, 0.2, 0.4], {"pos_label": "spam"}, "5/6"),
        ([1, 2, 1, 2], [0.7, 0.9, 0.2, 0.4], {"pos_label": 2}, "5/6"),
        ([0, 1, 0, 1], SCORES, {"pos_label": 0}, "5/6"),
        ([1, 0, 0], [20.0, 19.0, 18.0], {}, "1"),
        ([1, 0, 0], np.float32([1e30, 9e29, 1e29]), {}, "1"),
        ([1, 0, 0], [np.inf, 0, -np.inf], {}, "1"),
        ([1, 0, 0], [np.inf, np.inf, 0], {}, "1/2"),
        ([1, 0], [1 + 2e-16, 1.0], {}, "1"),
        ([1, 0], [2**62 + 1, 2**62], {}, "1"),
        ([1, 0], [2**70 + 1, 2**70], {}, "1"),
        ([1, 0, 0], [2**62 + 1, 2**62, 0.5], {}, "1"),
        ([1, 0, 0], [2**63 + 1, 2**63, -1], {}, "1"),
        ([1, 0], [Decimal("0.1000000000000000000001"), Decimal("0.1")], {}, "1"),
        ([0, 1, 0], np.uint8([0, 255, 1]), {"ties": "input"}, "1"),
        ([1] * 7, None, {"n_relevant": 10, "interpolation": "101-point"}, "71/101"),
        ([1] * 3, None, {"n_relevant": 10, "interpolation": "11-point"}, "4/11"),
    ],
)
def test_ap_is_exact_on_edge_cases(labels, scores, options, ap):
    assert average_precision(labels, scores, exact=True, **options) == Fraction(ap)


def test_ap_does_not_modify_its_input():
    labels, scores = np.array([True, True, True]), np.array([3.0, 1.0, 2.0])
    average_precision(labels, scores)
    assert scores.tolist() == [3, 1, 2]


@pytest.mark.parametrize("value_count", [0, 100, 100_000])
@pytest.mark.parametrize("level_count", [3, 50_000])
def test_count_below_agrees_with_bisection_across_merge_blocks(value_count, level_count):
    rng = np.random.default_rng(0)
    thresholds = np.sort(rng.integers(level_count, size=70_000))
    values = np.sort(rng.integers(-2, level_count + 2, size=value_count))
    np.testing.assert_equal(count_below(thresholds, values), values.searchsorted(thresholds))
