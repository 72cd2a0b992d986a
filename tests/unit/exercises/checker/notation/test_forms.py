"""Numbers and formulas in the forms that people type, and the text that is refused."""

from fractions import Fraction

import pytest

from apteach.exercises import q2, q3, q4, q5
from apteach.exercises.checker.numbers import parse_number

Q2_FORMS = [
    "(1/9 + 2/10 + 3/11)/3",
    "1/3 * (1/9 + 2/10 + 3/11)",
    "1/3 × (1/9 + 1/5 + 3/11)",
    "1/3 · (1/9 + 2/10 + 3/11)",
    "1/3 (1/9 + 2/10 + 3/11)",
    "1/3(1/9+2/10+3/11)",
    "(1/3)(1/9 + 2/10 + 3/11)",
    "⅓(⅑ + ⅕ + 3/11)",
    "1/3 x [1/9 + 2/10 + 3/11]",
    "289/495 ÷ 3",
    "289 : 1485",
    "AP = 0.195",
    "AP: 0,195",
    "AP ≈ 0.1946",
    "≈0.195",
    "~ .195",
    "= 289/1485",
    "about 0.195",
    "The AP is 0.195.",
    "0.19461...",
    "289/1485 = 0.195",
    "AP = (1/9 + 2/10 + 3/11)/3 = 289/1485 ≈ 0.19",
    "0.195 = 19.5%",
    "289/1485 (0.195)",
    "19,5 %",
    "19.46 percent",
    "(0,111 + 0,2 + 0,273)/3",
    "1.946e-1",
    "1.946 × 10^-1",
    "1.946·10⁻¹",
    "²⁸⁹⁄₁₄₈₅",
    "$289/1485$",
    r"$\frac{289}{1485}$",
    r"\dfrac{289}{1485} \approx 0{,}195",
    r"\frac13\left(\frac19+\frac{2}{10}+\frac3{11}\right)",
    r"\text{AP} = \frac{1}{3} \cdot \frac{289}{495}",
    r"\(19.5\,\%\)",
    r"{289 \over 1485}",
    # Without the r prefix
    "\frac{289}{1485}",
    "\text{AP} = \tfrac13 \times \big(\frac19 + \frac15 + \frac{3}{11}\big) \approx 0.195",
    "\frac13\\left(\frac19 + \frac15 + \frac{3}{11}\right)",
    "\boxed{0.195}",
    "1/3 * sum(l=1..3, l/(8 + l))",
    "sum([1/9, 2/10, 3/11]) / 3",
    "Fraction(289,1485)",
    "round(289 / 1485, 3)",
    '"289/1485"',
    "0.195 (rounded)",
    "0.1946 (4 d.p.)",
    "0.195 to 3 decimals",
    "AP = (P@9 + P@10 + P@11)/3 = 0.195",
]
Q3_FORMS = [
    "1/R * sum(l=1..R, l/(N-R+l))",
    "(1/R) Σ_{l=1..R} l/(N−R+l)",
    "1/R ∑_{l=1}^R l/(N-R+l)",
    "1/RΣₗ₌₁ᴿ l/(N-R+l)",
    "1/R sum_{l=1}^R l/(N-R+l)",
    "1/R sum_l=1^R l/(N-R+l)",
    "1/R sum_(i=1)^(R) (i/(N-R+i))",
    "1/R(sum_{k=1}^{R} k/(N-R+k))",
    "1/r * sum(k=1 to r) k/(n-r+k)",
    "1/R sum from l=1 to R of l/(N-R+l)",
    "1/R * sum l=1 to R l/(N-R+l)",
    "1/R * sum of l/(N-R+l) for l from 1 to R",
    "1/R * Σ l/(N-R+l), l = 1,2,...,R",
    "1/R Σ_{1≤ℓ≤R} ℓ/(N-R+ℓ)",
    "sum(l/(N-R+l), l, 1, R)/R",
    "Sum[l/(N-R+l), {l, 1, R}]/R",
    "sum(l/(N-R+l), l=1..R)/R",
    "sum(l=1, R, l/(N-R+l))/R",
    "sum(l / (N - R + l) for l in range(1, R + 1)) / R",
    "np.sum([(i+1) / (N-R+i+1) for i in range(R)]) / R",
    "sum((rank - N + R) / rank for rank in range(N - R + 1, N + 1)) / R",
    "lambda N, R: sum(x / (N - R + x) for x in range(1,R+1)) / R",
    "def ap(N, R):\n    return sum(l / (N - R + l) for l in range(1, R + 1)) / R",
    r"AP(N,R) = \frac{1}{R}\sum_{l=1}^{R}\frac{l}{N-R+l}",
    r"$$\frac1R \sum\limits^R_{n=1} \dfrac{n}{N-R+n}$$",
    "\frac{1}{R}\\sum_{l=1}^{R}\frac{l}{N-R+l}",
    "Σ_{l=1}^R l/(R(N-R+l))",
    "1/R sum(l=1..R: l/(N-R+l))",
    "1/R sum(l/(N-R+l), l=1:R)",
    "1/R * sum(l, 1, R, l/(N-R+l))",
    "1/R * sum_{l=1}^{l=R} l/(N-R+l)",
    r"\frac{1}{R}\sum_{l \in \{1,\dots,R\}} \frac{l}{N-R+l}",
    "AP = 1/R Σ_{l=1}^R P@k_l = 1/R Σ_{l=1}^R l/(N-R+l)",
    "np.mean([l/(N-R+l) for l in range(1,R+1)])",
    "mean((i+1)/(N-R+i+1) for i in range(R))",
    "1/R Σ_{k=N-R+1}^N (k-N+R)/k",
    "1/R Σ_{l=0}^{R-1} (l+1)/(N-R+l+1)",
    "1/R Σ_{l=1}^R 1 - (N-R)/(N-R+l)",
    "1 - (N-R)/R (H_N - H_{N-R})",
    "1 - (N/R - 1)(H(n) - H(n-r))",
]
Q4_FORMS = ["R/N", "r / n", "R:N", r"\frac RN", "AP = R ÷ N", "R N^-1", "R*N**(-1)", "𝑅/𝑁"]
Q5_FORMS = [
    "1/R Σ_{l=1}^R l/(1 + (l-1)N/R)",
    "1/R Σ_{l=1}^R l/(1 + (l-1)(N/R))",
    "Σ_{l=1}^R l/(R + lN - N)",
    "sum(l / (1 + (l-1) * N // R) for l in range(1, R+1)) / R",
    r"\frac{1}{R}\sum_{l=1}^R \frac{l}{1+(l-1)\frac{N}{R}}",
]


