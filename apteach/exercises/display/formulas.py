"""Typeset a parsed formula as MathML, which a browser renders without a script."""

import ast
from collections.abc import Sequence
from html import escape

from apteach.exercises.checker.formulas import Formula, parse_formula
from apteach.exercises.checker.notation.printing import format_node, is_signed
from apteach.exercises.checker.verdicts import UnreadableAnswer, is_blank
from apteach.exercises.expressions import HarmonicNumber, Numeral, Summation

# In an untrusted notebook, JupyterLab strips the MathML tags and this rule. The plain text shows.
_STYLE = (
    "<style>.apteach-formula>.apteach-typeset{display:block!important}"
    ".apteach-formula>code{display:none}"
    # Only a mathematical font has a large sum sign. :where lets a page's own font take precedence.
    ':where(.apteach-typeset math){font-family:"STIX Two Math","Cambria Math","Latin Modern Math",'
    '"DejaVu Math TeX Gyre",math}</style>'
)


def render_preview(text: str, parameters: Sequence[str]) -> str:
    """Return HTML that shows how `text` is read, or why it cannot be."""
    if is_blank(text):
        return ""
    try:
        return render_formula(parse_formula(text, parameters))
    except UnreadableAnswer as error:
        return f'<span class="apteach-formula-error">{escape(str(error))}</span>'


def render_formula(formula: Formula) -> str:
    mathml = "<mo>=</mo>".join(map(_render_node, formula.sides))
    return (
        f'<span class="apteach-formula">{_STYLE}<code>{escape(str(formula))}</code>'
        '<span class="apteach-typeset" style="display:none;overflow-x:auto;padding:6px 0">'
        f'<math displaystyle="true" style="font-size:1.2em">{mathml}</math></span></span>'
    )


def _render_node(node: ast.expr) -> str:
    """Return exactly one MathML element."""
    match node:
        case Numeral():
            return _make_element("mn", escape(format_node(node)))
        case ast.Name(name):
            return _make_element("mi", escape(name))
        case ast.UnaryOp(_, operand):
            return _make_element("mrow", "<mo>−</mo>", _render_factor(operand))
        case ast.BinOp(left, ast.Div() | ast.FloorDiv() as operator, right):
            fraction = _make_element("mfrac", _render_node(left), _render_node(right))
            if isinstance(operator, ast.Div):
                return fraction
            return _make_element("mrow", "<mo>⌊</mo>", fraction, "<mo>⌋</mo>")
        case ast.BinOp(base, ast.Pow(), exponent):
            render_base = _render_node if isinstance(base, Numeral | ast.Name) else _enclose
            return _make_element("msup", render_base(base), _render_node(exponent))
        case ast.BinOp(left, operator, right):
            symbol = {ast.Add: "+", ast.Sub: "−", ast.Mult: "⋅"}[type(operator)]
            needs_brackets = _ends_with_sum(left) or (symbol == "⋅" and is_signed(left))
            left_mathml = _enclose(left) if needs_brackets else _render_node(left)
            return _make_element("mrow", left_mathml, f"<mo>{symbol}</mo>", _render_factor(right))
        case HarmonicNumber(upper=upper):
            return _make_element("msub", "<mi>H</mi>", _render_node(upper))
        case Summation(index, lower, upper, body):
            start = _make_element(
                "mrow", _render_node(ast.Name(index)), "<mo>=</mo>", _render_node(lower)
            )
            sum_sign = _make_element("munderover", "<mo>∑</mo>", start, _render_node(upper))
            return _make_element("mrow", sum_sign, _render_factor(body))
        case ast.Call(function, arguments):
            return _make_element("mrow", _render_node(function), _enclose(*arguments))
    raise TypeError(f"node={ast.dump(node)} is not a result of the parser")


def _render_factor(node: ast.expr) -> str:
    return _enclose(node) if is_signed(node) else _render_node(node)


def _ends_with_sum(node: ast.expr) -> bool:
    """Whether what follows `node` would look like part of a sum's body."""
    match node:
        case ast.BinOp(_, ast.Add() | ast.Sub() | ast.Mult(), last) | ast.UnaryOp(_, last):
            return not is_signed(last) and _ends_with_sum(last)
    return type(node) is Summation


def _enclose(*nodes: ast.expr) -> str:
    content = "<mo>,</mo>".join(map(_render_node, nodes))
    return _make_element("mrow", "<mo>(</mo>", content, "<mo>)</mo>")


def _make_element(tag: str, *children: str) -> str:
    return f"<{tag}>{''.join(children)}</{tag}>"
