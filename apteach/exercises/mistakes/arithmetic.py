"""Mistakes in any proportion or mean."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from math import lcm, prod
from statistics import median

from apteach.exercises.mistakes.factories import (
    make_divisor_mistake,
    make_output_mistake,
    make_result_mistake,
    make_term_list_variants,
    make_term_mistake,
)
from apteach.exercises.mistakes.model import Calculation, Mistake, Problem, Stage, Term


def _add_parts_separately(calculation: Calculation) -> Fraction:
    numerators, denominators = zip(*calculation.terms, strict=True)
    return Fraction(sum(numerators), sum(denominators))


def _divide_one_term(index: int, calculation: Calculation) -> Fraction:
    values = calculation.term_values
    values[index] /= calculation.divisor
    return sum(values, Fraction(0))


NOT_AVERAGED = make_divisor_mistake(
    "not-averaged", "Did you add the terms but not average them? What is left to do?", 1
)
_ADDED_SEPARATELY = (
    "added-separately",
    "Did you add the numerators and the denominators separately? Is 1/2 + 1/2 equal to 2/4?",
)
ADDED_SEPARATELY = [
    make_result_mistake(*_ADDED_SEPARATELY, _add_parts_separately),
    make_result_mistake(
        *_ADDED_SEPARATELY,
        lambda calculation: _add_parts_separately(calculation) / calculation.divisor,
    ),
]
MISSING_BRACKETS = [
    make_result_mistake(
        "sum-without-brackets",
        f"Are the brackets round the sum missing? Then only its {position} term is divided.",
        partial(_divide_one_term, index),
        stages=Stage.SUM,
    )
    for position, index in [("last", -1), ("first", 0)]
]
FLOORED_RESULT = make_output_mistake("floor-division", "Is that // for /? It rounds down.", int)

COMMON_PROPORTION_MISTAKES = [
    make_output_mistake(
        "complement",
        "Is that 1 minus the share asked for, the complement?",
        lambda value: 1 - value,
    ),
    make_output_mistake(
        "reciprocal",
        "Did you swap the numerator and the denominator? Can a share be above 1?",
        lambda value: 1 / value,
    ),
    make_output_mistake(
        "percentage",
        "Is that a percentage? Give a share, between 0 and 1.",
        lambda value: 100 * value,
    ),
]
_DECIMAL_POINT = "decimal-point", "Has the decimal point moved by one place?"
PROPORTION_MISTAKES = [
    *COMMON_PROPORTION_MISTAKES,
    make_output_mistake(*_DECIMAL_POINT, lambda value: value * 10, rare=True),
    make_output_mistake(*_DECIMAL_POINT, lambda value: value / 10, rare=True),
]

_MULTIPLIED_TERMS = "multiplied-terms", "Did you multiply the terms? A mean adds them."
MEAN_MISTAKES = [
    NOT_AVERAGED,
    *MISSING_BRACKETS,
    *ADDED_SEPARATELY,
    make_divisor_mistake(
        "multiplied-by-count",
        "Did you multiply the sum, where a mean divides it?",
        lambda calculation: Fraction(1, calculation.divisor),
        rare=True,
    ),
    make_divisor_mistake(
        "divided-twice",
        "Did you divide twice? Once makes it a mean.",
        lambda calculation: calculation.divisor**2,
        rare=True,
    ),
    make_result_mistake(
        "median",
        "Is that the middle term, the median? A mean uses all of them.",
        lambda calculation: median(calculation.term_values),
        rare=True,
    ),
    make_result_mistake(
        "largest-term-only",
        "Is that the largest term alone? What about the others?",
        lambda calculation: max(calculation.term_values),
        rare=True,
    ),
    make_result_mistake(
        "smallest-term-only",
        "Is that the smallest term alone? What about the others?",
        lambda calculation: min(calculation.term_values),
        rare=True,
    ),
    make_result_mistake(
        *_MULTIPLIED_TERMS, lambda calculation: prod(calculation.term_values), rare=True
    ),
    make_result_mistake(
        *_MULTIPLIED_TERMS,
        lambda calculation: Fraction(prod(calculation.term_values), calculation.divisor),
        rare=True,
    ),
    make_result_mistake(
        "midrange",
        "Did you average just two terms, the extremes? What about the others?",
        lambda calculation: (min(calculation.term_values) + max(calculation.term_values)) / 2,
        rare=True,
    ),
]


def make_arithmetic_mistakes(calculation: Calculation, term_names: Sequence[str]) -> list[Mistake]:
    """Return the mistakes of computing a mean by hand. A question names a term by `term_names`."""
    mistakes = []
    for index, name in enumerate(term_names):
        question = f"Is a term missing from your sum, {name}?"
        omit_term = partial(_replace_term, index, [])
        mistakes += make_term_list_variants("missing-term", question, Stage.TERM_LIST, omit_term)

    divisors = {*range(2, 2 * len(calculation.terms) + 3), calculation.divisor + 1}
    for divisor in sorted(divisors - {calculation.divisor}):
        question = f"Did you divide by {divisor}? Count again what the sum is to be divided by."
        is_rare = divisor - calculation.divisor not in (-1, 1)
        mistakes.append(make_divisor_mistake("miscounted-divisor", question, divisor, rare=is_rare))

    for index, name in enumerate(term_names):
        mistakes += _make_copying_mistakes(calculation, index, name)

    question = "Did you round the terms too early? Keep them as fractions to the end."
    for decimals in (1, 2):
        for offset in (Fraction(1, 2), Fraction(0)):  # round half up, or truncate
            round_term = partial(_round_term, decimals, offset)
            mistakes.append(
                make_term_mistake("rounded-terms", question, Stage.TERM_LIST, round_term, rare=True)
            )
    return mistakes


def _make_copying_mistakes(calculation: Calculation, index: int, name: str) -> list[Mistake]:
    """Return the mistakes of repeating the term at `index`, or miscounting a part of it by 1."""
    term = calculation.terms[index]
    repeat_term = partial(_replace_term, index, [term, term])
    mistakes = make_term_list_variants(
        "repeated-term", f"Did you count {name} twice?", Stage.TERM_LIST, repeat_term, rare=True
    )
    for numerator_error, denominator_error in [(0, 1), (0, -1), (1, 0), (-1, 0)]:
        miscounted = Term(term.numerator + numerator_error, term.denominator + denominator_error)
        if miscounted.denominator and 0 < miscounted.value <= 1:
            terms = _replace_term(index, [miscounted], calculation)
            mistakes.append(_make_arithmetic_error("miscounted-term", terms))
    return mistakes


def make_addition_errors(calculation: Calculation) -> list[Mistake]:
    """Return the sums that are off by 1 over the common denominator, or by a carry of 0.1."""
    if len(calculation.terms) < 2:
        return []
    common_denominator = lcm(*(value.denominator for value in calculation.term_values))
    return [
        _make_arithmetic_error("wrong-addition", [*calculation.terms, Term(sign, denominator)])
        for denominator in (common_denominator, 10)
        for sign in (1, -1)
    ]


def _make_arithmetic_error(id: str, terms: list[Term]) -> Mistake:
    def apply(calculation: Calculation) -> Calculation:
        return calculation._replace(terms=terms)

    return Mistake(id, "", Stage.TERM_LIST, apply, rare=True, is_arithmetic_error=True)


def _replace_term(index: int, replacement: list[Term], calculation: Calculation) -> list[Term]:
    return calculation.terms[:index] + replacement + calculation.terms[index + 1 :]


def _round_term(decimals: int, offset: Fraction, term: Term, _: Problem) -> Term:
    scale = 10**decimals
    return Term(int(scale * term.value + offset), scale)
