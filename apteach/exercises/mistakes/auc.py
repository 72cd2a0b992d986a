"""The calculation of ROC AUC by counting pairs, and the mistakes in it."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial

from apteach.exercises.mistakes.ap import Ranking, compute_ap
from apteach.exercises.mistakes.arithmetic import COMMON_PROPORTION_MISTAKES, FLOORED_RESULT
from apteach.exercises.mistakes.factories import (
    make_divisor_mistake,
    make_substitutions,
    make_term_list_mistake,
)
from apteach.exercises.mistakes.model import Calculation, Exact, Labels, Mistake, Stage, Term

type PairCounter = Callable[[Labels, int], int]  # takes the index of a relevant item

PAIR_COUNT_HINT = "Each positive pairs with each negative: how many pairs is that?"


def _compute_terms(labels: Labels, count_pairs: PairCounter) -> list[Term]:
    return [Term(count_pairs(labels, index)) for index, label in enumerate(labels) if label]


def make_auc_calculation(labels: Labels) -> Calculation:
    terms = _compute_terms(labels, lambda labels, index: labels[index:].count(0))
    return Calculation(terms, labels.count(1) * labels.count(0), Ranking(labels))


def _replace_counts(id: str, question: str, count_pairs: PairCounter) -> Mistake:
    return make_term_list_mistake(
        id,
        question,
        Stage.SELECTION,
        lambda calculation: _compute_terms(calculation.problem.labels, count_pairs),
    )


def _replace_divisor(
    id: str, question: str, *formulas: Callable[[int, int], Exact]
) -> list[Mistake]:
    """Each of `formulas` takes N and R."""

    def evaluate(formula: Callable[[int, int], Exact], calculation: Calculation) -> Exact:
        return formula(calculation.problem.item_count, calculation.problem.relevant_count)

    return [make_divisor_mistake(id, question, partial(evaluate, formula)) for formula in formulas]


_COUNTS_POSITIVES = (
    "counts-later-hits",
    "Do you count the positives behind a positive? Count the negatives.",
)

AUC_MISTAKES = [
    _replace_counts(
        "reversed-ranking",
        "Do you count the pairs in which the positive is behind? The best item comes first.",
        lambda labels, index: labels[:index].count(0),
    ),
    _replace_counts(
        "counts-all-later-items",
        "Do you count all the items behind a positive? Only the negatives pair with it.",
        lambda labels, index: len(labels) - index - 1,
    ),
    _replace_counts(
        "counts-all-later-items",
        "Do you count all the items from a positive on? Only the negatives pair with it.",
        lambda labels, index: len(labels) - index,
    ),
    _replace_counts(*_COUNTS_POSITIVES, lambda labels, index: sum(labels[index + 1 :])),
    _replace_counts(*_COUNTS_POSITIVES, lambda labels, index: sum(labels[index:])),
    _replace_counts(
        "counts-all-negatives",
        "Do you count every negative, wherever it stands?",
        lambda labels, _: labels.count(0),
    ),
    _replace_counts(
        "adjacent-pairs-only",
        "Do you compare neighbours only? Take every pair.",
        lambda labels, index: labels[index : index + 2].count(0),
    ),
    _replace_counts(
        "one-pair-per-hit",
        "Does a positive count once, however many negatives it is ahead of?",
        lambda labels, index: int(0 in labels[index:]),
    ),
    _replace_counts(
        "skips-next-item",
        "Does your slice skip the item just behind the positive?",
        lambda labels, index: labels[index + 2 :].count(0),
    ),
    _replace_counts(
        "skips-last-item",
        "Does your loop leave out the last item?",
        lambda labels, index: labels[index:-1].count(0),
    ),
    _replace_counts(
        "index-finds-first-hit",
        "Do you use labels.index(1)? That finds the first positive every time.",
        lambda labels, _: labels[labels.index(1) :].count(0),
    ),
    make_term_list_mistake(
        "return-in-loop",
        "Is your return inside the loop?",
        Stage.TERM_LIST,
        lambda calculation: calculation.terms[:1],
    ),
    make_term_list_mistake(
        "total-overwritten",
        "Does each turn replace your count, with = for +=?",
        Stage.TERM_LIST,
        lambda calculation: calculation.terms[-1:],
    ),
    make_divisor_mistake(
        "count-not-proportion", "Is that a count of pairs? Divide it by all the pairs.", 1
    ),
    *_replace_divisor(
        "divided-by-item-count",
        f"Do you divide by a number of items? {PAIR_COUNT_HINT}",
        lambda n, r: n,
        lambda n, r: r,
        lambda n, r: n - r,
    ),
    *_replace_divisor(
        "same-label-pairs",
        f"Do you count pairs with the same label too? {PAIR_COUNT_HINT}",
        lambda n, r: n * n,
        lambda n, r: n * r,
        lambda n, r: n * (n - r),
        lambda n, r: r * r,
        lambda n, r: n * (n - 1),
        lambda n, r: n * (n - 1) // 2,
    ),
    *_replace_divisor(
        "denominator-without-brackets",
        "Are the brackets round the number of pairs missing?",
        lambda n, r: Fraction(r, n - r),
        lambda n, r: Fraction(n - r, r),
    ),
    FLOORED_RESULT,
    *make_substitutions(
        "ap-for-auc", "Is that AP? AUC counts pairs.", lambda ranking: compute_ap(ranking.labels)
    ),
    *COMMON_PROPORTION_MISTAKES,
]
