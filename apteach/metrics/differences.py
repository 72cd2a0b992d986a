"""A confidence interval and a p-value for the difference of two models' APs."""

from collections.abc import Hashable
from dataclasses import dataclass
from math import isnan, nan, sqrt
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from apteach.metrics import validation
from apteach.metrics._batches import (
    ProgressCallback,
    compute_row_aps,
    iterate_batches,
    make_sort_keys,
    track_progress,
)
from apteach.metrics.formatting import FLOAT_TOLERANCE, Rows, get_required_decimals
from apteach.metrics.groups import GroupedItems
from apteach.metrics.reports import Report, make_frame
from apteach.metrics.resampling import (
    INTERVAL_HEADING,
    MIN_PERMUTATIONS,
    SIGNIFICANCE_LEVEL,
    TAIL_PROBABILITY,
)
from apteach.metrics.validation import Array

if TYPE_CHECKING:
    import pandas as pd

# With balanced classes, a 0/1 model has tie probability 1/2, and an error costs about 0.75 / R.
_ERROR_COST_PER_TIE_PROBABILITY = 1.5
_MAX_LISTED_GROUPS = 5  # a sentence counts more groups than this, instead of naming them


class DifferenceRow(NamedTuple):
    """The interval excludes 0 exactly when `p_value` is below 0.05."""

    estimate: float
    low: float
    high: float
    p_value: float


@dataclass(frozen=True, repr=False)
class Difference(Report):
    """The result of `bootstrap_difference`: model 1's AP minus model 2's, pooled and by group."""

    estimate: float
    low: float
    high: float
    p_value: float
    groups: dict[Hashable, DifferenceRow]
    names: tuple[str, str]

    @property
    def decimals(self) -> int:
        rows = self._get_pooled_row(), *self.groups.values()
        pairs = [(value, 0.0) for row in rows for value in (row.low, row.high, row.p_value)]
        return get_required_decimals([*pairs, *((row.p_value, SIGNIFICANCE_LEVEL) for row in rows)])

    def get_rows(self) -> Rows:
        subject = f"AP of {self.names[0]} minus AP of {self.names[1]}"
        pooled = self._get_pooled_row()
        if not self.groups:
            return [["", *INTERVAL_HEADING, "p-value"], [subject, *pooled]]
        return [
            [subject, *INTERVAL_HEADING, "p-value"],
            *([str(name), *row] for name, row in self.groups.items()),
            ["pooled", *pooled],
        ]

    def to_frame(self) -> pd.DataFrame:
        """A row per group and a last row "pooled", with `estimate`, `low`, `high` and `p_value`."""
        rows = [*self.groups.items(), ("pooled", self._get_pooled_row())]
        return make_frame("group", DifferenceRow._fields, rows)

    @property
    def sentence(self) -> str:
        conclusion = "includes 0: these items do not show which model is better"
        if self.low > 0:
            conclusion = f"lies above 0: {self.names[0]} is better"
        elif self.high < 0:
            conclusion = f"lies below 0: {self.names[1]} is better"
        if len(self.groups) < 2:
            return f"The confidence interval {conclusion}."
        return f"Pooled, the confidence interval {conclusion}. {self._describe_groups()}"

    def _get_pooled_row(self) -> DifferenceRow:
        return DifferenceRow(self.estimate, self.low, self.high, self.p_value)

    def _describe_groups(self) -> str:
        rows = {name: row for name, row in self.groups.items() if not isnan(row.estimate)}
        positive_groups = [name for name, row in rows.items() if row.low > 0]
        negative_groups = [name for name, row in rows.items() if row.high < 0]
        if not positive_groups and not negative_groups:
            return "No group's interval excludes 0, so a lead within a group may be sampling noise."
        sentences = [
            f"In {_format_groups(groups)}, {model} is better."
            for model, groups in zip(self.names, (positive_groups, negative_groups), strict=True)
            if groups
        ]
        if undecided_groups := [name for name, row in rows.items() if row.low <= 0 <= row.high]:
            sentences.append(f"In {_format_groups(undecided_groups)}, the interval includes 0.")
        sentences.append(
            "Each group is a separate test: even for equally good models, about 1 interval in 20 "
            "can exclude 0."
        )
        return " ".join(sentences)


