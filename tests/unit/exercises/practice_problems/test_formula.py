"""The kind "formula", against rankings that are built item by item from each description."""

import re
from fractions import Fraction
from hashlib import sha256
from itertools import product

import pytest
from sklearn.metrics import average_precision_score

from apteach.exercises.checker.formulas import parse_formula
from apteach.exercises.mistakes.model import apply_mistakes
from apteach.exercises.practice_problems.generator import Practice
from apteach.exercises.practice_problems.rank_patterns import FAMILIES
from tests.support.reference import compute_reference_ap


def pad(labels, n):
    return labels + [0] * (n - len(labels))


def build_spaced(r, stride):
    return ([1] + [0] * (stride - 1)) * (r - 1) + [1]


def build_parts(n, r, position):
    part = [0] * (n // r)
    part[position - 1 if position > 0 else position - 1 + len(part)] = 1
    return part * r


def build_growing_gaps(n, r, coefficient, offset):
    ranks = [coefficient * index**2 + offset * index for index in range(1, r + 1)]
    return [int(rank in ranks) for rank in range(1, n + 1)]


BUILDERS = {
    "block-after-offset": lambda n, r, offset: pad([0] * offset + [1] * r, n),
    "block-before-end": lambda n, r, tail: pad([0] * tail + [1] * r, n)[::-1],
    "block-after-share": lambda n, r, p, q: pad([0] * (n // q * p) + [1] * r, n),
    "block-after-multiple": lambda n, r, times, more: pad([0] * (times * r + more) + [1] * r, n),
    "block-between": lambda n, r, p, q: pad([0] * ((n - r) // (p + q) * p) + [1] * r, n),
    "one-ahead": lambda n, r, rank: pad([0] * (rank - 1) + [1], n - r + 1) + [1] * (r - 1),
    "one-behind": lambda n, r, tail: pad(pad([1] * (r - 1), n - tail - 1) + [1], n),
    "stride-from-start": lambda n, r, rank, step: pad([0] * (rank - 1) + build_spaced(r, step), n),
    "stride-from-end": lambda n, r, tail, step: pad([0] * tail + build_spaced(r, step), n)[::-1],
    "equal-parts": build_parts,
    "growing-gaps": build_growing_gaps,
}


def list_problems(family):
    return [
        Practice("formula", {"family": family, "arguments": list(arguments)})
        for arguments in FAMILIES[family].argument_lists
    ]


def may_be_identity(mistake):
    """These add only zero terms ahead of a block, or interpolate precisions that already fall."""
    is_up_to_last_relevant = mistake.id == "every-rank" and mistake.rare
    return is_up_to_last_relevant or mistake.id in ("range-starts-at-0", "interpolated")


def meets_condition(problem, n, r):
    """Evaluate the condition that the prompt states."""
    text = re.search(r"Assume that (.*?)\. ", problem.prompt)[1]
    text = re.sub(r"^(.*) is a multiple of (\d+)", r"(\1) % \2 == 0", text)
    replacements = {
        "R divides N": "N % R == 0",
        "≥": ">=",
        "≤": "<=",
        "·": "*",
        "−": "-",
        "²": "**2",
    }
    for old, new in replacements.items():
        text = text.replace(old, new)
    return n >= r and eval(text, {"N": Fraction(n), "R": Fraction(r)})


@pytest.mark.parametrize("family", FAMILIES)
def test_the_answer_is_the_ap_wherever_the_stated_condition_holds(family):
    for problem in list_problems(family):
        formula = parse_formula(problem.answer, ("N", "R"))
        sizes = product([*range(1, 21), 60, 120], range(1, 6))
        sizes = [size for size in sizes if meets_condition(problem, *size)]
        assert len(sizes) > 10
        for n, r in sizes:
            labels = BUILDERS[family](n, r, *problem.data["arguments"])
            assert (len(labels), sum(labels)) == (n, r)
            assert formula(n, r) == compute_reference_ap(labels)
        assert all(meets_condition(problem, *case) for case in problem.judge.cases)

        n = int(re.search(r"N = (\d+) and R = 3", problem.prompt)[1])
        labels = BUILDERS[family](n, 3, *problem.data["arguments"])
        assert problem.table[1][1:] == [str(rank) for rank, label in enumerate(labels, 1) if label]
        assert f"= {formula(n, 3)} =" in problem.solution().message
    assert float(formula(n, 3)) == pytest.approx(average_precision_score(labels, range(n, 0, -1)))


@pytest.mark.parametrize("family", FAMILIES)
def test_no_known_mistake_gives_the_right_formula(family):
    for problem in list_problems(family):
        judge = problem.judge
        calculations = [judge.make_calculation(*case) for case in judge.cases]
        for mistake in (each for each in judge.mistakes if not may_be_identity(each)):
            values = (apply_mistakes(calculation, [mistake]) for calculation in calculations)
            wrong_flags = (
                value is None or abs(value - calculation.value) > 0.001
                for value, calculation in zip(values, calculations, strict=True)
            )
            assert any(wrong_flags), (problem.data, mistake)


@pytest.mark.parametrize("family", FAMILIES)
def test_the_printed_answer_and_a_function_pass_and_another_pattern_fails(family):
    first, second, *_ = list_problems(family)
    assert first.check(str(first.solution().formula)) and first.check_entries([first.answer])
    arguments = first.data["arguments"]
    assert first.check(lambda N, R: compute_reference_ap(BUILDERS[family](N, R, *arguments)))
    assert first.check(second.answer).status == "wrong"


@pytest.mark.parametrize(
    ("answer", "expected_id"),
    [
        ("sum(l=1..R, l/(2l - 1))", "not-averaged"),
        ("1/R * sum(l=1..R, 1/(2l - 1))", "numerator-always-1"),
        ("1/R * sum(l=1..R, l/(1 + 2l))", "wrong-rank-formula"),
        ("1/N * sum(l=1..R, l/(2l - 1))", "divided-by-n"),
    ],
)
def test_check_names_a_mistake(answer, expected_id):
    problem = Practice("formula", {"family": "stride-from-start", "arguments": [1, 2]})
    assert problem.check(answer).mistakes[0] == expected_id


def test_a_formula_without_n_is_not_blamed_if_the_answer_has_none():
    problem = Practice("formula", {"family": "block-after-offset", "arguments": [3]})
    verdict = problem.check("1/(R + 17)")
    assert verdict.status == "wrong" and "ignored-argument" not in verdict.mistakes


def test_the_patterns_never_change():
    tables = [
        (problem.data, str(parse_formula(problem.answer, ("N", "R"))(120, 4)))
        for family in FAMILIES
        for problem in list_problems(family)
    ]
    assert sha256(str(tables).encode()).hexdigest()[:12] == "11be5aa4392b"
