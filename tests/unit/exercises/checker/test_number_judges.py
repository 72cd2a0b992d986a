"""The diagnosis of a wrong number."""

from fractions import Fraction

import numpy as np
import pytest

from apteach import exercises
from apteach.exercises import q2
from apteach.exercises.builders import make_ap_exercise
from tests.support.reference import generate_random_cases


@pytest.mark.parametrize(
    ("name", "answer", "expected_ids"),
    [
        ("q1", 3 / 11, ["divided-by-n"]),
        ("q1", 3, ["not-averaged"]),
        ("q1", 0.5963, ["every-rank"]),
        ("q1", 11 / 18, ["numerator-always-1"]),
        ("q2", 0, ["worst-is-zero"]),
        ("q2", 3 / 11, ["prevalence", "last-precision-only"]),
        ("q2", 0.5838, ["not-averaged"]),
        ("q2", 0.0531, ["divided-by-n"]),
        ("q2", 0.1007, ["numerator-always-1"]),
        ("q2", 0.2157, ["ranks-too-low"]),
        ("q2", 1, ["reversed-ranking"]),
        ("q2", "1/5", ["added-separately"]),
        ("q2", 19.46, ["percentage"]),
        ("ap_by_hand", 0.7238, ["miscounted-divisor"]),
        ("ap_by_hand", 1 / 2 + 2 / 4 + 3 / 5 + 4 / 7 / 4, ["sum-without-brackets"]),
        ("ap_by_hand", (1 / 2 + 1 / 4 + 1 / 5 + 1 / 7) / 7, ["numerator-always-1", "divided-by-n"]),
        ("precision_by_hand", 19 / 35, ["ap-for-precision"]),
        ("precision_by_hand", 3, ["count-not-proportion"]),
        ("ap_by_hand", 15 / 28, ["median"]),
        ("flipped", 0, ["ap-counts-predicted-positives", "worst-is-zero"]),
        ("all_point", 0.7, ["not-interpolated"]),
        ("read_off", (0.4, 0.67), ["precision-recall-swapped"]),
        ("read_off", (2 / 2 + 1, 2 / 2 + 3), ["denominator-without-brackets"]),
    ],
)
def test_check_names_known_mistakes_in_order(name, answer, expected_ids):
    verdict = exercises.ALL[name].check(answer)
    assert verdict.status == "wrong"
    assert [id for id in verdict.mistakes if id in expected_ids] == expected_ids
    assert "289" not in verdict.message and "0.1946" not in verdict.message  # the answer to q2


@pytest.mark.parametrize(
    ("name", "values"),
    [("q1", [3 / 11, 3, 0.5963, 11 / 18]), ("q2", [0, 3 / 11, 0.5838, 0.0531, 0.1007, 0.2157, 1])],
)
def test_classic_mistakes_are_named_at_three_decimals(name, values):
    check = exercises.ALL[name].check
    for value in values:
        assert check(round(value, 3)).mistakes[0] == check(value).mistakes[0]


def test_a_miscounted_divisor_is_quoted():
    assert "divide by 3" in exercises.ap_by_hand.check(0.7238).message


@pytest.mark.parametrize("answer", [0.19, "0,19", "9/46"])
def test_a_rounded_answer_has_the_rounding_code(answer):
    assert q2.check(answer).code == "rounding"


def test_a_rounded_answer_that_equals_a_mistake_mentions_both():
    verdict = q2.check(0.2)
    assert (verdict.code, verdict.mistakes[0]) == ("rounding", "added-separately")
    assert "three decimals" in verdict.message.splitlines()[0]


def test_a_common_mistake_comes_before_truncation_to_one_decimal():
    verdict = exercises.micro_ap.check(0.7)  # the answer is 0.756
    assert verdict.code == "mistake" and "three decimals" in verdict.message.splitlines()[-1]


def test_a_rounded_answer_names_no_mistake_that_only_rounds_to_it():
    assert q2.check(0.19).mistakes == ()  # (1/9 + 3/11) / 2 is 0.192


def test_a_miscalculated_term_leads_to_the_steps():
    verdict = q2.check((1 / 9 + 2 / 10 + 2 / 11) / 3)
    assert verdict.mistakes == () and "one step at a time" in verdict.message


def test_a_mistake_with_the_value_of_a_miscalculated_term_mentions_both():
    verdict = exercises.ap_by_hand.check((1 / 2 + 2 / 4 + 3 / 5 + 4 / 7 - 1 / 2) / 4)
    assert verdict.mistakes and "arithmetic error" not in verdict.message
    verdict = exercises.all_point.check((1 + 3 / 5 + 2 / 5) / 3)  # or 1/1 + 1/2 + 1/2
    assert verdict.mistakes and verdict.message.startswith("An arithmetic error")


def test_a_pair_of_mistakes_needs_five_digits():
    value = (1 / 2 + 1 / 4 + 1 / 5 + 1 / 7) / 7
    counts = [len(exercises.ap_by_hand.check(round(value, n)).mistakes) for n in (3, 4, 5)]
    assert counts == [0, 0, 2]


def test_a_pair_has_the_rounding_code_only_if_rounding_is_its_only_error():
    assert exercises.read_off.check((0.67, 0.4)).code == "rounding"
    assert exercises.read_off.check((0.67, 0.987654)).code != "rounding"


def test_an_unexplained_answer_is_echoed_and_offered_the_steps():
    verdict = q2.check(0.77)
    assert (verdict.code, verdict.mistakes) == ("incorrect", ())
    assert "not 0.77" in verdict.message and "one step at a time" in verdict.message
    assert verdict.steps == q2.steps


@pytest.mark.parametrize(
    ("expected_ids", "compute_answer"),
    [
        ({"sum-without-brackets"}, lambda terms, n: sum(terms[:-1]) + terms[-1] / len(terms)),
        ({"missing-term"}, lambda terms, n: sum(terms[1:]) / len(terms)),
        ({"miscounted-divisor"}, lambda terms, n: sum(terms) / (len(terms) + 1)),
        ({"complement"}, lambda terms, n: 1 - sum(terms) / len(terms)),
        ({"reciprocal"}, lambda terms, n: len(terms) / sum(terms)),
    ],
)
def test_arithmetic_mistakes_are_named_on_random_rankings(expected_ids, compute_answer):
    is_named = []
    for labels, _ in generate_random_cases(60, length_limit=12):
        labels = list(map(int, labels))
        terms = [Fraction(sum(labels[:k]), k) for k, label in enumerate(labels, 1) if label]
        if 2 < len(terms) < len(labels) - 1:
            answer = float(compute_answer(terms, len(labels)))
            verdict = make_ap_exercise(labels, why="", hints=[]).check(answer)
            if verdict.status == "wrong":
                is_named.append(expected_ids <= set(verdict.mistakes))
    assert len(is_named) > 10 and np.mean(is_named) >= 0.9


def test_typed_sum_is_not_taken_for_a_rounding():
    """The non-interpolated AP is exactly 0.7, which is also the correct 11/15, rounded."""
    assert exercises.all_point.check(0.7).code == "rounding"
    verdict = exercises.all_point.check("(1 + 2/4 + 3/5)/3")
    assert verdict.code == "mistake"
    assert verdict.mistakes[0] == exercises.all_point.check(0.7).mistakes[0]
    assert exercises.pooled_accuracy.check("(90 + 190)/400").code == "incorrect"
