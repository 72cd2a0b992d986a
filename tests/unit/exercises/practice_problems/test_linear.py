"""The kind "linear", solved from its text with scikit-learn."""

import re
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

import numpy as np
import pytest
from sklearn.metrics import average_precision_score

from apteach.exercises import practice
from apteach.exercises.mistakes.model import apply_mistakes


@cache
def generate_problems():
    return [practice(seed, "linear") for seed in range(40)]


def parse_vectors(text):
    return [np.array(pair, int) for pair in re.findall(r"\((-?\d+), (-?\d+)\)", text)]


def parse_fractions(text):
    return list(map(Fraction, re.findall(r"(?:accuracy|AP) is (\d+(?:/\d+)?)", text)))


@pytest.mark.parametrize("index", range(40))
def test_the_answer_follows_from_the_question_text(index):
    problem = generate_problems()[index]
    given, part_a, part_b = problem.prompt.replace("−", "-").split("\n")
    rows = {heading: cells for heading, *cells in problem.table}
    x1, x2, scores = (
        [int(cell.replace("−", "-")) for cell in rows[key]] for key in ("x₁", "x₂", "score")
    )
    points, labels = np.transpose([x1, x2]), np.equal(rows["relevant"], "yes")
    (w,), b = parse_vectors(given), int(re.search(r"b = (-?\d+)", given)[1])

    def evaluate(weights, bias):
        values = points @ weights + bias
        return np.mean((values >= 0) == labels), average_precision_score(labels, values)

    assert list(points @ w + b) == scores
    assert evaluate(w, b) == pytest.approx(parse_fractions(given))

    # Any parameters that fit part (a) give its answer.
    weight_options = parse_vectors(part_a) or [w]
    if "positive number" in part_a:
        weight_options = [factor * w for factor in np.geomspace(0.01, 100, 400)]
    bias_options = [b] if "b stays" in part_a else np.arange(-99.5, 100)
    count = int(re.search(r"exactly (\d)", part_a)[1])
    fitting = [
        (weights, bias)
        for weights, bias in product(weight_options, bias_options)
        if np.sum(points @ weights + bias >= 0) == count
    ]
    (turned,) = parse_vectors(part_b)
    assert turned @ turned == w @ w
    for parameters in fitting[0], fitting[-1]:
        answer = (*evaluate(*parameters), *evaluate(turned, b))
        assert answer == pytest.approx(problem.answer)
    assert problem.check(answer) and problem.check_entries([f"{value:.3f}" for value in answer])


def test_no_known_mistake_or_blanket_rule_solves_a_problem():
    for problem in generate_problems():
        old_accuracy, old_ap = parse_fractions(problem.prompt)
        assert [old_accuracy, old_ap] * 2 != list(problem.answer)
        verdict = problem.check((old_accuracy, old_ap, old_accuracy, old_ap))
        assert {"accuracy-unchanged", "ranking-unchanged"} <= set(verdict.mistakes)
        assert verdict.message.count("is right.") == 1
        for judge in problem.number_judges:
            values = {apply_mistakes(judge.calculation, [mistake]) for mistake in judge.mistakes}
            assert all(abs(value - judge.expected) > 0.001 for value in values - {None})


def test_the_solution_and_the_steps_are_consistent():
    for problem in generate_problems():
        solution = problem.solution().message
        results = re.findall(
            r"(?:= |stays )(\d+(?:/\d+)?)(?: = \d\.\d{4})?\.$", solution, re.MULTILINE
        )
        assert tuple(map(Fraction, results)) == problem.answer
        assert problem.together(*(" ".join(map(str, step.expected)) for step in problem.steps))


def test_every_change_occurs():
    counts = Counter(problem.data["change"] for problem in generate_problems())
    assert len(counts) == 3 and min(counts.values()) >= 4


def test_the_complement_is_named_for_a_reversal():
    reversals = [
        problem
        for problem in generate_problems()
        if problem.data["turned_weights"] == [-weight for weight in problem.data["weights"]]
    ]
    assert reversals
    for problem in reversals:
        verdict = problem.check((*problem.answer[:3], 1 - problem.answer[1]))
        assert "reversal-is-complement" in verdict.mistakes


@pytest.mark.parametrize(
    ("answer", "expected_code"),
    [((0.1, 0.1, ..., 0.1), "blank"), ((0.1, 0.1, 0.1, "x"), "unreadable"), ((1, 1), "unreadable")],
)
def test_an_incomplete_answer_gets_no_feedback(answer, expected_code):
    assert generate_problems()[0].check(answer).code == expected_code
