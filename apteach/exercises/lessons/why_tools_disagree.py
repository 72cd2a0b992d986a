"""Lesson 08: interpolation, false negatives, and bugs to find."""

from random import Random

from apteach.exercises.builders import (
    make_ap_exercise,
    make_ap_picture,
    make_function_exercise,
    make_interpolated_ap_exercise,
)
from apteach.exercises.checker.function_judges import NumberFunctionJudge
from apteach.exercises.givens import Givens
from apteach.exercises.mistakes.missed_objects import make_missed_object_mistakes
from apteach.exercises.mistakes.scores import (
    BATCH_MISTAKES,
    SCORE_MISTAKES,
    Batch,
    make_scored_calculation,
)

_LABELS = [1, 0, 0, 1, 1]

all_point = make_interpolated_ap_exercise(
    _LABELS,
    n_relevant=sum(_LABELS),
    why="The second positive gets the higher precision of the third.",
    hints=[
        "The precisions at the positives are 1/1, 2/4 and 3/5.",
        "Which has a larger one after it?",
    ],
)

_BOX_LABELS, _CAR_COUNT = [1, 1, 0, 1], 6

missed = make_ap_exercise(
    _BOX_LABELS,
    n_relevant=_CAR_COUNT,
    why="Each of the three false negatives adds a precision of 0 to the mean.",
    hints=[
        "The three true positives give three precisions, as always.",
        "R counts every car, detected or not.",
    ],
    mistakes=make_missed_object_mistakes(_BOX_LABELS, _CAR_COUNT),
)


def _make_batches() -> list[Batch]:
    batches = [([1, 0], [0.9, 0.7]), ([1, 0], [0.4, 0.2]), ([1, 0, 1], [0.3, 0.6, 0.8])]
    random = Random(0).random
    for size in range(3, 23):
        labels = [1, *(int(random() < 0.4) for _ in range(size - 1))]
        # Enough decimals that no scores tie, since these exercises accept any tie rule.
        scores = [round(random(), 7) for _ in range(size)]
        batches.append((labels, scores))
    return batches


def _make_batch_list_cases() -> list[tuple[list[Batch]]]:
    """Return lists of two to four batches. In the last list, one batch has no relevant item."""
    batches = _make_batches()
    batch_lists = [batches[start : start + 2 + start % 3] for start in range(0, len(batches), 2)]
    batch_lists.insert(1, batches[1:3])
    batch_lists.append([batches[0], ([0, 0], [0.95, 0.1])])
    return [(batch_list,) for batch_list in batch_lists]


bug_predictions = make_function_exercise(
    NumberFunctionJudge(
        parameters=("labels", "scores"),
        make_cases=_make_batches,
        make_calculation=lambda labels, scores: make_scored_calculation([(labels, scores)]),
        mistakes=SCORE_MISTAKES,
        make_picture=make_ap_picture,
        fallback_advice="What does {function} pass to average_precision as the scores?",
    ),
    why="AP tries every threshold itself. Thresholding first leaves two big ties.",
    hints=["How many distinct values has `predictions`?", "AP needs the order of the raw scores."],
)

bug_batches = make_function_exercise(
    NumberFunctionJudge(
        parameters=("batches",),
        make_cases=_make_batch_list_cases,
        make_calculation=make_scored_calculation,
        mistakes=[*BATCH_MISTAKES, *SCORE_MISTAKES],
        make_picture=make_ap_picture,
        fallback_advice="Do all the items of all the batches end up in one ranking?",
    ),
    why="Batches are groups, and the mean of the groups' APs is not the pooled AP.",
    hints=[
        "Think of each batch as a group, like day and night photos.",
        "Join the lists first, then take one AP.",
    ],
)

GIVENS = {
    "all_point": Givens(_LABELS),
    "missed": Givens([_CAR_COUNT, *_BOX_LABELS]),
}
