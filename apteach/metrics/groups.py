"""AP within each group and pooled, and each group's cost of pooling."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from math import isnan, nan
from operator import add
from typing import TYPE_CHECKING, Literal, NamedTuple, TypedDict, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike

from apteach.metrics import validation
from apteach.metrics._exact import divide_arrays, divide_sum, wrap_long_fraction
from apteach.metrics.baselines import expected_ap
from apteach.metrics.formatting import FLOAT_TOLERANCE, Rows, format_value, get_required_decimals
from apteach.metrics.ranking import ThresholdCounts, count_below, count_positives
from apteach.metrics.reports import Report, make_frame
from apteach.metrics.validation import Array

if TYPE_CHECKING:
    import pandas as pd

type Position = Literal["below", "among", "above", "level with"]

_POOLING_HEADINGS = "precision in the pool", "cost of pooling", "pooling gap"


class GroupRow[T: (float, Fraction)](NamedTuple):
    """The results for `n` items with `r` relevant. If `r` is 0, the others are the float NaN."""

    n: int
    r: int
    ap: T
    chance: T  # the expected AP of a random ranking
    in_pool: T  # the mean pooled precision at this group's relevant items

    @property
    def cost(self) -> T:
        return wrap_long_fraction(self.ap - self.in_pool)


@dataclass(frozen=True, repr=False)
class GroupReport[T: (float, Fraction)](Report):
    """The result of `by_group`."""

    details: dict[Hashable, GroupRow[T]]
    total: GroupRow[T]  # of all items pooled

    @property
    def pooled(self) -> T:
        return self.total.ap

    @property
    def groups(self) -> dict[Hashable, T]:
        return {name: row.ap for name, row in self.details.items()}

    @property
    def gap(self) -> T:
        """The groups' mean AP, weighted by R, minus the pooled AP."""
        weighted_costs = (row.r * row.cost for row in self.details.values() if row.r)
        return wrap_long_fraction(reduce(add, weighted_costs) / self.total.r)

    @property
    def position(self) -> Position:
        return classify_position(self.pooled, self.groups.values())

    @property
    def sentence(self) -> str:
        predicate = f"is {self.position} {_format_all_groups(len(self._defined_aps))}"
        if self.position == "among":
            predicate = "lies among the groups"
        pooled = format_value(float(self.pooled), self.decimals)
        return f"Pooled AP {pooled} {predicate}{self._group_qualifier}."

    @property
    def decimals(self) -> int:
        aps = self._defined_aps
        return get_required_decimals([(min(aps), self.pooled), (max(aps), self.pooled)])

    def get_rows(self) -> Rows:
        return [
            ["group", "N", "R", "AP", "chance", *_POOLING_HEADINGS],
            *([str(name), *values] for name, values in self._list_records(blank="")),
        ]

    def to_frame(self) -> pd.DataFrame:
        """A row per group, with its `cost`, and a last row "pooled", with the `gap`."""
        column_names = [*GroupRow._fields, "cost", "gap"]
        return make_frame("group", column_names, self._list_records(blank=nan))

    def _list_records[Blank](
        self, *, blank: Blank
    ) -> list[tuple[Hashable, list[float | Fraction | Blank]]]:
        """Only a group has a cost, and only the pool has a gap. The other cell holds `blank`."""
        rows: list[tuple[Hashable, GroupRow, T | Blank, T | Blank]] = [
            (name, row, row.cost, blank) for name, row in self.details.items()
        ]
        rows.append(("pooled", self.total, blank, self.gap))
        return [
            (name, [row.n, row.r, row.ap, row.chance, row.in_pool, cost, gap])
            for name, row, cost, gap in rows
        ]

    @property
    def _defined_aps(self) -> list[T]:
        return [row.ap for row in self.details.values() if row.r]

    @property
    def _group_qualifier(self) -> str:
        """The words to append to "groups" if some groups have no AP."""
        return " with a relevant item" if len(self._defined_aps) < len(self.details) else ""


