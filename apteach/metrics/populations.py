"""AP of infinite populations with normally distributed scores, free of sampling noise."""

from dataclasses import dataclass
from math import isfinite

import numpy as np

from apteach.metrics.curves import Confusion, Curve
from apteach.metrics.validation import Array, as_integer, make_rng

# The integration range is split at these z-scores of every normal component. Each subinterval is
# then narrow for any component that has mass in it, so a 5-point Gauss-Legendre rule suffices.
_BREAKPOINT_Z_SCORES = np.arange(-6, 6.1, 1.5)
_QUADRATURE_NODES, _QUADRATURE_WEIGHTS = np.polynomial.legendre.leggauss(5)
_NEGATIVES, _POSITIVES = slice(0, None, 2), slice(1, None, 2)  # components alternate


@dataclass(frozen=True)
class Population:
    """A group whose negatives and positives have normal scores around these two means.

    Parameters
    ----------
    negative, positive : float
        The mean scores of the irrelevant and of the relevant items.
    sd : float
        The standard deviation of both.
    prevalence : float
        The proportion of relevant items.
    size : float
        Its weight when it is pooled with others.

    Examples
    --------
    >>> labels, scores = Population(0.65, 0.85).sample(100, seed=0)
    """

    negative: float
    positive: float
    sd: float = 0.05
    prevalence: float = 0.5
    size: float = 1

    def __post_init__(self) -> None:
        if not all(map(isfinite, vars(self).values())):
            raise ValueError(f"Every field must be a finite number: {self}.")
        if self.sd <= 0 or self.size <= 0 or not 0 < self.prevalence < 1:
            raise ValueError(f"sd and size must be above 0, and prevalence inside (0, 1): {self}.")

    def compute_densities(self, scores: Array) -> Array:
        """Return the negatives' and the positives' densities, each scaled by its weight."""
        mean, sd, weight = _get_components((self,))
        return weight * _compute_normal_density(scores, mean, sd)

    def sample(self, n: int, *, seed: int = 0) -> tuple[Array, Array]:
        """Labels and scores of `n` items drawn at random."""
        n = as_integer("n", n, 0, 10**8)
        rng = make_rng(seed)
        is_relevant = rng.random(n) < self.prevalence
        means = np.where(is_relevant, self.positive, self.negative)
        return is_relevant.astype(int), rng.normal(means, self.sd)


def make_day_and_night(
    model: int, separation: float, shift: float
) -> tuple[Population, Population]:
    """Return the groups of `model` 1 or 2. Night is day with `shift` added to every score."""
    day_mean = {1: 0.65, 2: 0.60}[model]  # of the negatives
    night_mean = day_mean + shift
    return Population(day_mean, day_mean + separation), Population(
        night_mean, night_mean + separation
    )


def population_ap(*groups: Population) -> float:
    """The AP of one population, or of several pooled.

    Parameters
    ----------
    *groups : Population
        One, or several to pool.

    Returns
    -------
    float

    Examples
    --------
    >>> round(population_ap(Population(0.65, 0.85), Population(0.15, 0.35)), 3)
    0.796
    """
    return float(compute_population_aps([groups])[0])


def compute_population_aps(pools: list[tuple[Population, ...]]) -> Array:
    """`population_ap` of many pools at once. Every pool must have the same number of groups."""
    # Each has the shape (component, pool, 1).
    mean, sd, weight = np.stack([_get_components(pool) for pool in pools], axis=2)
    breakpoints = np.sort(np.hstack(mean + sd * _BREAKPOINT_Z_SCORES))
    half_widths = np.diff(breakpoints)[..., None] / 2
    nodes = breakpoints[:, :-1, None] + half_widths * (1 + _QUADRATURE_NODES)
    thresholds = nodes.reshape(len(pools), -1)
    node_weights = (half_widths * _QUADRATURE_WEIGHTS).reshape(len(pools), -1)

    # AP is the mean precision, weighted by the density of the positives' scores.
    fp, tp = _compute_mass_above(thresholds, mean, sd, weight)
    densities = _compute_normal_density(thresholds, mean[_POSITIVES], sd[_POSITIVES])
    positive_density = (weight[_POSITIVES] * densities).sum(axis=0)
    return np.average(tp / (tp + fp), weights=node_weights * positive_density, axis=1)


def population_curve(*groups: Population) -> Curve:
    """The PR curve of one population, or of several pooled.

    Parameters
    ----------
    *groups : Population
        One, or several to pool.

    Returns
    -------
    Curve
        `precision`, `recall` and `thresholds`, in scikit-learn's order.

    Examples
    --------
    >>> print(population_curve(Population(0.4, 0.6)).precision[0].round(3))  # the prevalence
    0.5
    """
    mean, sd, weight = _get_components(groups)
    thresholds = np.sort((mean + sd * np.linspace(-4.5, 4.5, 46)).ravel())
    fp, tp = _compute_mass_above(thresholds, mean, sd, weight)
    precision, recall = tp / (tp + fp), tp / weight[_POSITIVES].sum()
    return Curve(np.append(precision, precision[-1]), np.append(recall, 0), thresholds)


def population_confusion(*groups: Population, threshold: float) -> Confusion:
    """The proportions of all items that are TP, FP, FN and TN at a threshold.

    Parameters
    ----------
    *groups : Population
        One, or several to pool.
    threshold : float
        The lowest score that is predicted positive.

    Returns
    -------
    Confusion

    Examples
    --------
    >>> population_confusion(Population(0.4, 0.6), threshold=0.6).recall
    0.5
    """
    mean, sd, weight = _get_components(groups)
    weight /= weight.sum()
    fp, tp = _compute_mass_above(np.array([threshold]), mean, sd, weight)
    tn, fn = _compute_mass_above(-np.array([threshold], float), -mean, sd, weight)
    return Confusion(*(proportion.item() for proportion in (tp, fp, fn, tn)))


def _get_components(groups: tuple[Population, ...]) -> Array:
    """Return the means, standard deviations and weights of the normal mixture, each as a column."""
    if not groups or not all(isinstance(group, Population) for group in groups):
        types = [type(group).__name__ for group in groups]
        raise ValueError(
            f"groups must be one or more Population objects, but has the types {types}. "
            "Pass each as a separate argument."
        )
    components = []
    for group in groups:
        components.append((group.negative, group.sd, group.size * (1 - group.prevalence)))
        components.append((group.positive, group.sd, group.size * group.prevalence))
    return np.array(components, dtype=float).T[..., None]


def _compute_mass_above(
    thresholds: Array, mean: Array, sd: Array, weight: Array
) -> tuple[Array, Array]:
    """Return the weight of the negatives, and of the positives, above each threshold."""
    from scipy.special import ndtr  # imported here to save memory in lessons that never call this

    mass = weight * ndtr((mean - thresholds) / sd)
    return mass[_NEGATIVES].sum(axis=0), mass[_POSITIVES].sum(axis=0)


def _compute_normal_density(scores: Array, mean: Array, sd: Array) -> Array:
    return np.exp(-0.5 * ((scores - mean) / sd) ** 2) / (sd * np.sqrt(2 * np.pi))
