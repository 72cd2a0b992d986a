"""The data that a lesson's text gives for an exercise, as its checker has them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

NUMBER_WORDS = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    *("nineteen", "twenty"),
)


class Givens(NamedTuple):
    """The build fails if the lesson's source differs from these.

    Each module of `lessons` has a dict GIVENS by exercise name, made from the same constants as
    its exercises. The question is the last block quote above the exercise's cell.
    """

    numbers: Sequence[float] = ()  # all in the question, in order; the word "one" is not counted
    phrases: Sequence[str] = ()  # other data in the question, verbatim
    table: Sequence[Sequence[float]] = ()  # the rows of the last table above the cell
    variables: Mapping[str, object] = {}  # literals that earlier code cells assign


def spell_number(number: int) -> str:
    return NUMBER_WORDS[number] if number < len(NUMBER_WORDS) else str(number)


def format_list(values: Sequence[object], conjunction: str = "and") -> str:
    """Return text such as "1, 2 and 3"."""
    *others, last = map(str, values)
    return f"{', '.join(others)} {conjunction} {last}" if others else last
