"""Lesson 01: precision and AP, by hand and in code; Q1 and Q2."""

from itertools import product

from apteach.exercises.builders import make_ap_exercise, make_ap_picture, make_function_exercise
from apteach.exercises.checker.exercise import Exercise
from apteach.exercises.checker.function_judges import NumberFunctionJudge
from apteach.exercises.checker.number_judges import NumberJudge
from apteach.exercises.checker.steps import Step
from apteach.exercises.givens import Givens, format_list, spell_number
from apteach.exercises.mistakes.ap import (
    AP_MISTAKES,
    compute_ap,
    make_ap_calculation,
    make_ranking_mistake,
)
from apteach.exercises.mistakes.ap_code import (
    ACCUMULATION_MISTAKES,
    FLOORED_TERMS,
    INDEXING_MISTAKES,
)
from apteach.exercises.mistakes.factories import make_substitutions
from apteach.exercises.mistakes.precision import PRECISION_MISTAKES, make_precision_calculation
from apteach.metrics.baselines import make_ranking

_LABELS, _K = [0, 1, 0, 1, 1, 0, 1], 5
_Q1_N, _Q1_R = 11, 3
_Q2_N, _Q2_R = 11, 3

_PRECISION_AT_K = make_precision_calculation(_LABELS, _K)
_Q1_RANKS = range(1, _Q1_R + 1)
_Q2_RANKS = range(_Q2_N - _Q2_R + 1, _Q2_N + 1)


def _make_rankings(max_length: int) -> list[list[int]]:
    """Return every ranking with a relevant item, shortest first, and then one long ranking."""
    rankings = [
        list(labels)
        for length in range(1, max_length + 1)
        for labels in product((1, 0), repeat=length)
        if any(labels)
    ]
    return [*rankings, [int(index**2 % 7 == 2) for index in range(40)]]


precision_by_hand = Exercise(
    NumberJudge(_PRECISION_AT_K, PRECISION_MISTAKES),
    why=f"{spell_number(sum(_LABELS[:_K])).capitalize()} of the first {spell_number(_K)} are "
    f"relevant. What comes after rank {_K} plays no part.",
    hints=[
        f"Look only at ranks 1 to {_K}.",
        "Count the relevant items there, out of how many items?",
    ],
    steps=[
        Step(
            f"The labels that P@{_K} looks at",
            _LABELS[:_K],
            f"Copy the first {spell_number(_K)}, from the left.",
        ),
        Step("The numerator", [sum(_LABELS[:_K])], "How many of those are relevant?"),
        Step("The denominator", [_K], "How many items did you look at?"),
    ],
)

ap_by_hand = make_ap_exercise(
    _LABELS,
    why="Four relevant items, four precisions, one mean.",
    hints=[
        "Find the ranks of the four relevant items.",
        "At the first of them you have met one relevant item among two. Do the other three.",
        "Add the four precisions and divide by four.",
    ],
    mistakes=[
        *make_substitutions(
            "precision-for-ap",
            f"Is that P@{_K} again? AP is a mean of several precisions.",
            _PRECISION_AT_K.value,
        ),
        *make_substitutions(
            "copied-example",
            "Is that the worked example's AP? This ranking is another.",
            compute_ap([1, 0, 1, 0, 0, 1]),
        ),
    ],
)

q1 = make_ap_exercise(
    make_ranking(_Q1_N, _Q1_R, "best"),
    why=f"Every precision that counts is 1. The {spell_number(_Q1_N - _Q1_R)} irrelevant items "
    "come too late to matter.",
    hints=[
        f"The relevant items have ranks {format_list(_Q1_RANKS)}.",
        f"What are {format_list([f'P@{rank}' for rank in _Q1_RANKS])}? Average them.",
    ],
    mistakes=make_substitutions(
        "best-is-zero", "Do you take 0 for the best, as with a loss? What is P@1 here?", 0
    ),
)

q2 = make_ap_exercise(
    make_ranking(_Q2_N, _Q2_R, "worst"),
    why="Even the worst ranking scores above 0: each relevant item counts itself.",
    hints=[
        f"{spell_number(_Q2_N - _Q2_R).capitalize()} irrelevant items come first. "
        "Which ranks are left?",
        f"At rank {_Q2_RANKS[0]} you have met one relevant item among "
        f"{spell_number(_Q2_RANKS[0])}. And at ranks {format_list(_Q2_RANKS[1:] or _Q2_RANKS)}?",
        f"Average those {spell_number(_Q2_R)} precisions.",
    ],
    mistakes=[
        *make_substitutions(
            "worst-is-zero",
            "Does a bad ranking have to score 0? "
            "What is the precision at the first relevant item, however late?",
            0,
        ),
        make_ranking_mistake(
            "n-as-irrelevant-count",
            f"Did you put {_Q2_N} irrelevant items first? There are {_Q2_N} in all.",
            make_ranking(_Q2_N + _Q2_R, _Q2_R, "worst"),
            rare=True,
        ),
    ],
)

_precision_judge = NumberFunctionJudge(
    parameters=("labels", "k"),
    make_cases=lambda: [
        (labels, k) for labels in _make_rankings(4) for k in range(1, len(labels) + 1)
    ],
    make_calculation=make_precision_calculation,
    mistakes=[*PRECISION_MISTAKES, FLOORED_TERMS],
    make_picture=make_ap_picture,
    fallback_advice="Call {function} on that case yourself. Which items does it count?",
)

own_precision = make_function_exercise(
    _precision_judge,
    why="You can use it in the next exercise.",
    hints=[
        "labels[:k] is a list of the first k labels.",
        "The sum of zeros and ones counts the ones.",
    ],
)

own_ap = make_function_exercise(
    NumberFunctionJudge(
        parameters=("labels",),
        make_cases=lambda: [(labels,) for labels in _make_rankings(7)],
        make_calculation=make_ap_calculation,
        mistakes=[*ACCUMULATION_MISTAKES, *INDEXING_MISTAKES, *AP_MISTAKES],
        make_picture=make_ap_picture,
        fallback_advice="No shorter ranking breaks it. Call {function} on this one yourself, "
        "and print each term that it adds.",
        helpers={"precision_at": _precision_judge},
    ),
    why="The next lessons use your function.",
    hints=[
        "Let k run through the ranks, from 1 to len(labels).",
        "The item at rank k is labels[k - 1]. Keep P@k only if that item is 1.",
        "Divide the sum of what you kept by the number of relevant items, sum(labels).",
    ],
)

GIVENS = {
    "precision_by_hand": Givens([_K, *_LABELS]),
    "ap_by_hand": Givens(_LABELS),
    "q1": Givens([_Q1_N, _Q1_R], ["first"]),
    "q2": Givens([_Q2_N, _Q2_R], ["last"]),
}
