"""Mistakes in the mean of several classes' APs."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import partial

from apteach.exercises.mistakes.ap import CLASSIC_AP_MISTAKES, make_ap_calculation
from apteach.exercises.mistakes.factories import (
    make_divisor_mistake,
    make_substitutions,
    make_term_list_mistake,
)
from apteach.exercises.mistakes.model import Calculation, Labels, Mistake, Stage, Term


def make_class_weighting_mistakes(aps: Sequence[Fraction], sizes: Sequence[int]) -> list[Mistake]:
    def make_weighted_mean(terms: list[Term], divisor: int) -> Mistake:
        question = "Did you weight each class by its size? Does mAP?"
        return Mistake(
            "weighted-by-class-size", question, Stage.INPUT, lambda _: Calculation(terms, divisor)
        )

    by_size = [Term(ap * size) for ap, size in zip(aps, sizes, strict=True)]
    by_proportion = [Term(term.numerator, sum(sizes)) for term in by_size]
    return [
        make_weighted_mean(by_size, sum(sizes)),
        make_weighted_mean(by_size, len(aps)),
        make_weighted_mean(by_proportion, len(aps)),
        make_weighted_mean(by_proportion, 1),
        make_divisor_mistake(
            "divided-by-n",
            "Did you divide by the number of photos? How many APs are there?",
            sum(sizes),
        ),
        *make_substitutions(
            "largest-class-only",
            "Is that the largest class alone? What about the others?",
            aps[sizes.index(max(sizes))],
        ),
    ]


def make_per_class_mistakes(rankings: Iterable[Labels]) -> list[Mistake]:
    """Return each classic mistake, made in the AP of every class."""
    calculations = list(map(make_ap_calculation, rankings))

    def compute_terms(mistake: Mistake, _: Calculation) -> list[Term]:
        return [Term(mistake.apply(calculation).value) for calculation in calculations]

    return [
        make_term_list_mistake(
            f"per-class-{mistake.id}",
            f"Look at each class's AP. {mistake.question}",
            Stage.INPUT,
            partial(compute_terms, mistake),
        )
        for mistake in CLASSIC_AP_MISTAKES
    ]