@dataclass(frozen=True, repr=False)
class Comparison[T: (float, Fraction)](Report):
    """The result of `compare_models`."""

    first: GroupReport[T]
    second: GroupReport[T]
    names: tuple[str, str]

    @property
    def reversal(self) -> bool:
        """Whether one model wins in every group, and the other wins pooled."""
        return is_reversal(self._compute_differences())

    @property
    def sentence(self) -> str:
        return (
            f"{self._describe_winners()} These APs describe this sample only. "
            "To test a lead against sampling noise, use apteach.bootstrap_difference."
        )

    @property
    def decimals(self) -> int:
        return get_required_decimals((ap_1, ap_2) for _, ap_1, ap_2 in self._list_records())

    def get_rows(self) -> Rows:
        rows: list[list[object]] = [["group", *self._ap_headings, "winner"]]
        for name, ap_1, ap_2 in self._list_records():
            rows.append([str(name), ap_1, ap_2, self._get_winner(float(ap_1) - float(ap_2))])
        return rows

    def to_frame(self) -> pd.DataFrame:
        """A row per group and a last row "pooled". `difference` is model 1 minus model 2."""
        return make_frame(
            "group",
            [*self._ap_headings, "difference"],
            ((name, [ap_1, ap_2, ap_1 - ap_2]) for name, ap_1, ap_2 in self._list_records()),
        )

    @property
    def _ap_headings(self) -> list[str]:
        return [f"AP of {name}" for name in self.names]

    def _list_records(self) -> list[tuple[Hashable, float | Fraction, float | Fraction]]:
        return [
            *((name, ap, self.second.details[name].ap) for name, ap in self.first.groups.items()),
            ("pooled", self.first.pooled, self.second.pooled),
        ]

    def _compute_differences(self) -> Array:
        return np.array([float(ap_1) - float(ap_2) for _, ap_1, ap_2 in self._list_records()])

    def _get_winner(self, difference: float) -> str:
        if isnan(difference):
            return format_value(difference)
        if abs(difference) <= FLOAT_TOLERANCE:
            return "neither"
        return self.names[0] if difference > 0 else self.names[1]

    def _describe_winners(self) -> str:
        differences = self._compute_differences()
        *group_winners, pooled_winner = map(self._get_winner, differences[~np.isnan(differences)])
        group_count, qualifier = len(group_winners), self.first._group_qualifier
        if self.reversal:
            groups = _format_all_groups(group_count) + qualifier if qualifier else "every group"
            return (
                f"Reversal: {group_winners[0]} wins in {groups}, yet {pooled_winner} wins pooled."
            )
        groups = "1 group" if group_count == 1 else f"{group_count} groups"
        wins = " and ".join(f"{name} wins {group_winners.count(name)}" for name in self.names)
        pooled = "they tie" if pooled_winner == "neither" else f"{pooled_winner} wins"
        return f"No reversal: of {groups}{qualifier}, {wins}; pooled, {pooled}."


class GroupedItems(NamedTuple):
    """Validated input, sorted by group. Group i is the slice from edges[i] to edges[i + 1]."""

    names: list[Hashable]
    edges: Array
    is_relevant: Array
    scores: list[Array]  # one array per model

    @classmethod
    def from_inputs(
        cls,
        labels: ArrayLike,
        model_scores: Sequence[ArrayLike],
        groups: ArrayLike | None,
        pos_label: object,
    ) -> GroupedItems:
        """Validate the inputs. Without `groups`, all items form one group."""
        is_relevant, _, _ = validation.as_items(labels, pos_label=pos_label)
        item_count = len(is_relevant)
        scores = [validation.as_scores(scores, item_count) for scores in model_scores]
        items = cls(["all"], np.array([0, item_count]), is_relevant, scores)
        return items if groups is None else items.sort_by_group(groups)

    def sort_by_group(self, groups: ArrayLike) -> GroupedItems:
        names, codes = validation.as_group_codes(groups, len(self.is_relevant))
        order = codes.argsort(kind="stable")
        edges = np.append(0, np.bincount(codes).cumsum())
        scores = [scores[order] for scores in self.scores]
        return GroupedItems(names, edges, self.is_relevant[order], scores)

    def iterate_groups(self) -> Iterator[tuple[Array, ...]]:
        """Yield each group's `is_relevant`, followed by its scores from each model."""
        for start, end in pairwise(self.edges.tolist()):
            yield self.is_relevant[start:end], *(scores[start:end] for scores in self.scores)

    def compute_report(self, model_index: int = 0, *, exact: bool = False) -> GroupReport:
        pooled_counts = count_positives(self.is_relevant, self.scores[model_index])
        # Both in ascending order of threshold, for `count_below`.
        pooled_thresholds = pooled_counts.thresholds[::-1].copy()
        pooled_precision = divide_arrays(
            pooled_counts.true_positives, pooled_counts.predicted_positives, exact=exact
        )[::-1]

        def compute_row(item_count: int, counts: ThresholdCounts) -> GroupRow:
            relevant_count = int(counts.new_positives.sum())
            if not relevant_count:
                return GroupRow(item_count, 0, nan, nan, nan)
            precision = divide_arrays(
                counts.true_positives, counts.predicted_positives, exact=exact
            )
            indices = count_below(counts.thresholds[::-1], pooled_thresholds)[::-1]
            values = (
                divide_sum(counts.new_positives * precision, relevant_count),
                expected_ap(item_count, relevant_count, exact=exact),
                divide_sum(counts.new_positives * pooled_precision[indices], relevant_count),
            )
            return GroupRow._make((item_count, relevant_count, *values))

        rows = [
            compute_row(len(is_relevant), count_positives(is_relevant, scores[model_index]))
            for is_relevant, *scores in self.iterate_groups()
        ]
        total = compute_row(len(self.is_relevant), pooled_counts)
        return GroupReport(dict(zip(self.names, rows, strict=True)), total)


