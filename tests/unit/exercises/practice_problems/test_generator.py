"""Seeded practice problems."""

import re
from fractions import Fraction
from functools import cache
from hashlib import sha256
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.metrics import average_precision_score, precision_score, recall_score

from apteach import exercises
from apteach.exercises import practice
from apteach.exercises.checker.number_judges import get_number_judges
from apteach.exercises.mistakes.model import apply_mistakes
from apteach.exercises.practice_problems import generator, sampling
from apteach.exercises.practice_problems.kinds import KINDS
from tests.support.reference import compute_reference_ap

SCORED_KINDS = "ap", "ties", "threshold", "interpolated", "pooled", "map"
CLASS_NAMES = "cat", "dog", "fox"


@cache
def generate_problems(kind):
    """For every kind but "ap", these are the problems of `practice`."""
    return [generator.generate_fair_problem(seed, kind) for seed in range(60)]


def parse_question(problem):
    """Return the labels, the scores and the number in the prompt, from the text alone."""
    prompt, *rows = problem.question.message.split("\n")
    scores = [list(map(float, re.findall(r"0\.\d+", row))) for row in rows]
    if problem.kind == "map":
        labels = [[int(row[3:].startswith(name)) for name in CLASS_NAMES] for row in rows]
        return SimpleNamespace(labels=labels, scores=scores)
    number = re.search(r"[\d.]*\d", prompt)
    return SimpleNamespace(
        labels=[int(row.endswith((" relevant", " true positive"))) for row in rows],
        scores=sum(scores, []),
        groups=[row[3:].partition(",")[0] for row in rows],
        number=float(number[0]) if number else None,
    )


def sort_labels(labels, scores):
    items = sorted(zip(scores, labels, strict=True), key=lambda item: -item[0])
    return [label for _, label in items]


def compute_precision_recall(question, compare=np.greater_equal):
    predictions = compare(question.scores, question.number)
    return precision_score(question.labels, predictions), recall_score(question.labels, predictions)


def compute_ap(question, relevant_count=None, interpolation=None):
    relevant_count = relevant_count and int(relevant_count)
    return compute_reference_ap(question.labels, question.scores, relevant_count, interpolation)


def compute_mean_group_ap(question):
    labels, scores, groups = map(np.array, (question.labels, question.scores, question.groups))
    masks = groups == "day", groups == "night"
    return np.mean([average_precision_score(labels[mask], scores[mask]) for mask in masks])


@pytest.mark.parametrize("kind", SCORED_KINDS)
def test_the_answer_follows_from_the_question_text(kind):
    for problem in generate_problems(kind):
        question = parse_question(problem)
        labels, scores = question.labels, question.scores
        if kind == "threshold":
            assert tuple(map(float, problem.answer)) == pytest.approx(
                compute_precision_recall(question)
            )
        elif kind == "interpolated":
            assert question.number > sum(labels)
            assert problem.answer == compute_ap(question, question.number, "all-point")
        else:
            classes = [(labels, scores)]
            if kind == "map":
                classes = list(
                    zip(np.transpose(labels).tolist(), np.transpose(scores).tolist(), strict=True)
                )
            assert problem.answer == sum(
                compute_reference_ap(*columns) for columns in classes
            ) / len(classes)
            assert float(problem.answer) == pytest.approx(average_precision_score(labels, scores))
            assert (len(set(classes[0][1])) < len(labels)) == (kind == "ties")
        assert problem.check(problem.answer).code == "correct"
        assert problem.check(...).code == "blank"


@pytest.mark.parametrize("kind", SCORED_KINDS)
def test_the_solution_and_the_steps_are_consistent(kind):
    for problem in generate_problems(kind):
        equations = re.findall(r"= ([\d(][\d/+() ]*) = ([\d/]+)", problem.solution().message)
        for expression, result in equations:
            assert eval(re.sub(r"\d+", r"Fraction(\g<0>)", expression)) == Fraction(result)
        last = equations[-len(problem.numbers) :]
        assert tuple(Fraction(result) for _, result in last) == problem.numbers
        assert problem.together(*(step.expected for step in problem.steps)).status == "right"
        assert len(problem.hints) in (2, 3)


@pytest.mark.parametrize("kind", SCORED_KINDS)
def test_no_known_mistake_solves_a_fair_problem(kind):
    for problem in generate_problems(kind):
        for judge in get_number_judges(problem):
            values = {
                apply_mistakes(judge.calculation, [mistake]) for mistake in judge.mistakes
            } - {None}
            assert len(values) > 10
            rounded = [round(float(value), 3) for value in values]
            assert min(abs(value - judge.expected) for value in [*values, *rounded]) > 0.0005


