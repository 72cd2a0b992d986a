"""Bootstrap confidence intervals for AP, and a permutation test of the pooling gap."""

from collections.abc import Hashable
from dataclasses import dataclass
from itertools import pairwise
from math import nan, sqrt
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from apteach.metrics import validation
from apteach.metrics._batches import (
    ProgressCallback,
    compute_row_aps,
    draw_partitions,
    iterate_batches,
    make_sort_keys,
    track_progress,
)
from apteach.metrics.formatting import FLOAT_TOLERANCE, Rows, format_value, get_required_decimals
from apteach.metrics.groups import GroupedItems, is_reversal
from apteach.metrics.reports import Report, make_frame
from apteach.metrics.validation import Array

if TYPE_CHECKING:
    import pandas as pd

SIGNIFICANCE_LEVEL = 0.05
TAIL_PROBABILITY = SIGNIFICANCE_LEVEL / 2  # outside each end of an interval
MIN_PERMUTATIONS = 39  # with very few, no p-value could be below SIGNIFICANCE_LEVEL
INTERVAL_HEADING = "estimate", "95% CI: from", "to"


class Interval(NamedTuple):
    estimate: float
    low: float
    high: float


@dataclass(frozen=True, repr=False)
class Intervals(Report):
    """The result of `bootstrap`. Without groups, the last three fields are None."""

    groups: dict[Hashable, Interval]
    pooled: Interval
    gap: Interval | None
    p_value: float | None
    expected_gap: float | None  # the mean gap over the permutations

    def get_rows(self) -> Rows:
        return [
            ["", *INTERVAL_HEADING],
            *([f"AP of {name}", *interval] for name, interval in self.groups.items()),
            ["pooled AP" if self.groups else "AP", *self.pooled],
        ]

    def to_frame(self) -> pd.DataFrame:
        """A row per group and a last row "pooled", with `estimate`, `low` and `high`."""
        return make_frame(
            "group", Interval._fields, [*self.groups.items(), ("pooled", self.pooled)]
        )

    @property
    def sentence(self) -> str:
        if len(self.groups) < 2:
            estimate, low, high = map(format_value, self.pooled)
            return f"AP is {estimate}, with a 95% confidence interval from {low} to {high}."
        assert self.gap is not None and self.expected_gap is not None and self.p_value is not None
        return _describe_gap(self.gap.estimate, self.expected_gap, self.p_value)


def bootstrap(
    labels: ArrayLike,
    scores: ArrayLike,
    groups: ArrayLike | None = None,
    *,
    pos_label: object = None,
    n_resamples: int = 1000,
    seed: int = 0,
) -> Intervals:
    """A 95% confidence interval for AP. With groups, one each, and a p-value for the pooling gap.

    Each group's items are resampled with replacement. A resample in which a group has no
    relevant item is excluded from that group's interval. An AP's percentile interval is widened
    to cover the Clopper-Pearson interval. The pooling gap is the mean of the groups' APs,
    weighted by their relevant items, minus the pooled AP.

    Parameters
    ----------
    labels, scores, pos_label
        As for `average_precision`.
    groups : array-like, optional
        Each item's group.
    n_resamples : int
        The number of resamples.
    seed : int
        The seed of the random number generator.

    Returns
    -------
    Intervals
        Displays as a table, and has `.to_frame()`. `.pooled`, `.gap` and each of `.groups` has
        `.estimate`, `.low` and `.high`. `.expected_gap` is the gap that prevalence and small
        samples explain, and `.p_value` tests whether the gap is higher than that.

    Examples
    --------
    >>> round(bootstrap([1, 1, 1, 0, 0], [5, 4, 3, 2, 1]).pooled.low, 2)  # R is only 3
    0.29
    """
    items = GroupedItems.from_inputs(labels, [scores], groups, pos_label)
    n_resamples = validation.as_integer("n_resamples", n_resamples, 1)
    permutation_count = 0 if groups is None else max(n_resamples, MIN_PERMUTATIONS)
    rng = validation.make_rng(seed)
    keys = make_sort_keys(items.is_relevant, items.scores[0])
    with track_progress((n_resamples + permutation_count) * len(keys)) as report_progress:
        (aps,), resampled_counts = _resample_aps(items, [keys], n_resamples, rng, report_progress)
        permuted_mean_aps = _permute_groups(items, keys, permutation_count, rng, report_progress)
    resampled_group_aps, resampled_pooled_aps = aps[:, :-1], aps[:, -1]
    *group_aps, pooled_ap = _compute_group_and_pooled_aps(keys[None], items.edges)[0].tolist()
    relevant_counts = _count_relevant(keys, items.edges)
    pooled = _compute_ap_interval(pooled_ap, relevant_counts.sum(), resampled_pooled_aps)
    if groups is None:
        return Intervals({}, pooled, gap=None, p_value=None, expected_gap=None)

    intervals = list(
        map(_compute_ap_interval, group_aps, relevant_counts, resampled_group_aps.T, strict=True)
    )
    # A small group's AP is biased upward, and bias does not average out over the groups. So the
    # interval of their mean is the mean of their intervals, and no narrower.
    mean = Interval(*_compute_weighted_mean(np.transpose(intervals), relevant_counts))
    resampled_mean_aps = _compute_weighted_mean(resampled_group_aps, resampled_counts)
    gap = _subtract_intervals(mean, pooled, resampled_mean_aps, resampled_pooled_aps)

    # The observed assignment of groups counts as one of the permutations.
    permuted_gaps = permuted_mean_aps - pooled_ap
    extreme_count = int(np.count_nonzero(permuted_gaps >= gap.estimate - FLOAT_TOLERANCE))
    p_value = (extreme_count + 1) / (permutation_count + 1)
    group_intervals = dict(zip(items.names, intervals, strict=True))
    return Intervals(group_intervals, pooled, gap, p_value, float(permuted_gaps.mean()))


