"""Simulate coverage, type I error rate and power: `python -m tools.coverage`."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtr, ndtri
from scipy.stats import permutation_test, rankdata

from apteach import Population, bootstrap, bootstrap_difference, population_ap
from apteach.metrics.differences import Difference, DifferenceRow
from apteach.metrics.resampling import SIGNIFICANCE_LEVEL, Interval, Intervals
from apteach.metrics.validation import Array

CHANCE = 0  # stands for the AP of uninformative scores, which is the prevalence


class Scorer(NamedTuple):
    """A model with this population AP. Its negatives' scores are standard normal."""

    ap: float
    level_count: int | None = None  # the scores are binned into this many distinct values
    positive_sd: float = 1

    def find_positive_mean(self, prevalence: float) -> float:
        if self.ap <= prevalence:
            return 0
        return brentq(lambda mean: self.compute_ap(mean, prevalence) - self.ap, -5, 20)

    def compute_ap(self, positive_mean: float, prevalence: float) -> float:
        if self.level_count is None:
            thresholds = positive_mean + self.positive_sd * ndtri(np.linspace(0, 1, 20_001)[:-1])
        else:
            thresholds = np.append(-np.inf, self._get_bin_edges(positive_mean))
        recall = ndtr((positive_mean - thresholds) / self.positive_sd)
        precision = 1 / (1 + (1 / prevalence - 1) * ndtr(-thresholds) / recall)
        return float(-np.diff(recall, append=0) @ precision)

    def make_scores(self, positive_mean: float, labels: Array, noise: Array) -> Array:
        scores = np.where(labels, positive_mean + self.positive_sd * noise, noise)
        if self.level_count is None:
            return scores
        return np.digitize(scores, self._get_bin_edges(positive_mean))

    def _get_bin_edges(self, positive_mean: float) -> Array:
        assert self.level_count is not None
        return positive_mean / 2 + np.linspace(-2, 2, self.level_count + 1)[1:-1]


type Scorers = tuple[Scorer, Scorer]


class Study(NamedTuple):
    title: str
    measure: Callable[..., float | Sequence[float]]
    cases: Sequence[tuple[object, ...]]  # the positional arguments of `measure`


def measure_ap_coverage(
    relevant_count: int, prevalence: float, ap: float, trial_count: int, n_resamples: int
) -> float:
    population, outcomes = _make_population(prevalence, ap), []
    for labels, noise, _ in _generate_samples(relevant_count, prevalence, trial_count):
        result = bootstrap(labels, noise + population.positive * labels, n_resamples=n_resamples)
        outcomes.append(_covers(result.pooled, population_ap(population)))
    return float(np.mean(outcomes))


def measure_difference(
    relevant_count: int,
    prevalence: float,
    scorers: Scorers,
    correlation: float,
    trial_count: int,
    n_resamples: int,
) -> tuple[float, float]:
    """The coverage, and the rejection rate: the power, or for equal APs the type I error."""
    true_value, outcomes = _get_true_difference(scorers, prevalence), []
    for trial, sample in enumerate(
        _generate_paired_samples(relevant_count, prevalence, scorers, correlation, trial_count)
    ):
        result = bootstrap_difference(*sample, n_resamples=n_resamples, seed=trial)
        outcomes.append((_covers(result, true_value), result.p_value < SIGNIFICANCE_LEVEL))
    coverage, rejection_rate = np.mean(outcomes, axis=0).tolist()
    return coverage, rejection_rate


def measure_power_loss(
    relevant_count: int,
    prevalence: float,
    scorers: Scorers,
    correlation: float,
    trial_count: int,
    n_resamples: int,
) -> list[float]:
    """The coverage, and the power lost to SciPy's paired permutation test of ranks and of scores.

    Model 1 must be the better one: only a rejection in its favor counts.
    """
    true_value, outcomes = _get_true_difference(scorers, prevalence), []
    samples = _generate_paired_samples(
        relevant_count, prevalence, scorers, correlation, trial_count
    )
    for trial, (labels, first, second) in enumerate(samples):
        result = bootstrap_difference(labels, first, second, n_resamples=n_resamples, seed=trial)
        outcome = [int(_covers(result, true_value))]
        for scores in [rankdata(first), rankdata(second)], [first, second]:
            p_value = _run_permutation_test(labels, scores, n_resamples, seed=trial)
            outcome.append(
                int(p_value < SIGNIFICANCE_LEVEL and result.estimate > 0) - int(result.low > 0)
            )
        outcomes.append(outcome)
    return np.mean(outcomes, axis=0).tolist()


