"""Precision and AP of the first k items of a ranking."""

from fractions import Fraction
from typing import Literal, get_args, overload

import numpy as np
from numpy.typing import ArrayLike

from apteach.metrics import validation
from apteach.metrics.ranking import average_precision

Divisor = Literal["relevant", "reachable", "found"]


@overload
def precision_at_k(labels: ArrayLike, k: int, *, exact: Literal[False] = False) -> float: ...
@overload
def precision_at_k(labels: ArrayLike, k: int, *, exact: Literal[True]) -> Fraction: ...
@overload
def precision_at_k(labels: ArrayLike, k: int, *, exact: bool) -> float | Fraction: ...
def precision_at_k(labels: ArrayLike, k: int, *, exact: bool = False) -> float | Fraction:
    """The proportion of relevant items among the first `k` of a ranking.

    Parameters
    ----------
    labels : array-like
        0/1, booleans or -1/+1, in rank order.
    k : int
        From 1 to the number of items.
    exact : bool
        Return a Fraction.

    Returns
    -------
    float or Fraction

    Examples
    --------
    >>> precision_at_k([1, 0, 1, 0], 3, exact=True)
    Fraction(2, 3)
    """
    is_relevant = validation.as_binary_labels(labels)
    k = validation.as_integer("k", k, 1, len(is_relevant))
    true_positives = int(np.count_nonzero(is_relevant[:k]))
    return Fraction(true_positives, k) if exact else true_positives / k


@overload
def average_precision_at_k(
    labels: ArrayLike,
    k: int,
    *,
    divide_by: Divisor = ...,
    n_relevant: int | None = ...,
    exact: Literal[False] = False,
) -> float: ...
@overload
def average_precision_at_k(
    labels: ArrayLike,
    k: int,
    *,
    divide_by: Divisor = ...,
    n_relevant: int | None = ...,
    exact: Literal[True],
) -> Fraction: ...
@overload
def average_precision_at_k(
    labels: ArrayLike,
    k: int,
    *,
    divide_by: Divisor = ...,
    n_relevant: int | None = ...,
    exact: bool,
) -> float | Fraction: ...
def average_precision_at_k(
    labels: ArrayLike,
    k: int,
    *,
    divide_by: Divisor = "relevant",
    n_relevant: int | None = None,
    exact: bool = False,
) -> float | Fraction:
    """AP@k: the sum of the precisions at the relevant items among the first `k`, normalized.

    Parameters
    ----------
    labels : array-like
        0/1, booleans or -1/+1, in rank order. There may be fewer than `k`.
    k : int
        At least 1.
    divide_by : {"relevant", "reachable", "found"}
        R, as trec_eval does; min(k, R), as Kaggle does; or the relevant items among the first `k`.
    n_relevant : int, optional
        R, the number of relevant items, if some of them are missing from `labels`.
    exact : bool
        Return a Fraction.

    Returns
    -------
    float or Fraction
        0 if none of the first `k` is relevant. To divide by R, R must be at least 1.

    Examples
    --------
    >>> average_precision_at_k([1, 0, 1, 0, 1, 1], 3, exact=True)  # (1/1 + 2/3) / 4
    Fraction(5, 12)
    """
    validation.require_option("divide_by", divide_by, get_args(Divisor))
    k = validation.as_integer("k", k, 1)
    if divide_by == "found" and n_relevant is None:  # this divisor does not use R, so R may be 0
        is_relevant, relevant_count = validation.as_binary_labels(labels, may_be_empty=True), 0
    else:
        is_relevant, _, relevant_count = validation.as_items(labels, n_relevant=n_relevant)
    divisors = {
        "relevant": relevant_count,
        "reachable": min(k, relevant_count),
        "found": max(1, int(is_relevant[:k].sum())),
    }
    return average_precision(is_relevant[:k], n_relevant=divisors[divide_by], exact=exact)