@overload
def by_group(
    labels: ArrayLike,
    scores: ArrayLike,
    groups: ArrayLike,
    *,
    pos_label: object = None,
    exact: Literal[False] = False,
) -> GroupReport[float]: ...
@overload
def by_group(
    labels: ArrayLike,
    scores: ArrayLike,
    groups: ArrayLike,
    *,
    pos_label: object = None,
    exact: Literal[True],
) -> GroupReport[Fraction]: ...
@overload
def by_group(
    labels: ArrayLike,
    scores: ArrayLike,
    groups: ArrayLike,
    *,
    pos_label: object = None,
    exact: bool,
) -> GroupReport: ...
def by_group(
    labels: ArrayLike,
    scores: ArrayLike,
    groups: ArrayLike,
    *,
    pos_label: object = None,
    exact: bool = False,
) -> GroupReport:
    """AP within each group, and with all items in one ranking.

    Parameters
    ----------
    labels, scores, pos_label
        As for `average_precision`.
    groups : array-like
        Each item's group.
    exact : bool
        Return Fractions.

    Returns
    -------
    GroupReport
        Displays as a table. Has `.groups`, `.pooled`, `.gap`, `.position`, `.details` and
        `.to_frame()`.

    Examples
    --------
    >>> by_group([1, 0, 1, 0], [4, 3, 2, 1], ["day", "day", "night", "night"]).sentence
    'Pooled AP 0.8333 is below both groups.'
    """
    return GroupedItems.from_inputs(labels, [scores], groups, pos_label).compute_report(exact=exact)


class _ComparisonOptions(TypedDict, total=False):
    pos_label: object
    names: tuple[str, str]


@overload
def compare_models(
    labels: ArrayLike,
    scores_1: ArrayLike,
    scores_2: ArrayLike,
    groups: ArrayLike,
    *,
    exact: Literal[False] = False,
    **options: Unpack[_ComparisonOptions],
) -> Comparison[float]: ...
@overload
def compare_models(
    labels: ArrayLike,
    scores_1: ArrayLike,
    scores_2: ArrayLike,
    groups: ArrayLike,
    *,
    exact: Literal[True],
    **options: Unpack[_ComparisonOptions],
) -> Comparison[Fraction]: ...
@overload
def compare_models(
    labels: ArrayLike,
    scores_1: ArrayLike,
    scores_2: ArrayLike,
    groups: ArrayLike,
    *,
    exact: bool,
    **options: Unpack[_ComparisonOptions],
) -> Comparison: ...
def compare_models(
    labels: ArrayLike,
    scores_1: ArrayLike,
    scores_2: ArrayLike,
    groups: ArrayLike,
    *,
    pos_label: object = None,
    names: tuple[str, str] = ("model 1", "model 2"),
    exact: bool = False,
) -> Comparison:
    """Two models' APs on the same items, per group and pooled.

    The winners are those of this sample. `bootstrap_difference` tests each difference.

    Parameters
    ----------
    labels, scores_1, scores_2, pos_label
        As for `average_precision`, with one score per item from each model.
    groups : array-like
        Each item's group.
    names : tuple of str
        The names of the two models.
    exact : bool
        Return Fractions.

    Returns
    -------
    Comparison
        Displays as a table. Has `.reversal`, `.to_frame()`, and each model's `by_group` report as
        `.first` and `.second`.

    Examples
    --------
    >>> labels, groups = [1, 1, 0, 0, 1, 1, 0, 0], list("ddddnnnn")
    >>> compare_models(labels, [8, 7, 6, 5, 4, 3, 2, 1], [8, 5, 6, 2, 7, 3, 4, 1], groups).reversal
    True
    """
    names = validation.as_model_names(names)
    items = GroupedItems.from_inputs(labels, [scores_1, scores_2], groups, pos_label)
    first, second = (items.compute_report(model_index, exact=exact) for model_index in (0, 1))
    return Comparison(first, second, names)


def classify_position(
    pooled_ap: float | Fraction, group_aps: Iterable[float | Fraction]
) -> Position:
    """Locate `pooled_ap` relative to the `group_aps` that are not NaN."""
    differences = [float(pooled_ap) - float(ap) for ap in group_aps if not isnan(ap)]
    if max(differences) < -FLOAT_TOLERANCE:
        return "below"
    if min(differences) > FLOAT_TOLERANCE:
        return "above"
    return "level with" if max(map(abs, differences)) <= FLOAT_TOLERANCE else "among"


def is_reversal(differences: Array) -> bool:
    """Whether the last of the AP `differences`, the pooled one, opposes that of every group."""
    group_differences, pooled_difference = differences[:-1], differences[-1]
    defined_differences = group_differences[~np.isnan(group_differences)]
    is_opposed = defined_differences * np.sign(pooled_difference) < -FLOAT_TOLERANCE
    return bool(abs(pooled_difference) > FLOAT_TOLERANCE and is_opposed.all())


def _format_all_groups(group_count: int) -> str:
    return {1: "the one group", 2: "both groups"}.get(group_count, f"all {group_count} groups")
