"""Finding the answers in a notebook's cells."""

import random
from fractions import Fraction

import pytest

from apteach.exercises import q2
from apteach.homework.answers import Cell, find_answers
from tests.support.programs import generate_expression

STATEMENT = Cell(is_code=False, source="## Problem 1\n\n<table><td>0.25</td></table>")


def make_text_cell(source):
    return Cell(is_code=False, source=source)


def make_code_cell(source, execution_count=0):
    return Cell(is_code=True, source=source, execution_count=execution_count)


def find_answer(cells):
    cells = [make_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    return find_answers([STATEMENT, *cells], 1)[0]


@pytest.mark.parametrize(
    "cells",
    [
        ["answer_1 = 2/7", "answer_1 = 4 / 14"],
        ["answer_1 = 2/7", "answer_1 = ..."],
        ["answer_1 = ...\nanswer_1 = 2/7\nanswer_1 = ..."],
        ["answer_1 = 2\nanswer_1 = answer_1 / 7\nprint(answer_1)"],
        ["a, b = 2, 7", "answer_1: float = a / b"],
        ["terms = [1/7, 3/7]\nprint(terms)", "answer_1 = sum(terms) / len(terms)"],
        ["sum = 2", "answer_1 = sum / 7"],
        ["from fractions import Fraction as F", "answer_1 = F(2, 7)"],
        ["import fractions", "answer_1 = fractions.Fraction(2, 7)"],
        ["%matplotlib inline\n!pip install x\n%pwd\nsum?\nanswer_1 = 2/7"],
        ["%%time\nanswer_1 = 2/7"],
        ["%time answer_1 = 2/7"],
        ["  answer_1 = 2/7"],
        ["answer_1 = 2/7", "print(answer_1", "answer_2 = 1 +"],
        ["answer_1 = 2/7", "while True: pass", "from math import *"],
        ["answer_1 = 2/7", make_text_cell("So `answer_1 = 2 / 7`")],
        [make_code_cell("answer_1 = a / 7", 2), make_code_cell("a = 2", 1)],
        ["answer_1 = a / 7", "a = 2"],
    ],
    ids=str,
)
def test_edited_notebook_keeps_its_answer(cells):
    answer = find_answer(cells)
    assert (answer.value, answer.review_reason) == (Fraction(2, 7), "")


@pytest.mark.parametrize(
    "cells",
    [
        [],
        ["answer_1 = 2/7", "answer_1 = 3/7"],
        ["answer_1 = 2", "answer_1 /= 7"],
        ["answer_1 = 2/7\nprint(1"],
        ["answer_1 = 1", "answer_1 = 2/7 +"],
        ["a = 1", "a = 2 +", "answer_1 = a"],
        ["a = 0\nfor k in [1, 2]:\n    a = a + k\nanswer_1 = a"],
        ["a = [1]\nb = a\nb.append(2)\nanswer_1 = sum(a)"],
        ["a = [1]\nb = a\nb += [2]\nanswer_1 = sum(a)"],
        ["def f():\n    global a\n    a = 2", "a = 1\nf()\nanswer_1 = a"],
        ["def round(x): return 1", "answer_1 = round(0.2)"],
        ["e = 1\nfrom math import e\nanswer_1 = e"],
        ["e = 1\nfrom math import *\nanswer_1 = e"],
        ["a = 1\nprint(a := 2)\nanswer_1 = a"],
        ["answer_1 = 1\nexec('answer_1 = 2')"],
        ["a = 1\n%run other.py\nanswer_1 = a"],
        ["answer_1 = 1\n%prun answer_1 = 2"],
        ["%%timeit\nanswer_1 = 2/7"],
        ["answer_1 = ...", make_text_cell("0.286")],
        ["answer_1 = 1", make_text_cell("answer_1 = 2/7")],
        ["answer_1 = 2/75", make_text_cell("answer_1 = 2/7")],
        ["answer_1 = ...  # 0.286"],
        ["answer_1 = ...", "Answer1 = 2/7"],
        [make_code_cell("a = 1", 1), make_code_cell("a = 2", 3), make_code_cell("answer_1 = a", 2)],
    ],
    ids=str,
)
def test_uncertain_answer_needs_review(cells):
    assert find_answer(cells).review_reason


@pytest.mark.parametrize(
    "text", ["(1/9 + 2/10 + 3/11)/3", "AP ≈ 0,195", r"\frac13 \times \left(\frac{289}{495}\right)"]
)
def test_quoted_calculation_is_read_as_typed(text):
    answer = find_answer([f'answer_1 = "{text}"'])
    assert (answer.value, answer.review_reason) == (text, "") and q2.check(answer.value)


def test_untouched_answer_is_blank():
    assert find_answer(["answer_1 = ...", "# Leave this cell.", "answer_2 = 1/2"]).is_blank


def test_generated_program_gives_pythons_value_or_needs_review():
    opaque_templates = [
        "{name} += {value}",
        "for {name} in [{value}]: pass",
        "if 1: {name} = {value}",
        "terms.append({value})",
        "terms[0] = {value}",
    ]
    generator, known_counts = random.Random(0), {False: [], True: []}
    for _ in range(1000):
        has_opaque_code = generator.random() < 0.5
        templates = ["{name} = {value}", "terms = [{name}, {value}]", "a, b = {value}, a"]
        templates += opaque_templates if has_opaque_code else []
        operands = ["a", "b", "sum(terms)"]
        cells = ["from fractions import Fraction\na = b = 2\nterms = [3]"]
        for template in [*generator.choices(templates, k=3), "answer_1 = {value}"]:
            value = generate_expression(generator, operands, depth=2)
            cells.append(template.format(name=generator.choice("ab"), value=value))
        namespace = {}
        try:
            exec("\n".join(cells), namespace)
        except ZeroDivisionError:
            continue
        answer = find_answer(cells)
        known_counts[has_opaque_code].append(not answer.review_reason)
        if not answer.review_reason:
            assert float(answer.value) == pytest.approx(float(namespace["answer_1"]), abs=1e-9)
    assert all(known_counts[False]) and 100 < sum(known_counts[True]) < len(known_counts[True])
