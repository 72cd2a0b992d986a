"""Seeded simulations with known population values. `python -m tools.coverage` runs longer ones."""

import re
from math import isnan

import numpy as np
import pytest
from pytest import approx
from scipy.stats import binomtest, permutation_test
from sklearn.metrics import average_precision_score

import apteach
from apteach import bootstrap, reversal_share
from tools import coverage

PENGUINS = apteach.penguins()
TWO_SPECIES = PENGUINS[PENGUINS.species != "Adelie"]
TWO_MODEL_INPUTS = (
    TWO_SPECIES.sex == "male",
    TWO_SPECIES.bill_depth_mm,
    TWO_SPECIES.bill_length_mm,
    TWO_SPECIES.species,
)
SIMULATION_SIZE = {"trial_count": 100, "n_resamples": 60}


@pytest.mark.parametrize("relevant_count", [3, 10, 100, 1000])
@pytest.mark.parametrize("ap", [coverage.CHANCE, 0.7, 0.999])
def test_ap_interval_covers_the_population_ap(relevant_count, ap):
    assert coverage.measure_ap_coverage(relevant_count, 0.3, ap, **SIMULATION_SIZE) >= 0.9


@pytest.mark.parametrize(
    ("group_count", "relevant_count", "ap", "shift"),
    [(20, 10, 0.6, 0), (10, 3, coverage.CHANCE, 0), (2, 3, 0.999, 3), (3, 100, 0.7, 1)],
)
def test_group_pooled_and_gap_intervals_cover_the_population_values(
    group_count, relevant_count, ap, shift
):
    assert (
        min(
            coverage.measure_group_coverage(
                group_count, relevant_count, 0.3, ap, shift, trial_count=50, n_resamples=40
            )
        )
        >= 0.9
    )


@pytest.mark.parametrize("group_count", [2, 30])
def test_gap_test_holds_its_level_on_identical_groups(group_count):
    # The p-value has 39 permutations, however few the resamples.
    assert (
        coverage.measure_gap_rejection_rate(
            group_count, 10, shift=0, trial_count=200, n_resamples=1
        )
        <= 0.08
    )


def test_gap_test_detects_shifted_groups():
    assert (
        coverage.measure_gap_rejection_rate(2, 100, shift=2, trial_count=20, n_resamples=100) >= 0.9
    )


def test_gap_of_twenty_identical_groups_is_not_significant():
    rng = np.random.default_rng(0)
    labels = rng.random(2000) < 0.3
    result = bootstrap(labels, rng.normal(labels, 1), np.arange(2000) % 20, n_resamples=200)
    assert result.gap.low < 0 < result.gap.estimate
    assert result.p_value > 0.05 and "may be sampling noise" in result.sentence


def test_gap_from_unequal_prevalence_is_attributed_to_prevalence():
    rng, groups = np.random.default_rng(1), np.arange(2000) // 1000
    labels = rng.random(2000) < np.where(groups, 0.05, 0.5)
    result = bootstrap(labels, rng.normal(labels), groups, n_resamples=200)
    populations = [apteach.Population(0, 1, 1, prevalence) for prevalence in (0.5, 0.05)]
    mean_ap = np.average(list(map(apteach.population_ap, populations)), weights=[0.5, 0.05])
    assert result.expected_gap == approx(mean_ap - apteach.population_ap(*populations), abs=0.02)
    assert result.p_value > 0.05 and "luck" not in result.sentence
    assert re.search(rf"Prevalence and small samples \D+{result.expected_gap:.4f}", result.sentence)


