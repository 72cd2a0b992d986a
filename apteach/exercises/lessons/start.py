"""Lesson 00: the warm-up."""

from fractions import Fraction

from apteach.exercises.checker.exercise import Exercise
from apteach.exercises.checker.number_judges import NumberJudge
from apteach.exercises.checker.steps import Step
from apteach.exercises.givens import Givens
from apteach.exercises.mistakes.ap_code import FLOOR_DIVISION
from apteach.exercises.mistakes.arithmetic import PROPORTION_MISTAKES
from apteach.exercises.mistakes.factories import make_substitutions
from apteach.exercises.mistakes.model import Calculation, Term

_RESULT_COUNT, _USEFUL_COUNT = 4, 3
_USELESS_COUNT = _RESULT_COUNT - _USEFUL_COUNT

warm_up = Exercise(
    NumberJudge(
        Calculation([Term(_USEFUL_COUNT, _RESULT_COUNT)]),
        [
            *make_substitutions(
                "count-not-proportion",
                "Is that a count? A share is a part divided by the whole.",
                _USEFUL_COUNT,
                _RESULT_COUNT,
                _USELESS_COUNT,
            ),
            *make_substitutions(
                "odds",
                "Did you set the useful results against the useless one? Divide by all.",
                Fraction(_USEFUL_COUNT, _USELESS_COUNT),
                Fraction(_USELESS_COUNT, _USEFUL_COUNT),
            ),
            *make_substitutions(
                "part-counted-twice",
                "Did you count the useful results twice in the whole?",
                Fraction(_USEFUL_COUNT, _USEFUL_COUNT + _RESULT_COUNT),
            ),
            *make_substitutions(*FLOOR_DIVISION, 0),
            *make_substitutions(
                "counts-as-digits",
                "Did you write the two counts as a decimal? Divide one by the other.",
                Fraction(f"{_USEFUL_COUNT}.{_RESULT_COUNT}"),
                Fraction(f"0.{_USEFUL_COUNT}{_RESULT_COUNT}"),
            ),
            *PROPORTION_MISTAKES,
        ],
    ),
    why="That share is called precision, and AP is built on it.",
    hints=["A share is a part divided by the whole.", "The part is the useful results."],
    steps=[
        Step("The part", [_USEFUL_COUNT], "How many results are useful?"),
        Step("The whole", [_RESULT_COUNT], "How many results are there in all?"),
    ],
)

GIVENS = {"warm_up": Givens([_RESULT_COUNT, _USEFUL_COUNT])}
