"""Lesson 02: Q3 to Q5, and the chance level."""

from fractions import Fraction
from itertools import product

from apteach.exercises.builders import DIVISOR_PROMPT, make_mean_exercise
from apteach.exercises.checker.choices import Choice, Option
from apteach.exercises.checker.steps import Step
from apteach.exercises.formula_exercises import make_formula_exercise
from apteach.exercises.givens import Givens
from apteach.exercises.mistakes.factories import (
    make_denominator_mistake,
    make_substitutions,
    make_term_mistake,
)
from apteach.exercises.mistakes.model import Calculation, Stage, Term

# Each list has every expression for the rank that can be assembled from the correct one's parts.
_OFFSET_RANKS = [
    "".join(parts)
    for parts in product(
        ["N - R", "N", "R", "N + R", "R - N"], [" + l", " - l", ""], ["", " + 1", " - 1"]
    )
]
_STRIDED_RANKS = [
    "".join(parts)
    for parts in product(
        ["", "1 + "], ["l", "(l - 1)", "(l + 1)"], ["*N/R", "*R/N", "*N", "*R", "*N*R", " + N/R"]
    )
] + ["N/R", "1 + N/R"]

q3 = make_formula_exercise(
    rank="N - R + l",
    why="No order of these items can score lower.",
    hints=[
        "How many irrelevant items come before the first relevant one?",
        "The first relevant item has rank N - R + 1. What rank has the l-th, and how many "
        "relevant items have you met there?",
        "Add one such fraction for each l from 1 to R, and take the mean.",
    ],
    mistakes=make_substitutions(
        "worst-is-zero",
        "Does the worst ranking have to score 0? What is the precision at its first relevant item?",
        0,
    ),
    wrong_ranks=_OFFSET_RANKS,
    misbracketed_terms=["l/N - R + l", "l/(N - R) + l", "l/N - (R + l)"],
)

q4 = make_formula_exercise(
    rank="l*N/R",
    closed_form="R/N",
    why="The precision is the same at every relevant item, so it is also their mean.",
    hints=[
        "Try N = 12 and R = 3. Write down the three precisions and reduce each fraction.",
        "At the l-th relevant item you have met l relevant items among l·N/R. What cancels?",
    ],
    mistakes=[
        *make_substitutions(
            "chance-is-half",
            "Does guessing have to score one half? What is the precision at the first "
            "relevant item when N = 12 and R = 3?",
            Fraction(1, 2),
        ),
        *make_substitutions(
            "single-term-divided",
            "Did you divide a single term by R? How many terms has the sum?",
            lambda formula: Fraction(1, formula.n),
        ),
        *make_substitutions(
            "weight-for-term",
            "Is that the weight of one term, 1/R? What is the term itself?",
            lambda formula: Fraction(1, formula.r),
        ),
    ],
    wrong_ranks=_STRIDED_RANKS,
    misbracketed_terms=["l/l*N/R", "l/(l*N)/R"],
)

q5 = make_formula_exercise(
    rank="1 + (l - 1)*N/R",
    why="This time l does not cancel, so the sum has to stay.",
    hints=[
        "With N = 12 and R = 3, the relevant items have ranks 1, 5 and 9.",
        "At the l-th relevant item you have met l of them. Divide by its rank.",
        "Add one such fraction for each l from 1 to R, and take the mean.",
    ],
    mistakes=make_substitutions(
        "unshifted-ranking",
        "Is that the AP of the evenly spaced ranking? What is the precision at rank 1 now?",
        lambda formula: Fraction(formula.r, formula.n),
    ),
    wrong_ranks=_STRIDED_RANKS,
    misbracketed_terms=[
        "l/1 + (l - 1)*N/R",
        "l/(1 + l - 1*N/R)",
        "l/(1 + (l - 1))*N/R",
        "l/((1 + (l - 1)*N)/R)",
        "l/(1 + (l - 1)*N)/R",
        "l/((1 + (l - 1))*N/R)",
    ],
)