def measure_grouped_difference(
    group_count: int, relevant_count: int, shift: float, trial_count: int, n_resamples: int
) -> list[float]:
    """The coverage for a group and pooled, with every second group shifted by model 1 alone.

    The models are equally good within a group, so a group's type I error rate is 1 - coverage.
    """
    population, outcomes = Population(0, 1.5, 1, 0.3), []
    means = shift * (np.arange(group_count) % 2)
    shifted_populations = [
        Population(mean, mean + population.positive, 1, population.prevalence) for mean in means
    ]
    true_value = population_ap(*shifted_populations) - population_ap(population)
    for trial, (labels, *noises) in enumerate(
        _generate_samples(relevant_count * group_count, population.prevalence, trial_count)
    ):
        groups = np.arange(len(labels)) % group_count
        first, second = (noise + population.positive * labels for noise in noises)
        result = bootstrap_difference(
            labels, first + means[groups], second, groups, n_resamples=n_resamples, seed=trial
        )
        group_outcomes = [
            _covers(row, 0) for row in result.groups.values() if not np.isnan(row.estimate)
        ]
        outcomes.append([float(np.mean(group_outcomes)), _covers(result, true_value)])
    return np.mean(outcomes, axis=0).tolist()


def measure_group_coverage(
    group_count: int,
    relevant_count: int,
    prevalence: float,
    ap: float,
    shift: float,
    trial_count: int,
    n_resamples: int,
) -> list[float]:
    """The coverage for a group's AP, the pooled AP and the gap. Every second group is shifted."""
    population, outcomes = _make_population(prevalence, ap), []
    negative_means = (shift * (group % 2) for group in range(group_count))
    populations = [
        Population(mean, mean + population.positive, 1, prevalence) for mean in negative_means
    ]
    group_ap, pooled_ap = population_ap(population), population_ap(*populations)
    for result in _iterate_grouped_results(
        group_count, relevant_count, population, shift, trial_count, n_resamples
    ):
        assert result.gap is not None
        group_outcomes = [
            _covers(group, group_ap) for group in result.groups.values() if group.estimate > 0
        ]
        outcomes.append(
            [
                float(np.mean(group_outcomes)),
                _covers(result.pooled, pooled_ap),
                _covers(result.gap, group_ap - pooled_ap),
            ]
        )
    return np.mean(outcomes, axis=0).tolist()


def measure_gap_rejection_rate(
    group_count: int, relevant_count: int, shift: float, trial_count: int, n_resamples: int
) -> float:
    """The rate at which the pooling gap is significant: the type I error rate if `shift` is 0."""
    results = _iterate_grouped_results(
        group_count, relevant_count, Population(0, 1, 1, 0.3), shift, trial_count, n_resamples
    )
    p_values = np.array([result.p_value for result in results])
    return float(np.mean(p_values < SIGNIFICANCE_LEVEL))


def _iterate_grouped_results(
    group_count: int,
    relevant_count: int,
    population: Population,
    shift: float,
    trial_count: int,
    n_resamples: int,
) -> Iterator[Intervals]:
    for trial, (labels, noise, _) in enumerate(
        _generate_samples(relevant_count * group_count, population.prevalence, trial_count)
    ):
        groups = np.arange(len(labels)) % group_count
        scores = noise + population.positive * labels + shift * (groups % 2)
        yield bootstrap(labels, scores, groups, n_resamples=n_resamples, seed=trial)


def _get_true_difference(scorers: Scorers, prevalence: float) -> float:
    return max(scorers[0].ap, prevalence) - max(scorers[1].ap, prevalence)


def _generate_paired_samples(
    relevant_count: int, prevalence: float, scorers: Scorers, correlation: float, trial_count: int
) -> Iterator[tuple[Array, Array, Array]]:
    """Labels and both models' scores. `correlation` is that of the scores within a class."""
    first, second = scorers
    first_mean, second_mean = (scorer.find_positive_mean(prevalence) for scorer in scorers)
    for labels, noise, other_noise in _generate_samples(relevant_count, prevalence, trial_count):
        correlated_noise = correlation * noise + (1 - correlation**2) ** 0.5 * other_noise
        yield (
            labels,
            first.make_scores(first_mean, labels, noise),
            second.make_scores(second_mean, labels, correlated_noise),
        )


def _run_permutation_test(labels: Array, scores: list[Array], n_resamples: int, seed: int) -> float:
    """The p-value of a paired permutation test that shares no code with apteach."""

    def compute_ap(scores: Array) -> Array:
        predicted_positives = rankdata(-scores, "max", axis=-1)[..., labels]
        true_positives = rankdata(-scores[..., labels], "max", axis=-1)
        return np.mean(true_positives / predicted_positives, axis=-1)

    return permutation_test(
        scores,
        lambda first, second, axis: abs(compute_ap(first) - compute_ap(second)),
        permutation_type="samples",
        alternative="greater",
        n_resamples=n_resamples,
        rng=seed,
    ).pvalue


