"""Mistakes in the AP of items that come best first, of which some share one score."""

from fractions import Fraction
from itertools import permutations
from statistics import mean
from typing import NamedTuple

from apteach.exercises.mistakes.ap import compute_ap, make_ranking_mistake
from apteach.exercises.mistakes.factories import (
    make_divisor_mistake,
    make_substitutions,
    make_term_selections,
)
from apteach.exercises.mistakes.model import Labels, Mistake, Term
from apteach.metrics.curves import trapezoid_area

_ORDER_HINT = "Would a threshold see any order within the tie?"


class ScoreGroup(NamedTuple):
    """The items that share `score`."""

    score: float
    relevant_count: int
    item_count: int
    precision: Term  # with `score` as the threshold


def group_by_score(labels: Labels, scores: list[float]) -> list[ScoreGroup]:
    groups = []
    for score in dict.fromkeys(scores):
        start, item_count = scores.index(score), scores.count(score)
        end = start + item_count
        groups.append(
            ScoreGroup(score, sum(labels[start:end]), item_count, Term(sum(labels[:end]), end))
        )
    return groups


def make_tie_mistakes(labels: list[int], scores: list[float]) -> list[Mistake]:
    groups = group_by_score(labels, scores)
    relevant_groups = [group for group in groups if group.relevant_count]
    (tie,) = (group for group in groups if group.item_count > 1)
    start = scores.index(tie.score)
    end = start + tie.item_count
    rankings = [
        [*labels[:start], *order, *labels[end:]]
        for order in sorted(set(permutations(labels[start:end])))
    ]
    worst, best = rankings[0], rankings[-1]

    def replace_tie_terms(tie_terms: list[Term]) -> list[Term]:
        return [
            term
            for group in relevant_groups
            for term in (tie_terms if group is tie else [group.precision])
        ]

    def weight_by_recall(selected: list[ScoreGroup]) -> Fraction:
        total = sum(group.precision.value * group.precision.numerator for group in selected)
        return Fraction(total, sum(labels))

    mistakes = [
        make_ranking_mistake(
            "tie-in-listed-order",
            f"Did you take the tied items in the order listed? {_ORDER_HINT}",
            labels,
        ),
        make_ranking_mistake(
            "tie-in-worst-order",
            f"Did you put the tie's irrelevant items first? {_ORDER_HINT}",
            worst,
        ),
    ]
    if best != labels:
        mistakes.append(
            make_ranking_mistake(
                "tie-in-best-order",
                f"Did you put the tie's relevant items first? {_ORDER_HINT}",
                best,
            )
        )
    return [
        *mistakes,
        *make_term_selections(
            "tie-counted-once",
            "Did you count the tie's precision once? "
            "How many relevant items are in it, so how much recall is gained?",
            replace_tie_terms([tie.precision]),
        ),
        *make_term_selections(
            "thresholds-unweighted",
            "Did you take a precision at every distinct score alike? "
            "Weight each by the recall gained.",
            [group.precision for group in groups],
        ),
        *make_term_selections(
            "precision-within-tie",
            "Did you take the precision within the tie alone? "
            "The items above it are predicted positive too.",
            replace_tie_terms([Term(tie.relevant_count, tie.item_count)] * tie.relevant_count),
            rare=True,
        ),
        *make_term_selections(
            "tie-weighted-by-size",
            f"Did you weight the tie by its {tie.item_count} items? "
            "Only the relevant ones gain recall.",
            replace_tie_terms([tie.precision] * tie.item_count),
            rare=True,
        ),
        *make_substitutions(
            "weighted-by-total-recall",
            "Did you weight by the recall reached? Use only what is gained at each score.",
            weight_by_recall(relevant_groups),
            weight_by_recall(groups),
        ),
        *make_substitutions(
            "tie-orders-averaged",
            f"Did you average over ways to order the tie? {_ORDER_HINT}",
            mean(map(compute_ap, [best, worst])),
            mean(map(compute_ap, rankings)),
        ),
        *make_substitutions(
            "one-threshold-only",
            "Is that one threshold's precision, or that times its recall? AP adds over all.",
            tie.precision.value,
            weight_by_recall([tie]),
        ),
        *make_substitutions(
            "prevalence",
            "Is that the prevalence, R/N? That holds only if all the scores tie.",
            Fraction(sum(labels), len(labels)),
        ),
        *make_substitutions(
            "trapezoid-rule",
            "Did you use the trapezoid rule, with sloping lines? AP is the area under steps.",
            Fraction(trapezoid_area(labels, scores)).limit_denominator(),
        ),
        make_divisor_mistake(
            "divided-by-n",
            "Did you divide by N? Recall is a share of the relevant items.",
            len(labels),
        ),
    ]
