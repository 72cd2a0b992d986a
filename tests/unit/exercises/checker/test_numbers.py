"""Parsing a number."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from apteach import exercises
from apteach.exercises import q2
from apteach.exercises.checker.numbers import parse_number
from tests.support.attempts import ATTEMPTS


@pytest.mark.parametrize(
    "answer",
    [Fraction(289, 1485), np.float32(289 / 1485), np.array([0.1946]), Decimal("0.195"), 0.1946]
    + [
        0.195,
        "7/36",
        "289/1485",
        " 289 / 1485 ",
        "0,195",
        ".195",
        "19.5 %",
        (0.111 + 0.2 + 0.273) / 3,
    ],
)
def test_check_accepts_any_notation_of_a_number(answer):
    assert q2.check(answer).code == "correct"


@pytest.mark.parametrize(
    "name", [name for name, exercise in exercises.ALL.items() if exercise.steps]
)
def test_equal_values_get_equal_verdicts(name):
    exercise, correct = exercises.ALL[name], ATTEMPTS[name].correct
    is_pair = isinstance(correct, tuple | list)
    expected = parse_number(correct[0] if is_pair else correct).value
    nearby = (expected + Fraction(3, 10_000)).limit_denominator(2000)
    for value in (Fraction(7, 36), expected, nearby, round(expected, 2), round(expected, 1), 1):
        forms = [value, str(value), float(value), np.float64(value), repr(float(value))]
        if value * 100 % 1 == 0:
            forms += [f"{float(value):.4f}", f"{value * 100} %", Decimal(f"{float(value):.3f}")]
        verdicts = [exercise.check((form, correct[1]) if is_pair else form) for form in forms]
        assert all(verdict == verdicts[0] for verdict in verdicts), value
        assert bool(verdicts[0]) == (abs(value - expected) <= 0.0005)


def test_a_tuple_of_two_integers_is_reported_as_a_decimal_comma():
    verdict = q2.check((0, 195))
    assert verdict.code == "unreadable" and "decimal point" in verdict.message


def test_an_exact_half_is_printed_as_rounded_by_hand():
    assert [str(parse_number(value)) for value in (0.56875, -0.56875, 0.20004, 0)] == [
        "0.5688",
        "-0.5688",
        "0.2",
        "0",
    ]
