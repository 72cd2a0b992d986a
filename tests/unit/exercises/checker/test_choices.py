"""Multiple choice."""

import pytest

from apteach import exercises
from apteach.exercises.checker.choices import Choice, Option


@pytest.mark.parametrize(
    "name", [name for name, exercise in exercises.ALL.items() if exercise.options]
)
def test_one_option_is_correct_and_each_other_has_its_own_mistake(name):
    exercise = exercises.ALL[name]
    verdicts = list(map(exercise.check, exercise.options))
    assert sorted(verdict.code for verdict in verdicts) == ["correct"] + ["mistake"] * (
        len(verdicts) - 1
    )
    assert len({verdict.mistakes for verdict in verdicts}) == len(verdicts)
    assert len({verdict.message for verdict in verdicts}) == len(verdicts)


@pytest.mark.parametrize(
    ("name", "answer", "expected_id"),
    [
        ("q5_direction", "a", "shift-lowers-ap"),
        ("q5_direction", "the same", "ap-depends-on-gaps"),
        ("q6", "a", "ap-depends-on-bias"),
        ("q6", "b", "ap-depends-on-scale"),
    ],
)
def test_a_wrong_option_names_its_mistake(name, answer, expected_id):
    assert exercises.ALL[name].check(answer).mistakes == (expected_id,)


def test_choice_rejects_two_correct_options():
    with pytest.raises(ValueError, match="Exactly one.*'a', 'b'"):
        Choice([Option("Yes", ""), Option("No", "")], hints=[])


@pytest.mark.parametrize(
    ("name", "letter", "answers"),
    [
        (
            "q6_accuracy",
            "b",
            ["b", "w and b", "B and W", "both", "w, b", ("w", "b"), "the weight and the bias"],
        ),
        ("q6_accuracy", "c", ["only b", "bias", "the bias b"]),
        ("q6_accuracy", "a", ["w", "Option A"]),
        ("q6", "b", ["b"]),
        ("q6", "e", ["only b", "bias"]),
        ("q6", "a", ["w and b"]),
        ("q6", "d", ["direction of w", "only its direction", "w's direction"]),
        ("which_model", "b", ["Model 2", "b) Model 2", "model2", "2", 2, "model two"]),
        ("which_model", "a", ["model 1", 1]),
        ("q5_direction", "b", ["same"]),
    ],
)
def test_a_verdict_quotes_the_parsed_option(name, letter, answers):
    exercise = exercises.ALL[name]
    for verdict in map(exercise.check, answers):
        assert verdict == exercise.check(letter)
        assert f"option {letter}: “{exercise.options[letter]}”" in verdict.message
