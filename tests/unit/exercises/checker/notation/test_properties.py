"""Seeded fuzzing. The oracle is a tree of tuples, with its own evaluator and printers."""

import random
import re
from fractions import Fraction
from xml.etree import ElementTree

import pytest

from apteach import exercises
from apteach.exercises.checker.formulas import parse_formula
from apteach.exercises.display.formulas import render_formula, render_preview
from apteach.exercises.expressions import EvaluationError

PARAMETERS = ("N", "R")
PRECEDENCES = {"+": 1, "-": 1, "neg": 1, "sum": 1, "*": 2, "/": 2, "^": 3}
SUM_TEMPLATES = {
    "plain": ["sum({0}={1}..{2}, {3})", "sum_{{{0}={1}}}^{{{2}}} {3}", "sum({0}={1} to {2}) {3}"],
    "unicode": ["Σ_{{{0}={1}..{2}}} {3}", "∑_({0}={1})^({2}) {3}"],
    "python": ["sum({3} for {0} in range({1}, {2} + 1))"],
    "latex": [r"\sum_{{{0}={1}}}^{{{2}}} {3}", r"\sum\limits^{{{2}}}_{{{0}={1}}} {3}"],
}
FRAGMENTS = [
    *"0123456789NRlnHx+-*/^_=.,:;%$\\()[]{}<>&\"' \n\t\f\0²½ₗΣ×÷≈∈≤·\ud800٣",
    *["sum", "sum(", "Σ_{l=1}^R", "sum(l=1..R,", "mean", "range(", "round(", "min(", "Fraction("],
    *[r"\frac", r"\frac{1}{2}", r"\left(", r"\right)", r"\text{", r"\over", "1e999", "1e-999"],
    *["...", "..", "//", "**", "P@k", "AP=", "<img src=x>", "</math>"],
    *[" for l in ", " to ", " of ", " from ", " and "],
]


def generate_tree(generator, letters, depth):
    kind = generator.choice([*"++--**//^", "neg", "sum", "sum"]) if depth else None
    if kind is None or generator.random() < 0.15:
        return generator.choice([*letters, *letters, "1", "2", "3", "12", "0.25"])
    if kind == "sum":
        index = generator.choice("lijk")
        upper = generator.choice(["R", "3", ("-", "N", "R")])
        body = generate_tree(generator, [*letters, index], depth - 1)
        return kind, index, generator.choice("012"), upper, body
    first = generate_tree(generator, letters, depth - 1)
    if kind == "neg":
        return kind, first
    if kind == "^":
        return kind, first, generator.choice(["2", ("neg", "1")])
    return kind, first, generate_tree(generator, letters, depth - 1)


def evaluate_tree(tree, variables):
    match tree:
        case str():
            return Fraction(variables.get(tree, tree))
        case ("neg", operand):
            return -evaluate_tree(operand, variables)
        case ("sum", index, lower, upper, body):
            values = range(int(lower), int(evaluate_tree(upper, variables)) + 1)
            terms = (evaluate_tree(body, {**variables, index: value}) for value in values)
            return sum(terms, Fraction(0))
    kind, left, right = tree[0], *(evaluate_tree(operand, variables) for operand in tree[1:])
    method = {"+": "__add__", "-": "__sub__", "*": "__mul__", "/": "__truediv__", "^": "__pow__"}
    return getattr(left, method[kind])(right)