def _make_population(prevalence: float, ap: float) -> Population:
    def compute_ap_error(mean: float) -> float:
        return population_ap(Population(0, mean, 1, prevalence)) - ap

    return Population(0, brentq(compute_ap_error, 0, 12) if ap > prevalence else 0, 1, prevalence)


def _generate_samples(
    relevant_count: int, prevalence: float, trial_count: int
) -> Iterator[tuple[Array, Array, Array]]:
    """Labels with `relevant_count` relevant on average (at least one), and two noise vectors."""
    rng = np.random.default_rng([relevant_count, round(100 * prevalence)])
    item_count = round(relevant_count / prevalence)
    for _ in range(trial_count):
        while not (labels := rng.random(item_count) < prevalence).any():
            pass
        yield labels, rng.normal(size=item_count), rng.normal(size=item_count)


def _covers(interval: Interval | Difference | DifferenceRow, true_value: float) -> bool:
    return interval.low <= true_value <= interval.high


def _make_cases(scorer_pairs: list[Scorers]) -> list[tuple[int, float, Scorers, float]]:
    sizes = (3, 0.1), (3, 0.3), (10, 0.3), (40, 0.5), (100, 0.5)  # R and prevalence
    return [
        (*size, pair, correlation)
        for size, pair, correlation in product(sizes, scorer_pairs, (0, 0.9))
    ]


def _make_pairs(
    aps: list[tuple[float, float]], level_counts: list[tuple[int | None, int | None]]
) -> list[Scorers]:
    return [
        (Scorer(ap_1, levels_1), Scorer(ap_2, levels_2))
        for (ap_1, ap_2), (levels_1, levels_2) in product(aps, level_counts)
    ]


def _iterate_difference_studies() -> Iterator[Study]:
    equal_aps = [(CHANCE, CHANCE), (0.7, 0.7), (0.98, 0.98)]
    unequal_aps = [(0.8, 0.6), (0.992, 0.968), (0.999, CHANCE)]
    level_counts_by_name: dict[str, list[tuple[int | None, int | None]]] = {
        "no ties": [(None, None)],
        "5 levels each": [(5, 5)],
        "0/1 against 10 levels or no ties": [(2, 10), (None, 2)],
    }
    for name, level_counts in level_counts_by_name.items():
        equal_cases, unequal_cases = (
            _make_cases(_make_pairs(aps, level_counts)) for aps in (equal_aps, unequal_aps)
        )
        yield Study(
            f"Equal APs, {name}: coverage and type I error rate", measure_difference, equal_cases
        )
        yield Study(
            f"Unequal APs, {name}: coverage, power lost (ranks, scores)",
            measure_power_loss,
            unequal_cases,
        )
    for sds in (1, 1.5), (0.5, 2):
        pairs = [(Scorer(ap, None, sds[0]), Scorer(ap, None, sds[1])) for ap in (0.7, 0.9)]
        title = f"Equal APs, positives' SDs {sds}: coverage and type I error rate"
        yield Study(title, measure_difference, _make_cases(pairs))
    cases = list(product((2, 5), (3, 30), (0, 2)))
    yield Study("A difference in a group and pooled: coverage", measure_grouped_difference, cases)


def _iterate_ap_studies() -> Iterator[Study]:
    sizes, prevalences = (3, 10, 30, 100, 1000), (0.1, 0.5)
    ap_cases = list(product(sizes, prevalences, (CHANCE, 0.6, 0.9, 0.99, 0.999)))
    group_cases = [
        (group_count, relevant_count, 0.3, ap, shift)
        for group_count, relevant_count in [*product((2, 20), (3, 30)), (2, 1000)]
        for ap, shift in product((CHANCE, 0.7, 0.999), (0, 2))
    ]
    yield Study("One AP: coverage", measure_ap_coverage, ap_cases)
    yield Study(
        "A group's AP, the pooled AP and the gap: coverage", measure_group_coverage, group_cases
    )
    yield Study(
        "No gap: type I error rate",
        measure_gap_rejection_rate,
        list(product((2, 5, 10, 30), (3, 30), (0,))),
    )


def main() -> None:
    for title, measure, cases in (*_iterate_ap_studies(), *_iterate_difference_studies()):
        results = np.array([measure(*case, trial_count=400, n_resamples=200) for case in cases])
        low, median, high = np.quantile(results, [0, 0.5, 1], axis=0).round(3)
        print(f"{title}. {len(cases)} cases, from {low} to {high}, median {median}", flush=True)


if __name__ == "__main__":
    main()
