"""The sentence of each report agrees with the numbers in its table."""

import re

import numpy as np
import pytest

import apteach
from tests.support.reference import generate_random_cases
from tests.support.sentences import assert_states_position, parse_decimals


def parse_table(report):
    """Return the cells of the plain-text table, by row name."""
    rows = (re.split(r"  +", line) for line in repr(report).splitlines()[1:-1])
    return {name: cells for name, *cells in rows}


def generate_grouped_cases():
    """Yield small cases with ties and empty groups, and large ones whose APs nearly agree."""
    rng = np.random.default_rng(0)
    for labels, scores in generate_random_cases(300, length_limit=10):
        yield labels, scores, rng.permutation(scores), rng.integers(3, size=len(labels))
    for _ in range(60):
        labels, scores = np.repeat([1, 0], 1000), np.tile(-np.arange(2000.0), (2, 1))
        scores[0, rng.integers(995, 1000, 2)] -= rng.integers(3, 9, 2)
        scores[1, rng.integers(995, 1000, 2)] -= rng.integers(3, 9, 2)
        yield labels, *scores, rng.integers(2, size=2000)


def test_by_group_sentence_agrees_with_table():
    for labels, scores, _, groups in generate_grouped_cases():
        report = apteach.by_group(labels, scores, groups)
        *group_aps, pooled = (cells[2] for cells in parse_table(report).values())
        defined_aps = parse_decimals(" ".join(group_aps))
        assert_states_position(report.sentence, float(pooled), defined_aps)
        assert pooled in report.sentence
        assert ("with a relevant item" in report.sentence) == ("undefined" in group_aps)
        if "among" not in report.sentence:
            assert {1: "the one", 2: "both", 3: "all 3"}[len(defined_aps)] in report.sentence


def test_compare_models_sentence_agrees_with_table():
    outcomes = set()
    one_undefined = [1, 0, 0, 0], [4, 3, 9, 9], [3, 4, 0, 0], list("aabb")
    reversal_case = [1, 1, 0, 0] * 2, range(8, 0, -1), [8, 5, 6, 2, 7, 3, 4, 1], list("ddddnnnn")
    for case in [*generate_grouped_cases(), one_undefined, reversal_case]:
        comparison = apteach.compare_models(*case, names=("A", "B"))
        sentence, winners = comparison.sentence, []
        for first, second, winner in parse_table(comparison).values():
            if first != "undefined":
                difference = float(first) - float(second)
                assert winner == ("A" if difference > 0 else "B" if difference < 0 else "neither")
                winners.append(winner)
        *group_winners, pooled = winners
        has_undefined = "undefined" in repr(comparison)
        is_reversal = {*group_winners, pooled} == {"A", "B"} and pooled not in group_winners
        assert comparison.reversal == is_reversal == sentence.startswith("Reversal")
        assert ("with a relevant item" in sentence) == has_undefined
        assert ("every group" in sentence) == (is_reversal and not has_undefined)
        if is_reversal:
            assert (
                f"{group_winners[0]} wins in" in sentence
                and f"yet {pooled} wins pooled" in sentence
            )
        else:
            assert (
                f"A wins {group_winners.count('A')} and B wins {group_winners.count('B')}"
                in sentence
            )
            assert ("they tie." if pooled == "neither" else f"pooled, {pooled} wins.") in sentence
        assert "this sample only" in sentence and "bootstrap_difference" in sentence
        outcomes.add((is_reversal, has_undefined))
    assert len(outcomes) == 4


def test_bootstrap_sentences_agree_with_intervals():
    rng, outcomes = np.random.default_rng(0), set()
    for offset in np.linspace(-1.5, 1.5, 60):
        labels, groups = np.arange(80) % 2, np.arange(80) // 40
        scores = rng.normal(labels)
        result = apteach.bootstrap(labels, scores + offset * groups, groups, n_resamples=39)
        gap, *_, p_value = parse_decimals(result.sentence)
        assert ("They do" in result.sentence) == (p_value < 0.05)
        assert (gap, p_value) == pytest.approx((result.gap.estimate, result.p_value), abs=5e-4)
        difference = apteach.bootstrap_difference(
            labels, scores + offset * labels, scores, n_resamples=39
        )
        _, low, high, _ = parse_decimals(repr(difference))
        verdict = "1 is better" if low > 0 else "2 is better" if high < 0 else "includes 0"
        assert verdict in difference.sentence
        outcomes |= {verdict, p_value < 0.05}
    assert len(outcomes) == 5
