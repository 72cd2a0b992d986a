"""The diagnosis of a student's function."""

import pytest

from apteach import average_precision, exercises
from apteach.exercises import own_ap, q3, q4, q5
from tests.support.attempts import make_formula
from tests.support.reference import compute_reference_ap


def return_inside_loop(labels):
    total = 0
    for k in range(1, len(labels) + 1):
        if labels[k - 1]:
            total += sum(labels[:k]) / k
        return total / sum(labels)


def skip_last_item(labels):
    return sum(sum(labels[:k]) / k for k in range(1, len(labels)) if labels[k - 1]) / sum(labels)


def slice_past_k(labels):
    ranks = [k for k, label in enumerate(labels, 1) if label]
    return sum(sum(labels[: k + 1]) / k for k in ranks) / len(ranks)


def concatenate_labels(batches):
    return [label for labels, _ in batches for label in labels]


@pytest.mark.parametrize(
    ("name", "function", "expected_id"),
    [
        ("q3", make_formula(lambda n, r, i: i / (n - r + i - 1)), "ranks-too-low"),
        ("q3", make_formula(lambda n, r, i: i / (n - r + i + 1)), "ranks-too-high"),
        ("q3", make_formula(lambda n, r, i: r / (n - r + i)), "numerator-always-r"),
        ("q3", make_formula(lambda n, r, i: r * i / (n - r + i)), "not-averaged"),
        ("q3", make_formula(lambda n, r, i: r / n * i / (n - r + i)), "divided-by-n"),
        ("q3", lambda n, r: sum(range(r + 1)) / sum(range(n - r + 1, n + 1)), "added-separately"),
        ("q3", lambda n, r: sum(i / (n - r + i) for i in range(1, r)) / r, "range-excludes-r"),
        ("q3", make_formula(lambda n, r, i: (i - 1) / (n - r + i - 1)), "range-zero-based"),
        ("q3", make_formula(lambda n, r, i: i / n - r + i - 1), "denominator-without-brackets"),
        ("q3", make_formula(lambda n, r, i: i / n - r + i), "term-without-brackets"),
        ("q3", lambda r, n: sum(i / (n - r + i) for i in range(1, r + 1)) / r, "swapped-arguments"),
        ("q3", make_formula(lambda n, r, i: i / (8 + i)), "ignored-argument"),
        ("q4", lambda n, r: n / r, "inverted-terms"),
        ("q4", lambda n, r: r * r / n, "not-averaged"),
        ("q4", lambda n, r: (r / n) ** 2, "divided-by-n"),
        ("q4", lambda n, r: [r / n], "returns-terms"),
        ("q4", lambda n, r: (0, 5), "returns-tuple"),
        ("q5", make_formula(lambda n, r, i: i / (1 + (i - 1)(n / r))), "missing-operator"),
        ("q5", make_formula(lambda n, r, i: i / (1 + i * n / r)), "wrong-rank-formula"),
        ("own_ap", return_inside_loop, "return-in-loop"),
        ("own_ap", skip_last_item, "skips-last-item"),
        ("own_ap", slice_past_k, "count-includes-next-item"),
        ("own_precision", lambda k, labels: sum(labels[:k]) / k, "swapped-arguments"),
        (
            "bug_predictions",
            lambda labels, scores: average_precision(scores, labels),
            "swapped-arguments",
        ),
        (
            "bug_batches",
            lambda batches: average_precision(concatenate_labels(batches)),
            "scores-ignored",
        ),
        # The next three depend on the wording of average_precision's errors.
        ("bug_batches", lambda batches: average_precision([9, 7], [1, 0]), "swapped-arguments"),
        (
            "bug_batches",
            lambda batches: average_precision(*zip(*batches, strict=True)),
            "nested-list",
        ),
        (
            "bug_batches",
            lambda batches: average_precision(concatenate_labels(batches), batches[0][1]),
            "unequal-lengths",
        ),
    ],
)
def test_check_names_the_mistake_in_a_function(name, function, expected_id):
    verdict = exercises.ALL[name].check(function)
    assert verdict.code == "mistake" and expected_id in verdict.mistakes


def test_feedback_quotes_the_wrong_rank_and_the_ignored_parameter():
    assert "1 + l·N/R" in q5.check(make_formula(lambda n, r, i: i / (1 + i * n / r))).message
    assert "changes with N" in q3.check(make_formula(lambda n, r, i: i / (8 + i))).message


def test_a_rounded_result_has_the_rounding_code():
    assert q4.check(lambda n, r: round(r / n, 2)).code == "rounding"


def test_a_text_result_is_rejected():
    verdict = q4.check(lambda n, r: f"{r}/{n}")
    assert verdict.code == "incorrect" and "returns the text '2/6'" in verdict.message


def test_a_stub_is_blank_but_a_missing_return_is_wrong():
    def do_nothing(labels): ...

    def contain_docstring(labels):
        """To do."""

    def raise_not_implemented(labels):
        raise NotImplementedError

    def omit_return(labels):
        compute_reference_ap(labels)

    for stub in (do_nothing, contain_docstring, raise_not_implemented, lambda labels: ...):
        assert own_ap.check(stub).code == "blank"
    assert own_ap.check(omit_return).mistakes == ("missing-return",)


def test_feedback_shows_the_smallest_failing_case():
    def sum_every_rank(labels):
        return sum(sum(labels[:k]) / k for k in range(1, len(labels) + 1)) / sum(labels)

    verdict = own_ap.check(sum_every_rank)
    assert "labels = [1, 0]," in verdict.message and "every-rank" in verdict.mistakes
    assert (
        "labels = [1], your function raises IndexError"
        in own_ap.check(lambda labels: labels[1]).message
    )


def test_a_function_that_mutates_its_argument_is_rejected():
    def sort_in_place(labels):
        ap = compute_reference_ap(labels)
        labels.sort()
        return ap

    assert "changes the list" in own_ap.check(sort_in_place).message


@pytest.mark.parametrize(
    ("answer", "expected_advice"), [(lambda: 1, "arguments (labels)"), (0.5, "without calling it")]
)
def test_an_answer_without_the_signature_is_unreadable(answer, expected_advice):
    verdict = own_ap.check(answer)
    assert verdict.code == "unreadable" and expected_advice in verdict.message


@pytest.mark.parametrize(
    ("helper_body", "expected_code", "expected_ids"),
    [
        ("return ...", "blank", ()),
        ("pass", "blank", ()),
        ("...", "blank", ()),
        ("raise NotImplementedError", "blank", ()),
        ("return sum(labels[:k]) / len(labels)", "mistake", ("denominator-n",)),
        ("sum(labels[:k]) / k", "mistake", ("missing-return",)),
        ("return sum(labels[:k]) / k", "correct", ()),
    ],
)
def test_a_mistake_in_a_helper_is_attributed_to_it(helper_body, expected_code, expected_ids):
    namespace = {}
    exec(f"def precision_at(labels, k): {helper_body}", namespace)
    exec(
        "my_ap = lambda y: sum(precision_at(y, k + 1) for k in range(len(y)) if y[k]) / sum(y)\n"
        "without_helper = lambda y: sum(y) / len(y)",
        namespace,
    )
    verdict = own_ap.check(namespace["my_ap"])
    assert (verdict.code, verdict.mistakes) == (expected_code, expected_ids)
    assert ("calls precision_at" in verdict.message) == (expected_code != "correct")
    assert "your function gives" not in verdict.message
    assert "precision_at" not in own_ap.check(namespace["without_helper"]).message
