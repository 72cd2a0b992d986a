"""Parse normalized text into syntax trees for `expressions`.

Precedence is applied here and not in the grammar, since the extent of a sum's body depends on where
its index occurs, and spaces decide whether an implicit product is ambiguous.
"""

import ast
import re
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import reduce
from itertools import pairwise
from typing import NamedTuple, Self

from lark import Token, Tree

from apteach.exercises.checker.notation.errors import NotationError, quote_text
from apteach.exercises.checker.notation.grammar import (
    SUM_EXAMPLE,
    Item,
    find_tokens,
    get_arguments,
    get_children,
    has_type,
    is_sum_sign,
    parse_tree,
)
from apteach.exercises.checker.notation.printing import format_node
from apteach.exercises.expressions import HarmonicNumber, Numeral, Summation

_OPERATORS: dict[str, ast.operator] = {
    "+": ast.Add(),
    "-": ast.Sub(),
    "*": ast.Mult(),
    "/": ast.Div(),
    "÷": ast.Div(),
    "//": ast.FloorDiv(),
}
_NO_LIMITS = f"A sum needs its index and both limits, as in {SUM_EXAMPLE}."
_ZERO, _ONE = Numeral(Decimal(0)), Numeral(Decimal(1))


class _Limits(NamedTuple):
    letter: str
    lower: ast.expr
    upper: ast.expr


def parse_equalities(text: str, parameters: Sequence[str]) -> list[ast.expr]:
    """Return a tree for each side of `text`, whose only free variables are in `parameters`."""
    builder = _TreeBuilder(text, parameters)
    return [builder.build_node(side) for side in parse_tree(text).children]