def reversal_share(
    labels: ArrayLike,
    scores_1: ArrayLike,
    scores_2: ArrayLike,
    groups: ArrayLike,
    *,
    pos_label: object = None,
    n_resamples: int = 1000,
    seed: int = 0,
) -> float:
    """The proportion of resamples in which one model wins every group and the other wins pooled.

    Both models are scored on the same resample. If the data show a reversal, only reversals in
    that direction count.

    Parameters
    ----------
    labels, scores_1, scores_2, pos_label
        As for `average_precision`, with one score per item from each model.
    groups : array-like
        Each item's group.
    n_resamples : int
        The number of resamples.
    seed : int
        The seed of the random number generator.

    Returns
    -------
    float

    Examples
    --------
    >>> reversal_share([1, 0, 1, 0], [4, 3, 2, 1], [4, 3, 2, 1], list("ddnn"))
    0.0
    """
    items = GroupedItems.from_inputs(labels, [scores_1, scores_2], groups, pos_label)
    n_resamples = validation.as_integer("n_resamples", n_resamples, 1)
    model_keys = [make_sort_keys(items.is_relevant, scores) for scores in items.scores]
    with track_progress(n_resamples * len(items.is_relevant)) as report_progress:
        aps, _ = _resample_aps(
            items, model_keys, n_resamples, validation.make_rng(seed), report_progress
        )
    differences = aps[0] - aps[1]
    is_reversed = np.array([is_reversal(row) for row in differences])

    observed_aps = [_compute_group_and_pooled_aps(keys[None], items.edges) for keys in model_keys]
    (observed_differences,) = observed_aps[0] - observed_aps[1]
    if is_reversal(observed_differences):
        is_reversed &= differences[:, -1] * observed_differences[-1] > 0
    return float(is_reversed.mean())


def _compute_binomial_interval(proportion: float, trial_count: int) -> Interval:
    """Return the Clopper-Pearson interval. The number of successes need not be an integer."""
    from scipy.special import betaincinv  # imported here, since `differences` needs only NumPy

    successes, failures = trial_count * proportion, trial_count * (1 - proportion)
    low = betaincinv(successes, failures + 1, TAIL_PROBABILITY) if successes > 0 else 0
    high = betaincinv(successes + 1, failures, 1 - TAIL_PROBABILITY) if failures > 0 else 1
    return Interval(proportion, float(low), float(high))


def _describe_gap(gap: float, expected_gap: float, p_value: float) -> str:
    # Rounded as printed, so that the printed parts add up.
    gap, expected_gap = float(format_value(gap)), float(format_value(expected_gap))
    opening = f"The pooling gap is {format_value(gap)}."
    if gap < 0:
        opening = f"The pooling gap is {format_value(gap)}, so pooling raises AP."
    explanation = f"Prevalence and small samples alone would give {format_value(expected_gap)}."
    has_remainder = 0 <= expected_gap < gap
    if has_remainder:
        explanation = (
            f"Prevalence and small samples explain {format_value(expected_gap)} of it, "
            f"which leaves {format_value(gap - expected_gap)}."
        )
    question = "A permutation test asks whether the groups' score distributions add to the gap."
    decimals = get_required_decimals([(p_value, SIGNIFICANCE_LEVEL), (p_value, 0)], 3)
    p_text = f"p-value {format_value(p_value, decimals)}"
    if p_value < SIGNIFICANCE_LEVEL:
        answer = f"They do, by more than sampling noise ({p_text})."
    elif has_remainder:
        answer = f"This sample does not show that ({p_text}): the part left may be sampling noise."
    else:
        answer = f"This sample does not show that ({p_text})."
    return f"{opening} {explanation} {question} {answer}"


def _compute_ap_interval(ap: float, relevant_count: int, resampled_aps: Array) -> Interval:
    """Cover both the percentile interval and the binomial interval of `ap` in R trials.

    The percentile interval alone is too narrow: a perfect ranking is perfect in every resample.
    """
    if not relevant_count:
        return Interval(nan, nan, nan)
    return _widen_to_percentiles(_compute_binomial_interval(ap, relevant_count), resampled_aps)


