"""Parse the course's notation for rankings, and format the arithmetic of an AP."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from apteach.metrics import validation
from apteach.metrics.formatting import format_value
from apteach.metrics.ranking import average_precision

GROUP_NAMES = {"D": "day", "N": "night"}


class GroupedRanking(NamedTuple):
    labels: list[int]
    scores: list[int]
    groups: list[str]


def read_ranking(text: str) -> GroupedRanking:
    """Parse a ranking of day and night items.

    Parameters
    ----------
    text : str
        Such as "D+ D- N+ N-", in rank order. D is day, N night and + relevant.

    Returns
    -------
    GroupedRanking
        `labels`, `scores` and `groups`, the arguments of `by_group`.

    Examples
    --------
    >>> read_ranking("D+ N-")
    GroupedRanking(labels=[1, 0], scores=[2, 1], groups=['day', 'night'])
    """
    items = re.findall(r"[DN][+-]|[^\s,]+", re.sub("[−–]", "-", text.upper()))
    for item in items or [text]:
        if not re.fullmatch(r"[DN][+-]", item):
            raise ValueError(f"Cannot read {item!r}. Write each item as D+, D-, N+ or N-.")
    return GroupedRanking(
        labels=[int(item[1] == "+") for item in items],
        scores=list(range(len(items), 0, -1)),
        groups=[GROUP_NAMES[item[0]] for item in items],
    )


def format_ap_sum(labels: Sequence[int]) -> str:
    """Format as "(1/1 + 2/3) / 2"."""
    is_relevant = validation.as_binary_labels(labels, may_be_empty=True)
    ranks = is_relevant.nonzero()[0] + 1
    terms = " + ".join(f"{true_positives}/{rank}" for true_positives, rank in enumerate(ranks, 1))
    return f"({terms}) / {len(ranks)}"


def format_ap_equation(labels: Sequence[int]) -> str:
    """Format as "AP = (1/1 + 2/3) / 2 = 5/6 = 0.8333"."""
    return f"AP = {format_ap_sum(labels)} = {format_value(average_precision(labels, exact=True))}"
