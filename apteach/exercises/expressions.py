"""Evaluate arithmetic from its syntax tree, with exact fractions. No code is executed.

`parse_source` gives the tree, `evaluate_node` its value, and `to_answer` what a judge takes.
`checker.notation` translates typed numbers and formulas into such trees.
"""

import ast
import operator
import reprlib
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

MAX_SOURCE_LENGTH = 20_000
MAX_DEPTH = 100
MAX_EXPONENT = 100
MAX_NUMBER_BITS = 2_000  # of a numerator or a denominator
MAX_SEQUENCE_LENGTH = 100
MAX_TERM_COUNT = 1_000  # of one sum
MAX_STEP_COUNT = 100_000
_MAX_TEXT_LENGTH = 100


class EvaluationError(ValueError):
    """The value is unknown. The message says why, as a clause without a final period."""


@dataclass
class StepBudget:
    """Counts the evaluated nodes, which bounds the time that nested sums take."""

    limit: int = MAX_STEP_COUNT
    step_count: int = 0

    def spend_step(self) -> None:
        self.step_count += 1
        if self.step_count > self.limit:
            raise EvaluationError(f"the calculation is over the limit of {self.limit:,} steps")


class Summation(ast.expr):
    """The sum of `body` over the integers `index` from `lower` to `upper`, both included."""

    __match_args__ = _fields = ("index", "lower", "upper", "body")

    def __init__(self, index: str, lower: ast.expr, upper: ast.expr, body: ast.expr) -> None:
        self.index, self.lower, self.upper, self.body = index, lower, upper, body


class HarmonicNumber(Summation):
    """H_n, which is evaluated as a sum but printed by its name."""

    def __init__(self, upper: ast.expr) -> None:
        one = Numeral(Decimal(1))
        super().__init__("k", one, upper, ast.BinOp(one, ast.Div(), ast.Name("k")))


class Numeral(ast.expr):
    """A typed number. Unlike a float, a Decimal is exact and keeps its trailing zeros."""

    __match_args__ = _fields = ("decimal",)

    def __init__(self, decimal: Decimal) -> None:
        self.decimal = decimal


@dataclass(frozen=True)
class Scalar:
    """`native` is Python's own result. It decides how `round` breaks a tie, and what is an int."""

    exact: Fraction
    native: int | float | Fraction

    def __post_init__(self) -> None:
        numerator, denominator = self.exact.as_integer_ratio()
        if max(numerator.bit_length(), denominator.bit_length()) > MAX_NUMBER_BITS:
            raise EvaluationError(f"a number is over the limit of {MAX_NUMBER_BITS} bits")


type Value = object  # a Scalar, a string, None, `...`, a function, or a flat tuple or list
type Variables = Mapping[str, Value | EvaluationError]  # an error is raised if the name is used

_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
}
_COMPARISONS: dict[type[ast.AST], Callable[..., bool]] = {
    ast.Eq: operator.eq,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


def parse_source(source: str) -> list[ast.stmt]:
    if len(source) > MAX_SOURCE_LENGTH:
        raise EvaluationError(f"the code is over the limit of {MAX_SOURCE_LENGTH:,} characters")
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source).body
    except SyntaxError as error:
        raise EvaluationError(f"the code has a syntax error ({error.msg})") from None
    except ValueError, RecursionError, MemoryError:
        raise EvaluationError("the code is nested too deeply, or is not text") from None


def evaluate_node(node: ast.expr, variables: Variables, budget: StepBudget | None = None) -> Value:
    """Return the value of `node`, or raise EvaluationError."""
    try:
        return _evaluate(node, variables, budget or StepBudget(), depth=0)
    except EvaluationError:
        raise
    except ZeroDivisionError:
        raise EvaluationError("the expression divides by zero") from None
    except TypeError, ValueError, OverflowError:
        raise EvaluationError("an operand has the wrong type or is out of range") from None


def evaluate_exactly(
    node: ast.expr, arguments: Mapping[str, int], budget: StepBudget | None = None
) -> Fraction:
    """Return the value of a formula in `arguments`, or raise EvaluationError."""
    variables = {name: _make_scalar(Fraction(value)) for name, value in arguments.items()}
    return _check_scalar(evaluate_node(node, variables, budget)).exact


def to_answer(value: Value) -> object:
    """Replace each Scalar with an int, if Python would give one, or else with a Fraction."""
    if isinstance(value, tuple | list):
        return tuple(map(to_answer, value))
    if isinstance(value, Scalar):
        return value.native if isinstance(value.native, int) else value.exact
    return value


