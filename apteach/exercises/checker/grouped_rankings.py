"""Parse a student's ranking of day and night items, and compute its APs."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

import numpy as np

from apteach.exercises.checker.numbers import describe_value
from apteach.exercises.checker.verdicts import BlankAnswer, UnreadableAnswer, Wrong, is_blank
from apteach.exercises.mistakes.model import Exact, Labels
from apteach.exercises.mistakes.pooling import GROUPS, select_group
from apteach.metrics.formatting import format_value
from apteach.metrics.groups import by_group
from apteach.metrics.notation import GroupedRanking, read_ranking


def parse_ranking(answer: object) -> GroupedRanking:
    if isinstance(answer, list | tuple) and all(isinstance(item, str) for item in answer):
        answer = " ".join(answer)
    if is_blank(answer):
        raise BlankAnswer
    if not isinstance(answer, str):
        raise UnreadableAnswer(
            f'Write a ranking as text, like "N- D+ N+". This is {describe_value(answer)}.'
        )
    try:
        ranking = read_ranking(answer)
    except ValueError as error:
        raise UnreadableAnswer(str(error)) from None
    for group in GROUPS:
        if not any(select_group(ranking.labels, ranking.groups, group)):
            raise Wrong(f"The {group} group has no relevant item, so it has no AP. Give it one.")
    return ranking


def compute_aps(
    labels: Labels, scores: Sequence[Exact], groups: Sequence[str]
) -> dict[str, Fraction]:
    """Return the APs under the keys "day", "night" and "pooled"."""
    report = by_group(labels, np.array(scores), groups, exact=True)
    return {name: Fraction(report.groups[name]) for name in GROUPS} | {
        "pooled": Fraction(report.pooled)
    }


def format_aps(aps: Mapping[str, Fraction], decimals: int) -> str:
    return ", ".join(f"{name} {format_value(float(ap), decimals)}" for name, ap in aps.items())