@dataclass(frozen=True)
class _TreeBuilder:
    """Translates Lark's trees within one scope. `text` is needed for the spaces between tokens."""

    text: str
    parameters: Sequence[str]
    indices: tuple[str, ...] = ()  # of the enclosing sums
    trailing_limits: Item | None = None  # as in "Σ 1/l for l = 1..5"

    def build_node(self, item: Item) -> ast.expr:
        match item:
            case Token("NUMBER", text):
                digits = text.rstrip(" %")
                sign, digit_tuple, exponent = Decimal(digits).as_tuple()
                shift = 0 if digits == text else 2
                return Numeral(Decimal((sign, digit_tuple, int(exponent) - shift)))
            case Token("LETTER"):
                return ast.Name(self._resolve_letter(item))
            case Tree("terms", items):
                return self._build_terms(deque(items))
            case Tree("side", [content]) | Tree("bracket", [_, content]):
                return self.build_node(content)
            case Tree("side", [terms, limits]) | Tree(
                "bracket", [_, terms, Tree("limits") as limits]
            ):
                if not any(map(is_sum_sign, get_children(terms))):
                    raise NotationError(f"The limits have no sum sign. Write {SUM_EXAMPLE}.")
                return replace(self, trailing_limits=limits).build_node(terms)
            case Tree("power", [base, *exponent]):
                return ast.BinOp(
                    self.build_node(base), ast.Pow(), self._build_factor(deque(exponent))
                )
            case Tree("fraction" | "over", [numerator, denominator]) | Tree(
                "call", [Token(_, "Fraction"), Tree("bracket", [_, numerator, denominator])]
            ):
                return ast.BinOp(
                    self.build_node(numerator), ast.Div(), self.build_node(denominator)
                )
            case Tree("call", [Token("HARMONIC"), argument]):
                return HarmonicNumber(self.build_node(argument))
            case Tree("call", [Token(_, name), Tree("bracket", [_, *arguments])]):
                return ast.Call(ast.Name(name), list(map(self.build_node, arguments)))
        if find_tokens(item, "INDEX"):
            raise NotationError(f"An = is inside brackets. A sum is written like {SUM_EXAMPLE}.")
        raise NotationError("A bracket holds a list, where one value is needed.")

    def _resolve_letter(self, letter: Token) -> str:
        start = letter.start_pos or 0
        if not self.text.startswith("ln(", start):
            for name in (str(letter), letter.swapcase()):
                if name in self.indices or name in self.parameters:
                    return name
        words = re.finditer("[a-zA-Z]+", self.text)
        word = next(match[0] for match in words if match.end() > start)
        message = f"{quote_text(word)} has no meaning here."
        if self.parameters:
            message += f" Use {', '.join(self.parameters)} and, inside a sum, its index."
        raise NotationError(message)

    def _build_terms(self, queue: deque[Item]) -> ast.expr:
        node = self._build_product(queue)
        while queue:
            node = ast.BinOp(node, _OPERATORS[str(queue.popleft())], self._build_product(queue))
        return node

    def _build_product(self, queue: deque[Item]) -> ast.expr:
        previous_item = queue[0]
        previous_operator: Item | None = None
        node = self._build_factor(queue)
        while queue and not has_type(queue[0], "SIGN"):
            operator = queue.popleft() if has_type(queue[0], "OPERATOR") else None
            item = queue[0]
            factor = self._build_factor(queue)
            if operator == "÷" and queue and queue[0] == "/":  # 1/2 ÷ 3/4
                queue.popleft()
                factor = ast.BinOp(factor, ast.Div(), self._build_factor(queue))
            if operator is None:
                self._check_adjacency(previous_item, item)
            if previous_operator and previous_operator != "*" and isinstance(node, ast.BinOp):
                self._check_denominator(node, previous_operator, operator, item, factor)
            node = ast.BinOp(node, _OPERATORS[str(operator or "*")], factor)
            previous_item, previous_operator = item, operator
        return node

    def _build_factor(self, queue: deque[Item]) -> ast.expr:
        item = queue.popleft()
        if has_type(item, "SIGN"):
            operand = self._build_factor(queue)
            return operand if item == "+" else ast.UnaryOp(ast.USub(), operand)
        if not is_sum_sign(item):
            return self.build_node(item)
        match item, list(queue):
            case Tree(_, []), [Tree("power", [base, *exponent]), *_] if (
                len(get_arguments(base)) > 1
            ):
                queue.popleft()  # in sum(l=1..5, l)^2, the base is the whole sum
                base_node = self._build_factor(deque([item, base]))
                return ast.BinOp(base_node, ast.Pow(), self._build_factor(deque(exponent)))
        match item, self._build_sum(item, queue):
            case Tree("mean_sign"), Summation(_, lower, upper) as total:
                return ast.BinOp(total, ast.Div(), _count_terms(lower, upper))
            case Tree("mean_sign"), _:
                raise NotationError("Write a mean as a sum, divided by the number of its terms.")
            case _, total:
                return total

    def _check_adjacency(self, left: Item, right: Item) -> None:
        """Refuse factors that may not be a product, as in "1 485", "N2" and "0.1(6)"."""
        if isinstance(right, Tree) and right.data == "power":
            right = right.children[0]
        if has_type(right, "NUMBER") and (
            has_type(left, "NUMBER", "SIGN") or not self._follows_space(right)
        ):
            raise NotationError(f"Is an operator missing before {quote_text(str(right))}?")
        match left, right:
            case Token("NUMBER", digits), Tree("bracket", [_, Tree("terms", [Token("NUMBER")])]):
                if "." in digits and not self._follows_space(right):
                    raise NotationError("Write a repeating decimal as a fraction, or use a *.")

    def _check_denominator(
        self,
        quotient: ast.BinOp,
        slash: Item,
        operator: Item | None,
        item: Item,
        factor: ast.expr,
    ) -> None:
        """Refuse a `factor` that may be part of the denominator, as in "1/2R" and "1/2 / 3/4"."""
        if operator is None:
            if is_sum_sign(item):
                return
            is_enclosed = isinstance(item, Tree) and item.data in ("bracket", "fraction")
            is_mean = format_node(quotient.left) == "1" and _is_sum_of_fractions(factor)
            if is_enclosed and (is_mean or self._follows_space(item)):
                return
        elif operator != "/" or self._follows_space(operator) or not self._follows_space(slash):
            return
        tail = _OPERATORS[str(operator or "*")]
        outside = ast.BinOp(quotient, tail, factor)
        inside = ast.BinOp(quotient.left, quotient.op, ast.BinOp(quotient.right, tail, factor))
        raise NotationError(
            f"Do you mean {format_node(outside)} or {format_node(inside)}? Add brackets."
        )

    def _follows_space(self, item: Item) -> bool:
        start = find_tokens(item, "NUMBER", "LETTER", "OPEN", "OPERATOR")[0].start_pos
        return self.text[:start].removesuffix("\\frac").endswith(" ")

    def _build_sum(self, sum_sign: Item, queue: deque[Item]) -> ast.expr:
        """Consume the rest of the sum from `queue`."""
        header = get_children(sum_sign)
        if isinstance(sum_sign, Tree) and sum_sign.data == "reversed_sum_sign":
            header = header[::-1]
        if header:
            return self._build_open_sum([*get_arguments(header[0]), *header[1:]], queue)

        arguments = get_arguments(queue[0]) if queue else []
        match arguments:
            case [Tree("limits", [_, _, _])] | [Tree("limits", [_, _]), _]:
                queue.popleft()
                return self._build_open_sum(arguments, queue)
            case [Tree("limits"), *_]:
                *header, body = arguments
            case [body, *header] if header and self._is_header(header):
                pass
            case [*header, body] if len(header) == 3 and self._is_header(header):
                pass
            case [_, _, *_] if self._is_list(queue[0]):  # sum([1/2, 2/3])
                queue.popleft()
                nodes = map(self.build_node, arguments)
                return reduce(lambda left, right: ast.BinOp(left, ast.Add(), right), nodes)
            case _ if self.trailing_limits:
                return self._build_open_sum([self.trailing_limits], queue)
            case _ if any("l" in find_tokens(item, "LETTER") for item in queue):
                return self._build_open_sum([Token("LETTER", "l")], queue)
            case _:
                raise NotationError(_NO_LIMITS)
        queue.popleft()
        limits = self._build_limits(header)
        return Summation(*limits, self._bind_index(limits.letter).build_node(body))

    def _is_header(self, arguments: list[Item]) -> bool:
        """Whether `arguments` start with an index, as in "l=1..5", "l, 1, 5" or "(l, 1, 5)"."""
        match get_arguments(arguments[0]):
            case [Tree("limits"), *_]:
                return True
            case [Tree("terms", [Token("LETTER", letter)]), *_]:
                return letter not in self.parameters
        return False

    def _is_list(self, bracket: Item) -> bool:
        """Whether the brackets are doubled. In sum(0,5, 0,25), the commas have two readings."""
        return len(get_children(bracket)) == 2

    def _build_open_sum(self, header: list[Item], queue: deque[Item]) -> Summation:
        limits = self._build_limits(header)
        if queue and queue[0] == "*":
            queue.popleft()
        if not queue or has_type(queue[0], "SIGN", "OPERATOR"):
            raise NotationError("The sum sign has no term after it.")
        body = deque(queue.popleft() for _ in range(_count_body_items(list(queue), limits.letter)))
        return Summation(*limits, self._bind_index(limits.letter)._build_terms(body))

    def _build_limits(self, header: list[Item]) -> _Limits:
        match header:
            case [Tree("limits", [index, Token("RANGE"), Tree("bracket", [_, *arguments])])]:
                if len(arguments) > 2:
                    raise NotationError("A range with a step is not supported. Count in ones.")
                *start, stop = map(self.build_node, arguments)
                return _Limits(str(index)[0], start[0] if start else _ZERO, _subtract_one(stop))
            case (
                [Tree("limits", [index, lower, upper])]
                | [Tree("limits", [index, lower]), upper]
                | [Tree("terms", [Token("LETTER") as index]), lower, upper]
            ):
                return _Limits(str(index)[0], self.build_node(lower), self.build_node(upper))
            case [item] if len(arguments := get_arguments(item)) == 3:
                return self._build_limits(arguments)
            case [Token("LETTER", "l")] | [Tree("terms", [Token("LETTER", "l")])] if (
                "R" in self.parameters
            ):  # In the course's notation, l always numbers the R relevant items.
                return _Limits("l", _ONE, ast.Name("R"))
        raise NotationError(_NO_LIMITS)

    def _bind_index(self, index: str) -> Self:
        if index in (*self.parameters, "H"):
            raise NotationError(f"{index} has a meaning already. Give the index another letter.")
        return replace(self, indices=(*self.indices, index))


