"""Arithmetic in floats or, with `exact=True`, in Fractions of any length."""

from fractions import Fraction
from math import log10
from typing import overload

import numpy as np

from apteach.metrics.validation import Array

MAX_EXACT_TERMS = 100_000  # the time of a sum grows with the square of its digit count
_MAX_PRINTED_DENOMINATOR = 10**1000
_MAX_SEQUENTIAL_TERMS = 16


class LongFraction(Fraction):
    """A Fraction that prints abbreviated: Python refuses to print an int of over 4,300 digits."""

    def __repr__(self) -> str:
        digit_count = int(log10(self.denominator)) + 1
        return f"<Fraction near {float(self):.12g}, with a denominator of {digit_count:,} digits>"

    __str__ = __repr__

    def __format__(self, format_spec: str, /) -> str:
        # Without a float presentation type, Fraction would format both integers in full.
        if format_spec.endswith(tuple("eEfFgG%")):
            return super().__format__(format_spec)
        return format(str(self), format_spec)


@overload
def wrap_long_fraction(value: float) -> float: ...
@overload
def wrap_long_fraction(value: Fraction) -> Fraction: ...
def wrap_long_fraction(value: float | Fraction) -> float | Fraction:
    """Return `value`, as a LongFraction if it is a Fraction that is too long to print."""
    if isinstance(value, Fraction) and value.denominator > _MAX_PRINTED_DENOMINATOR:
        return LongFraction(value)
    return value


def require_exact_term_count(term_count: int) -> None:
    if term_count > MAX_EXACT_TERMS:
        raise ValueError(
            f"exact=True sums at most {MAX_EXACT_TERMS:,} fractions, but this input has "
            f"{term_count:,}. Pass exact=False to get a float."
        )


def divide_arrays(numerators: Array, denominators: Array, *, exact: bool) -> Array:
    """Divide integers elementwise into floats, or into Fractions if `exact`."""
    if not exact:
        return numerators / denominators
    require_exact_term_count(len(denominators))
    fractions = map(Fraction, numerators.tolist(), denominators.tolist(), strict=True)
    return np.array(list(fractions), dtype=object)


def divide_sum(terms: Array, divisor: int) -> float | Fraction:
    """Return sum(terms) / divisor: a Fraction for an array of Fractions, and otherwise a float."""
    if terms.dtype == object:
        return wrap_long_fraction(_sum_fractions(terms) / divisor)
    return float(terms.sum() / divisor)


def _sum_fractions(terms: Array) -> Fraction:
    """Sum pairwise, so that few additions have a large operand."""
    if len(terms) <= _MAX_SEQUENTIAL_TERMS:
        return sum(terms, Fraction(0))
    middle = len(terms) // 2
    return _sum_fractions(terms[:middle]) + _sum_fractions(terms[middle:])
