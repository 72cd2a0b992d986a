"""Mistakes in a function that computes AP."""

from fractions import Fraction
from functools import partial

from apteach.exercises.mistakes.ap import (
    NUMERATOR_HINT,
    compute_ap_terms,
    find_ranks,
    make_rank_selections,
    make_ranking_mistake,
)
from apteach.exercises.mistakes.factories import (
    make_divisor_mistake,
    make_numerator_mistake,
    make_output_mistake,
    make_result_mistake,
    make_term_list_mistake,
    make_term_list_variants,
    make_term_mistake,
)
from apteach.exercises.mistakes.model import Calculation, Stage, Term

_SORTED_LABELS = "sorted-labels", "Do you sort the labels? They come in rank order."
FLOOR_DIVISION = "floor-division", "Did // round your division down? Use / instead."
_EARLY_RETURN = (
    "return-in-loop",
    "Is your return inside the loop? It then ends the function on its first turn.",
)
_SKIPS_FIRST = (
    "skips-first-item",
    "Does your loop skip the first item? The item at rank k is labels[k - 1].",
)
_MIXED_BASES = "Do you mix ranks, which count from 1, with Python's indices, which count from 0?"
_RANK_BEFORE = (
    "precision-before-hit",
    f"{_MIXED_BASES} P@k is taken one rank before each relevant item.",
)
_RANK_AFTER = (
    "precision-after-hit",
    f"{_MIXED_BASES} P@k is taken one rank after each relevant item.",
)


def _divide_in_loop(calculation: Calculation) -> Fraction:
    total = Fraction(0)
    for value in calculation.term_values:
        total = (total + value) / calculation.divisor
    return total


FLOORED_TERMS = make_term_mistake(
    *FLOOR_DIVISION, Stage.TERM_LIST, lambda term, _: Term(term.numerator // term.denominator)
)

ACCUMULATION_MISTAKES = [
    *(
        make_divisor_mistake(
            "constant-divisor",
            f"Do you always divide by {divisor}? It must work for any R.",
            divisor,
            rare=True,
        )
        for divisor in (2, 3, 4)
    ),
    *make_term_list_variants(
        *_EARLY_RETURN, Stage.TERM_LIST, lambda calculation: calculation.terms[:1]
    ),
    make_term_list_mistake(
        "total-overwritten",
        "Does each term replace the total, where it should be added? Look for = in place of +=.",
        Stage.TERM_LIST,
        lambda calculation: calculation.terms[-1:],
    ),
    FLOORED_TERMS,
    make_output_mistake(*FLOOR_DIVISION, lambda value: value // 1),
    make_result_mistake(
        "division-in-loop",
        "Is your division inside the loop? It then shrinks the early terms again and again.",
        _divide_in_loop,
        rare=True,
    ),
]

INDEXING_MISTAKES = [
    *make_rank_selections(
        "integer-mask",
        "Do you index an array with the 0s and 1s? As a mask, they must be booleans.",
        lambda labels: [range(1, len(labels) + 1)[label] for label in labels],
        rare=True,
    ),
    *make_rank_selections(*_EARLY_RETURN, lambda labels: find_ranks(labels[:1])),
    *make_rank_selections(
        "skips-last-item",
        "Does your loop miss the last item? Python's range(1, n) leaves out n itself.",
        lambda labels: find_ranks(labels[:-1]),
    ),
    *make_rank_selections(*_SKIPS_FIRST, lambda labels: find_ranks([0, *labels[1:]])),
    *make_term_list_variants(
        *_SKIPS_FIRST,
        Stage.SELECTION,
        lambda calculation: compute_ap_terms(calculation.problem.labels[1:]),
    ),
    *make_rank_selections(*_RANK_BEFORE, lambda labels: [rank - 1 for rank in find_ranks(labels)]),
    *make_rank_selections(*_RANK_BEFORE, lambda labels: find_ranks(labels[1:])),
    *make_rank_selections(*_RANK_AFTER, lambda labels: [rank + 1 for rank in find_ranks(labels)]),
    *make_rank_selections(*_RANK_AFTER, lambda labels: find_ranks([labels[-1], *labels[:-1]])),
    make_numerator_mistake(
        "count-includes-next-item",
        "Does your slice take in the item after rank k? labels[:k] holds exactly k.",
        lambda term, ranking: sum(ranking.labels[: int(term.denominator) + 1]),
    ),
    make_numerator_mistake(
        "count-starts-at-1",
        f"Does your count of relevant items start at 1? {NUMERATOR_HINT}",
        lambda term, _: term.numerator + 1,
    ),
    *make_term_list_variants(
        "index-finds-first-hit",
        "Does labels.index find the first 1 every time? Use the loop's own rank.",
        Stage.SELECTION,
        lambda calculation: calculation.terms[:1] * calculation.problem.relevant_count,
        rare=True,
    ),
    make_ranking_mistake(*_SORTED_LABELS, partial(sorted, reverse=True), rare=True),
    make_ranking_mistake(*_SORTED_LABELS, sorted, rare=True),
]
