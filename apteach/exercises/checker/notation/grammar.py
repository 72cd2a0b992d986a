"""The grammar of normalized text, and accessors for the trees that Lark makes of it.

The content of each bracket is a flat list of factors and operators, which `parsing` groups.
"""

import re

from lark import Lark, Token, Tree, UnexpectedInput

from apteach.exercises.checker.notation.errors import NotationError, quote_text

SUM_EXAMPLE = "sum(l=1..5, 1/l)"
MAX_OPERAND_COUNT = 100

_GRAMMAR = r"""
start: side ("=" side)*
side: terms (_SEPARATOR limits)?
terms: _product (SIGN _product)*
_product: SIGN? _factor (OPERATOR SIGN? _factor | _factor)*
_factor: _operand | power | sum_sign
power: _operand "^" SIGN? _atom
_operand: _atom | fraction | call
_atom: NUMBER | LETTER | bracket
fraction: "\\frac" _atom _atom
call: FUNCTION bracket | HARMONIC "_"? _atom
bracket: OPEN _argument (_SEPARATOR _argument)* ")"
_argument: terms | limits | over
over: terms "\\over" terms

sum_sign: "Σ"
    | "Σ" "_" _atom ("^" limit)?
    | "Σ" "^" limit "_" _atom -> reversed_sum_sign
    | "Σ" "_"? bare_limits _SEPARATOR?
    | "mean" -> mean_sign
limits: INDEX terms (_TO terms)? | INDEX RANGE bracket
bare_limits: INDEX limit ("^" | _TO) limit -> limits
limit: _atom (SIGN _atom)* -> terms

NUMBER: /(\d+(\.(?!\.)\d*)?|\.\d+)([eE][-+]?\d{1,3}(?!\d))?( ?%)?/
LETTER: /[a-zA-Z]/
HARMONIC.1: /H|[hH]armonic/
FUNCTION.2: /(Fraction|round|float|abs|min|max)(?= ?\()/
RANGE.2: "range"
INDEX.3: /[a-zA-Z] ?(=|∈|(?<= )(in|from)\b)/
_TO.3: /(, ?2 ?)?,? ?\.\.\.? ?,?|to(?![a-z])/
_SEPARATOR.2: /[,;:]( ?(for|from|where|with)\b)?|(for|from|of|where|with)\b/
OPERATOR: /\/\/|[*\/÷]/
SIGN: /[-+]/
OPEN: "("
%ignore " "
"""
_PARSER = Lark(_GRAMMAR, parser="lalr")

type Item = Tree[Token] | Token


def parse_tree(text: str) -> Tree[Token]:
    """Return a tree with one child per side of `text`, or raise NotationError."""
    try:
        tree = _PARSER.parse(text)
    except UnexpectedInput as error:
        is_at_end = getattr(error, "token", None) == ""
        position = len(text) if is_at_end else error.pos_in_stream or 0
        raise NotationError(_describe_syntax_error(text, position)) from None
    if len(find_tokens(tree, "NUMBER", "LETTER")) > MAX_OPERAND_COUNT:
        raise NotationError(f"It is over the limit of {MAX_OPERAND_COUNT} numbers and letters.")
    return tree


def _describe_syntax_error(text: str, position: int) -> str:
    rest = text[position:].strip()
    if re.search(r"[-+] ?\.\.|\.\. ?[-+]", text):
        return (
            'The terms that "..." stands for are not guessed. Write them all, '
            f"or use a sum sign, as in {SUM_EXAMPLE}."
        )
    if command := re.match(r"\\(?!frac)[a-zA-Z]+", rest):
        return f"The command {quote_text(command[0])} is not known here."
    if not rest:
        return "Something is missing at its end."
    advice = f" A sum is written like {SUM_EXAMPLE}." if "Σ" in text else ""
    return f"It stops making sense at {quote_text(rest)}.{advice}"


def get_arguments(item: Item) -> list[Item]:
    """Return the comma-separated content of a bracket, without redundant brackets."""
    match item:
        case Tree("bracket", [_, content]) | Tree("terms", [Tree("bracket") as content]):
            return get_arguments(content)
        case Tree("bracket", [_, *arguments]):
            return arguments
    return [item]


def get_children(item: Item) -> list[Item]:
    return item.children if isinstance(item, Tree) else []


def find_tokens(item: Item, *types: str) -> list[Token]:
    return list(Tree("", [item]).scan_values(lambda token: has_type(token, *types)))


def has_type(item: Item, *types: str) -> bool:
    return isinstance(item, Token) and item.type in types


def is_sum_sign(item: Item) -> bool:
    return isinstance(item, Tree) and item.data in ("sum_sign", "reversed_sum_sign", "mean_sign")