@pytest.mark.parametrize(
    ("ranking", "pattern"),
    [
        ("D+ " * 9 + "D- " * 9 + "N+ " * 9 + "N- " * 9, "of it, which leaves .* They do"),
        ("D+ D- N+ N-", "of it, which leaves .* the part left may be sampling noise"),
        (
            "D- D+ D+ N- N+",
            r"is -0.0333, so pooling raises AP.* would give .* not show that \S+ \S+$",
        ),
        ("D+ N+ N- D- D+ N+ D- N-", r"gap is 0.0\d+\. .* would give .* not show that \S+ \S+$"),
    ],
)
def test_sentence_splits_the_gap_only_if_it_exceeds_the_expected_gap(ranking, pattern):
    result = bootstrap(*apteach.read_ranking(ranking))
    assert re.search(pattern, result.sentence) and "permutation test" in result.sentence
    gap, *parts, _ = map(float, re.findall(r"-?\d\.\d+", result.sentence))
    assert parts[0] == approx(result.expected_gap, abs=5e-5)
    assert (
        sum(parts) == approx(gap) if result.gap.estimate > result.expected_gap else len(parts) == 1
    )


def test_p_value_agrees_with_all_permutations_enumerated():
    def compute_mean_ap(day_negatives, night_negatives):
        day_ap = average_precision_score([1, 0, 0], [9, *day_negatives])
        night_ap = average_precision_score([1, 0, 0], [4, *night_negatives])
        return (day_ap + night_ap) / 2

    # The relevant items score 9 and 4. Swapping them too only renames the groups.
    enumeration = permutation_test(
        ([8, 6], [3, 1]), compute_mean_ap, alternative="greater", vectorized=False
    )
    result = bootstrap([1, 0, 0] * 2, [9, 8, 6, 4, 3, 1], list("dddnnn"), n_resamples=5000)
    assert result.p_value == approx(enumeration.pvalue, abs=0.02) and enumeration.pvalue == approx(
        1 / 6
    )
    expected_gap = enumeration.null_distribution.mean() - result.pooled.estimate
    assert result.expected_gap == approx(expected_gap, abs=0.01)


def test_ap_interval_covers_the_percentile_and_binomial_intervals():
    assert bootstrap([1] * 5 + [0] * 5, range(10, 0, -1)).pooled[1:] == approx(
        binomtest(5, 5).proportion_ci()
    )
    # Three irrelevant items on top: how many a resample draws matters more than R suggests.
    labels, rng = np.repeat([0, 1], [3, 300]), np.random.default_rng(0)
    resamples = rng.integers(303, size=(1000, 303))
    aps = [apteach.average_precision(labels[indices], -indices) for indices in resamples]
    result = bootstrap(labels, -np.arange(303)).pooled
    assert result[1:] == approx(np.quantile(aps, [0.025, 0.975]), abs=0.008)


def test_bootstrap_is_seeded_and_groups_are_optional():
    inputs = PENGUINS.sex == "male", PENGUINS.body_mass_g, PENGUINS.species
    result, ungrouped = bootstrap(*inputs), bootstrap(*inputs[:2])
    assert result == bootstrap(*inputs) != bootstrap(*inputs, seed=1)
    assert result.p_value < 0.01 and result.gap.low > 0 and "They do" in result.sentence
    assert result.gap.estimate == approx(apteach.by_group(*inputs).gap)
    assert (ungrouped.groups, ungrouped.gap, ungrouped.p_value, ungrouped.expected_gap) == (
        {},
        None,
        None,
        None,
    )
    assert ungrouped.pooled == approx(result.pooled, abs=0.01) and "gap" not in repr(ungrouped)


def test_bootstrap_handles_groups_with_one_relevant_item_or_none():
    for n_resamples in (1, 2, 50):
        result = bootstrap([1, 0, 0, 0], [4, 3, 2, 1], list("aabb"), n_resamples=n_resamples)
        assert result.groups["a"] == approx((1, 0.025, 1)) and isnan(result.groups["b"].low)
        assert result.gap.low < 0 < result.gap.high


def test_reversal_share_is_symmetric_and_0_for_equal_models():
    labels, depth, length, species = TWO_MODEL_INPUTS
    assert reversal_share(*TWO_MODEL_INPUTS) == approx(0.74, abs=0.04)
    assert reversal_share(labels, length, depth, species) == reversal_share(*TWO_MODEL_INPUTS)
    assert reversal_share(labels, depth, depth, species, n_resamples=50) == 0
