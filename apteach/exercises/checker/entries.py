"""Split the text of a step into its numbers. A comma, a plus and a space each have two roles."""

import re
from itertools import accumulate

from apteach.exercises.checker.notation.errors import NotationError
from apteach.exercises.checker.notation.normalization import check_length, expand_latex
from apteach.exercises.checker.verdicts import UnreadableAnswer

_OPERATOR = r"[+*×·⋅x/÷:=≈^]"
_SPACED_OPERATOR = re.compile(rf" ?({_OPERATOR}) ?| ?([-−–]) | (%)")
_BRACKET_DEPTHS = dict.fromkeys("([{", 1) | dict.fromkeys(")]}", -1)


def list_readings(text: str, *, prefers_decimal_comma: bool) -> list[list[str]]:
    """Return the ways to split `text` into the texts of numbers, the likeliest first."""
    try:
        check_length(text)
    except NotationError as error:
        raise UnreadableAnswer(f"That cannot be read. {error}") from None
    text = " ".join(expand_latex(text).replace(" and ", "; ").split())
    # In a list of terms, a plus and a bracket only separate. In a list of sums, they calculate.
    terms = re.findall(r"[^ ;+()\[\]]+", re.sub(r" ?(/) ?| (%)", r"\1\2", text))
    content = _SPACED_OPERATOR.sub(r"\1\2\3", _strip_outer_brackets(text))
    sums = _split_outside_brackets(content, " ;")

    readings = []
    for tokens in (terms, sums):
        splits = [(token.strip(","), _split_outside_brackets(token, ",")) for token in tokens]
        comma_separated = [part for _, parts in splits for part in parts]
        with_decimal_commas = [
            part
            for token, parts in splits
            for part in ([token] if _has_decimal_commas(token) else parts)
        ]
        if prefers_decimal_comma:
            readings += [with_decimal_commas, comma_separated]
        else:
            readings += [comma_separated, with_decimal_commas]
    return [*readings, [text]]  # the last is for a mixed number, or one with words before it


def _has_decimal_commas(token: str) -> bool:
    """True for "0,5" and "1/2=0,5", but not for "9,10,11" or "1/9,2/10"."""
    numerals = re.findall(r"/?[\d.,]*,[\d.,]*", token)
    return bool(numerals) and all(re.fullmatch(r"\d+,\d+", numeral) for numeral in numerals)


def _strip_outer_brackets(text: str) -> str:
    is_enclosed = text.startswith(("(", "[", "{")) and all(_get_depths(text)[:-1])
    return text[1:-1] if is_enclosed and not _get_depths(text)[-1] else text


def _split_outside_brackets(text: str, separators: str) -> list[str]:
    parts = [""]
    for character, depth in zip(text, _get_depths(text), strict=True):
        if character in separators and not depth:
            parts.append("")
        else:
            parts[-1] += character
    return list(filter(None, parts))


def _get_depths(text: str) -> list[int]:
    """Return the number of open brackets after each character."""
    return list(accumulate(_BRACKET_DEPTHS.get(character, 0) for character in text))
