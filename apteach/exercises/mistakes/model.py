"""An answer is a `Calculation`, and a `Mistake` alters one or more of its stages."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from enum import Flag, auto
from fractions import Fraction
from typing import Any, NamedTuple

type Exact = int | Fraction
type Labels = Sequence[int]  # 1 for relevant and 0 for irrelevant, best item first
type Problem = Any  # each topic has its own type, such as `ap.Ranking`


class Term(NamedTuple):
    """A fraction as a student writes it, not reduced."""

    numerator: Exact
    denominator: Exact = 1

    @property
    def value(self) -> Fraction:
        return Fraction(self.numerator, self.denominator)

    def __str__(self) -> str:
        return f"{self.numerator}/{self.denominator}"


class Calculation(NamedTuple):
    """The sum of `terms`, divided by `divisor`."""

    terms: list[Term]
    divisor: Exact = 1
    problem: Problem = None  # the input that the terms were computed from
    result: Fraction | None = None  # overrides the value, if the terms are combined in another way

    @property
    def term_values(self) -> list[Fraction]:
        return [term.value for term in self.terms]

    @property
    def value(self) -> Fraction:
        if self.result is not None:
            return self.result
        # Reducing once, at the end, is several times faster than adding Fractions.
        total: Exact = 0
        common_denominator: Exact = 1
        for numerator, denominator in self.terms:
            total = total * denominator + numerator * common_denominator
            common_denominator *= denominator
        return Term(total, common_denominator).value / self.divisor


class Stage(Flag):
    """The stages of a calculation, in order."""

    NONE = 0
    INPUT = auto()  # reading the problem
    SELECTION = auto()  # choosing the items that get a term
    NUMERATOR = auto()
    DENOMINATOR = auto()
    TERM_LIST = auto()  # copying or rounding the terms
    DIVISOR = auto()
    SUM = auto()  # combining the terms
    OUTPUT = auto()  # reporting the value


@dataclass(frozen=True)
class Mistake:
    """A known error, and the question that points a student to it.

    `id` is stable, and variants of one error share it. Two mistakes can occur together only if
    their `stages` are disjoint. A mistake that no `Calculation` models has only an id and question.
    An arithmetic error in the correct method has no question, since the step form finds it.
    """

    id: str
    question: str
    stages: Stage = Stage.NONE
    apply: Callable[[Calculation], Calculation] = lambda calculation: calculation
    _: KW_ONLY
    rare: bool = False
    is_arithmetic_error: bool = False


type Diagnosis = tuple[Mistake, ...]  # mistakes that together explain an answer, in stage order


def apply_mistakes(calculation: Calculation, mistakes: Iterable[Mistake]) -> Fraction | None:
    """Return the value that `mistakes` lead to, or None if the calculation would then fail."""
    try:
        for mistake in mistakes:
            calculation = mistake.apply(calculation)
        return calculation.value
    except ZeroDivisionError, IndexError, ValueError:
        return None
