from fractions import Fraction

import pytest

import apteach
from tests.support.reference import generate_random_cases

LABELS = [1, 0, 1, 0]


def test_precision_at_k_counts_the_first_k_and_validates_k():
    assert [apteach.precision_at_k(LABELS, k) for k in (1, 2, 3, 4)] == [1, 1 / 2, 2 / 3, 1 / 2]
    for k in (0, 5, 1.5):
        with pytest.raises(ValueError, match="from 1 to 4"):
            apteach.precision_at_k(LABELS, k)


def test_ap_at_k_agrees_with_its_definition():
    for labels, _ in generate_random_cases(200, length_limit=10):
        for k, missed_count in [(1, 0), (3, 2), (12, 0)]:
            relevant_count, top_labels = sum(labels) + missed_count, labels[:k]
            precision_sum = sum(
                Fraction(sum(top_labels[:rank]), rank)
                for rank, label in enumerate(top_labels, 1)
                if label
            )
            for rule, divisor in {
                "relevant": relevant_count,
                "reachable": min(k, relevant_count),
                "found": sum(top_labels),
            }.items():
                expected = precision_sum / divisor if divisor else 0
                options = {"divide_by": rule, "n_relevant": relevant_count, "exact": True}
                assert apteach.average_precision_at_k(labels, k, **options) == expected
    assert apteach.average_precision_at_k([0, 0], 2, divide_by="found") == 0
    for options, pattern in [({}, "no relevant item"), ({"divide_by": "k"}, "'reachable'")]:
        with pytest.raises(ValueError, match=pattern):
            apteach.average_precision_at_k([0, 0], 2, **options)
    with pytest.raises(ValueError, match="k must be"):
        apteach.average_precision_at_k([1, 0], 0)
