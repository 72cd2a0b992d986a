"""Checking a calculation step by step."""

from fractions import Fraction

import pytest

from apteach import exercises
from apteach.exercises import q2

EXERCISES_WITH_STEPS = [name for name, exercise in exercises.ALL.items() if exercise.steps]


@pytest.mark.parametrize("name", EXERCISES_WITH_STEPS)
def test_steps_are_checked_in_order_and_lead_to_the_answer(name):
    exercise = exercises.ALL[name]
    entries = [" ".join(map(str, step.expected)) for step in exercise.steps]
    assert exercise.together(*entries).code == "correct"
    for index, entry in enumerate(entries):
        verdict = exercise.together(*entries[:index])
        assert verdict.code == "blank" and verdict.message.startswith(f"Step {index + 1} of")
        for wrong in (f"{entry} 1", f"99 {entry}", "x"):
            verdict = exercise.together(*entries[:index], wrong, 0)
            assert verdict.status == "wrong" and verdict.message.startswith(f"Step {index + 1}.")

    *_, terms, divisor = (step.expected for step in exercise.steps)
    answer = Fraction(sum(terms), divisor[0]) if len(divisor) == 1 else tuple(divisor)
    if name == "tied_ap":
        answer = sum(gain * precision for gain, precision in zip(terms, divisor, strict=True))
    assert exercise.check(answer), "The last two steps must be the terms, then their divisor."


@pytest.mark.parametrize("name", EXERCISES_WITH_STEPS)
def test_steps_accept_decimal_commas_and_comma_separators(name):
    exercise = exercises.ALL[name]
    styles = [(separator, ",") for separator in (" ", ", ", ";", " + ")] + [(",", "."), (", ", ".")]
    for separator, point in styles:
        for spec in (".3f", ".4g"):
            entries = [
                separator.join(
                    format(float(value), spec).replace(".", point) for value in step.expected
                )
                for step in exercise.steps
            ]
            assert exercise.together(*entries).code == "correct", entries


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        (("9,10,11", "1/9,2/10,3/11", "3,0"), "Every step is right"),
        (("9,10 11", "[11,1 %, 1/5, 0,27]", 3), "Every step is right"),
        (("9,10",), "too few"),
        (("9 10 11", "1/9, 2/10"), "too few"),
        (("9 10 11", "0,111"), "too few"),
        (("9 10 11", "0,111 0,1"), "number 2 (0,1)"),
        (("9 10 11", "0,111 0,1 0,273"), "number 2 (0,1)"),
        (("9 10 11", "1/9 2/10 3/11", "3,5"), "3,5 is not right"),
        ((",",), "too few"),
        (("9 + 10 + 11, 12, 13",), "too many"),
        (("9 10 11", "0,111 + 0,1"), "number 2 (0,1)"),
    ],
)
def test_an_ambiguous_comma_is_resolved_by_the_expected_numbers(entries, expected):
    assert expected in exercises.q2.together(*entries).message


def test_correct_numbers_in_the_wrong_order_are_diagnosed():
    assert exercises.tied_ap.together("0.4 0.7 0.9").mistakes == ("wrong-order",)


def test_an_entry_that_is_no_number_is_unreadable():
    assert q2.together("x").code == "unreadable"


def test_an_exercise_has_steps_if_and_only_if_it_takes_numbers():
    for name, exercise in exercises.ALL.items():
        codes = {exercise.check(answer).code for answer in (0.987654, (0.987654, 0.5))}
        assert (codes != {"unreadable"}) == (name in EXERCISES_WITH_STEPS), f"{name} needs steps"


@pytest.mark.parametrize(
    "precisions",
    [
        r"\frac19, \frac{2}{10}, \frac{3}{11}",
        "\frac19 \frac{2}{10} \frac{3}{11}",
        "1/9 = 0.111, 2/10 = 0.2, 3/11 = 0.273",
        "1/9 = 0,111 2/10 = 0,2 3/11",
        "P@9 = 1/9; P@10 = 2/10; P@11 = 3/11",
        "1/(8+1) 2/(8+2) 3/(8 + 3)",
        "1 ÷ 9, 2 × 1/10 and 1 - 8/11",
        "{1/9, 2/10, 3/11}",
    ],
)
def test_each_number_of_a_step_may_be_a_calculation(precisions):
    assert q2.together("8+1, 8 + 2, 8+3", precisions, "R = 1 + 2").code == "correct"


def test_a_wrong_calculation_in_a_step_is_quoted():
    assert "number 2 (8+3) is not right" in q2.together("8+1, 8+3, 8+3").message


def test_a_blank_step_after_correct_ones_has_its_own_title():
    titles = [q2.together(*entries).title for entries in ([], ["9 10 11"])]
    assert titles == ["○ No answer yet.", "✓ Right so far."]