def _subtract_intervals(
    first: Interval, second: Interval, first_resamples: Array, second_resamples: Array
) -> Interval:
    """Combine the margins on each side like correlated standard errors (Newcombe's method)."""
    pairs = np.array([first_resamples, second_resamples])[:, ~np.isnan(first_resamples)]
    has_variance = pairs.size and np.ptp(pairs, axis=1).min() > FLOAT_TOLERANCE
    correlation = np.corrcoef(pairs)[0, 1] if has_variance else 0

    def combine_margins(margin_1: float, margin_2: float) -> float:
        return sqrt((margin_1 - margin_2) ** 2 + 2 * (1 - correlation) * margin_1 * margin_2)

    estimate = first.estimate - second.estimate
    low = estimate - combine_margins(first.estimate - first.low, second.high - second.estimate)
    high = estimate + combine_margins(first.high - first.estimate, second.estimate - second.low)
    return _widen_to_percentiles(Interval(estimate, low, high), first_resamples - second_resamples)


def _widen_to_percentiles(interval: Interval, resamples: Array) -> Interval:
    """Widen `interval` to cover the central 95% of the `resamples` that are not NaN."""
    bounds = [interval.low, interval.high]
    defined_resamples = resamples[~np.isnan(resamples)]
    if len(defined_resamples):
        bounds.extend(np.quantile(defined_resamples, [TAIL_PROBABILITY, 1 - TAIL_PROBABILITY]))
    return Interval(float(interval.estimate), float(min(bounds)), float(max(bounds)))


def _permute_groups(
    items: GroupedItems,
    keys: Array,
    permutation_count: int,
    rng: np.random.Generator,
    report_progress: ProgressCallback,
) -> Array:
    """Return the groups' mean AP, weighted by R, for each permutation of groups within a class.

    A permutation changes neither the pooled AP nor any group's N and R.
    """
    relevant_counts = _count_relevant(keys, items.edges)
    relevant_edges = np.append(0, relevant_counts.cumsum())
    relevant_keys = keys.compress(items.is_relevant)
    irrelevant_keys = keys.compress(~items.is_relevant)
    mean_aps: list[float] = []
    for row_count, _ in iterate_batches(permutation_count, len(keys), report_progress):
        relevant_parts = draw_partitions(relevant_keys, relevant_edges, row_count, rng)
        irrelevant_parts = draw_partitions(
            irrelevant_keys, items.edges - relevant_edges, row_count, rng
        )
        group_aps = [
            compute_row_aps(np.concatenate(parts, axis=1))
            for parts in zip(relevant_parts, irrelevant_parts, strict=True)
        ]
        mean_aps.extend(_compute_weighted_mean(np.column_stack(group_aps), relevant_counts))
    return np.array(mean_aps)


def _resample_aps(
    items: GroupedItems,
    model_keys: list[Array],
    resample_count: int,
    rng: np.random.Generator,
    report_progress: ProgressCallback,
) -> tuple[Array, Array]:
    """Return the APs by (model, resample, group or pooled), and R by (resample, group)."""
    group_starts, group_sizes = items.edges[:-1], np.diff(items.edges)
    # For each item, the index range of its group.
    range_starts, range_sizes = group_starts.repeat(group_sizes), group_sizes.repeat(group_sizes)
    aps, relevant_counts = [], []
    for shape in iterate_batches(resample_count, len(items.is_relevant), report_progress):
        indices = range_starts + (rng.random(shape) * range_sizes).astype(np.intp)
        resampled_keys = [keys[indices] for keys in model_keys]
        aps.append([_compute_group_and_pooled_aps(keys, items.edges) for keys in resampled_keys])
        relevant_counts.append(_count_relevant(resampled_keys[0], items.edges))
    return np.concatenate(aps, axis=1), np.concatenate(relevant_counts)


def _compute_group_and_pooled_aps(keys: Array, edges: Array) -> Array:
    """Return, for each row of `keys`, each group's AP and then the pooled AP."""
    group_aps = [compute_row_aps(keys[:, start:end]) for start, end in pairwise(edges)]
    pooled_aps = group_aps[0] if len(group_aps) == 1 else compute_row_aps(keys)
    return np.column_stack([*group_aps, pooled_aps])


def _count_relevant(keys: Array, edges: Array) -> Array:
    """Return each group's R, along the last axis of `keys`."""
    return np.add.reduceat(keys & 1, edges[:-1], axis=-1, dtype=keys.dtype).astype(np.intp)


def _compute_weighted_mean(aps: Array, relevant_counts: Array) -> Array:
    with np.errstate(invalid="ignore"):
        return np.nansum(aps * relevant_counts, axis=-1) / relevant_counts.sum(axis=-1)
