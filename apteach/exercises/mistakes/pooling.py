"""Mistakes in the pooled AP of day and night items that come best first."""

from collections.abc import Sequence
from statistics import mean

from apteach.exercises.mistakes.ap import compute_ap, compute_ap_terms, compute_precision_terms
from apteach.exercises.mistakes.factories import make_substitutions, make_term_list_mistake
from apteach.exercises.mistakes.model import Calculation, Labels, Mistake, Stage, Term

GROUPS = "day", "night"


def select_group[Item](items: Sequence[Item], groups: Sequence[str], name: str) -> list[Item]:
    return [item for item, group in zip(items, groups, strict=True) if group == name]


def make_pooling_mistakes(labels: Labels, groups: Sequence[str]) -> list[Mistake]:
    group_labels = [select_group(labels, groups, name) for name in GROUPS]
    within_group_terms = [term for ranking in group_labels for term in compute_ap_terms(ranking)]
    pooled_means, restarted_terms = [], []
    for name in GROUPS:
        ranks = [
            rank
            for rank in select_group(range(1, len(labels) + 1), groups, name)
            if labels[rank - 1]
        ]
        pooled_means.append(Calculation(compute_precision_terms(labels, ranks), len(ranks)).value)
        restarted_terms += [Term(count, rank) for count, rank in enumerate(ranks, 1)]
    return [
        *make_substitutions(
            "mean-of-group-aps",
            "Did you average the groups' APs, or rank each group alone? "
            "What stands ahead of the first relevant night item?",
            mean(map(compute_ap, group_labels)),
            Calculation(within_group_terms, sum(labels)).value,
        ),
        *make_substitutions(
            "groups-weighted-equally",
            "Did you average day's and night's pooled precisions? "
            "Each relevant item counts the same.",
            mean(pooled_means),
        ),
        make_term_list_mistake(
            "count-restarts-per-group",
            "Did you start counting relevant items afresh at night? Pooling forgets the groups.",
            Stage.SELECTION,
            lambda _: restarted_terms,
        ),
    ]
