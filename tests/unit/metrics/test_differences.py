"""`bootstrap_difference`, on seeded simulations. `python -m tools.coverage` runs longer ones."""

from decimal import Decimal
from math import inf, isnan

import numpy as np
import pytest
from pytest import approx
from scipy.stats import permutation_test, rankdata
from sklearn.metrics import average_precision_score

import apteach
from apteach import bootstrap_difference
from tests.support.reference import compute_reference_ap, generate_random_cases
from tools import coverage
from tools.coverage import CHANCE, Scorer

pytestmark = pytest.mark.filterwarnings("error")

PENGUINS = apteach.penguins().query("species != 'Adelie'")
TWO_MODEL_INPUTS = (
    PENGUINS.sex == "male",
    PENGUINS.bill_depth_mm,
    PENGUINS.bill_length_mm,
    PENGUINS.species,
)


def get_fields(result):
    return result.estimate, result.low, result.high, result.p_value


@pytest.mark.parametrize("level_count", [None, 2, 5])
def test_simulated_scorer_has_the_stated_ap(level_count):
    rng, scorer = np.random.default_rng(0), Scorer(0.7, level_count, positive_sd=1.5)
    labels, noise = rng.random(100_000) < 0.3, rng.normal(size=100_000)
    scores = scorer.make_scores(scorer.find_positive_mean(0.3), labels, noise)
    assert average_precision_score(labels, scores) == approx(0.7, abs=0.01)


@pytest.mark.parametrize("relevant_count", [3, 30])
@pytest.mark.parametrize(
    "scorers",
    [
        (Scorer(0.999), Scorer(0.95)),
        (Scorer(0.999), Scorer(CHANCE)),
        (Scorer(0.7, 5), Scorer(0.6, 5)),
        (Scorer(0.8), Scorer(0.6, 2)),
    ],
)
def test_interval_covers_the_true_difference(relevant_count, scorers):
    assert (
        coverage.measure_difference(
            relevant_count, 0.3, scorers, 0.9, trial_count=100, n_resamples=60
        )[0]
        >= 0.9
    )


@pytest.mark.parametrize(
    "scorers",
    [
        (Scorer(0.7), Scorer(0.7)),
        (Scorer(0.7, 5), Scorer(0.7, 5)),
        (Scorer(0.7), Scorer(0.7, 2)),
        (Scorer(0.98), Scorer(0.98, 2)),  # the 0/1 model is often perfect in the sample
        (Scorer(0.98, 2), Scorer(0.98, 10)),
        (Scorer(0.9), Scorer(0.9, positive_sd=1.5)),
    ],
)
def test_type_1_error_rate_is_near_the_significance_level(scorers):
    assert (
        coverage.measure_difference(40, 0.5, scorers, 0.5, trial_count=150, n_resamples=40)[1]
        <= 0.07
    )


def test_small_difference_at_high_ap_is_detected():
    scorers = Scorer(0.992), Scorer(0.968)
    assert (
        coverage.measure_difference(100, 0.5, scorers, 0.9, trial_count=40, n_resamples=200)[1]
        > 0.9
    )


@pytest.mark.parametrize("level_counts", [(None, None), (5, 5), (None, 2)])
def test_power_is_close_to_that_of_a_permutation_test(level_counts):
    scorers = tuple(map(Scorer, (0.85, 0.7), level_counts, strict=True))
    assert (
        coverage.measure_power_loss(25, 0.5, scorers, 0.5, trial_count=60, n_resamples=100)[1]
        <= 0.1
    )


def test_group_and_pooled_intervals_cover_the_true_differences():
    assert (
        min(coverage.measure_grouped_difference(2, 10, 2, trial_count=100, n_resamples=60)) >= 0.9
    )


def test_p_value_agrees_with_all_permutations_enumerated():
    labels = [1, 1, 1, 0, 0, 0]
    first, second = [6, 5, 4, 3, 2, 2], [0.1, 0.1, 0.4, 0.8, 0.3, 0.5]
    expected = permutation_test(
        (rankdata(first), rankdata(second)),
        lambda first_ranks, second_ranks: float(
            abs(
                compute_reference_ap(labels, list(first_ranks))
                - compute_reference_ap(labels, list(second_ranks))
            )
        ),
        permutation_type="samples",
        alternative="greater",
    ).pvalue
    result = bootstrap_difference(labels, first, second, n_resamples=20_000)
    assert result.p_value == approx(expected, abs=0.01)


def test_estimate_is_exact_with_ties():
    rng = np.random.default_rng(0)
    for labels, scores in generate_random_cases(100, length_limit=10):
        other_scores = rng.integers(2, size=len(labels)).tolist()
        result = bootstrap_difference(labels, scores, other_scores, n_resamples=1)
        assert result.estimate == approx(
            compute_reference_ap(labels, scores) - compute_reference_ap(labels, other_scores)
        )


