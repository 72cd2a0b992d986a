"""The calculation of all-point interpolated AP, and the mistakes in it."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import partial
from itertools import accumulate, pairwise

from apteach.exercises.mistakes.ap import (
    Ranking,
    compute_ap_terms,
    compute_precision_terms,
    interpolate_terms,
    make_label_mistake,
)
from apteach.exercises.mistakes.factories import (
    make_divisor_mistake,
    make_substitutions,
    make_term_selections,
)
from apteach.exercises.mistakes.model import Calculation, Labels, Mistake, Term
from apteach.metrics.curves import trapezoid_area
from apteach.metrics.ranking import average_precision


def make_interpolated_calculation(labels: Labels, n_relevant: int) -> Calculation:
    return Calculation(interpolate_terms(compute_ap_terms(labels)), n_relevant, Ranking(labels))


def make_interpolation_mistakes(
    labels: Labels, n_relevant: int, extra_mistakes: Sequence[Mistake]
) -> list[Mistake]:
    """`extra_mistakes` rank second, after not interpolating at all."""

    def select_largest(terms: Iterable[Term]) -> Term:
        return max(terms, key=lambda term: term.value)

    def select_smaller(first: Term, second: Term) -> Term:
        return min(first, second, key=lambda term: term.value)

    terms = compute_ap_terms(labels)
    all_rank_terms = compute_precision_terms(labels, range(1, len(labels) + 1))
    compute_exact_ap = partial(average_precision, labels, n_relevant=n_relevant, exact=True)
    return [
        make_label_mistake(
            "not-interpolated",
            "Is that the non-interpolated AP? Does any positive have a better precision after it?",
            labels,
        ),
        *extra_mistakes,
        *make_term_selections(
            "global-maximum",
            "Did you take the best precision before each positive, or anywhere? "
            "Interpolation looks at later ranks.",
            [select_largest(terms)] * len(terms),
        ),
        *make_term_selections(
            "interpolated-backward",
            "Did you use the previous positive's precision? Interpolation looks at later ranks.",
            [terms[0], *map(select_largest, pairwise(terms))],
        ),
        *make_term_selections(
            "precision-lowered",
            "Did you lower a precision? Interpolation can only raise one.",
            list(accumulate(terms, select_smaller)),
            terms[-1:] * len(terms),
        ),
        *make_term_selections(
            "every-rank",
            "Did you take a term at every rank? All-point has one per positive.",
            interpolate_terms(all_rank_terms),
            all_rank_terms,
        ),
        make_divisor_mistake(
            "divided-by-n",
            "Did you divide by N, the number of all items? Count the relevant ones.",
            len(labels),
        ),
        *make_substitutions(
            "recall-grid",
            "Did you use a grid of recall levels? All-point has one term per positive.",
            compute_exact_ap(interpolation="11-point"),
            compute_exact_ap(interpolation="101-point"),
        ),
        *make_substitutions(
            "trapezoid-rule",
            "Did you join the dots with sloping lines? That is the trapezoid rule.",
            Fraction(trapezoid_area(labels, n_relevant=n_relevant)).limit_denominator(),
        ),
    ]