def format_tree(tree, notation, generator, min_precedence=0):
    """Write only the brackets that precedence needs."""

    def format_operand(operand, precedence):
        return format_tree(operand, notation, generator, precedence)

    if isinstance(tree, str):
        return tree
    kind, is_latex = tree[0], notation == "latex"
    match tree:
        case ("neg", operand):
            text = f"-{format_operand(operand, 2)}"
        case ("sum", index, lower, upper, body):
            template = generator.choice(SUM_TEMPLATES[notation])
            text = template.format(index, lower, format_operand(upper, 0), format_operand(body, 2))
        case ("/", left, right) if is_latex:
            text = rf"\frac{{{format_operand(left, 0)}}}{{{format_operand(right, 0)}}}"
        case ("^", left, right):
            template = {"python": "{}**{}", "latex": "{}^{{{}}}"}.get(notation, "{}^({})")
            text = template.format(format_operand(left, 4), format_operand(right, 0))
        case (_, left, right):
            is_open_sum = kind in "+-" and "'sum'" in repr(left)
            left_text = format_operand(left, 2 if is_open_sum else PRECEDENCES[kind])
            right_text = format_operand(right, PRECEDENCES[kind] + 1)
            symbol = {
                "latex": {"*": generator.choice([r" \cdot ", r" \times "])},
                "unicode": {"*": generator.choice("×·"), "-": " − "},
            }.get(notation, {})
            operator = symbol.get(kind, f" {kind} ")
            is_implicit = notation != "python" and "/" not in left_text and generator.random() < 0.7
            if kind == "*" and is_implicit and re.match(r"[(\\a-zA-Z]", right_text):
                operator = " " if right_text[0] != "\\" else operator
            text = left_text + operator + right_text
    if PRECEDENCES[kind] >= min_precedence:
        return text
    return rf"\left({text}\right)" if is_latex else f"({text})"


def convert_mathml_to_latex(element):
    """A row adds no brackets, so those that the reader sees must be enough."""
    parts = [convert_mathml_to_latex(child) for child in element]
    templates = {
        "mfrac": r"\frac{{{}}}{{{}}}",
        "msup": "{}^{{{}}}",
        "munderover": "{}_{{{}}}^{{{}}}",
    }
    if element.tag in templates:
        return templates[element.tag].format(*parts)
    return element.text or " ".join(parts)


def assert_has_value(text, tree):
    formula = parse_formula(text, PARAMETERS)
    try:
        expected = evaluate_tree(tree, {"N": 7, "R": 3})
    except ZeroDivisionError:
        with pytest.raises(EvaluationError, match="divides by zero"):
            formula(7, 3)
    else:
        assert formula(7, 3) == expected, text
    return formula


@pytest.mark.parametrize("notation", SUM_TEMPLATES)
def test_printed_tree_parses_to_its_value_and_is_shown_back_with_that_value(notation):
    generator = random.Random(notation)
    for _ in range(250):
        tree = generate_tree(generator, list(PARAMETERS), depth=4)
        text = format_tree(tree, notation, generator)
        formula = assert_has_value(text, tree)
        if notation == "latex":
            without_prefix = text.replace(r"\f", "\f").replace(r"\t", "\t").replace(r"\r", "\r")
            assert_has_value(without_prefix, tree)
        assert_has_value(str(formula), tree)
        mathml = ElementTree.fromstring(render_formula(formula)).find(".//math")
        assert_has_value(convert_mathml_to_latex(mathml), tree)


def generate_text(generator):
    """Return random fragments, or a valid formula with a few of them spliced in."""
    if generator.random() < 0.5:
        return "".join(generator.choices(FRAGMENTS, k=generator.randint(1, 8)))
    tree = generate_tree(generator, generator.choice([["N", "R"], []]), depth=2)
    text = format_tree(tree, generator.choice(list(SUM_TEMPLATES)), generator)
    for _ in range(generator.randint(1, 2)):
        start = generator.randint(0, len(text))
        text = text[:start] + generator.choice(FRAGMENTS) + text[start + generator.randint(0, 2) :]
    return text


def test_arbitrary_text_gets_a_verdict_and_adds_no_markup():
    generator, codes = random.Random(0), set()
    allowed_tags = {"span", "style", "code", "math", "mrow", "mfrac", "msup", "msub", "munderover"}
    for _ in range(700):
        text = generate_text(generator)
        for verdict in (exercises.q2.check(text), exercises.q2.together(text)):
            codes.add(verdict.code)
            assert repr(verdict) and "<img" not in verdict._repr_html_(), text
        if preview := render_preview(text, PARAMETERS):
            tags = {element.tag for element in ElementTree.fromstring(preview).iter()}
            assert tags <= {*allowed_tags, "mi", "mn", "mo"}, text
        if generator.random() < 0.2:
            assert "<img" not in exercises.q4.check(text)._repr_html_(), text
    assert {"unreadable", "incorrect"} <= codes
