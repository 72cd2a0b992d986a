"""Parse a student's number, and compare it with an expected value."""

import ast
import reprlib
from contextlib import suppress
from decimal import ROUND_HALF_UP, Context
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

import numpy as np

from apteach.exercises.checker.formulas import parse_formula
from apteach.exercises.checker.verdicts import BlankAnswer, UnreadableAnswer, is_blank
from apteach.exercises.expressions import EvaluationError, Numeral, StepBudget
from apteach.exercises.mistakes.model import Exact

TOLERANCE = Fraction(501, 1_000_000)  # correct to three decimals
MAX_MAGNITUDE = 10**300  # still fits in a float
_MAX_EXPONENT_LENGTH = 4  # with its sign; Fraction expands the power of ten
_MAX_STEP_COUNT = 5_000
_COARSE_ERROR = Fraction(1, 20)  # of a number that is rounded to one decimal


class Number(NamedTuple):
    """Holds little but the value, so 0.25, "1/4" and "25.0%" get the same verdict."""

    value: Fraction
    is_exact_sum: bool = False  # typed as a sum without decimals, so nothing was rounded

    @property
    def decimals(self) -> int | None:
        """The value's number of decimals, ignoring float error. None if it exceeds 8."""
        value = float(self.value)
        return next((count for count in range(9) if abs(round(value, count) - value) < 1e-14), None)

    def matches(self, expected: Exact) -> bool:
        return abs(self.value - expected) <= TOLERANCE

    def __str__(self) -> str:
        """Four significant digits. An exact half is rounded away from zero, as by hand."""
        decimal = Context(4, ROUND_HALF_UP).create_decimal(f"{float(self.value):.13g}")
        return f"{float(decimal):.4g}"


def parse_number(answer: object) -> Number:
    """Accept any numeric type, or text such as "28,6 %" or "AP = (1/2 + 1/14)/2 = 0.286"."""
    if is_blank(answer):
        raise BlankAnswer
    if isinstance(answer, np.ndarray) and answer.size == 1:
        answer = answer.ravel()[0]
    if isinstance(answer, tuple) and [type(part) for part in answer] == [int, int]:
        raise UnreadableAnswer(
            f"Python read {answer} as two numbers. Use a decimal point, not a comma."
        )
    is_scalar = hasattr(answer, "__float__") and not isinstance(
        answer, bool | np.bool_ | np.ndarray
    )
    if not is_scalar and not isinstance(answer, str):
        raise UnreadableAnswer(f"One number is needed here, but this is {describe_value(answer)}.")
    number = _evaluate_text(answer) if isinstance(answer, str) else Number(_convert_scalar(answer))
    if abs(number.value) > MAX_MAGNITUDE:
        raise UnreadableAnswer("That number is far too large. Is there a ** where you meant a *?")
    return number


def _convert_scalar(scalar: object) -> Fraction:
    """Read a float as the decimal that it prints as."""
    if isinstance(scalar, int | Fraction):  # str() raises for an int with thousands of digits
        return Fraction(scalar)
    text = str(scalar)
    if text.lower().lstrip("+-") in ("nan", "inf", "infinity"):
        raise UnreadableAnswer(
            f"That is {text}, not a finite number. Did you divide by zero somewhere?"
        )
    with suppress(ValueError):
        if len(text.lower().partition("e")[2]) <= _MAX_EXPONENT_LENGTH:
            return Fraction(text)
    raise UnreadableAnswer(f"{describe_value(scalar)} cannot be read as a number.")


def _evaluate_text(text: str) -> Number:
    """The sides of a chain such as "2/7 = 0.29" must agree. The most precise one counts."""
    formula = parse_formula(text, ())
    try:
        values = formula.evaluate_sides((), StepBudget(_MAX_STEP_COUNT))
    except EvaluationError as error:
        raise UnreadableAnswer(f"That has no value: {error}.") from None
    sides = list(zip(map(_get_rounding_error, formula.sides), values, strict=True))
    for (first_error, first), (second_error, second) in combinations(sides, 2):
        # A short decimal such as 0.5 is exact, unless it is the result of an earlier side.
        tolerance = max(first_error if first_error < _COARSE_ERROR else 0, second_error)
        if abs(first - second) > tolerance:
            raise UnreadableAnswer(
                f"That gives two values that are not equal, {first:.6g} and "
                f"{second:.6g}. Which one is your answer?"
            )
    index = min(range(len(sides)), key=lambda index: sides[index][0])
    rounding_error, value = sides[index]
    is_sum = any(isinstance(node, ast.Add) for node in ast.walk(formula.sides[index]))
    return Number(value, is_exact_sum=is_sum and not rounding_error)


def _get_rounding_error(side: ast.expr) -> Fraction:
    """Return how far `side` may be from the value that its decimals were rounded or cut from."""
    numerals = (node.decimal for node in ast.walk(side) if isinstance(node, Numeral))
    exponents = [int(decimal.as_tuple().exponent) for decimal in numerals]
    units = [Fraction(10) ** exponent for exponent in exponents if exponent < 0]
    return min(len(units) * min(units, default=Fraction(0)), _COARSE_ERROR)


def describe_value(value: object) -> str:
    """Return a short description of any object, for use in feedback."""
    if callable(value):
        return "a function"
    if isinstance(value, int) and abs(value) > MAX_MAGNITUDE:
        return "a huge whole number"
    return f"{reprlib.repr(value)} ({type(value).__name__})"
