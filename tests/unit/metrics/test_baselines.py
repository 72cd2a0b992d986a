import tracemalloc
from fractions import Fraction
from itertools import combinations
from math import log

import numpy as np
import pytest
from pytest import approx

from apteach import average_precision, by_group, expected_ap, make_ranking, random_aps, worst_ap
from tests.support.reference import compute_reference_ap


@pytest.mark.parametrize("n", range(1, 9))
def test_closed_forms_agree_with_enumeration(n):
    for r in range(1, n + 1):
        aps = [
            compute_reference_ap([int(index in relevant_indices) for index in range(n)])
            for relevant_indices in combinations(range(n), r)
        ]
        assert worst_ap(n, r, exact=True) == min(aps)
        assert expected_ap(n, r, exact=True) == sum(aps) / len(aps)
        assert expected_ap(n, r) == approx(sum(aps) / len(aps), abs=1e-14)


@pytest.mark.parametrize("n", [63, 64, 65, 100, 5000])
def test_float_expected_ap_agrees_with_the_exact_value(n):
    assert expected_ap(n, 1) == approx(float(expected_ap(n, 1, exact=True)), rel=1e-15, abs=0)


def test_baselines_match_the_exercise_sheet():
    assert average_precision(make_ranking(11, 3, "best")) == 1
    assert worst_ap(11, 3, exact=True) == Fraction(289, 1485)
    assert worst_ap(12, 3, exact=True) == Fraction(39, 220)
    assert compute_reference_ap(make_ranking(12, 3, "evenly spaced")) == Fraction(1, 4)
    assert compute_reference_ap(make_ranking(12, 3, "shifted")) == Fraction(26, 45)
    assert expected_ap(11, 3, exact=True) == Fraction(159941, 381150)


def test_baselines_converge_to_their_limits():
    assert worst_ap(10**6, 10**5) == approx(1 + 0.9 * log(0.9) / 0.1, abs=1e-5)
    assert expected_ap(10**9, 10**8) == approx(0.1, abs=1e-7)


def test_random_aps_average_to_expected_ap():
    aps = random_aps(11, 3, draws=40_000)
    assert aps.mean() == approx(expected_ap(11, 3), abs=0.004)
    assert (aps.min(), aps.max()) == approx((worst_ap(11, 3), 1))


@pytest.mark.parametrize(("n", "r"), [(3, 4), (3, 0), (0, 0), (3.5, 1), ("3", 1)])
@pytest.mark.parametrize("function", [worst_ap, expected_ap])
def test_baselines_reject_invalid_sizes(function, n, r):
    with pytest.raises(ValueError, match="must be an integer"):
        function(n, r)


def test_make_ranking_rejects_uneven_spacing():
    with pytest.raises(ValueError, match="divide"):
        make_ranking(11, 3, "evenly spaced")


def test_random_aps_of_long_rankings_use_bounded_memory():
    tracemalloc.start()
    random_aps(10**6, 10), random_aps(10**4, 10, draws=3000), worst_ap(10**12, 10)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < 30e6
    aps = random_aps(20_000, 10_000, draws=400)
    assert aps.mean() == approx(expected_ap(20_000, 10_000), abs=0.0006)
    assert aps.std() == approx(random_aps(10_000, 5000, draws=400).std() / 2**0.5, rel=0.15)
    assert random_aps(20_000, 20_000, draws=2).tolist() == [1, 1]


@pytest.mark.parametrize(
    ("call", "limit"),
    [
        (lambda: expected_ap(10**6, 10, exact=True), "100,000 fractions"),
        (lambda: worst_ap(10**7, 10**6, exact=True), "100,000 fractions"),
        (lambda: average_precision(np.arange(10**6) % 2, exact=True), "100,000 fractions"),
        (lambda: worst_ap(10**12, 10**11), "to 100,000,000,"),
        (lambda: make_ranking(10**12, 1, "best"), "to 100,000,000,"),
        (lambda: random_aps(100, 10, draws=10**10), "to 10,000,000,"),
    ],
)
def test_oversized_input_error_names_the_limit(call, limit):
    with pytest.raises(ValueError, match=limit):
        call()


def test_long_fraction_is_exact_and_printable():
    n = 12_000
    harmonic_number = sum(Fraction(1, k) for k in range(1, n + 1))
    assert expected_ap(n, 1, exact=True) == harmonic_number / n
    labels = np.random.default_rng(0).integers(2, size=3 * n)
    report = by_group(labels, range(3 * n), np.arange(3 * n) % 2, exact=True)
    long_fractions = expected_ap(n, 1, exact=True), worst_ap(2 * n, n, exact=True), report.gap
    for value in (*long_fractions, average_precision(labels, exact=True), *report.total[2:]):
        assert isinstance(value, Fraction) and value.denominator > 10**4300
        assert f"{float(value):.12g}" in repr(value) == str(value) == f"{value}"
        assert f"{value:.6f}" == f"{float(value):.6f}" and f"{value:>70}".strip() == str(value)
    assert len(repr(report)) < 600 and len(report._repr_html_()) < 1000
