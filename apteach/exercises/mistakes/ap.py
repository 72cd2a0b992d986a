"""The calculation of AP, and the mistakes in it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from fractions import Fraction

from apteach.exercises.mistakes import arithmetic
from apteach.exercises.mistakes.factories import (
    make_denominator_mistake,
    make_divisor_mistake,
    make_numerator_mistake,
    make_result_mistake,
    make_substitutions,
    make_term_list_mistake,
    make_term_list_variants,
    make_term_mistake,
)
from apteach.exercises.mistakes.model import Calculation, Labels, Mistake, Stage, Term


@dataclass(frozen=True)
class Ranking:
    labels: Labels

    @property
    def item_count(self) -> int:
        return len(self.labels)

    @property
    def relevant_count(self) -> int:
        return sum(self.labels)


def find_ranks(labels: Labels, label: int = 1) -> list[int]:
    """Return the ranks, from 1, of the items that have `label`."""
    return [rank for rank, actual in enumerate(labels, 1) if actual == label]


def compute_precision_terms(labels: Labels, ranks: Iterable[int]) -> list[Term]:
    return [Term(sum(labels[:rank]), rank) for rank in ranks]


def compute_ap_terms(labels: Labels) -> list[Term]:
    return compute_precision_terms(labels, find_ranks(labels))


def make_ap_calculation(labels: Labels) -> Calculation:
    return Calculation(compute_ap_terms(labels), sum(labels), Ranking(labels))


def compute_ap(labels: Labels) -> Fraction:
    return make_ap_calculation(labels).value


def interpolate_terms(terms: list[Term]) -> list[Term]:
    """Replace each term by the largest one at or after its index."""
    return [max(terms[index:], key=lambda term: term.value) for index in range(len(terms))]


def make_ranking_mistake(
    id: str, question: str, labels: Labels | Callable[[Labels], Labels], *, rare: bool = False
) -> Mistake:
    """Compute the AP of other `labels`, which may be a function of the correct ones."""

    def apply(calculation: Calculation) -> Calculation:
        misread = labels(calculation.problem.labels) if callable(labels) else labels
        problem = replace(calculation.problem, labels=misread)
        return Calculation(compute_ap_terms(misread), sum(misread), problem)

    return Mistake(id, question, Stage.INPUT, apply, rare=rare)


def make_label_mistake(id: str, question: str, labels: Labels, *, rare: bool = False) -> Mistake:
    """Take the terms from other `labels`, and keep the divisor."""
    return make_term_list_mistake(
        id, question, Stage.INPUT, lambda _: compute_ap_terms(labels), rare=rare
    )


def make_rank_selections(
    id: str, question: str, select_ranks: Callable[[Labels], Iterable[int]], *, rare: bool = False
) -> list[Mistake]:
    """Take the precision at `select_ranks(labels)`, instead of at the relevant items."""

    def compute_terms(calculation: Calculation) -> list[Term]:
        labels = calculation.problem.labels
        return compute_precision_terms(labels, select_ranks(labels))

    return make_term_list_variants(id, question, Stage.SELECTION, compute_terms, rare=rare)


def make_transcription_mistakes(labels: Labels) -> list[Mistake]:
    """Omit or repeat an irrelevant item, which changes the rank of every later item."""
    mistakes = []
    for rank in find_ranks(labels):
        if rank == 1 or labels[rank - 2]:
            continue
        before, after = labels[: rank - 1], labels[rank - 1 :]
        suffix = f"irrelevant item before rank {rank}? Copy the ranking again."
        mistakes += [
            make_label_mistake(
                "omitted-item", f"Did you overlook an {suffix}", [*before[:-1], *after], rare=True
            ),
            make_label_mistake(
                "extra-item", f"Did you count one more {suffix}", [*before, 0, *after], rare=True
            ),
        ]
    return mistakes


DIVIDED_BY_N = (
    "divided-by-n",
    "Did you divide by N, the number of all items? How many precisions did you add?",
)
NUMERATOR_HINT = "How many relevant items have you met by then?"
_DENOMINATOR_HINT = "How many items have you looked at by then?"
_EVERY_RANK = (
    "every-rank",
    "Does your sum take in P@k at every rank, at irrelevant items too? Which ranks count?",
)

CLASSIC_AP_MISTAKES = [
    arithmetic.NOT_AVERAGED,
    make_divisor_mistake(*DIVIDED_BY_N, lambda calculation: calculation.problem.item_count),
    *make_rank_selections(*_EVERY_RANK, lambda labels: range(1, len(labels) + 1)),
    make_numerator_mistake(
        "numerator-always-1",
        f"Is each numerator always 1? {NUMERATOR_HINT}",
        lambda *_: 1,
    ),
    make_numerator_mistake(
        "numerator-always-r",
        f"Is each numerator always R? {NUMERATOR_HINT}",
        lambda _, ranking: ranking.relevant_count,
    ),
    make_denominator_mistake(
        "ranks-too-low",
        "Are your ranks one too low, as if counted from 0? What rank has the first relevant item?",
        lambda term, _: term.denominator - 1,
    ),
    make_denominator_mistake(
        "ranks-too-high",
        "Are your ranks one too high? What rank has the last relevant item?",
        lambda term, _: term.denominator + 1,
    ),
    make_numerator_mistake(
        "count-excludes-rank-k",
        "Does your count of relevant items leave out the one at rank k itself?",
        lambda term, _: term.numerator - 1,
    ),
    make_term_mistake(
        "inverted-terms",
        "Did you swap each numerator and denominator? Can a precision be above 1?",
        Stage.DENOMINATOR,
        lambda term, _: Term(term.denominator, term.numerator),
    ),
    make_ranking_mistake(
        "reversed-ranking",
        "Did you read the ranking from the wrong end? Which item has rank 1?",
        lambda labels: labels[::-1],
    ),
    *make_substitutions(
        "prevalence",
        "Is that the prevalence, the share of relevant items in the whole list? "
        "Would it change if they moved?",
        lambda ranking: Fraction(ranking.relevant_count, ranking.item_count),
    ),
    make_result_mistake(
        "last-precision-only",
        "Did you take the precision at the last relevant item alone? What about the others?",
        lambda calculation: calculation.term_values[-1],
    ),
    make_result_mistake(
        "first-precision-only",
        "Did you take the precision at the first relevant item alone? What about the others?",
        lambda calculation: calculation.term_values[0],
    ),
    *arithmetic.ADDED_SEPARATELY,
]


def _reverse_numerators(calculation: Calculation) -> list[Term]:
    relevant_count = calculation.problem.relevant_count
    return [Term(relevant_count + 1 - count, rank) for count, rank in calculation.terms]


def _compute_mean_rank(ranking: Ranking) -> Fraction:
    return Fraction(sum(find_ranks(ranking.labels)), ranking.relevant_count)


AP_MISTAKES = [
    *CLASSIC_AP_MISTAKES,
    # A pair, listed as one mistake: numerator-always-r has the same value, and would hide it.
    make_result_mistake(
        "reciprocal-rank-sum",
        "Is each numerator 1, and the sum not averaged?",
        lambda calculation: sum(Fraction(1, term.denominator) for term in calculation.terms),
        stages=Stage.NUMERATOR | Stage.DIVISOR | Stage.SUM,
    ),
    make_denominator_mistake(
        "denominator-n",
        f"Is each denominator N? {_DENOMINATOR_HINT}",
        lambda _, ranking: ranking.item_count,
    ),
    make_denominator_mistake(
        "denominator-r",
        f"Is each denominator R, as in recall? {_DENOMINATOR_HINT}",
        lambda _, ranking: ranking.relevant_count,
    ),
    *arithmetic.MEAN_MISTAKES,
    make_term_list_mistake(
        "numerators-reversed",
        "Do your numerators count down? The first relevant item has 1, and the last has R.",
        Stage.NUMERATOR,
        _reverse_numerators,
        rare=True,
    ),
    make_divisor_mistake(
        "divided-by-irrelevant-count",
        "Did you divide by the number of irrelevant items? Count your terms.",
        lambda calculation: calculation.problem.labels.count(0),
        rare=True,
    ),
    make_divisor_mistake(
        "divided-by-last-rank",
        "Did you divide by the last relevant item's rank? Count your terms.",
        lambda calculation: find_ranks(calculation.problem.labels)[-1],
        rare=True,
    ),
    make_ranking_mistake(
        "inverted-labels",
        "Did you take the irrelevant items for the relevant ones? Which label is relevant?",
        lambda labels: [1 - label for label in labels],
        rare=True,
    ),
    *make_rank_selections(
        *_EVERY_RANK, lambda labels: range(1, find_ranks(labels)[-1] + 1), rare=True
    ),
    *make_rank_selections(
        "irrelevant-ranks",
        "Did you take P@k at the irrelevant items? Which ranks count?",
        lambda labels: find_ranks(labels, 0),
        rare=True,
    ),
    *make_rank_selections(
        "first-r-ranks",
        "Did you take P@k at ranks 1 to R? Where are the relevant items?",
        lambda labels: range(1, sum(labels) + 1),
        rare=True,
    ),
    make_numerator_mistake(
        "numerator-counts-irrelevant",
        "Do your numerators count the irrelevant items?",
        lambda term, _: term.denominator - term.numerator,
        rare=True,
    ),
    make_numerator_mistake(
        "numerator-is-rank",
        f"Is each numerator its rank? {NUMERATOR_HINT}",
        lambda term, _: term.denominator,
        rare=True,
    ),
    make_denominator_mistake(
        "denominator-counts-irrelevant",
        "Do your denominators count only the irrelevant items? Each is the whole rank.",
        lambda term, _: term.denominator - term.numerator,
        rare=True,
    ),
    make_term_list_mistake(
        "interpolated",
        "Did you interpolate? Non-interpolated AP keeps each precision as it is.",
        Stage.TERM_LIST,
        lambda calculation: interpolate_terms(calculation.terms),
        rare=True,
    ),
    *make_substitutions(
        "count-not-proportion",
        "Is that a count, of the relevant items? AP is a mean of shares.",
        lambda ranking: ranking.relevant_count,
        rare=True,
    ),
    *make_substitutions(
        "mean-rank",
        "Did you average the ranks of the relevant items? AP averages their precisions.",
        _compute_mean_rank,
        lambda ranking: _compute_mean_rank(ranking) / ranking.item_count,
        rare=True,
    ),
    *arithmetic.PROPORTION_MISTAKES,
]
