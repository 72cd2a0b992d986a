"""The contract between an exercise and its judge, and hints."""

import numpy as np
import pytest

from apteach import exercises
from apteach.exercises import Exercise, Wrong, numeric


def assert_equals_two(answer):
    assert answer == 2, "Is it <even>?"
    return True


@pytest.mark.parametrize(
    ("judge", "expected_message"),
    [
        (lambda answer: answer == 2, "Try again."),
        (lambda answer: np.isclose(answer, 2), "Try again."),
        (assert_equals_two, "Is it <even>?"),
    ],
)
def test_a_judge_may_return_a_boolean_or_assert(judge, expected_message):
    exercise = Exercise(judge, why="Two it is.")
    blank, wrong, correct = map(exercise.check, (..., 3, 2))
    assert [blank.code, wrong.code, correct.code] == ["blank", "incorrect", "correct"]
    assert correct.message == "Two it is." and expected_message in wrong.message
    assert "<even>" not in wrong._repr_html_()


def test_why_may_be_a_function_of_the_answer():
    exercise = Exercise(lambda answer: answer > 0, why=lambda answer: f"{answer} is positive.")
    assert exercise.check(3).message == "3 is positive."


@pytest.mark.parametrize("result", [None, "Try again", "", (False, "No"), 0.5, 1, Wrong("No")])
def test_a_non_boolean_judge_result_raises(result):
    with pytest.raises(RuntimeError, match="judge returned.*True or False"):
        Exercise(lambda answer: result).check(3)


def test_an_exception_in_a_judge_is_reported_as_a_checker_bug():
    with pytest.raises(RuntimeError, match="no fault of yours") as caught:
        Exercise(lambda answer: {}["oops"], []).check(1)
    assert isinstance(caught.value.__cause__, KeyError)


def test_a_verdict_is_truthy_only_if_correct():
    assert [bool(exercises.q1.check(answer)) for answer in (..., 0.5, 1)] == [False, False, True]


@pytest.mark.parametrize("name", exercises.ALL)
def test_hints_advance_and_link_only_to_an_existing_solution(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exercise = exercises.ALL[name]
    monkeypatch.setattr(exercise, "_shown_hint_count", 0)
    notes = [exercise.hint() for _ in exercise.hints]
    assert len({note.message for note in notes}) in (2, 3) and "href" not in notes[-1]._repr_html_()
    (tmp_path / "solutions").mkdir()
    (tmp_path / "solutions" / f"solved-{exercise.lesson}.ipynb").touch()
    assert f'href="solutions/solved-{exercise.lesson}.ipynb"' in exercise.hint()._repr_html_()


def test_hints_may_be_missing_or_one_string():
    assert "has none" in Exercise(bool).hint().message
    assert repr(Exercise(bool, "Count.").hint()) == "Hint 1 of 1. Count."
    assert repr(numeric(1, hints="Count.").hint()) == "Hint 1 of 1. Count."
