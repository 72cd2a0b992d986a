"""Write a syntax tree as plain text that has one reading, and that parses to the same value."""

import ast

from apteach.exercises.expressions import HarmonicNumber, Numeral, Summation


def format_node(node: ast.expr) -> str:
    match node:
        case Numeral(number):
            return f"{number:g}"
        case ast.Name(name):
            return name
        case ast.UnaryOp(_, operand):
            return f"-{_format_operand(operand)}"
        case ast.BinOp(left, ast.Add() | ast.Sub() as operator, right):
            sign = "+" if isinstance(operator, ast.Add) else "-"
            right_text = _format_operand(right) if is_signed(right) else format_node(right)
            return f"{format_node(left)} {sign} {right_text}"
        case ast.BinOp(left, ast.Mult(), right):
            is_product = isinstance(left, ast.BinOp) and isinstance(left.op, ast.Mult)
            left_text = format_node(left) if is_product else _format_operand(left)
            return f"{left_text} * {_format_operand(right)}"
        case ast.BinOp(left, operator, right):
            symbol = {ast.Div: "/", ast.FloorDiv: "//", ast.Pow: "^"}[type(operator)]
            return f"{_format_operand(left)}{symbol}{_format_operand(right)}"
        case HarmonicNumber(upper=upper):
            return f"H({format_node(upper)})"
        case Summation(index, lower, upper, body):
            return f"sum({index}={format_node(lower)}..{format_node(upper)}, {format_node(body)})"
        case ast.Call(function, arguments):
            return f"{format_node(function)}({', '.join(map(format_node, arguments))})"
    raise TypeError(f"node={ast.dump(node)} is not a result of the parser")


def is_signed(node: ast.expr) -> bool:
    """Whether the outermost operator of `node` is a plus or a minus."""
    return isinstance(getattr(node, "op", None), ast.Add | ast.Sub | ast.USub)


def _format_operand(node: ast.expr) -> str:
    text = format_node(node)
    return f"({text})" if isinstance(node, ast.BinOp | ast.UnaryOp) else text
