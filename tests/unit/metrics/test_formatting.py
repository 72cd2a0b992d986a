"""Numbers as text."""

from fractions import Fraction
from math import floor, inf, nan

import numpy as np
import pytest

from apteach.metrics.formatting import format_value


@pytest.mark.parametrize(
    ("value", "decimals", "expected"),
    [
        (Fraction(91, 160), 4, "91/160 = 0.5688"),
        (0.5625, 3, "0.563"),
        (-0.5625, 3, "-0.563"),
        (np.float64(0.125), 2, "0.13"),
        (0.56875 - 1e-15, 4, "0.5688"),  # floating-point error
        (0.56875 - 1e-9, 4, "0.5687"),
        (-1e-9, 4, "0.0000"),
        (1e30, 1, f"{10**30}.0"),
        (inf, 4, "inf"),
        (nan, 4, "undefined"),
    ],
)
def test_format_value_rounds_half_away_from_zero(value, decimals, expected):
    assert format_value(value, decimals) == expected


def test_format_value_agrees_with_exact_arithmetic():
    for numerator in range(800):
        expected = floor(Fraction(numerator * 10**4, 800) + Fraction(1, 2))
        assert format_value(numerator / 800) == f"0.{expected:04}"