@pytest.mark.parametrize("decimals", [0, 12])
def test_two_scorings_with_the_same_order_have_zero_width(decimals):
    rng, labels = np.random.default_rng(0), np.arange(200) % 2
    scores = rng.normal(4 * labels).round(decimals)
    result = bootstrap_difference(labels, scores, np.exp(scores), np.arange(200) // 70)
    assert {get_fields(row) for row in (result, *result.groups.values())} == {(0, 0, 0, 1)}


def test_only_the_order_of_each_models_scores_matters():
    labels, first = [1, 0, 1, 1, 0, 0], [5, 5, 4, 3, 1, 1]
    expected = bootstrap_difference(labels, first, [0, 1, 1, 0, 0, 1])
    for equivalent in (
        [inf, inf, 1e308, -0.0, -inf, -inf],
        [10**30 + score for score in first],
        [Decimal(score) / 10 for score in first],
    ):
        assert bootstrap_difference(labels, equivalent, np.bool([0, 1, 1, 0, 0, 1])) == expected


@pytest.mark.parametrize("n_resamples", [1, 40, 59, 200])
def test_interval_p_value_and_sentence_agree_as_printed(n_resamples):
    rng, conclusions = np.random.default_rng(n_resamples), set()
    for shift in np.linspace(-2, 2, 80):
        labels = np.arange(rng.integers(2, 60)) % 3 == 0
        scores = rng.normal([labels * (2 + shift), labels * (2 - shift)])
        scores = [rng.choice([model, model.round(), model > 1]) for model in scores]
        result = bootstrap_difference(labels, *scores, n_resamples=n_resamples)
        estimate, low, high, p_value = map(float, repr(result).splitlines()[1].split()[-4:])
        conclusion = "1 is better" if low > 0 else "2 is better" if high < 0 else "includes 0"
        assert -1 <= low <= estimate <= high <= 1 and 0 < p_value <= 1
        assert conclusion in result.sentence and (p_value >= 0.05) == (conclusion == "includes 0")
        conclusions.add(conclusion)
    assert len(conclusions) == 3


def test_swapping_the_models_negates_the_difference():
    labels, depth, length, _ = TWO_MODEL_INPUTS
    result = bootstrap_difference(labels, length, depth)
    assert result.estimate == approx(0.8721 - 0.7470, abs=1e-4) and result.groups == {}
    expected = -result.estimate, -result.high, -result.low, result.p_value
    assert get_fields(bootstrap_difference(labels, depth, length)) == approx(expected)
    assert bootstrap_difference(labels, length, depth, seed=1) != result


def test_each_row_equals_a_call_on_its_own_items():
    result = bootstrap_difference(*TWO_MODEL_INPUTS, n_resamples=100)
    assert get_fields(result) == get_fields(
        bootstrap_difference(*TWO_MODEL_INPUTS[:3], n_resamples=100)
    )
    assert list(result.groups) == ["Chinstrap", "Gentoo"]
    for name, row in result.groups.items():
        columns = (column[PENGUINS.species == name] for column in TWO_MODEL_INPUTS[:3])
        assert row == get_fields(bootstrap_difference(*columns, n_resamples=100))


def test_sentence_states_the_conclusion_for_each_group():
    labels = np.tile([1, 0], 80)
    groups = np.repeat(["<a>", "b", "c", "d"], 40)
    first = np.where(groups == "b", 1 - labels, labels)
    second = np.where(np.isin(groups, ["<a>", "d"]), 1 - labels, labels)
    result = bootstrap_difference(labels, first, second, groups, names=("old", "new"))
    assert (
        "In groups <a> and d, old is better. In group b, new is better. "
        "In group c, the interval includes 0. Each group is a separate test"
    ) in result.sentence
    assert "<a>" not in result._repr_html_()
    result = bootstrap_difference(labels, labels, 1 - labels, np.arange(160) // 20)
    assert "In 8 groups, model 1 is better. Each" in result.sentence


def test_group_with_no_relevant_item_is_undefined():
    result = bootstrap_difference([1, 0, 0, 0], [4, 3, 2, 1], [1, 2, 3, 4], list("aabb"))
    assert all(map(isnan, result.groups["b"])) and repr(result).count("undefined") == 4
    assert (result.estimate, result.groups["a"].estimate) == (0.75, 0.5)
    assert "No group's interval excludes 0" in result.sentence


def test_one_group_repeats_the_pooled_result():
    result = bootstrap_difference(*TWO_MODEL_INPUTS[:3], ["all"] * len(PENGUINS))
    assert result.groups == {"all": get_fields(result)}
    assert result.sentence == "The confidence interval lies below 0: model 2 is better."


@pytest.mark.parametrize("function", [bootstrap_difference, apteach.compare_models])
@pytest.mark.parametrize("names", [("a", "a"), ("a",), ("a", "b", "a"), "ab", (1, "1"), None])
def test_names_must_be_two_different_names(function, names):
    with pytest.raises(ValueError, match="names must be two different names"):
        function(*TWO_MODEL_INPUTS, names=names)


@pytest.mark.parametrize("n_resamples", [0, -1, 2.5, "many"])
def test_n_resamples_must_be_a_positive_integer(n_resamples):
    with pytest.raises(ValueError, match="n_resamples"):
        bootstrap_difference(*TWO_MODEL_INPUTS, n_resamples=n_resamples)
