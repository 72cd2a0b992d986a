"""The verdicts of the lessons' exercises."""

import re
import sys
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score, roc_auc_score

from apteach import exercises
from apteach.exercises import own_paradox_1, own_paradox_2, practice, repair
from apteach.exercises.checker.number_judges import get_number_judges
from apteach.exercises.practice_problems.kinds import KINDS
from tests.support.attempts import ATTEMPTS, MODEL_1, MODEL_2, make_night_shift


@pytest.mark.parametrize("name", exercises.ALL)
def test_check_classifies_blank_wrong_and_correct_answers(name):
    exercise, attempts = exercises.ALL[name], ATTEMPTS[name]
    blank, wrong, correct = map(exercise.check, (..., attempts.wrong, attempts.correct))
    assert (blank.status, blank.code, blank.mistakes) == ("blank", "blank", ())
    assert (correct.status, correct.code, correct.mistakes) == ("right", "correct", ())
    assert (wrong.status, wrong.code) == ("wrong", "mistake")
    assert attempts.mistake_id in wrong.mistakes


@pytest.mark.parametrize("name", exercises.ALL)
def test_check_rejects_and_escapes_invalid_answers(name):
    answers = [float("nan"), "<script>", "1/0", "1e999999999", [[]], {}, object(), 2j, True, int]
    answers += [np.ones(3), (1, 2, 3), ("<i>", "<i>"), lambda *_: "<img>", lambda *_: sys.exit()]
    answers += ["1e999", 10**5000, Fraction(1, 10**5000), lambda *_: 10**5000, ("1e999", 1)]
    answers += [pd.Series([1, 2]), pd.NA, np.array([]), np.array(["x"]), b"a", "²", "."]
    for answer in answers:
        verdict = exercises.ALL[name].check(answer)
        assert verdict.status == "wrong", name
        assert not any(tag in verdict._repr_html_() for tag in ("<script", "<i>", "<img"))


@pytest.mark.parametrize("name", exercises.ALL)
def test_check_reports_an_unsupported_type_as_unreadable(name):
    verdict = exercises.ALL[name].check(object())
    assert (verdict.code, verdict.mistakes) == ("unreadable", ())


def test_mistake_ids_are_slugs_and_equal_questions_share_one():
    for exercise in [*exercises.ALL.values(), *(practice(0, kind) for kind in KINDS)]:
        for judge in get_number_judges(exercise) or [exercise.judge]:
            ids_by_question = {}
            for mistake in getattr(judge, "mistakes", ()):
                assert re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", mistake.id)
                assert ids_by_question.setdefault(mistake.question, mistake.id) == mistake.id


def test_scikit_learn_metrics_pass_the_auc_and_f1_exercises():
    assert exercises.own_auc.check(lambda labels: roc_auc_score(labels, range(len(labels), 0, -1)))
    assert exercises.own_f1.check(
        lambda labels, scores, threshold: f1_score(labels, np.greater_equal(scores, threshold))
    )


@pytest.mark.parametrize(
    ("exercise", "answer", "expected_id", "expected_detail"),
    [
        (own_paradox_1, "D+ N+ D- N-", "pooled-not-below-groups", "not below day or night"),
        (own_paradox_1, "D+ N- N+", "pooled-not-below-groups", "not below night"),
        (own_paradox_1, "D+ N+", "no-irrelevant-item", "pooled 1.0000"),
        (own_paradox_2, (MODEL_1, MODEL_2 + " N-"), "different-items", "2 of N- and model 2 has 3"),
        (own_paradox_2, ("D+ D+ N+ N+ D- D- N- N-", MODEL_2), "pooled-not-lost", "Model 1 wins"),
        (own_paradox_2, ("D+ D- N+ N-", "D- D+ N- N+"), "too-few-items", "4 photos"),
        (repair, lambda score, group: score + 45, "group-ignored", "still 49/60"),
        (repair, make_night_shift(20), "wrong-shift", "irrelevant day item"),
        (repair, make_night_shift(100), "wrong-shift", "irrelevant night item"),
        (
            repair,
            lambda score, group: score + 45 if group == "day" else score,
            "wrong-shift",
            "scores 115",
        ),
        (repair, lambda score, group: 1, "group-order-changed", "day AP changed"),
    ],
)
def test_construction_exercises_name_the_failing_condition(
    exercise, answer, expected_id, expected_detail
):
    verdict = exercise.check(answer)
    assert verdict.mistakes == (expected_id,) and expected_detail in verdict.message


@pytest.mark.parametrize(
    ("answer", "expected_code", "expected_detail"),
    [("D+ D- N-", "incorrect", "night group"), ("D+ X-", "unreadable", "'X-'")],
)
def test_an_invalid_ranking_names_the_invalid_part(answer, expected_code, expected_detail):
    verdict = own_paradox_1.check(answer)
    assert verdict.code == expected_code and expected_detail in verdict.message


def test_repair_reports_whether_the_function_uses_the_group():
    table = {(score, "day"): score > 75 for score in (90, 80, 70, 60)}
    table |= {(score, "night"): score > 30 for score in (45, 35, 25, 15)}
    for function in (
        lambda score, group: score > (75 if group == "day" else 30),
        lambda *item: table[item],
    ):
        verdict = repair.check(function)
        assert verdict.code == "correct" and "uses the group" in verdict.message
    verdict = repair.check(lambda score, group: score + 45 if score < 50 else score)
    assert "by score alone" in verdict.message


def test_repair_reports_a_missing_return():
    def shift_night_only(score, group):
        if group == "night":
            return score + 45

    assert "returns nothing" in repair.check(shift_night_only).message
