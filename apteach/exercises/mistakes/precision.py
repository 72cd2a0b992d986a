"""The calculation of precision at k, and the mistakes in it."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from apteach.exercises.mistakes.ap import compute_ap, compute_precision_terms
from apteach.exercises.mistakes.arithmetic import PROPORTION_MISTAKES
from apteach.exercises.mistakes.factories import (
    make_denominator_mistake,
    make_numerator_mistake,
    make_substitutions,
)
from apteach.exercises.mistakes.model import Calculation, Labels, Mistake


class Cutoff(NamedTuple):
    labels: Labels
    k: int


def make_precision_calculation(labels: Labels, k: int) -> Calculation:
    return Calculation(compute_precision_terms(labels, [k]), problem=Cutoff(labels, k))


def _replace_numerator(
    id: str, question: str, compute: Callable[[Labels, int], int], *, rare: bool = False
) -> Mistake:
    return make_numerator_mistake(id, question, lambda _, cutoff: compute(*cutoff), rare=rare)


def _replace_denominator(
    id: str, question: str, compute: Callable[[Labels, int], int], *, rare: bool = False
) -> Mistake:
    return make_denominator_mistake(id, question, lambda _, cutoff: compute(*cutoff), rare=rare)


def _replace_answer(
    id: str, question: str, *formulas: Callable[[Labels, int], Fraction]
) -> list[Mistake]:
    def evaluate(formula: Callable[[Labels, int], Fraction], cutoff: Cutoff) -> Fraction:
        return formula(*cutoff)

    return make_substitutions(id, question, *(partial(evaluate, formula) for formula in formulas))


_DENOMINATOR_HINT = "How many items have you looked at?"
_SKIPS_FIRST = (
    "skips-first-item",
    "Does your count skip the first item? Python's indices start at 0.",
)

PRECISION_MISTAKES = [
    _replace_numerator(
        "sorted-labels",
        "Did you sort the labels? They come in rank order.",
        lambda labels, k: min(sum(labels), k),
        rare=True,
    ),
    _replace_numerator(
        "list-compared-with-1",
        "Do you compare the whole list with 1? That is just False. Sum its slice.",
        lambda labels, k: 0,
        rare=True,
    ),
    _replace_denominator(
        "count-not-proportion",
        "Is that a count? Precision is a share: of how many items?",
        lambda labels, k: 1,
    ),
    _replace_denominator(
        "denominator-n",
        f"Did you divide by the length of the whole list? {_DENOMINATOR_HINT}",
        lambda labels, k: len(labels),
    ),
    _replace_denominator(
        "denominator-r",
        f"Did you divide by the number of relevant items, as recall does? {_DENOMINATOR_HINT}",
        lambda labels, k: sum(labels),
    ),
    _replace_numerator(
        "numerator-always-r",
        "Did you count the relevant items in the whole list? Which part does P@k see?",
        lambda labels, k: sum(labels),
    ),
    _replace_numerator(
        "count-includes-next-item",
        "Does your count take in the item after rank k?",
        lambda labels, k: sum(labels[: k + 1]),
    ),
    _replace_numerator(
        "count-excludes-rank-k",
        "Does your count stop one item early? The item at rank k counts too.",
        lambda labels, k: sum(labels[: k - 1]),
    ),
    _replace_numerator(
        "numerator-counts-irrelevant",
        "Did you count the irrelevant items instead of the relevant ones?",
        lambda labels, k: k - sum(labels[:k]),
    ),
    _replace_numerator(*_SKIPS_FIRST, lambda labels, k: sum(labels[1:k]), rare=True),
    _replace_numerator(*_SKIPS_FIRST, lambda labels, k: sum(labels[1 : k + 1]), rare=True),
    _replace_numerator(
        "reversed-ranking",
        "Did you count from the wrong end? Which item has rank 1?",
        lambda labels, k: sum(labels[-k:]),
        rare=True,
    ),
    _replace_numerator(
        "counts-after-k",
        "Did you count the items after rank k? P@k sees the first k.",
        lambda labels, k: sum(labels[k:]),
        rare=True,
    ),
    _replace_numerator(
        "rank-k-only",
        "Did you look at the item at rank k alone? P@k sees all the first k.",
        lambda labels, k: labels[k - 1],
        rare=True,
    ),
    _replace_numerator(
        "first-item-only",
        "Did you count only the first item? Is a return inside your loop?",
        lambda labels, k: labels[0],
        rare=True,
    ),
    _replace_numerator(
        "stops-at-first-hit",
        "Did you stop at the first relevant item? Is a return inside your loop?",
        lambda labels, k: max(labels[:k]),
        rare=True,
    ),
    _replace_numerator(
        "numerator-is-rank",
        "Did you count all the first k items? The numerator counts only the relevant ones.",
        lambda labels, k: k,
        rare=True,
    ),
    _replace_denominator(
        "denominator-too-low",
        f"Is your denominator one too small? {_DENOMINATOR_HINT}",
        lambda labels, k: k - 1,
        rare=True,
    ),
    _replace_denominator(
        "denominator-too-high",
        f"Is your denominator one too large? {_DENOMINATOR_HINT}",
        lambda labels, k: k + 1,
        rare=True,
    ),
    _replace_denominator(
        "denominator-counts-irrelevant",
        f"Did you divide by the irrelevant items alone? {_DENOMINATOR_HINT}",
        lambda labels, k: k - sum(labels[:k]),
        rare=True,
    ),
    *_replace_answer(
        "cutoff-too-high",
        "Did you look at one item too many? P@k looks at exactly k.",
        lambda labels, k: Fraction(sum(labels[: k + 1]), k + 1),
        lambda labels, k: Fraction(sum(labels[: k + 1]), len(labels[: k + 1])),
    ),
    *_replace_answer(
        "cutoff-too-low",
        "Did you stop one item early? The item at rank k counts too.",
        lambda labels, k: Fraction(sum(labels[: k - 1]), k - 1),
    ),
    *_replace_answer(
        "prevalence",
        "Is that the prevalence, the share in the whole list? Which part does P@k see?",
        lambda labels, k: Fraction(sum(labels), len(labels)),
    ),
    *_replace_answer(
        "ap-for-precision",
        "Did you average several precisions, as AP does? P@k is one fraction.",
        lambda labels, k: compute_ap(labels),
        lambda labels, k: compute_ap(labels[:k]),
        lambda labels, k: Calculation(compute_precision_terms(labels, range(1, k + 1)), k).value,
    ),
    *PROPORTION_MISTAKES,
]
