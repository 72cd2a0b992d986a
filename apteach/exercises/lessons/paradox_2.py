"""Lesson 06: a model that wins in every group and loses pooled."""

from collections import Counter
from fractions import Fraction
from itertools import permutations
from typing import NamedTuple

import numpy as np

from apteach.exercises.checker.choices import Choice, Option
from apteach.exercises.checker.exercise import Exercise
from apteach.exercises.checker.grouped_rankings import compute_aps, format_aps, parse_ranking
from apteach.exercises.checker.numbers import describe_value
from apteach.exercises.checker.verdicts import UnreadableAnswer, Wrong
from apteach.exercises.givens import Givens
from apteach.exercises.lessons.paradox_1 import get_copy_notice
from apteach.exercises.mistakes.ap import compute_ap
from apteach.exercises.mistakes.model import Mistake
from apteach.exercises.mistakes.pooling import GROUPS, select_group
from apteach.metrics.formatting import get_required_decimals
from apteach.metrics.notation import GroupedRanking

type Item = tuple[str, int]  # group and label

_MAX_SEARCHED_ITEMS = 8


class _Comparison(NamedTuple):
    summary: str
    winner: int  # the model, 1 or 2, with the larger sum of group APs
    leads: dict[str, Fraction]  # the winner's, per group and pooled


def _parse_rankings(answer: object) -> tuple[GroupedRanking, GroupedRanking]:
    if not isinstance(answer, tuple | list) or len(answer) != 2:
        raise UnreadableAnswer(
            f"Give two rankings, (model_1, model_2). This is {describe_value(answer)}."
        )
    return parse_ranking(answer[0]), parse_ranking(answer[1])


def _list_items(ranking: GroupedRanking) -> list[Item]:
    return list(zip(ranking.groups, ranking.labels, strict=True))


def _require_same_items(first: GroupedRanking, second: GroupedRanking) -> None:
    first_counts, second_counts = Counter(_list_items(first)), Counter(_list_items(second))
    for item in sorted(first_counts | second_counts):
        if first_counts[item] != second_counts[item]:
            group, label = item
            symbol = group[0].upper() + ("+" if label else "-")
            description = (
                f"Both models must rank the same items, but model 1 has {first_counts[item]} of "
                f"{symbol} and model 2 has {second_counts[item]}."
            )
            raise Wrong(Mistake("different-items", description))


def _compare_rankings(first: GroupedRanking, second: GroupedRanking) -> _Comparison:
    first_aps, second_aps = compute_aps(*first), compute_aps(*second)
    decimals = get_required_decimals(zip(first_aps.values(), second_aps.values(), strict=True))
    summary = (
        f"Model 1: {format_aps(first_aps, decimals)}.\n"
        f"Model 2: {format_aps(second_aps, decimals)}.\n"
    )
    leads = {name: ap - second_aps[name] for name, ap in first_aps.items()}
    if sum(leads[name] for name in GROUPS) >= 0:
        return _Comparison(summary, 1, leads)
    return _Comparison(summary, 2, {name: -lead for name, lead in leads.items()})


def _is_reversal_possible(items: list[Item]) -> bool:
    """Whether any two rankings of `items` form a reversal."""
    if len(items) > _MAX_SEARCHED_ITEMS:
        return all((group, 0) in items for group in GROUPS)
    rows = set()
    for ranking in set(permutations(items)):
        groups, labels = zip(*ranking, strict=True)
        group_aps = [compute_ap(select_group(labels, groups, name)) for name in GROUPS]
        rows.add((*group_aps, -compute_ap(labels)))
    # With pooled AP negated, a reversal is a row that exceeds another in every column.
    table = np.array(list(rows), dtype=float)
    return bool((table[:, np.newaxis] > table).all(axis=2).any())


def _judge_reversal(answer: object) -> bool:
    first, second = _parse_rankings(answer)
    _require_same_items(first, second)
    summary, winner, leads = _compare_rankings(first, second)
    loser = 2 if winner == 1 else 1
    failing_groups = [name for name in GROUPS if leads[name] <= 0]
    if failing_groups:
        name = failing_groups[0]
        outcome = f"model {winner} loses" if leads[name] else "they tie in"
        finding = f"One model must win in both groups, but {outcome} the {name} group."
        mistake = Mistake("group-not-won", f"Can you give model {loser} a small error there?")
    elif leads["pooled"] >= 0:
        finding = f"Model {winner} wins both groups, as it should, but does not lose pooled."
        mistake = Mistake(
            "pooled-not-lost",
            "Can you put more of its irrelevant day items ahead of its relevant night items, or "
            f"make model {loser}'s errors smaller?",
        )
    else:
        return True
    if not _is_reversal_possible(_list_items(first)):
        mistake = Mistake(
            "too-few-items",
            f"In fact, no two rankings of these {len(first.labels)} photos make a reversal. "
            "Add some photos: two relevant and two irrelevant in each group are enough.",
        )
    raise Wrong(t"{summary}{finding} {mistake}")


def _explain_reversal(answer: object) -> str:
    rankings = _parse_rankings(answer)
    summary, winner, _ = _compare_rankings(*rankings)
    return f"{summary}Model {winner} wins both groups and loses pooled.{get_copy_notice(*rankings)}"


own_paradox_2 = Exercise(
    _judge_reversal,
    why=_explain_reversal,
    hints=[
        "Make model 1 a strong case of paradox 1: perfect groups, and many D- before any N+.",
        "For model 2, bring nearly all the relevant items of both groups to the front.",
        "Then let one irrelevant item overtake the last relevant one in each group.",
    ],
)

which_model = Choice(
    [
        Option(
            "Model 1, because it is better by day and better by night.",
            "It is, if day and night may each have a threshold. Can this camera use two? To "
            "catch 9 animals in 10 with one, which day photos must set it off too?",
            mistake_id="assumes-per-group-thresholds",
        ),
        Option(
            "Model 2, because one threshold has to serve both groups.",
            "To catch 9 animals in 10, the threshold must reach into the night, and model 2 "
            "then raises fewer false alerts. With a clock, or if under half the animals would "
            "do, model 1 would be better.",
        ),
        Option(
            "Either, because the two measures contradict each other.",
            "Both numbers are true, of different uses. Which use is this camera's, if it must "
            "catch 9 animals in 10?",
            mistake_id="metrics-contradict",
        ),
    ],
    hints=[
        "A group's AP lets that group have thresholds of its own. Can this camera do that?",
        "Half the animals come at night. Where must each model's threshold lie to catch most?",
    ],
)

what_follows = Choice(
    [
        Option(
            "Its AP on all photos is at least 0.80.",
            "That would hold for accuracy. What did two perfect groups pool to?",
            mistake_id="pooled-between-groups",
        ),
        Option(
            "Its AP on all photos is the mean of the two, weighted by their sizes.",
            "That uses each group's own precisions. Which precisions does pooled AP use?",
            mistake_id="weighted-mean-of-group-aps",
        ),
        Option(
            "Its AP on all photos cannot be worked out from these two numbers.",
            "It depends on how the two rankings interleave, and neither number records that.",
        ),
        Option(
            "Its AP on all photos is below 0.80.",
            "It may be. But must it, if the two groups' scores are on the same scale?",
            mistake_id="pooled-always-lower",
        ),
    ],
    hints=[
        "Imagine adding a constant to one group's scores.",
        "That moves one of three numbers and leaves two alone.",
    ],
)

GIVENS = {
    # The texts of the options quote these numbers.
    "which_model": Givens([9, 10, 2]),
    "what_follows": Givens([0.9, 0.8]),
}
