"""Average precision: the mean, over the relevant items, of the precision at each one."""

from fractions import Fraction
from typing import Literal, NamedTuple, TypedDict, Unpack, get_args, overload

import numpy as np
from numpy.typing import ArrayLike

from apteach.metrics import validation
from apteach.metrics._exact import divide_arrays, divide_sum
from apteach.metrics.validation import Array

Interpolation = Literal["all-point", "11-point", "101-point"]
TieRule = Literal["threshold", "input", "best", "worst"]

INTERPOLATIONS = (None, *get_args(Interpolation))
TIE_RULES = get_args(TieRule)
GRID_STEPS = {"11-point": 10, "101-point": 100}
_MERGE_BLOCK_SIZE = 2**15  # keeps the temporary arrays of a merge in the CPU cache


class _Options(TypedDict, total=False):
    pos_label: object
    n_relevant: int | None
    interpolation: Interpolation | None
    ties: TieRule


@overload
def average_precision(
    labels: ArrayLike,
    scores: ArrayLike | None = None,
    *,
    exact: Literal[False] = False,
    **options: Unpack[_Options],
) -> float: ...
@overload
def average_precision(
    labels: ArrayLike,
    scores: ArrayLike | None = None,
    *,
    exact: Literal[True],
    **options: Unpack[_Options],
) -> Fraction: ...
@overload
def average_precision(
    labels: ArrayLike, scores: ArrayLike | None = None, *, exact: bool, **options: Unpack[_Options]
) -> float | Fraction: ...
def average_precision(
    labels: ArrayLike,
    scores: ArrayLike | None = None,
    *,
    pos_label: object = None,
    n_relevant: int | None = None,
    interpolation: Interpolation | None = None,
    ties: TieRule = "threshold",
    exact: bool = False,
) -> float | Fraction:
    """The mean, over the relevant items, of the precision at each one.

    Parameters
    ----------
    labels : array-like
        One per item: 0/1, booleans or -1/+1, or any classes together with `pos_label`.
    scores : array-like, optional
        A higher score ranks first. Without scores, the labels are already in rank order.
    pos_label : optional
        The relevant class.
    n_relevant : int, optional
        R, the number of relevant items, if some of them are missing from `labels`.
    interpolation : {"all-point", "11-point", "101-point"}, optional
        Use the maximum precision at each recall or beyond, as detection benchmarks do.
    ties : {"threshold", "input", "best", "worst"}
        Equal scores form one threshold, keep their order, or put the relevant items first or last.
    exact : bool
        Return a Fraction.

    Returns
    -------
    float or Fraction

    Examples
    --------
    >>> average_precision([1, 0, 1, 0, 0, 1], exact=True)  # (1/1 + 2/3 + 3/6) / 3
    Fraction(13, 18)
    >>> average_precision([0, 1], [0.9, 0.4])
    0.5
    """
    validation.require_option("interpolation", interpolation, INTERPOLATIONS)
    validation.require_option("ties", ties, TIE_RULES)
    is_relevant, scores, relevant_count = validation.as_items(labels, scores, pos_label, n_relevant)

    counts = count_positives(is_relevant, scores, ties)
    precision = divide_arrays(counts.true_positives, counts.predicted_positives, exact=exact)
    if interpolation:
        precision = interpolate_precision(precision)
    if interpolation in GRID_STEPS:
        grid_precision = sample_precision_on_grid(
            precision, counts.true_positives, relevant_count, GRID_STEPS[interpolation]
        )
        return divide_sum(grid_precision, len(grid_precision))
    return divide_sum(counts.new_positives * precision, relevant_count)


class ThresholdCounts(NamedTuple):
    """One entry for each score that a relevant item has, in descending order."""

    new_positives: Array  # relevant items with score == threshold
    true_positives: Array  # relevant items with score >= threshold
    predicted_positives: Array  # all items with score >= threshold
    thresholds: Array


def count_positives(
    is_relevant: Array, scores: Array, ties: TieRule = "threshold"
) -> ThresholdCounts:
    """Count true and predicted positives at each threshold where recall increases."""
    order: slice | Array | None = get_sorted_slice(scores)
    if order is None and ties != "threshold":
        input_priority = -np.arange(len(scores))
        priority = {"input": input_priority, "best": is_relevant, "worst": ~is_relevant}[ties]
        order = np.lexsort((priority, scores))[::-1]
    if order is None:
        return _count_unranked(is_relevant, scores)

    # In a ranking, the i-th relevant item, at rank k, has precision i / k.
    relevant_indices = is_relevant[order].nonzero()[0]
    true_positives = np.arange(1, len(relevant_indices) + 1)
    return ThresholdCounts(
        new_positives=np.ones_like(true_positives),
        true_positives=true_positives,
        predicted_positives=relevant_indices + 1,
        thresholds=scores[order][relevant_indices],
    )


def _count_unranked(is_relevant: Array, scores: Array) -> ThresholdCounts:
    # Sorting each class's scores is several times faster than an argsort of all items.
    relevant_scores = scores.compress(is_relevant)
    irrelevant_scores = scores.compress(~is_relevant)
    relevant_scores.sort()
    irrelevant_scores.sort()

    is_edge = np.ones(len(relevant_scores) + 1, dtype=bool)
    is_edge[1:-1] = relevant_scores[1:] != relevant_scores[:-1]
    edges = is_edge.nonzero()[0]  # where each run of equal scores starts, and the last one ends
    run_starts, run_ends = edges[:-1], edges[1:]

    thresholds = relevant_scores[run_starts]
    true_positives = len(relevant_scores) - run_starts
    false_positives = len(irrelevant_scores) - count_below(thresholds, irrelevant_scores)
    return ThresholdCounts(
        new_positives=(run_ends - run_starts)[::-1],
        true_positives=true_positives[::-1],
        predicted_positives=(true_positives + false_positives)[::-1],
        thresholds=thresholds[::-1],
    )


def interpolate_precision(precision: Array) -> Array:
    """Replace each precision, in order of ascending recall, with the maximum from there on."""
    return np.maximum.accumulate(precision[::-1])[::-1]


def sample_precision_on_grid(
    precision: Array, true_positives: Array, relevant_count: int, step_count: int
) -> Array:
    """Return the precision at recall 0, 1/step_count, ..., 1, or 0 where it is never reached."""
    # Compared as integers, so that a recall that equals a level reaches it.
    levels = np.arange(step_count + 1) * relevant_count
    return np.append(precision, 0)[np.searchsorted(true_positives * step_count, levels)]


def get_sorted_slice(scores: Array) -> slice | None:
    """Return the slice that puts `scores` in descending order, if they are strictly monotonic."""
    if (scores[:-1] > scores[1:]).all():
        return slice(None)
    if (scores[:-1] < scores[1:]).all():
        return slice(None, None, -1)
    return None


def count_below(thresholds: Array, values: Array) -> Array:
    """Count the `values` below each of `thresholds`. Both are in ascending order."""
    if len(thresholds) < max(2000, len(values) // 8):
        return values.searchsorted(thresholds)
    # A stable sort merges two sorted runs in one pass, which is faster than so many bisections.
    counts = []
    for block_start in range(0, len(thresholds), _MERGE_BLOCK_SIZE):
        block = thresholds[block_start : block_start + _MERGE_BLOCK_SIZE]
        start, end = values.searchsorted(block[[0, -1]])
        is_threshold = np.concatenate((block, values[start:end])).argsort(kind="stable") < len(
            block
        )
        counts.append(start + is_threshold.nonzero()[0] - np.arange(len(block)))
    return np.concatenate(counts)
