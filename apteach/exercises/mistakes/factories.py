"""Factories for a `Mistake`, by the part of a calculation that it replaces."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial

from apteach.exercises.mistakes.model import Calculation, Exact, Mistake, Problem, Stage, Term


def make_substitutions(
    id: str,
    question: str,
    *values: float | Fraction | Callable[[Problem], float | Fraction],
    rare: bool = False,
) -> list[Mistake]:
    """Give another quantity as the answer. Each of `values` may be a function of the problem."""

    def substitute(index: int, calculation: Calculation) -> Calculation:
        value = values[index]
        if callable(value):
            value = value(calculation.problem)
        return Calculation([Term(*value.as_integer_ratio())])

    return [
        Mistake(id, question, ~Stage.OUTPUT, partial(substitute, index), rare=rare)
        for index in range(len(values))
    ]


def make_term_list_mistake(
    id: str,
    question: str,
    stages: Stage,
    compute_terms: Callable[[Calculation], list[Term]],
    *,
    rare: bool = False,
) -> Mistake:
    """Replace the terms, and keep the divisor."""

    def apply(calculation: Calculation) -> Calculation:
        return calculation._replace(terms=compute_terms(calculation))

    return Mistake(id, question, stages, apply, rare=rare)


def make_term_list_variants(
    id: str,
    question: str,
    stages: Stage,
    compute_terms: Callable[[Calculation], list[Term]],
    *,
    rare: bool = False,
) -> list[Mistake]:
    """Replace the terms. One variant keeps the divisor, and one divides by the new term count."""

    def apply_and_recount(calculation: Calculation) -> Calculation:
        terms = compute_terms(calculation)
        return calculation._replace(terms=terms, divisor=len(terms))

    return [
        make_term_list_mistake(id, question, stages, compute_terms, rare=rare),
        Mistake(id, question, stages, apply_and_recount, rare=rare),
    ]


def make_term_selections(
    id: str, question: str, *term_lists: list[Term], rare: bool = False
) -> list[Mistake]:
    """Select one of `term_lists` in place of the correct terms."""

    def make_variants(terms: list[Term]) -> list[Mistake]:
        return make_term_list_variants(id, question, Stage.SELECTION, lambda _: terms, rare=rare)

    return [mistake for terms in term_lists for mistake in make_variants(terms)]


def make_term_mistake(
    id: str,
    question: str,
    stages: Stage,
    compute_term: Callable[[Term, Problem], Term],
    *,
    rare: bool = False,
) -> Mistake:
    """Replace each term by `compute_term(term, problem)`."""

    def compute_terms(calculation: Calculation) -> list[Term]:
        return [compute_term(term, calculation.problem) for term in calculation.terms]

    return make_term_list_mistake(id, question, stages, compute_terms, rare=rare)


def make_numerator_mistake(
    id: str,
    question: str,
    compute_numerator: Callable[[Term, Problem], Exact],
    *,
    rare: bool = False,
) -> Mistake:
    def compute_term(term: Term, problem: Problem) -> Term:
        return Term(compute_numerator(term, problem), term.denominator)

    return make_term_mistake(id, question, Stage.NUMERATOR, compute_term, rare=rare)


def make_denominator_mistake(
    id: str,
    question: str,
    compute_denominator: Callable[[Term, Problem], Exact],
    *,
    rare: bool = False,
) -> Mistake:
    def compute_term(term: Term, problem: Problem) -> Term:
        return Term(term.numerator, compute_denominator(term, problem))

    return make_term_mistake(id, question, Stage.DENOMINATOR, compute_term, rare=rare)


def make_divisor_mistake(
    id: str, question: str, divisor: Exact | Callable[[Calculation], Exact], *, rare: bool = False
) -> Mistake:
    """Divide the sum by `divisor`, which may be a function of the calculation."""

    def apply(calculation: Calculation) -> Calculation:
        return calculation._replace(divisor=divisor(calculation) if callable(divisor) else divisor)

    return Mistake(id, question, Stage.DIVISOR, apply, rare=rare)


def make_result_mistake(
    id: str,
    question: str,
    compute_result: Callable[[Calculation], Exact],
    *,
    stages: Stage = Stage.DIVISOR | Stage.SUM,
    rare: bool = False,
) -> Mistake:
    """Combine the terms with `compute_result`, instead of adding and then dividing."""

    def apply(calculation: Calculation) -> Calculation:
        return calculation._replace(result=Fraction(compute_result(calculation)))

    return Mistake(id, question, stages, apply, rare=rare)


def make_output_mistake(
    id: str, question: str, convert: Callable[[Fraction], Exact], *, rare: bool = False
) -> Mistake:
    """Report `convert(value)` in place of the value."""
    return make_result_mistake(
        id, question, lambda calculation: convert(calculation.value), stages=Stage.OUTPUT, rare=rare
    )
