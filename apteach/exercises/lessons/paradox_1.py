"""Lesson 05: pooled AP below every group's."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from apteach.exercises.builders import DIVISOR_PROMPT, make_ap_exercise
from apteach.exercises.checker.exercise import Exercise
from apteach.exercises.checker.grouped_rankings import compute_aps, format_aps, parse_ranking
from apteach.exercises.checker.monitor import Monitor
from apteach.exercises.checker.number_judges import NumberJudge
from apteach.exercises.checker.runner import (
    StudentFunction,
    as_number,
    require_function,
    run_function,
)
from apteach.exercises.checker.steps import Step
from apteach.exercises.checker.verdicts import BlankAnswer, Wrong
from apteach.exercises.givens import Givens
from apteach.exercises.mistakes.ap import find_ranks, make_ranking_mistake
from apteach.exercises.mistakes.arithmetic import MISSING_BRACKETS, PROPORTION_MISTAKES
from apteach.exercises.mistakes.factories import (
    make_divisor_mistake,
    make_substitutions,
    make_term_list_mistake,
)
from apteach.exercises.mistakes.model import Calculation, Mistake, Stage, Term
from apteach.exercises.mistakes.pooling import GROUPS, make_pooling_mistakes
from apteach.metrics.formatting import format_value, get_required_decimals
from apteach.metrics.notation import GroupedRanking, read_ranking

_EXAMPLE_RANKINGS = [
    read_ranking("D+ D- N+ N-"),
    read_ranking("D+ D- D- N+ N+ N-"),
    read_ranking("D+ D+ D- D- N+ N+ N- N-"),
    read_ranking("D+ N+ D- D+ N- N+ D- N-"),
]

_DAY_PERCENT, _DAY_COUNT = 90, 100
_NIGHT_PERCENT, _NIGHT_COUNT = 60, 300
_DAY_CORRECT = Fraction(_DAY_PERCENT * _DAY_COUNT, 100)
_NIGHT_CORRECT = Fraction(_NIGHT_PERCENT * _NIGHT_COUNT, 100)
_PHOTO_COUNT = _DAY_COUNT + _NIGHT_COUNT


def _make_weighting_mistake(id: str, question: str, day_weight: int, night_weight: int) -> Mistake:
    terms = [Term(_DAY_PERCENT * day_weight, 100), Term(_NIGHT_PERCENT * night_weight, 100)]
    return Mistake(
        id, question, Stage.INPUT, lambda _: Calculation(terms, day_weight + night_weight)
    )


pooled_accuracy = Exercise(
    NumberJudge(
        Calculation([Term(_DAY_CORRECT), Term(_NIGHT_CORRECT)], _PHOTO_COUNT),
        [
            _make_weighting_mistake(
                "groups-weighted-equally",
                "Did you give the groups equal weight? Which has more photos?",
                1,
                1,
            ),
            _make_weighting_mistake(
                "weights-swapped",
                f"Did you swap the weights? Which group has {_NIGHT_COUNT} photos?",
                3,
                1,
            ),
            make_term_list_mistake(
                "percentage-as-count",
                f"Did you take {_NIGHT_PERCENT}% for {_NIGHT_PERCENT} photos? "
                f"There are {_NIGHT_COUNT} at night.",
                Stage.SELECTION,
                lambda _: [Term(_DAY_PERCENT), Term(_NIGHT_PERCENT)],
            ),
            make_divisor_mistake(
                "count-not-proportion", "Is that a count of photos? Divide it by all of them.", 1
            ),
            *(
                make_divisor_mistake(
                    "miscounted-divisor",
                    f"Did you divide by {divisor}? How many photos are there in all?",
                    divisor,
                )
                for divisor in (2, 100, 200, 300, 800)
            ),
            *make_substitutions(
                "proportions-combined",
                "Did you add or multiply the two shares? Count photos instead.",
                Fraction(3, 2),
                Fraction(54, 100),
                Fraction(3, 800),
            ),
            *make_substitutions(
                "one-group-only",
                "Is that one group alone? What about the other?",
                Fraction(_DAY_PERCENT, 100),
                Fraction(_NIGHT_PERCENT, 100),
                Fraction(_DAY_CORRECT, _PHOTO_COUNT),
                Fraction(_NIGHT_CORRECT, _PHOTO_COUNT),
            ),
            *MISSING_BRACKETS,
            *PROPORTION_MISTAKES,
        ],
    ),
    why="It lies between the groups, and nearer the larger one.",
    hints=[
        "Count the correct photos in each group.",
        f"Add the counts, and divide by {_PHOTO_COUNT}.",
    ],
    steps=[
        Step(
            "Correct photos by day, then by night",
            [_DAY_CORRECT, _NIGHT_CORRECT],
            [
                f"What is {_DAY_PERCENT}% of {_DAY_COUNT}?",
                f"What is {_NIGHT_PERCENT}% of {_NIGHT_COUNT}?",
            ],
        ),
        Step(DIVISOR_PROMPT, [_PHOTO_COUNT], "How many photos are there in all?"),
    ],
)

_POOLED_TEXT = "D+ D- D- N+ N+ N-"
_POOLED = read_ranking(_POOLED_TEXT)

pooled_by_hand = make_ap_exercise(
    _POOLED.labels,
    why="Both groups are perfect, yet two irrelevant day items stand in night's way.",
    hints=[
        "Pooling forgets the letters. Keep only + and -.",
        "The relevant items have ranks 1, 4 and 5.",
    ],
    mistakes=[
        *make_pooling_mistakes(_POOLED.labels, _POOLED.groups),
        *make_substitutions(
            "copied-example",
            "Is that the four-photo example's AP? This ranking is another.",
            Fraction(5, 6),
        ),
        make_ranking_mistake(
            "groups-as-labels",
            "Did you read the letters as labels? The + marks a relevant item.",
            [0, 0, 0, 1, 1, 1],
            rare=True,
        ),
    ],
    first_steps=[
        Step(
            "The labels, best first, as 1 and 0",
            _POOLED.labels,
            "Write 1 for each + and 0 for each -, with spaces between.",
        )
    ],
)


def get_copy_notice(*rankings: GroupedRanking) -> str:
    """Return a remark if the lessons show all of `rankings`, and otherwise ""."""
    if all(ranking in _EXAMPLE_RANKINGS for ranking in rankings):
        return "\nThat is the lesson's example, though. Can you change it and keep the paradox?"
    return ""


def _describe_aps(aps: Mapping[str, Fraction]) -> str:
    decimals = get_required_decimals((aps[name], aps["pooled"]) for name in GROUPS)
    return f"Your APs: {format_aps(aps, decimals)}."


def _judge_paradox(answer: object) -> bool:
    ranking = parse_ranking(answer)
    aps = compute_aps(*ranking)
    failing_groups = [name for name in GROUPS if aps["pooled"] >= aps[name]]
    if not failing_groups:
        return True
    if all(ranking.labels):
        mistake = Mistake("no-irrelevant-item", "With no irrelevant item, none can fall. Add some.")
    else:
        mistake = Mistake(
            "pooled-not-below-groups",
            f"Pooled is not below {' or '.join(failing_groups)}, and it must be below both. "
            "Can you put one group's irrelevant items ahead of the other group's relevant ones, "
            "while each group stays well ranked?",
        )
    raise Wrong(t"{_describe_aps(aps)} {mistake}")


def _explain_paradox(answer: object) -> str:
    ranking = parse_ranking(answer)
    summary = _describe_aps(compute_aps(*ranking))
    return f"{summary} Pooled is below both groups.{get_copy_notice(ranking)}"


own_paradox_1 = Exercise(
    _judge_paradox,
    why=_explain_paradox,
    hints=[
        "Start with two groups that are well ranked on their own.",
        "Place all of one group ahead of all of the other. It needs an irrelevant item.",
    ],
)

_MISCALIBRATED = GroupedRanking(
    labels=[1, 1, 0, 0, 1, 1, 0, 0],
    scores=[90, 80, 70, 60, 45, 35, 25, 15],
    groups=["day"] * 4 + ["night"] * 4,
)


def _compute_new_scores(function: StudentFunction, groups: Sequence[str]) -> list[Fraction]:
    items = zip(_MISCALIBRATED.scores, groups, strict=True)
    return [as_number(run_function(function, item, Monitor())).value for item in items]


def _is_group_ignored(function: StudentFunction) -> bool:
    groups = _MISCALIBRATED.groups
    swapped_groups = ["night" if group == "day" else "day" for group in groups]
    try:
        return _compute_new_scores(function, swapped_groups) == _compute_new_scores(
            function, groups
        )
    except Wrong, BlankAnswer:  # it has no result for a score in the other group
        return False


def _judge_repair(answer: object) -> bool:
    function = require_function(answer, ("score", "group"))
    labels, scores, groups = _MISCALIBRATED
    try:
        new_scores = _compute_new_scores(function, groups)
    except Wrong as wrong:
        raise Wrong(f"Your function {wrong}") from None
    before, after = compute_aps(labels, scores, groups), compute_aps(labels, new_scores, groups)
    for name in GROUPS:
        if after[name] != before[name]:
            mistake = Mistake(
                "group-order-changed",
                "Does your function keep the order within that group, without making ties?",
            )
            raise Wrong(t"The {name} AP changed from {before[name]} to {after[name]}. {mistake}")
    if after["pooled"] == 1:
        return True
    if after["pooled"] == before["pooled"] and _is_group_ignored(function):
        mistake = Mistake(
            "group-ignored", 'Do you test the group? They are called "day" and "night".'
        )
        raise Wrong(
            t"Pooled AP is still {before['pooled']}: your function treats both groups alike. "
            t"{mistake}"
        )
    items = list(zip(new_scores, groups, strict=True))
    relevant_score, relevant_group = min(items[rank - 1] for rank in find_ranks(labels, 1))
    irrelevant_score, irrelevant_group = max(items[rank - 1] for rank in find_ranks(labels, 0))
    mistake = Mistake("wrong-shift", "Do you move the right group, the right way, and by enough?")
    raise Wrong(
        t"Pooled AP is {format_value(float(after['pooled']))}. An irrelevant {irrelevant_group} "
        t"item scores {float(irrelevant_score):g}, and a relevant {relevant_group} item "
        t"{float(relevant_score):g}. The relevant one must score higher. {mistake}"
    )


def _explain_repair(function: StudentFunction) -> str:
    remark = "Your function uses the group, so you must know it when you score a photo."
    if _is_group_ignored(function):
        remark = (
            "Your function tells the groups apart by score alone. That works only because their "
            "scores do not overlap here."
        )
    return f"Both groups kept their AP, and pooled AP is 1. {remark}"


repair = Exercise(
    _judge_repair,
    why=_explain_repair,
    hints=[
        "Adding one constant to all of a group's scores keeps that group's order.",
        "Which threshold splits day perfectly? Which splits night? Make them the same.",
        'Return one thing if group == "night", and the score as it is otherwise.',
    ],
)

GIVENS = {
    "pooled_accuracy": Givens(
        [_DAY_PERCENT, _DAY_COUNT, _NIGHT_PERCENT, _NIGHT_COUNT, _PHOTO_COUNT, 0, 1]
    ),
    "pooled_by_hand": Givens(phrases=[f"`{_POOLED_TEXT}`"]),
    "repair": Givens([1], table=[list(_MISCALIBRATED.scores)]),
}
