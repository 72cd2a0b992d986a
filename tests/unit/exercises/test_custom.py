"""An instructor's own exercises."""

import re
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from apteach import exercises
from apteach.exercises import Exercise, numeric


def test_documented_examples_match_their_comments():
    manual = (Path(__file__).parents[3] / "docs/homework.md").read_text("utf-8")
    code, namespace = "\n".join(re.findall(r"```python\n(.*?)```", manual, re.S)), {}
    exec(code, namespace)
    claims = re.findall(r"^(\S.*)  # (.*)", code, re.M)
    assert len(claims) == 5
    for call, expected in claims:
        assert repr(eval(call, namespace)).strip() == expected


def test_numeric_accepts_any_notation_and_names_listed_mistakes():
    exercise = numeric(10 / 3, {"Upside down?": "3/10", "A share?": 0.3, "Thirds?": 1 / 3})
    for answer in ("10/3", Fraction(10, 3), "3,333", np.float32(10 / 3)):
        assert exercise.check(answer).code == "correct"
    assert exercise.check("30%").message == "Upside down?\nOr: A share?"
    assert exercise.check("30%").mistakes == ("wrong-1", "wrong-2")
    assert exercise.check(0.33).mistakes == ("wrong-3",)
    assert exercise.check(3.33).code == "rounding"
    assert exercise.check(7).message == "It is not 7."
    assert numeric(0).check(0).code == "correct"


@pytest.mark.parametrize(
    ("answer", "accepted", "rejected"),
    [
        (0.0003, ["3/10000", "0.03%", 0.1 * 0.003], [0, 0.0002, 0.00031, -0.0003]),
        (-1 / 300, [-0.0033, "-1/300"], [0, -0.003, -0.0034]),
        (2e-40 / 3, [6.7e-41], [0, 7e-41]),
        (1 / 30, [0.033], [0.03, 0.034]),
        (0.0105, [0.01, 0.011], [0.0099]),
        (12345, [12345.0004], [12345.001, 12346]),
        (10**20 / 3, [Fraction(10**20, 3)], [3.3333e19]),
        (0, [0.1 + 0.2 - 0.3], [0.001]),
    ],
)
def test_numeric_scales_the_tolerance_with_the_answer(answer, accepted, rejected):
    assert all(map(numeric(answer).check, accepted))
    assert not any(map(numeric(answer).check, rejected))


def test_numeric_feedback_on_a_small_or_large_answer():
    exercise = numeric(1 / 3000, {"Doubled?": 2 / 3000, "Floor division?": 0})
    assert exercise.check(0.00067).mistakes == ("wrong-1",)
    assert exercise.check(0).mistakes == ("wrong-2",)
    assert exercise.check(0.0003).message.endswith("Give two significant digits or a fraction.")
    assert exercise.check(0.0005).message == "It is not 0.0005."
    assert numeric(12345).check(12346).message == "It is not 12346."


@pytest.mark.parametrize(
    ("make_exercise", "expected_pattern"),
    [
        (lambda: Exercise(0.5, ["hint"]), "use exercises.numeric"),
        (lambda: numeric("What is AP?"), "must be one number"),
        (lambda: numeric(0.5, {0.25: "Halved?"}), "question first"),
        (lambda: numeric(0.5, {"Halved?": None}), "'Halved.'. must be one number"),
        (lambda: exercises.numeric(0.5, {"Halved?": 0.5008}), "could pass"),
    ],
)
def test_invalid_arguments_raise_on_construction(make_exercise, expected_pattern):
    with pytest.raises((TypeError, ValueError), match=expected_pattern):
        make_exercise()
