"""Exercises whose answer is the AP of a pattern of ranks, as a formula."""

from collections.abc import Sequence
from itertools import pairwise, product

from apteach.exercises.builders import make_ap_picture
from apteach.exercises.checker.exercise import Exercise
from apteach.exercises.checker.formula_judge import FormulaJudge
from apteach.exercises.checker.formulas import Formula, parse_formula
from apteach.exercises.mistakes.formulas import (
    compute_rank,
    make_formula_calculation,
    make_formula_mistakes,
)
from apteach.exercises.mistakes.model import Calculation, Exact, Mistake

_SIZES = [  # of N and R
    *((n, r) for n in range(1, 13) for r in range(1, n + 1)),
    *((n, r) for n in (30, 100) for r in range(1, n + 1) if n % r == 0),
]
_FURTHER_ARGUMENTS = (3, 1, 2, 4)
_SIMPLIFIES = "It simplifies, though: can you find the shorter formula?"


def make_formula_exercise(
    rank: str,
    *,
    why: str,
    hints: Sequence[str],
    parameters: Sequence[str] = ("N", "R"),
    mistakes: Sequence[Mistake] = (),
    wrong_ranks: Sequence[str] = (),
    misbracketed_terms: Sequence[str] = (),
    closed_form: str = "",
    sizes: Sequence[tuple[int, int]] = _SIZES,
) -> Exercise:
    """AP as a formula in `parameters`, which are N, R and any further letters.

    `rank` and `wrong_ranks` give the rank of the l-th relevant item, as Python. A correct formula
    with more operands than `closed_form` is told that it simplifies. It is tested at those
    `sizes`, of N and R, for which the ranks exist.
    """

    def make_cases() -> list[tuple[int, ...]]:
        further_arguments = list(product(_FURTHER_ARGUMENTS, repeat=len(parameters) - 2))
        candidates = [(*size, *further) for size in sizes for further in further_arguments]
        cases = [case for case in candidates if _is_ranking(compute_ranks(case), case[0])]
        # A typical small case comes first, since feedback on N = R = 1 would teach nothing.
        typical_case = min(cases, key=lambda case: (case[1] != 2, case[0] < 6))
        return list(dict.fromkeys([typical_case, *cases]))

    def compute_ranks(case: Sequence[int]) -> list[Exact]:
        arguments = dict(zip(parameters, case, strict=True))
        return [compute_rank(rank, l=index, **arguments) for index in range(1, case[1] + 1)]

    def make_calculation(*case: int) -> Calculation:
        ranks = set(compute_ranks(case))
        labels = [int(position in ranks) for position in range(1, case[0] + 1)]
        return make_formula_calculation(labels, rank, **dict(zip(parameters, case, strict=True)))

    def describe_success(answer: object) -> str:
        message = f"It passed all {len(judge.cases)} cases. {why}"
        if closed_form and isinstance(answer, Formula):
            shortest_count = parse_formula(closed_form, parameters).count_operands()
            if answer.count_operands() > shortest_count:
                return f"{message}\n{_SIMPLIFIES}"
        return message

    judge = FormulaJudge(
        parameters=parameters,
        make_cases=make_cases,
        make_calculation=make_calculation,
        mistakes=[*mistakes, *make_formula_mistakes(wrong_ranks, misbracketed_terms)],
        make_picture=make_ap_picture,
        fallback_advice="Which of your terms differs from the picture's?",
    )
    return Exercise(judge, hints, why=describe_success, formula_parameters=parameters)


def _is_ranking(ranks: Sequence[Exact], item_count: int) -> bool:
    """Whether `ranks` are increasing integers from 1 to `item_count`."""
    is_increasing = all(first < second for first, second in pairwise([0, *ranks, item_count + 1]))
    return is_increasing and all(rank.is_integer() for rank in ranks)
