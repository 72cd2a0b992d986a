from math import erfc, exp, log, pi, sqrt

import numpy as np
import pytest
from pytest import approx
from scipy.integrate import quad

from apteach import (
    Population,
    confusion_counts,
    population_ap,
    population_confusion,
    population_curve,
)


@pytest.mark.parametrize(
    ("groups", "ap"),
    [
        ([(0.65, 0.85)], 0.997705),
        ([(0.65, 0.85), (0.15, 0.35)], 0.795866),
        ([(0.60, 0.72)], 0.955837),
        ([(0.60, 0.72), (0.56, 0.68)], 0.943217),
        ([(0.4, 0.5, 0.1)], 0.752996),
        ([(0.3, 0.5, 0.1, 0.01)], 0.269020),
        ([(6, 8), (2, 4)], 1 - log(1.5) / 2),
    ],
)
def test_population_ap_gives_known_values(groups, ap):
    assert population_ap(*(Population(*group) for group in groups)) == approx(ap, abs=1e-6)


def integrate_ap(groups):
    def compute_precision(threshold):
        def compute_mass_above(mean, group):
            return group.size * erfc((threshold - mean) / group.sd / sqrt(2))

        tp = sum(group.prevalence * compute_mass_above(group.positive, group) for group in groups)
        fp = sum(
            (1 - group.prevalence) * compute_mass_above(group.negative, group) for group in groups
        )
        return tp / (tp + fp)

    def compute_mean_precision(group):
        def compute_integrand(z):
            return compute_precision(group.positive + z * group.sd) * exp(-z * z / 2)

        return quad(compute_integrand, -7, 7, limit=500, points=np.arange(-6, 7))[0] / sqrt(2 * pi)

    weights = [group.size * group.prevalence for group in groups]
    return np.average(list(map(compute_mean_precision, groups)), weights=weights)


def test_population_ap_agrees_with_adaptive_quadrature():
    rng = np.random.default_rng(0)
    for _ in range(120):
        groups = [
            Population(
                mean,
                mean + rng.choice([0, 0.4, rng.uniform(-0.2, 0.4)]),
                rng.choice([0.02, 0.05, 0.1, 0.3]),
                rng.choice([0.01, 0.5, 0.95]),
                rng.choice([100, 1000, 2000]),
            )
            for mean in rng.uniform(0, 0.7, rng.integers(1, 3))
        ]
        assert population_ap(*groups) == approx(integrate_ap(groups), abs=1e-5)
        curve = population_curve(*groups)
        assert -np.trapezoid(curve.precision, curve.recall) == approx(
            population_ap(*groups), abs=5e-3
        )


def test_confusion_agrees_with_a_large_sample():
    population = Population(0.4, 0.6, 0.1, 0.3)
    proportions = np.array(confusion_counts(*population.sample(200_000), 0.45)) / 200_000
    assert population_confusion(population, threshold=0.45) == approx(tuple(proportions), abs=0.004)


@pytest.mark.parametrize("field", [{"sd": 0}, {"prevalence": 1}, {"size": -1}, {"sd": np.nan}])
def test_population_rejects_invalid_fields(field):
    with pytest.raises(ValueError, match="must be"):
        Population(0, 1, **field)
