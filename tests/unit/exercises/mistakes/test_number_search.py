"""How often a number gets a diagnosis, over every number exercise and every practice kind."""

from fractions import Fraction
from functools import cache
from itertools import compress, product
from math import floor, lcm, trunc
from random import Random
from statistics import mean

import pytest

from apteach import exercises
from apteach.exercises.checker.number_judges import get_number_judges
from apteach.exercises.mistakes.model import apply_mistakes
from apteach.exercises.practice_problems.kinds import KINDS


@cache
def list_exercises():
    """Return each exercise whose answer consists of numbers, with those numbers."""
    problems = [exercises.practice(seed, kind) for kind in KINDS for seed in range(2)]
    wrong = {f"Is it {number}/23?": Fraction(number, 23) for number in (3, 9, 11, 13, 14)}
    return [
        *(
            (exercise, [judge.expected for judge in judges])
            for exercise in exercises.ALL.values()
            if (judges := get_number_judges(exercise))
        ),
        *((problem, problem.numbers) for problem in problems if problem.numbers),
        (exercises.numeric("19/35", wrong), [Fraction(19, 35)]),
    ]


def check_numbers(exercise, numbers):
    return exercise.check(tuple(numbers) if len(numbers) > 1 else numbers[0])


@pytest.mark.parametrize(
    "round_to_integer", [lambda value: floor(value + Fraction(1, 2)), round, trunc]
)
def test_rounding_comes_first_at_one_or_two_decimals(round_to_integer):
    for (exercise, expected), scale in product(list_exercises(), (10, 100)):
        numbers = [round_to_integer(value * scale) / scale for value in expected]
        verdict = check_numbers(exercise, numbers)
        max_error = max(abs(a - b) for a, b in zip(numbers, expected, strict=True))
        if verdict.mistakes and max_error > 0.0501:  # truncated, to the value of a common mistake
            assert "Did you round" in verdict.message
        elif not verdict:
            assert verdict.code == "rounding"
            assert "Did you round" in verdict.message.partition("Or:")[0]


@pytest.mark.parametrize(("decimals", "max_rate"), [(2, 0.10), (3, 0.05)])
def test_a_guess_is_seldom_diagnosed(decimals, max_rate):
    """The rate holds for each exercise from 0 to 1, and on average within 0.1 of the answer."""
    scale, random, near_rates = 10**decimals, Random(0), []
    for exercise, expected in list_exercises():
        guesses = [[index / scale] for index in range(scale + 1)]
        if len(expected) > 1:  # too many to enumerate
            guesses = [[random.randint(0, scale) / scale for _ in expected] for _ in range(500)]
        is_diagnosed = [bool(check_numbers(exercise, guess).mistakes) for guess in guesses]
        sampling_margin = 0.02 if len(expected) > 1 else 0
        assert mean(is_diagnosed) <= max_rate + sampling_margin, exercise.name
        if len(expected) == 1:
            is_near = [abs(guess - expected[0]) <= 0.1 for (guess,) in guesses]
            near_rates.append(mean(compress(is_diagnosed, is_near)))
    assert mean(near_rates) <= max_rate


def test_text_and_float_get_the_same_verdict():
    for hundredths in range(101):
        value = hundredths / 100
        assert exercises.q2.check(f"{value:.3f}").message == exercises.q2.check(value).message


def transpose_decimals(value):
    """0.571 becomes 0.517."""
    text = f"{float(value):.3f}"
    return Fraction(text[:-2] + text[-1] + text[-2])


def generate_arithmetic_errors(calculation):
    """Yield the terms and the value of the correct method with one arithmetic error."""
    values, divisor = calculation.term_values, calculation.divisor
    for index, (numerator, denominator) in enumerate(calculation.terms):
        for value in Fraction(numerator, denominator + 1), transpose_decimals(values[index]):
            terms = [*values[:index], value, *values[index + 1 :]]
            yield terms, sum(terms) / divisor
    common_denominator = lcm(*(value.denominator for value in values))
    yield values, (sum(values) + Fraction(1, common_denominator)) / divisor
    yield values, (round(sum(values), 3) - Fraction(1, 10)) / divisor
    yield values, transpose_decimals(calculation.value)


@pytest.mark.parametrize("convert", [float, lambda value: round(float(value), 3)])
def test_an_arithmetic_error_leads_to_the_steps(convert):
    """On so few items, some such errors have the very value of a common mistake."""
    verdicts, blamed_verdicts = [], []
    for exercise, _ in list_exercises():
        for judge in get_number_judges(exercise):
            if len(judge.calculation.terms) == 1:
                continue
            common_values = {
                apply_mistakes(judge.calculation, [mistake])
                for mistake in judge.mistakes
                if not mistake.rare
            }
            for _, value in generate_arithmetic_errors(judge.calculation):
                if verdict := exercise.check(convert(value)):
                    continue
                verdicts.append(verdict)
                if verdict.mistakes and value not in common_values:
                    blamed_verdicts.append(verdict)
    assert len(verdicts) > 150 and all(verdict.steps for verdict in verdicts)
    assert len(blamed_verdicts) <= 0.03 * len(verdicts)
    assert not any("at once" in verdict.message for verdict in verdicts)
    unrounded = [verdict for verdict in verdicts if verdict.code != "rounding"]
    assert mean("one step at a time" in verdict.message for verdict in unrounded) >= 0.95


def test_the_steps_find_an_arithmetic_error():
    for exercise in (exercises.q2, exercises.ap_by_hand, exercises.missed):
        ranks, precisions, divisor = (step.expected for step in exercise.steps)
        for terms, _ in generate_arithmetic_errors(exercise.judge.calculation):
            message = exercise.together(ranks, terms, divisor).message
            errors = [abs(a - b) for a, b in zip(terms, precisions, strict=True)]
            if max(errors) > 0.005:
                assert message.startswith("Step 2.")
                assert f"Your number {errors.index(max(errors)) + 1} " in message
            elif not any(errors):
                assert "only the arithmetic is left" in message


def compute_naive_answers(labels):
    """Return each mistake's id, with the value that a student's own calculation gives."""
    ranks = [rank for rank, label in enumerate(labels, 1) if label]
    precisions = [count / rank for count, rank in enumerate(ranks, 1)]
    all_precisions = [mean(labels[:rank]) for rank in range(1, len(labels) + 1)]
    return [
        ("not-averaged", sum(precisions)),
        ("divided-by-n", sum(precisions) / len(labels)),
        ("every-rank", mean(all_precisions)),
        ("numerator-always-1", mean(1 / rank for rank in ranks)),
        ("ranks-too-high", mean(count / (rank + 1) for count, rank in enumerate(ranks, 1))),
        ("count-excludes-rank-k", mean(count / rank for count, rank in enumerate(ranks))),
        ("prevalence", mean(labels)),
        ("last-precision-only", precisions[-1]),
        ("added-separately", sum(range(len(ranks) + 1)) / sum(ranks)),
        ("missing-term", sum(precisions[:-1]) / len(ranks)),
        ("miscounted-divisor", sum(precisions) / (len(ranks) + 1)),
        ("sum-without-brackets", sum(precisions[:-1]) + precisions[-1] / len(ranks)),
    ]


def test_a_real_mistake_is_named_at_three_decimals():
    is_named = []
    for seed, kind in product(range(15), ("ap", "pooled")):
        problem = exercises.practice(seed, kind)
        items = sorted(zip(problem.scores, problem.labels, strict=True), reverse=True)
        for expected_id, value in compute_naive_answers([label for _, label in items]):
            is_named.append(expected_id in problem.check(round(value, 3)).mistakes)
    assert mean(is_named) >= 0.9