def bootstrap_difference(
    labels: ArrayLike,
    scores_1: ArrayLike,
    scores_2: ArrayLike,
    groups: ArrayLike | None = None,
    *,
    pos_label: object = None,
    names: tuple[str, str] = ("model 1", "model 2"),
    n_resamples: int = 1000,
    seed: int = 0,
) -> Difference:
    """A 95% confidence interval and a two-sided p-value for model 1's AP minus model 2's.

    A paired permutation test and a paired bootstrap must both reject a difference of 0. The
    interval covers the intervals of both, and the p-value is the larger of theirs. A model with
    more ties must also lead by more than the errors that the sample may have missed.

    Parameters
    ----------
    labels, scores_1, scores_2, pos_label
        As for `average_precision`, with one score per item from each model.
    groups : array-like, optional
        Each item's group. Each group is then also tested on its own items.
    names : tuple of str
        The names of the two models.
    n_resamples : int
        The number of resamples, and of permutations. At least 39 of each are drawn.
    seed : int
        The seed of the random number generator.

    Returns
    -------
    Difference
        Displays as a table. Has `.to_frame()`, and the pooled `.estimate`, `.low`, `.high` and
        `.p_value`. Each of `.groups` has the same four, which are NaN if it has no relevant item.

    Examples
    --------
    >>> bootstrap_difference([1, 0] * 20, [1, 0] * 20, [0, 1] * 20).sentence
    'The confidence interval lies above 0: model 1 is better.'
    """
    names = validation.as_model_names(names)
    resample_count = max(validation.as_integer("n_resamples", n_resamples, 1), MIN_PERMUTATIONS)
    items = GroupedItems.from_inputs(labels, [scores_1, scores_2], None, pos_label)
    subsets = list(items.iterate_groups())  # so far one: all items, in their input order
    group_names: list[Hashable] = []
    if groups is not None:
        items = items.sort_by_group(groups)
        subsets += items.iterate_groups()
        group_names = items.names
    total_item_count = sum(len(is_relevant) for is_relevant, *_ in subsets)
    with track_progress(resample_count * total_item_count) as report_progress:
        pooled, *group_rows = (
            _test_difference(is_relevant, model_scores, resample_count, seed, report_progress)
            for is_relevant, *model_scores in subsets
        )
    return Difference(*pooled, dict(zip(group_names, group_rows, strict=True)), names)


def _test_difference(
    is_relevant: Array,
    model_scores: list[Array],
    resample_count: int,
    seed: int,
    report_progress: ProgressCallback,
) -> DifferenceRow:
    if not is_relevant.any():
        report_progress(resample_count * len(is_relevant))
        return DifferenceRow(nan, nan, nan, nan)
    first_keys, second_keys = (make_sort_keys(is_relevant, scores) for scores in model_scores)
    estimate = _subtract_aps(first_keys[None], second_keys[None]).item()
    permuted_differences, resampled_differences = _draw_differences(
        first_keys, second_keys, resample_count, seed, report_progress
    )

    relevant_count = int(np.count_nonzero(is_relevant))
    tie_excess = _compute_tie_probability(first_keys) - _compute_tie_probability(second_keys)
    tests = [
        _test_permutations(estimate, permuted_differences),
        _test_resamples(estimate, resampled_differences),
        _test_tie_excess(estimate, tie_excess, relevant_count),
    ]
    bounds = min(test.low for test in tests), max(test.high for test in tests)
    low, high = _round_to_zero(np.array(bounds))

    # Two models that both rank a small sample perfectly differ in no resample or permutation.
    # This margin moves only an end that points away from 0, so it costs no power.
    rank_distance = _compute_rank_distance(first_keys, second_keys)
    min_margin = _compute_max_error_rate(relevant_count) * rank_distance
    if low <= 0:
        low = min(low, estimate - min_margin)
    if high >= 0:
        high = max(high, estimate + min_margin)
    p_value = max(test.p_value for test in tests)
    return DifferenceRow(estimate, float(max(low, -1)), float(min(high, 1)), float(p_value))


def _test_permutations(estimate: float, permuted_differences: Array) -> DifferenceRow:
    p_values = np.arange(1, len(permuted_differences) + 2) / (len(permuted_differences) + 1)
    margin = _get_critical_value(abs(permuted_differences), p_values)
    extreme_count = np.count_nonzero(abs(permuted_differences) >= abs(estimate) - FLOAT_TOLERANCE)
    return DifferenceRow(estimate, estimate - margin, estimate + margin, p_values[extreme_count])


