"""Baselines for an AP: the best ranking, the worst ranking and a random ranking."""

from fractions import Fraction
from math import fsum, log
from typing import Literal, get_args, overload

import numpy as np

from apteach.metrics import validation
from apteach.metrics._exact import (
    divide_arrays,
    divide_sum,
    require_exact_term_count,
    wrap_long_fraction,
)
from apteach.metrics.validation import Array

Placement = Literal["best", "worst", "evenly spaced", "shifted"]

PLACEMENTS: tuple[Placement, ...] = get_args(Placement)
MAX_ARRAY_LENGTH = 10**8  # under 1 GB per array
MAX_RANDOM_NUMBERS = 10**9  # per call: some seconds
_BATCH_RANDOM_NUMBERS = 10**6
_MAX_VECTORIZED_ITEMS = 10_000  # above this, sampling r ranks per draw is faster than n keys
_MIN_SAMPLING_COST = 1000  # the overhead of sampling ranks for one draw, in random numbers
_MAX_SUMMED_HARMONIC = 64  # above this, the asymptotic series is accurate to machine precision


def make_ranking(n: int, r: int, placement: Placement) -> list[int]:
    """A ranking with its relevant items in one of four patterns.

    Parameters
    ----------
    n, r : int
        The numbers of items and of relevant items.
    placement : {"best", "worst", "evenly spaced", "shifted"}
        First; last; at every n/r-th rank; or with that spacing, but from rank 1.

    Returns
    -------
    list of int
        The labels, in rank order.

    Examples
    --------
    >>> make_ranking(6, 2, "shifted")
    [1, 0, 0, 1, 0, 0]
    """
    n, r = _validate_sizes(n, r, max_n=MAX_ARRAY_LENGTH)
    validation.require_option("placement", placement, PLACEMENTS)
    spacing, remainder = divmod(n, r)
    if remainder and placement not in ("best", "worst"):
        raise ValueError(f"placement={placement!r} needs r to divide n, but n={n} and r={r}.")
    relevant_slices = {
        "best": slice(r),
        "worst": slice(n - r, n),
        "evenly spaced": slice(spacing - 1, n, spacing),
        "shifted": slice(0, n, spacing),
    }
    labels = np.zeros(n, dtype=np.int8)
    labels[relevant_slices[placement]] = 1
    return labels.tolist()


@overload
def worst_ap(n: int, r: int, *, exact: Literal[False] = False) -> float: ...
@overload
def worst_ap(n: int, r: int, *, exact: Literal[True]) -> Fraction: ...
@overload
def worst_ap(n: int, r: int, *, exact: bool) -> float | Fraction: ...
def worst_ap(n: int, r: int, *, exact: bool = False) -> float | Fraction:
    """The minimum AP of `n` items with `r` relevant: the relevant items rank last.

    Parameters
    ----------
    n, r : int
        The numbers of items and of relevant items.
    exact : bool
        Return a Fraction.

    Returns
    -------
    float or Fraction

    Examples
    --------
    >>> worst_ap(11, 3, exact=True)
    Fraction(289, 1485)
    """
    n, r = _validate_sizes(n, r, max_r=MAX_ARRAY_LENGTH)
    true_positives = np.arange(1, r + 1)
    precision = divide_arrays(true_positives, n - r + true_positives, exact=exact)
    return divide_sum(precision, r)


@overload
def expected_ap(n: int, r: int, *, exact: Literal[False] = False) -> float: ...
@overload
def expected_ap(n: int, r: int, *, exact: Literal[True]) -> Fraction: ...
@overload
def expected_ap(n: int, r: int, *, exact: bool) -> float | Fraction: ...
def expected_ap(n: int, r: int, *, exact: bool = False) -> float | Fraction:
    """The mean AP over all orders of `n` items with `r` relevant. It is above r/n unless r = n.

    Parameters
    ----------
    n, r : int
        The numbers of items and of relevant items.
    exact : bool
        Return a Fraction.

    Returns
    -------
    float or Fraction

    Examples
    --------
    >>> expected_ap(4, 1, exact=True)  # (1/1 + 1/2 + 1/3 + 1/4) / 4
    Fraction(25, 48)
    """
    n, r = _validate_sizes(n, r)
    if n == 1:
        return Fraction(1) if exact else 1.0
    harmonic_number = _compute_harmonic_number(n, exact=exact)
    return wrap_long_fraction((r - 1 + (n - r) * harmonic_number / n) / (n - 1))


def random_aps(n: int, r: int, *, draws: int = 1000, seed: int = 0) -> Array:
    """The AP of each of `draws` random rankings of `n` items with `r` relevant.

    Parameters
    ----------
    n, r : int
        The numbers of items and of relevant items.
    draws : int
        The number of random rankings.
    seed : int
        The seed of the random number generator.

    Returns
    -------
    ndarray

    Examples
    --------
    >>> sorted(set(random_aps(2, 1).tolist()))
    [0.5, 1.0]
    """
    n, r = _validate_sizes(n, r, max_r=MAX_ARRAY_LENGTH)
    cost_per_draw = n if n <= _MAX_VECTORIZED_ITEMS else max(r, _MIN_SAMPLING_COST)
    max_draws = min(MAX_ARRAY_LENGTH, MAX_RANDOM_NUMBERS // cost_per_draw)
    draws = validation.as_integer(f"draws (for n = {n:,} and r = {r:,})", draws, 1, max_draws)

    rng = validation.make_rng(seed)
    batch_size = max(1, _BATCH_RANDOM_NUMBERS // cost_per_draw)
    true_positives, aps = np.arange(1, r + 1), []
    for start in range(0, draws, batch_size):
        ranks = _draw_relevant_ranks(n, r, min(batch_size, draws - start), rng)
        aps.append((true_positives / ranks).mean(axis=1))
    return np.concatenate(aps)


def _draw_relevant_ranks(n: int, r: int, draws: int, rng: np.random.Generator) -> Array:
    """Return a row per random ranking, with the ascending ranks of its relevant items."""
    if n > _MAX_VECTORIZED_ITEMS:
        return np.sort([rng.choice(n, r, replace=False, shuffle=False) for _ in range(draws)]) + 1
    keys = rng.random((draws, n))  # the r smallest in a row mark the relevant items
    is_relevant = keys <= np.partition(keys, r - 1, axis=1)[:, [r - 1]]
    return np.flatnonzero(is_relevant).reshape(draws, r) % n + 1


def _compute_harmonic_number(n: int, *, exact: bool) -> float | Fraction:
    """Return 1/1 + 1/2 + ... + 1/n."""
    if exact:
        require_exact_term_count(n)
        return divide_sum(divide_arrays(np.ones(n, int), np.arange(1, n + 1), exact=True), 1)
    if n <= _MAX_SUMMED_HARMONIC:
        return fsum(1 / k for k in range(1, n + 1))
    correction = 1 / (2 * n) - 1 / (12 * n**2) + 1 / (120 * n**4) - 1 / (252 * n**6)
    return log(n) + np.euler_gamma + correction


def _validate_sizes(n: int, r: int, max_n: int = 10**18, max_r: int = 10**18) -> tuple[int, int]:
    n = validation.as_integer("n (the number of items)", n, 1, max_n)
    return n, validation.as_integer("r (the number of relevant items)", r, 1, min(n, max_r))