@pytest.mark.parametrize(
    ("exercise", "text"),
    [
        (exercise, text)
        for exercise, texts in [(q2, Q2_FORMS), (q3, Q3_FORMS), (q4, Q4_FORMS), (q5, Q5_FORMS)]
        for text in texts
    ],
    ids=lambda value: getattr(value, "name", None),
)
def test_correct_answer_is_accepted(exercise, text):
    verdict = exercise.check(text)
    assert verdict.code == "correct", verdict


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("3 × 1/4", "3/4"),
        ("1 1/2", "3/2"),
        ("1½", "3/2"),
        (r"-2\frac{1}{4}", "-9/4"),
        ("33 1/3 %", "1/3"),
        ("1/2%", "1/200"),
        ("1/2 ÷ 3/4", "2/3"),
        ("1/2/4", "1/8"),
        ("-2^2", "-4"),
        ("2 - -1", "3"),
        ("0·25", "1/4"),
        ("1,833/3", "611/1000"),
        ("3 out of 11", "3/11"),
        ("P@3 = 2/3 ≈ 0.66", "2/3"),
        ("TP/(TP + FP) = 2/3", "2/3"),
        ("H_3", "11/6"),
    ],
)
def test_number_has_its_exact_value(text, expected):
    assert parse_number(text).value == Fraction(expected)


