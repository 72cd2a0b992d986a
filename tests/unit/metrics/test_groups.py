from fractions import Fraction
from math import isnan

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import average_precision_score

import apteach
from apteach import Population, by_group, compare_models, read_ranking
from tests.support.reference import compute_reference_ap, generate_random_cases

PENGUINS = apteach.penguins()
TWO_SPECIES = PENGUINS[PENGUINS.species != "Adelie"]
TWO_MODEL_INPUTS = (
    TWO_SPECIES.sex == "male",
    TWO_SPECIES.bill_depth_mm,
    TWO_SPECIES.bill_length_mm,
    TWO_SPECIES.species,
)


@pytest.mark.parametrize(
    ("ranking", "aps", "expected_text"),
    [
        ("D+ D− N+ N−", "1 1 5/6", "is below both groups"),
        ("D- D+ D+ N- N+", "7/12 1/2 53/90", "is above both groups"),
        ("D+ D+ D- D- N+ N+ N- N-", "1 1 49/60", "is below both groups"),
        ("D+ N+ D- D+ N- N+ D- N-", "5/6 5/6 41/48", "is above both groups"),
        ("d+, n-, n+", "1 1/2 5/6", "lies among the groups"),
        ("D+N+D-", "1 1 1", "is level with both groups"),
    ],
)
def test_by_group_locates_the_pooled_ap(ranking, aps, expected_text):
    report = by_group(*read_ranking(ranking), exact=True)
    assert [*report.groups.values(), report.pooled] == list(map(Fraction, aps.split()))
    assert expected_text in report.sentence


def test_groups_and_costs_agree_with_brute_force():
    rng = np.random.default_rng(0)
    for labels, scores in generate_random_cases(100):
        groups = rng.integers(3, size=len(labels)).tolist()
        items = list(zip(labels, scores, groups, strict=True))
        report = by_group(labels, scores, groups, exact=True)
        assert report.pooled == compute_reference_ap(labels, scores)
        for name, row in report.details.items():
            group_items = [item for item in items if item[2] == name]
            group_labels, group_scores, _ = zip(*group_items, strict=True)
            assert (row.n, row.r) == (len(group_labels), sum(group_labels))
            if not row.r:
                assert isnan(row.ap) and "undefined" in repr(report)
                continue
            thresholds = [score for label, score, _ in group_items if label]
            selections = [
                [label for label, score, _ in items if score >= threshold]
                for threshold in thresholds
            ]
            assert row.ap == compute_reference_ap(group_labels, group_scores)
            precisions = [Fraction(sum(selection), len(selection)) for selection in selections]
            assert row.in_pool == sum(precisions) / row.r
        weighted_mean_ap = sum(row.r * row.ap for row in report.details.values() if row.r) / sum(
            labels
        )
        assert report.gap == weighted_mean_ap - report.pooled


@pytest.mark.parametrize("group_count", [2, 300])
def test_large_tables_agree_with_scikit_learn(group_count):
    labels, scores = Population(0.4, 0.5, 0.1).sample(30_000)
    groups = np.arange(len(labels)) % group_count
    report = by_group(labels, scores, groups)
    for name in (0, group_count - 1):
        expected = average_precision_score(labels[groups == name], scores[groups == name])
        assert report.groups[name] == approx(expected)
    in_pool = sum(row.r * row.in_pool for row in report.details.values()) / labels.sum()
    assert in_pool == approx(average_precision_score(labels, scores))


@pytest.mark.parametrize(
    ("score", "aps"),
    [
        ("body_mass_g", [0.9453, 0.8384, 0.9794, 0.7670]),
        ("bill_depth_mm", [0.8429, 0.9374, 0.9543, 0.7610]),
        ("bill_length_mm", [0.8600, 0.8605, 0.8988, 0.7425]),
    ],
)
def test_by_group_gives_known_penguin_aps(score, aps):
    report = by_group(PENGUINS.sex, PENGUINS[score], PENGUINS.species, pos_label="male")
    assert [*report.groups.values(), report.pooled] == approx(aps, abs=5e-5)


def test_compare_models_reports_a_reversal_but_not_a_tie():
    comparison = compare_models(*TWO_MODEL_INPUTS, names=("depth", "length"))
    assert comparison.sentence == (
        "Reversal: depth wins in every group, yet length wins pooled. These APs describe this "
        "sample only. To test a lead against sampling noise, use apteach.bootstrap_difference."
    )
    assert (comparison.first.pooled, comparison.second.pooled) == approx((0.7470, 0.8721), abs=5e-5)
    labels, scores, groups = read_ranking("D+ D- N+ N-")
    assert not compare_models(labels, scores, [4, 1, 3, 2], groups).reversal


def test_group_names_keep_their_type_and_are_html_escaped():
    names = ["fold 10", "fold 2", "<b>", 1, "1", ("a", 1)]
    report = by_group([1] * 6, range(6), names)
    assert list(report.groups) == [1, ("a", 1), "1", "<b>", "fold 2", "fold 10"]
    assert "<b>" not in report._repr_html_() and "&lt;b&gt;" in report._repr_html_()


@pytest.mark.parametrize(
    ("groups", "pattern"),
    [
        (["a", None], "groups has a missing value .* index 1"),
        (pd.Series(["a", None], dtype="category"), "groups has a missing value"),
        (["a"], "differ in length"),
        ("ab", "one value per item"),
    ],
)
def test_by_group_rejects_invalid_groups(groups, pattern):
    with pytest.raises(ValueError, match=pattern):
        by_group([1, 0], [2, 1], groups)