@pytest.mark.parametrize(
    ("kind", "expected_id", "compute_answer"),
    [
        ("ap", "unsorted", lambda question: compute_reference_ap(question.labels)),
        (
            "ties",
            "tie-in-listed-order",
            lambda question: compute_reference_ap(sort_labels(question.labels, question.scores)),
        ),
        ("ties", "divided-by-n", lambda question: compute_ap(question, len(question.labels))),
        (
            "threshold",
            "strict-threshold",
            lambda question: compute_precision_recall(question, np.greater),
        ),
        (
            "threshold",
            "precision-recall-swapped",
            lambda question: compute_precision_recall(question)[::-1],
        ),
        (
            "interpolated",
            "not-interpolated",
            lambda question: compute_ap(question, question.number),
        ),
        (
            "interpolated",
            "divided-by-hit-count",
            lambda question: compute_ap(question, None, "all-point"),
        ),
        (
            "interpolated",
            "recall-grid",
            lambda question: compute_ap(question, question.number, "11-point"),
        ),
        ("pooled", "mean-of-group-aps", compute_mean_group_ap),
        (
            "map",
            "micro-for-macro",
            lambda question: average_precision_score(
                question.labels, question.scores, average="micro"
            ),
        ),
        (
            "map",
            "weighted-by-class-size",
            lambda question: average_precision_score(
                question.labels, question.scores, average="weighted"
            ),
        ),
    ],
)
def test_check_names_an_independently_computed_mistake(kind, expected_id, compute_answer):
    for problem in generate_problems(kind)[:20]:
        verdict = problem.check(compute_answer(parse_question(problem)))
        assert verdict.status == "wrong" and expected_id in verdict.mistakes


DIGESTS = {
    "ap": "a9cdacdb1b43",
    "ties": "d0fb9911124f",
    "threshold": "dd5cd17f8f1a",
    "interpolated": "f4465d888edd",
    "pooled": "d61bf161ea68",
    "map": "03a253363c49",
    "formula": "dd4e35bfebc0",
    "linear": "8391d06329cb",
}


@pytest.mark.parametrize("kind", KINDS)
def test_a_seed_gives_a_stable_problem_using_only_random(kind, monkeypatch):
    data = [problem.data for problem in generate_problems(kind)]
    assert sha256(str(data).encode()).hexdigest()[:12] == DIGESTS[kind]
    assert len(set(map(str, data))) >= (45 if kind == "formula" else len(data))
    monkeypatch.setattr(
        sampling, "Random", lambda seed: SimpleNamespace(random=Random(seed).random)
    )
    assert (practice(7, kind).data == data[7]) == (kind != "ap")


@pytest.mark.parametrize("kind", ["mAP", "", None, ["ap"]])
def test_practice_rejects_an_unknown_kind(kind):
    with pytest.raises(ValueError, match="one of 'ap', 'ties'"):
        practice(1, kind)


def test_default_problems_are_distinct_correct_and_stable():
    problems = [exercises.practice(seed) for seed in range(100)]
    assert len(set(map(repr, problems))) == 100
    for problem in problems:
        expected = compute_reference_ap(problem.labels, problem.scores)
        assert problem.answer == expected < 1 and f"= {expected} =" in problem.solution().message
        statuses = [problem.check(answer).status for answer in (..., 100 * expected, expected)]
        assert statuses == ["blank", "wrong", "right"]
    assert "73" not in repr(exercises.practice(7373)) + exercises.practice(7373).solution().title
    # An exam set from a seed must be the same exam next year.
    assert problems[1].scores == [0.88, 0.10, 0.17, 0.23, 0.32, 0.06]
    digest = sha256(
        str([(problem.labels, problem.scores) for problem in problems]).encode()
    ).hexdigest()
    assert digest[:12] == "9b5ee76d7bb4"


def test_no_common_mistake_solves_a_default_problem():
    for problem in map(practice, range(300)):
        (judge,) = get_number_judges(problem)
        reversed_labels = sort_labels(problem.labels, problem.scores)[::-1]
        values = {compute_reference_ap(problem.labels), compute_reference_ap(reversed_labels)}
        values |= {
            apply_mistakes(judge.calculation, [mistake]) or 0
            for mistake in judge.mistakes
            if not mistake.rare
        }
        for value in values:
            assert abs(round(float(value), 3) - problem.answer) > 0.0005
