"""The kind "formula": the AP of a pattern of ranks, in N and R."""

from collections.abc import Mapping
from itertools import product

from apteach.exercises.builders import make_ap_exercise
from apteach.exercises.checker.exercise import Exercise
from apteach.exercises.formula_exercises import make_formula_exercise
from apteach.exercises.mistakes.ap import find_ranks
from apteach.exercises.mistakes.formulas import compute_rank
from apteach.exercises.practice_problems.rank_patterns import (
    FAMILIES,
    Family,
    Pattern,
    format_expression,
)
from apteach.exercises.practice_problems.sampling import UniformSampler, sample_choice
from apteach.exercises.practice_problems.statement import WHY, ProblemData, ProblemStatement
from apteach.metrics.notation import format_ap_equation

_EXAMPLE_NAMES = "1st", "2nd", "3rd"
_EXAMPLE_COUNT = len(_EXAMPLE_NAMES)


def sample_formula_data(
    random: UniformSampler, families: Mapping[str, Family] = FAMILIES
) -> ProblemData:
    family = sample_choice(random, list(families))
    arguments = sample_choice(random, families[family].argument_lists)
    return {"family": family, "arguments": list(arguments)}


def make_formula_statement(family: str, arguments: list[int]) -> ProblemStatement:
    pattern = FAMILIES[family].make_pattern(*arguments)
    exercise = _make_exercise(pattern)
    example = _make_example_labels(pattern)
    example_sizes = f"N = {pattern.example_size} and R = {_EXAMPLE_COUNT}"
    solution_lines = [pattern.reason]
    if not pattern.formula:
        solution_lines.append(
            f"So the l-th has rank {format_expression(pattern.rank)}, and its precision is l over "
            "that rank."
        )
    formula = pattern.formula or f"1/R * sum(l=1..R, l/({pattern.rank}))"
    return ProblemStatement(
        f"A ranking has N items, R of them relevant. {pattern.description} Give its AP as a "
        f"formula in N and R, which need not use both. Assume that {pattern.condition}. "
        f"The table shows the case {example_sizes}.",
        {"rank": find_ranks(example)},
        exercise,
        [
            *solution_lines,
            f"For {example_sizes}, {format_ap_equation(example)}.",
            "In general, the mean of the R precisions is",
        ],
        answer_labels=("AP, as a formula",),
        formula=formula,
        item_heading="relevant item",
        item_names=_EXAMPLE_NAMES,
    )


def make_example_statement(family: str, arguments: list[int], extra_count: int) -> ProblemStatement:
    """Ask for the AP of a pattern at one N and R, in words, as Q1 and Q2 do.

    N exceeds the pattern's `example_size` by `extra_count`, so it must need no divisor.
    """
    pattern = FAMILIES[family].make_pattern(*arguments)
    labels = _make_example_labels(pattern._replace(example_size=pattern.example_size + extra_count))
    ranks = ", ".join(map(str, find_ranks(labels)))
    return ProblemStatement(
        f"A ranking has N = {len(labels)} items, R = {_EXAMPLE_COUNT} of them relevant. "
        f"{pattern.description} Find its AP.",
        {},
        make_ap_exercise(
            labels, why=WHY, hints=["List the ranks of the relevant items.", "Average P@k there."]
        ),
        [f"The relevant items have the ranks {ranks}.", f"{format_ap_equation(labels)}."],
    )


def _make_exercise(pattern: Pattern) -> Exercise:
    # Without its brackets, only a rank's first summand or factor stays in the denominator.
    unbracketed_terms = [] if pattern.formula else [f"l/{pattern.rank}"]
    item_counts = [*range(1, pattern.example_size + 10), 60]
    return make_formula_exercise(
        pattern.rank,
        sizes=list(product(item_counts, range(pattern.min_relevant_count, 6))),
        why=WHY,
        hints=[
            pattern.hint,
            "At the l-th relevant item you have met l relevant items. Its precision is l over its "
            "rank. Check your rank against the table.",
            "Add the R precisions, and take the mean.",
        ],
        wrong_ranks=pattern.wrong_ranks,
        misbracketed_terms=unbracketed_terms,
    )


def _make_example_labels(pattern: Pattern) -> list[int]:
    ranks = {
        compute_rank(pattern.rank, l=index, N=pattern.example_size, R=_EXAMPLE_COUNT)
        for index in range(1, _EXAMPLE_COUNT + 1)
    }
    return [int(rank in ranks) for rank in range(1, pattern.example_size + 1)]