def _evaluate(node: ast.expr, variables: Variables, budget: StepBudget, depth: int) -> Value:
    def evaluate(child: ast.expr, scope: Variables = variables) -> Value:
        return _evaluate(child, scope, budget, depth + 1)

    budget.spend_step()
    if depth > MAX_DEPTH:
        raise EvaluationError(f"the expression is over the limit of {MAX_DEPTH} levels")
    match node:
        case ast.Constant(int() | float() as number) if not isinstance(number, bool):
            return _make_scalar(number)
        case ast.Constant(constant):
            return constant
        case Numeral(decimal):
            return _make_scalar(Fraction(decimal))
        case ast.Name(name):
            return _get_variable(name, variables)
        case ast.Attribute(ast.Name(module), name) if f"{module}.{name}" in FUNCTIONS:
            return FUNCTIONS[f"{module}.{name}"]
        case ast.Tuple(elements) | ast.List(elements):
            if len(elements) > MAX_SEQUENCE_LENGTH:
                raise EvaluationError(f"a list is over the limit of {MAX_SEQUENCE_LENGTH} items")
            items = list(map(evaluate, elements))
            if any(isinstance(item, tuple | list) for item in items):
                raise EvaluationError("a nested list is not evaluated")
            return items if isinstance(node, ast.List) else tuple(items)
        case ast.UnaryOp(sign, operand) if type(sign) in _OPERATORS:
            return _apply(_OPERATORS[type(sign)], evaluate(operand))
        case ast.BinOp(left, ast.Pow(), right):
            return _apply(operator.pow, evaluate(left), _check_exponent(evaluate(right)))
        case ast.BinOp(left, symbol, right) if type(symbol) in _OPERATORS:
            return _apply(_OPERATORS[type(symbol)], evaluate(left), evaluate(right))
        case ast.BinOp(left, ast.FloorDiv(), right):
            dividend, divisor = _check_scalar(evaluate(left)), _check_scalar(evaluate(right))
            return _make_scalar(dividend.native // divisor.native)
        case ast.IfExp(ast.Compare(left, [comparison], [right]), if_true, if_false) if (
            type(comparison) in _COMPARISONS
        ):
            operands = (_check_scalar(evaluate(side)).native for side in (left, right))
            return evaluate(if_true if _COMPARISONS[type(comparison)](*operands) else if_false)
        case Summation(index, lower, upper, body):
            total = _make_scalar(Fraction(0))
            for value in _make_range(evaluate(lower), evaluate(upper)):
                term = evaluate(body, {**variables, index: _make_scalar(Fraction(value))})
                total = _apply(operator.add, total, term)
            return total
        case ast.BinOp(op=ast.BitXor()):
            raise EvaluationError("^ is not a power in Python")
        case ast.Call(callee, arguments, keywords=[]):
            function = evaluate(callee)
            if callable(function):  # only FUNCTIONS supplies callable values
                return function(*map(evaluate, arguments))
    try:
        description = reprlib.repr(ast.unparse(node))
    except RecursionError:
        description = "a deeply nested expression"
    raise EvaluationError(f"{description} is not plain arithmetic")


def _get_variable(name: str, variables: Variables) -> Value:
    if name not in variables and name not in FUNCTIONS:
        raise EvaluationError(f"{reprlib.repr(name)} is not defined")
    value = variables.get(name, FUNCTIONS.get(name))
    if isinstance(value, EvaluationError):
        raise EvaluationError(str(value))
    return value


def _make_scalar(number: int | float | Fraction) -> Scalar:
    """Read a float as the decimal that it prints as, so that 0.1 is 1/10."""
    if isinstance(number, Fraction):
        return Scalar(number, number)
    return Scalar(Fraction(repr(number) if isinstance(number, float) else number), number)


def _check_scalar(value: Value) -> Scalar:
    if not isinstance(value, Scalar):
        raise EvaluationError("an operand is not a number")
    return value


def _check_sequence(value: Value) -> list[Scalar]:
    if not isinstance(value, tuple | list):
        raise EvaluationError("an argument is not a list")
    return list(map(_check_scalar, value))


def _check_exponent(value: Value) -> Scalar:
    exponent = _check_scalar(value)
    magnitude = max(abs(exponent.exact), abs(Fraction(exponent.native)))
    if not exponent.exact.is_integer() or magnitude > MAX_EXPONENT:
        raise EvaluationError(f"an exponent is not an integer within ±{MAX_EXPONENT}")
    return exponent


def _make_range(lower: Value, upper: Value) -> range:
    first, last = _check_scalar(lower).exact, _check_scalar(upper).exact
    if not (first.is_integer() and last.is_integer()):
        raise EvaluationError("a limit of a sum is not a whole number")
    if last - first >= MAX_TERM_COUNT:
        raise EvaluationError(f"a sum is over the limit of {MAX_TERM_COUNT:,} terms")
    return range(int(first), int(last) + 1)


def _apply(function: Callable[..., Any], *operands: Value) -> Scalar:
    scalars = list(map(_check_scalar, operands))
    exact = function(*[scalar.exact for scalar in scalars])
    if all(scalar.native is scalar.exact for scalar in scalars):
        return Scalar(exact, exact)
    return Scalar(exact, function(*[scalar.native for scalar in scalars]))


def _compute_sum(items: Value) -> Scalar:
    terms = _check_sequence(items)
    total = _make_scalar(0)
    for term in terms:  # checks the size of each partial sum
        total = _apply(operator.add, total, term)
    return Scalar(total.exact, sum(term.native for term in terms))  # sum() compensates float error


def _round_number(number: Value, decimals: Value = None) -> Scalar:
    digit_count: Any = None if decimals is None else _check_exponent(decimals).native
    return _make_scalar(round(_check_scalar(number).native, digit_count))


def _make_fraction(*arguments: Value) -> Scalar:
    match arguments:
        case [str(text)] if (
            len(text) <= _MAX_TEXT_LENGTH and "e" not in text.lower()
        ):  # no exponent
            return _make_scalar(Fraction(text))
    return _apply(Fraction, *arguments)


def _convert_to_float(number: Value) -> Scalar:
    scalar = _check_scalar(number)
    return Scalar(scalar.exact, float(scalar.native))


def _make_selector(select: Callable[..., Scalar]) -> Callable[..., Scalar]:
    def select_item(*arguments: Value) -> Scalar:
        items = _check_sequence(arguments[0] if len(arguments) == 1 else arguments)
        return select(items, key=operator.attrgetter("native"))

    return select_item


FUNCTIONS: dict[str, Callable[..., Scalar]] = {
    "sum": _compute_sum,
    "round": _round_number,
    "Fraction": _make_fraction,
    "fractions.Fraction": _make_fraction,
    "float": _convert_to_float,
    "abs": lambda number: _apply(abs, number),
    "len": lambda items: _make_scalar(len(_check_sequence(items))),
    "min": _make_selector(min),
    "max": _make_selector(max),
}