def _test_resamples(estimate: float, resampled_differences: Array) -> DifferenceRow:
    """The percentile interval, and twice the proportion of resamples of the opposite sign."""
    p_values = np.minimum(
        1, 2 * np.arange(len(resampled_differences) + 1) / len(resampled_differences)
    )
    low = -_get_critical_value(-resampled_differences, p_values)
    high = _get_critical_value(resampled_differences, p_values)
    opposite_count = np.count_nonzero(resampled_differences * np.sign(estimate) <= 0)
    return DifferenceRow(estimate, low, high, p_values[opposite_count])


def _test_tie_excess(estimate: float, tie_excess: float, relevant_count: int) -> DifferenceRow:
    """A binomial test of whether unobserved errors explain the lead of the model with more ties.

    An accurate 0/1 model makes rare, large errors, so it often looks perfect in a sample and in
    all its resamples. `tie_excess` is model 1's tie probability minus model 2's.
    """
    error_cost = float(np.clip(_ERROR_COST_PER_TIE_PROBABILITY * tie_excess, -1, 1))
    bound = estimate - error_cost * _compute_max_error_rate(relevant_count)
    p_value = 0.0
    if estimate * error_cost > 0:
        error_rate = min(1, estimate / error_cost)  # the rate that would cancel the lead
        p_value = min(1, 2 * (1 - error_rate) ** relevant_count)
    return DifferenceRow(estimate, min(estimate, bound), max(estimate, bound), p_value)


def _compute_max_error_rate(trial_count: int) -> float:
    """The upper Clopper-Pearson limit of an error rate, after no error in `trial_count` trials."""
    return 1 - TAIL_PROBABILITY ** (1 / trial_count)


def _draw_differences(
    first_keys: Array,
    second_keys: Array,
    resample_count: int,
    seed: int,
    report_progress: ProgressCallback,
) -> tuple[Array, Array]:
    """The AP differences of the permutations, and of the resamples that have a relevant item.

    A permutation swaps each item's two ranks with probability 1/2. Swapping scores instead would
    make the result depend on the models' scales.
    """
    rng = validation.make_rng(seed)
    permuted_differences, resampled_differences = [], []
    for shape in iterate_batches(resample_count, len(first_keys), report_progress):
        swap_mask = (first_keys ^ second_keys) * rng.integers(2, size=shape, dtype=bool)
        permuted_differences.append(_subtract_aps(first_keys ^ swap_mask, second_keys ^ swap_mask))
        indices = rng.integers(len(first_keys), size=shape)
        resampled_differences.append(_subtract_aps(first_keys[indices], second_keys[indices]))
    differences = np.concatenate(resampled_differences)
    return np.concatenate(permuted_differences), differences[~np.isnan(differences)]


def _get_critical_value(values: Array, p_values: Array) -> float:
    """The value to exceed for significance, if `p_values[k]` applies when k values are as high."""
    return float(np.sort(values)[-np.count_nonzero(p_values < SIGNIFICANCE_LEVEL)])


def _compute_tie_probability(keys: Array) -> float:
    """The probability that two items, drawn with replacement, have the same score."""
    counts = np.bincount(keys // 2)
    return int(counts @ counts) / len(keys) ** 2


def _compute_rank_distance(first_keys: Array, second_keys: Array) -> float:
    """0 for the same order, and at most 1. Without ties, sqrt(2 - 2 * Spearman's correlation)."""
    rank_differences = np.subtract(first_keys, second_keys, dtype=float) / 4
    return min(1, sqrt(12 * np.mean(rank_differences**2)) / len(first_keys))


def _subtract_aps(first_keys: Array, second_keys: Array) -> Array:
    return _round_to_zero(compute_row_aps(first_keys) - compute_row_aps(second_keys))


def _round_to_zero(differences: Array) -> Array:
    return np.where(abs(differences) <= FLOAT_TOLERANCE, 0, differences)


def _format_groups(names: list[Hashable]) -> str:
    if len(names) > _MAX_LISTED_GROUPS:
        return f"{len(names)} groups"
    *others, last = map(str, names)
    return f"groups {', '.join(others)} and {last}" if others else f"group {last}"
