"""AP as a formula in N and R, and the mistakes in it. Expressions are Python, in l, N and R."""

import ast
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from apteach.exercises.expressions import evaluate_exactly
from apteach.exercises.mistakes.ap import AP_MISTAKES, Ranking, compute_ap_terms
from apteach.exercises.mistakes.ap_code import ACCUMULATION_MISTAKES
from apteach.exercises.mistakes.factories import make_term_list_mistake
from apteach.exercises.mistakes.model import Calculation, Exact, Labels, Mistake, Stage, Term

# By mistake id. These hold both for a function and for text, which has no loop.
_LOOP_QUESTIONS = {
    "return-in-loop": "Do you add only the first term? In code, a return in the loop does that.",
    "total-overwritten": "Do you add only the last term? In code, = in place of += does that.",
    "division-in-loop": "Do you divide after every term? Add them all up first.",
}


@dataclass(frozen=True)
class RankFormula(Ranking):
    """`arguments` stay as given when a mistake replaces `labels`."""

    arguments: Mapping[str, int]  # N, R and any further parameter
    rank_expression: str  # the rank of the l-th relevant item

    @property
    def n(self) -> int:
        return self.arguments["N"]

    @property
    def r(self) -> int:
        return self.arguments["R"]

    def compute_terms(self, l_values: range) -> list[Term]:
        return [
            Term(l_value, compute_rank(self.rank_expression, l=l_value, **self.arguments))
            for l_value in l_values
        ]


def make_formula_calculation(
    labels: Labels, rank_expression: str, **further_arguments: int
) -> Calculation:
    arguments = {**further_arguments, "N": len(labels), "R": sum(labels)}
    formula = RankFormula(labels, arguments, rank_expression)
    return Calculation(compute_ap_terms(labels), sum(labels), formula)


def make_formula_mistakes(
    wrong_ranks: Sequence[str], misbracketed_terms: Sequence[str]
) -> list[Mistake]:
    bracket_question = "Are brackets missing or misplaced? A term typed as {} would give that."
    rank_question = (
        "Did you put the l-th relevant item at rank {}? Try l = 1 and l = R against the picture."
    )
    return [
        *(
            _make_rank_mistake(
                "term-without-brackets", bracket_question.format(term), f"l / ({term})"
            )
            for term in misbracketed_terms
        ),
        *_RANGE_MISTAKES,
        *(
            replace(mistake, question=_LOOP_QUESTIONS.get(mistake.id, mistake.question))
            for mistake in ACCUMULATION_MISTAKES
        ),
        *AP_MISTAKES,
        *(
            _make_rank_mistake(
                "wrong-rank-formula", rank_question.format(rank.replace("*", "·")), rank
            )
            for rank in wrong_ranks
        ),
    ]


def _make_rank_mistake(id: str, question: str, rank_expression: str) -> Mistake:
    def apply(calculation: Calculation) -> Calculation:
        formula = replace(calculation.problem, rank_expression=rank_expression)
        terms = formula.compute_terms(range(1, formula.r + 1))
        return calculation._replace(terms=terms, problem=formula)

    return Mistake(id, question, Stage.INPUT, apply)


def _make_range_mistake(id: str, question: str, get_range: Callable[[int, int], range]) -> Mistake:
    def compute_terms(calculation: Calculation) -> list[Term]:
        formula: RankFormula = calculation.problem
        return formula.compute_terms(get_range(formula.n, formula.r))

    return make_term_list_mistake(id, question, Stage.SELECTION, compute_terms)


@cache
def compute_rank(rank_expression: str, **arguments: int) -> Exact:
    value = evaluate_exactly(_parse_expression(rank_expression), arguments)
    return int(value) if value.is_integer() else value  # int arithmetic is faster


@cache
def _parse_expression(expression: str) -> ast.expr:
    return ast.parse(expression, mode="eval").body


_RANGE_MISTAKES = [
    _make_range_mistake(
        "range-excludes-r",
        "Is the last relevant item missing from your sum? l has to reach R, "
        "which Python's range(1, R) leaves out.",
        lambda n, r: range(1, r),
    ),
    _make_range_mistake(
        "range-zero-based",
        "Do you count l from 0? It runs from 1 to R, but Python's range(R) from 0 to R - 1.",
        lambda n, r: range(r),
    ),
    _make_range_mistake(
        "range-starts-at-0",
        "Does your l start at 0? The first relevant item has l = 1.",
        lambda n, r: range(r + 1),
    ),
    _make_range_mistake(
        "range-starts-at-2",
        "Does your l start at 2? The first relevant item has l = 1.",
        lambda n, r: range(2, r + 1),
    ),
    _make_range_mistake(
        "range-exceeds-r",
        "Does your l run one too far? There are R relevant items.",
        lambda n, r: range(1, r + 2),
    ),
    _make_range_mistake(
        "range-ends-at-n",
        "Does your l run up to N? It numbers the relevant items, and there are R.",
        lambda n, r: range(1, n + 1),
    ),
    _make_range_mistake(
        "range-over-ranks",
        "Does your l run over the ranks? It numbers the relevant items, from 1 to R.",
        lambda n, r: range(n - r + 1, n + 1),
    ),
]
