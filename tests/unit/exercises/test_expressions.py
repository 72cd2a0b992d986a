"""The evaluator, compared with Python itself."""

import random
from fractions import Fraction

import pytest

from apteach.exercises.expressions import (
    EvaluationError,
    evaluate_node,
    parse_source,
    to_answer,
)
from tests.support.programs import generate_expression


def evaluate_text(text):
    (statement,) = parse_source(text)
    return to_answer(evaluate_node(statement.value, {}))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(1/9 + 2/10 + 3/11) / 3", Fraction(289, 1485)),
        ("0.1 + 0.2", Fraction(3, 10)),
        ("-2 ** -2", Fraction(-1, 4)),
        ("Fraction('2/7'), fractions.Fraction(1, 3)", (Fraction(2, 7), Fraction(1, 3))),
        ("round(23 / 80, 3)", Fraction(287, 1000)),  # the float is below the tie
        ("round(Fraction(23, 80), 3)", Fraction(288, 1000)),
        ("'2/7'", "2/7"),
        ("7 // 2, 1 // 0.1", (3, 9)),  # the float 0.1 is above 1/10
        ("1 / 0 if 2 < 1 else 5", 5),
        ("..., 1", (..., 1)),
    ],
)
def test_value_is_exact(text, expected):
    assert evaluate_text(text) == expected


def test_generated_expressions_agree_with_python():
    generator, agreement_count = random.Random(0), 0
    for _ in range(3000):
        text = generate_expression(generator, [], depth=4)
        try:
            expected = eval(text, {"Fraction": Fraction})
        except ZeroDivisionError:
            with pytest.raises(EvaluationError):
                evaluate_text(text)
        else:
            assert float(evaluate_text(text)) == pytest.approx(float(expected), abs=1e-9), text
            agreement_count += 1
    assert agreement_count > 2800


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2^3", "not a power"),
        ("1 / 0", "divides by zero"),
        ("1 +", "syntax error"),
        ("x", "not defined"),
        ("'1' * 9", "not a number"),
        ("True + 1", "not a number"),
        ("Fraction(0.5, 2)", "wrong type"),
        ("1e999", "out of range"),
        ("open('file')", "not defined"),
        ("sum.__self__", "not plain arithmetic"),
        ("sum(x for x in [1])", "not plain arithmetic"),
        ("[[1]]", "nested list"),
        ("9 ** 9 ** 9", "exponent"),
        ("2 ** 0.5", "exponent"),
        ("round(1, -10**9)", "exponent"),
        ("Fraction('1e999999999')", "not a number"),
        ("(9 ** 99) ** 99", "2000 bits"),
        pytest.param("-" * 200 + "1", "100 levels", id="deep"),
        pytest.param("(" * 5000 + ")" * 5000, "syntax error", id="parentheses"),
        pytest.param("1+" * 9000 + "1", "100 levels|too deeply", id="long sum"),
        pytest.param("x" + ".x" * 2000, "not plain|too deeply", id="attributes"),
        pytest.param("1," * 101, "100 items", id="long list"),
        pytest.param("1" * 20_001, "20,000 characters", id="long source"),
    ],
)
def test_unsupported_expression_is_refused_with_its_cause(text, message):
    with pytest.raises(EvaluationError, match=message):
        evaluate_text(text)
