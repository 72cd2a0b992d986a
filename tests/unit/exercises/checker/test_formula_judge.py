"""Formulas as text, compared with the functions that compute them."""

import pytest

from apteach.exercises import q3, q4, q5
from apteach.exercises.formula_exercises import make_formula_exercise


@pytest.mark.parametrize(
    ("exercise", "source"),
    [
        (q3, "sum(l / (N - R + l - 1) for l in range(1, R + 1)) / R"),
        (q3, "sum(l / (N - R + l) for l in range(1, R)) / R"),
        (q3, "sum(l / (N - R + l) for l in range(R + 1)) / R"),
        (q3, "sum(1 / (N - R + l) for l in range(1, R + 1)) / R"),
        (q3, "sum(l / (N - R + l) for l in range(1, R + 1)) / N"),
        (q3, "sum(l / (N - R + l) for l in range(1, R + 1))"),
        (q3, "sum(l / N - R + l for l in range(1, R + 1)) / R"),
        (q3, "sum(l / (8 + l) for l in range(1, R + 1)) / R"),
        (q3, "1 / (N - R + 1)"),
        (q4, "N / R"),
        (q4, "1 / 2"),
        (q4, "(R / N) ** 2"),
        (q4, "R // N"),
        (q5, "R / N"),
        (q5, "sum(l / (1 + l * N / R) for l in range(1, R + 1)) / R"),
    ],
    ids=lambda value: getattr(value, "name", None),
)
def test_text_gets_the_diagnosis_of_its_function(exercise, source):
    verdict, expected = exercise.check(source), exercise.check(eval(f"lambda N, R: {source}"))
    assert verdict.code == expected.code == "mistake" and verdict.mistakes == expected.mistakes
    assert verdict.message.splitlines()[1:] == expected.message.splitlines()[1:]
    assert verdict.picture == expected.picture


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1/R Σ_{l=1}^R l/N", "(1/R) * sum(l=1..R, l/N)"),
        ("Σ_{l=1}^R l/N - R + l + 1", "sum(l=1..R, l/N - R + l) + 1"),
        ("Σ_{l=1}^R l + N", "sum(l=1..R, l) + N"),
        ("Σ_{l=1}^R l / Σ_{l=1}^N l", "sum(l=1..R, l)/sum(l=1..N, l)"),
        ("Σ_{l=1}^R 1/l - Σ_{l=1}^N l", "sum(l=1..R, 1/l) - sum(l=1..N, l)"),
        ("Σ_{l=1}^R ln/r", "sum(l=1..R, (l * N)/R)"),
        ("H_N - H_{N-R}", "H(N) - H(N - R)"),
    ],
)
def test_verdict_shows_how_the_formula_was_read(text, expected):
    verdict = q3.check(text)
    assert repr(verdict).endswith(f"read as: {expected}") and "<math" in verdict._repr_html_()


@pytest.mark.parametrize(
    ("answer", "is_unsimplified"),
    [
        ("1/R Σ_{l=1}^R l/(lN/R)", True),
        ("1/(N/R)", True),
        ("R/N", False),
        ("1/R Σ_{l=1}^R R/N = R/N", False),
        (lambda n, r: r / n, False),
    ],
)
def test_unsimplified_q4_is_correct_and_told_so(answer, is_unsimplified):
    verdict = q4.check(answer)
    assert verdict.code == "correct" and ("simplifies" in verdict.message) == is_unsimplified


def test_text_has_to_be_exact():
    assert q4.check("R/N + 0.00001").code == "rounding"


def test_number_is_not_a_formula():
    assert q4.check(0.25).code == "unreadable" and q4.check(" ").code == "blank"


def test_step_limit_covers_all_cases_together():
    verdict = q4.check("R/N + 0 * sum(l=1..1000, l + l)")
    assert not verdict and "100,000 steps" in verdict.message


def test_pattern_may_have_a_further_parameter():
    exercise = make_formula_exercise("m + l", parameters=("N", "R", "m"), why="", hints=[])
    assert exercise.judge.cases[0] == (6, 2, 3)
    assert all(m + r <= n for n, r, m in exercise.judge.cases)
    assert exercise.check("1/R Σ_{l=1}^R l/(m + l)") and exercise.check("1 - m/R (H(m+R) - H_m)")
    assert exercise.check("Σ_{l=1}^R l/(m + l)").mistakes == ("not-averaged",)
    assert exercise.check("1/R Σ_{l=1}^R l/(3 + l)").message.count("never changes with m") == 1


def test_rank_may_be_a_conditional():
    exercise = make_formula_exercise("1 if l == 1 else 2*l", why="", hints=[])
    assert exercise.check("(R + 1)/(2R)")