def _count_body_items(items: list[Item], index: str) -> int:
    """A body is one product, and any further terms up to the last one that uses `index`.

    It also ends before another sum that is added, subtracted or divided by.
    """
    ends = []
    for position, (previous, item) in enumerate(pairwise(items), 1):
        if is_sum_sign(item) and previous in ("+", "-", "/", "÷"):
            items = items[: position - 1]
            break
        if has_type(item, "SIGN") and not has_type(previous, "SIGN", "OPERATOR"):
            ends.append(position)
    while has_type(items[-1], "SIGN", "OPERATOR"):
        items = items[:-1]
    uses = [
        position
        for position, item in enumerate(items)
        if index in find_tokens(item, "LETTER")
        and not any(token[0] == index for token in find_tokens(item, "INDEX"))
    ]
    return next((end for end in ends if end > max(uses, default=0)), len(items))


def _is_sum_of_fractions(node: ast.expr) -> bool:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
        return any(isinstance(part, ast.Div | Summation) for part in ast.walk(node))
    return isinstance(node, Summation)


def _count_terms(lower: ast.expr, upper: ast.expr) -> ast.expr:
    if format_node(lower) == "1":
        return upper
    return ast.BinOp(ast.BinOp(upper, ast.Sub(), lower), ast.Add(), _ONE)


def _subtract_one(node: ast.expr) -> ast.expr:
    match node:
        case ast.BinOp(left, ast.Add(), Numeral(1)):
            return left
    return ast.BinOp(node, ast.Sub(), _ONE)