@pytest.mark.parametrize(
    ("exercise", "text", "expected_message"),
    [
        (q2, "289/1485 = 0.25", "not equal, 0.194613 and 0.25"),
        (q2, "1/9 + 2/10 + 3/11 = 0.584/3", "not equal"),
        (q2, "0.2 = 0.195 = 0.1", "not equal"),
        (q2, "289/1,485", "separate thousands"),
        (q2, "289/1 485", "operator missing"),
        (q2, "0.1 0.2", "operator missing"),
        (q2, "0.1.2", "operator missing"),
        (q2, "0.1(6)", "repeating decimal"),
        (q2, "6/2(1+2)", "(6/2) * (1 + 2) or 6/(2 * (1 + 2))"),
        (q2, "1/2 / 3/4", "Add brackets"),
        (q2, "0.195 or 0.2", '"or" has no meaning'),
        (q2, "AP <= 0.195", "stops making sense"),
        (q2, "1 - AP = 0.195", '"AP" has no meaning'),
        (q2, "(1/9 + 2/10", "closing ) is missing"),
        (q2, "1/9 +", "missing at its end"),
        (q2, "1/0", "divides by zero"),
        (q2, r"\sqrt{2}", r"\sqrt"),
        (q2, "P@2 = 0.5, P@3 = 0.195", "cannot be read"),
        (q2, "sum(0,5, 0,25)", "both limits"),
        pytest.param(q2, "abcdefghi=" * 99, "missing at its end", id="regex backtracking"),
        (q2, "nan", '"nan" has no meaning'),
        (q4, "1/2R", "(1/2) * R or 1/(2 * R)"),
        (q4, "1/R(R+1)", "Add brackets"),
        (q4, "Σ_{l=1}^R l/lN/R", "Add brackets"),
        (q4, "N2", "operator missing"),
        (q4, "l/N", "Use N, R and, inside a sum, its index"),
        (q4, "R/N = 1/2", "not equal"),
        (q3, "1/R Σ k/(N-R+k)", "both limits"),
        (q3, "Σ_{R=1}^N 1/R", "another letter"),
        (q3, "(1/(N-R+1) + 2/(N-R+2) + ... + R/N)/R", "sum sign"),
        (q3, r"\frac1R(\frac{1}{N-R+1} + \cdots + \frac RN)", "sum sign"),
        (q3, "__import__('os')", "cannot be read"),
        pytest.param(q2, "1" * 1001, "1,000 characters", id="length"),
        pytest.param(q2, "(" * 21 + "1" + ")" * 21, "20 nested brackets", id="depth"),
        pytest.param(q2, "1+" * 100 + "1", "100 numbers", id="operands"),
        pytest.param(q3, "Σ" * 11, "10 sum signs", id="sum signs"),
        (q2, "9^999", "exponent"),
        (q2, "(9^99)^99", "2000 bits"),
        (q2, "sum(l=1..10^9, l)", "1,000 terms"),
        (q2, "sum(i=1..999, sum(j=1..999, 1))", "5,000 steps"),
    ],
    ids=lambda value: getattr(value, "name", None),
)
def test_text_without_one_value_is_refused_with_its_cause(exercise, text, expected_message):
    verdict = exercise.check(text)
    assert verdict.code == "unreadable" and expected_message in verdict.message


@pytest.mark.parametrize(
    "text", ["(1/R) Σ l/(N−R+l)", r"\frac1R\sum_l \frac{l}{N-R+l}", "sum(l/(N-R+l))/R"]
)
def test_sum_over_l_without_limits_runs_from_1_to_r(text):
    assert q3.check(text).code == "correct"
    assert q3.check(text.replace("+l", "+l+1")).code == "mistake"