q5_direction = Choice(
    [
        Option(
            "Lower",
            "Write out both rankings for N = 12 and R = 3. Did you put the l-th relevant item "
            "at rank 1 + l·N/R, and so move them all down?\nOr: "
            "did you take a smaller rank for a worse one?"
            "\nOr: did you count the irrelevant items that now trail at the end against it?",
            mistake_id="shift-lowers-ap",
        ),
        Option(
            "The same",
            "The gaps are the same, but does AP look at gaps or at ranks? Compare the "
            "precision at the first relevant item in the two rankings.",
            mistake_id="ap-depends-on-gaps",
        ),
        Option("Higher", "Each relevant item moves up and keeps its count, so every term grows."),
        Option(
            "It depends on N and R",
            "Compare the l-th terms of the two sums. They have the same numerator. Can the "
            "denominator be larger for some N and R and smaller for others?",
            mistake_id="direction-depends-on-size",
        ),
    ],
    hints=[
        "Compare term by term, not total by total.",
        "Which ranking has its l-th relevant item earlier?",
    ],
)

_ITEM_COUNT = 4
_RANKS = range(1, _ITEM_COUNT + 1)
_MEAN_OVER_ORDERS = Calculation([Term(1, rank) for rank in _RANKS], _ITEM_COUNT)

chance_by_hand = make_mean_exercise(
    _MEAN_OVER_ORDERS,
    why="That is about twice the share of relevant items. The lucky orders pull it up.",
    hints=[
        "With one relevant item at rank k, AP is just P@k.",
        "Average that over k = 1, 2, 3, 4.",
    ],
    mistakes=[
        *make_substitutions(
            "prevalence",
            "Is that R/N, or the worst order alone? Do all four orders score that?",
            Fraction(1, _ITEM_COUNT),
        ),
        *make_substitutions(
            "reciprocal-of-mean-rank",
            "Did you take 1 over the mean rank? Is that the mean of 1 over the rank?",
            Fraction(_ITEM_COUNT, sum(_RANKS)),
        ),
        *make_substitutions(
            "orders-as-one-ranking",
            "Did you put four relevant items in one list? There are four lists, with one each.",
            1,
        ),
        *make_substitutions(
            "mean-rank",
            "Is that the mean rank? What is the AP when the relevant item has rank k?",
            Fraction(sum(_RANKS), _ITEM_COUNT),
        ),
        *make_substitutions(
            "chance-is-half",
            "Does guessing have to score one half? What does each order score?",
            Fraction(1, 2),
        ),
        make_term_mistake(
            "rank-over-n",
            "Did you take k/4 for the AP at rank k? It is P@k.",
            Stage.NUMERATOR | Stage.DENOMINATOR,
            lambda term, _: Term(term.denominator, _ITEM_COUNT),
        ),
        make_denominator_mistake(
            "ranks-too-high", "Are your ranks one too high?", lambda term, _: term.denominator + 1
        ),
        make_denominator_mistake(
            "divided-by-n",
            "Did you divide each order's AP by N? It has just one relevant item.",
            lambda term, _: _ITEM_COUNT * term.denominator,
        ),
    ],
    steps=[
        Step(
            "The AP of each of the four orders",
            _MEAN_OVER_ORDERS.term_values,
            [f"With the relevant item at rank {rank}, what is P@{rank}?" for rank in _RANKS],
        ),
        Step(DIVISOR_PROMPT, [_ITEM_COUNT], "How many orders are there?"),
    ],
    term_names=[f"the one for rank {rank}" for rank in _RANKS],
)

GIVENS = {
    "q3": Givens(phrases=["last"]),
    "q4": Givens([2, 3]),  # ranks 2N/R and 3N/R
    "q5": Givens([1, 1, 1]),  # from rank 1, so 1 + (l - 1)N/R
    "chance_by_hand": Givens([_ITEM_COUNT, *_RANKS]),
}
