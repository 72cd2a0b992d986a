"""An instructor's own exercise, with its own wrong answers."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction

from apteach.exercises.checker.exercise import Exercise
from apteach.exercises.checker.messages import describe_diagnoses, join_alternatives
from apteach.exercises.checker.number_judges import is_coarse_rounding
from apteach.exercises.checker.numbers import TOLERANCE, describe_value, parse_number
from apteach.exercises.checker.verdicts import BlankAnswer, Wrong
from apteach.exercises.mistakes.model import Mistake
from apteach.exercises.mistakes.number_search import NumberSearch
from apteach.exercises.mistakes.search import Catalog

type NumberLike = float | Fraction | Decimal | str


def numeric(
    answer: NumberLike,
    wrong: Mapping[str, NumberLike] | None = None,
    *,
    hints: Sequence[str] = (),
    why: str = "",
) -> Exercise:
    """An exercise whose answer is one number, right to three decimals.

    An answer below 0.01 in magnitude, other than 0, must be right to two significant digits.

    Parameters
    ----------
    answer : number, or text such as "2/3"
    wrong : dict
        Each question to ask, with the wrong number that prompts it. Their ids in
        `verdict.mistakes` are "wrong-1", "wrong-2" and so on.
    hints : list of str
    why : str
        Shown with a right answer.

    Returns
    -------
    Exercise

    Examples
    --------
    >>> numeric(3 / 4, {"Did you divide by all the items?": 3 / 8}).check("3/8")
    ✗ Not yet. Did you divide by all the items?
    """
    expected = _parse_argument("answer", answer)
    return Exercise(NumericJudge(expected, _make_catalog(wrong or {}, expected)), hints, why=why)


class NumericJudge:
    """Accepts `expected` within its tolerance, and names the mistakes in `catalog`."""

    def __init__(self, expected: Fraction, catalog: Catalog[Fraction]) -> None:
        self.expected, self.catalog = expected, catalog
        self._search = NumberSearch(catalog, expected)

    def _get_tolerance(self, value: Fraction) -> Fraction:
        """Return the distance within which an answer counts as `value`."""
        return _compute_tolerance(value or self.expected)

    def __call__(self, answer: object) -> bool:
        number, expected = parse_number(answer), self.expected

        def matches(value: Fraction) -> bool:
            return abs(number.value - value) <= self._get_tolerance(value)

        if matches(expected):
            return True
        # The author's values are always named. A rounding of one of them may be a coincidence.
        diagnoses = self.catalog.find_matches(1, matches)
        if not diagnoses and number.decimals == 2:
            diagnoses = self._search.find_diagnoses(number.value, number.decimals)
        causes = describe_diagnoses(diagnoses)
        rounded = round(expected, number.decimals or 3)
        if is_coarse_rounding(number, expected) or number.value == rounded:
            is_small = self._get_tolerance(expected) < TOLERANCE
            precision = "two significant digits" if is_small else "three decimals"
            advice = f"Did you round? Give {precision} or a fraction."
            raise Wrong(join_alternatives([advice, *causes]), code="rounding")
        if causes:
            raise Wrong(join_alternatives(causes))
        # Four significant digits would print 12346 like the answer 12345.
        echo = f"{round(float(number.value), 4):.15g}" if abs(number.value) > 1 else number
        raise Wrong(f"It is not {echo}.")


def _make_catalog(wrong: Mapping[str, NumberLike], expected: Fraction) -> Catalog[Fraction]:
    if not isinstance(wrong, Mapping) or not all(isinstance(question, str) for question in wrong):
        raise TypeError(
            f"wrong={wrong!r} must map questions to numbers. "
            'Give each question first, as in wrong={"Did you divide by N?": 3 / 8}.'
        )
    min_distance = 2 * _compute_tolerance(expected)
    values = {}
    for number, (question, argument) in enumerate(wrong.items(), 1):
        value = _parse_argument(f"wrong[{question!r}]", argument)
        if abs(value - expected) <= min_distance:
            raise ValueError(
                f"wrong[{question!r}] = {argument!r} is within {float(min_distance):.1g} of the "
                "answer, so that mistake could pass. Change the problem's numbers."
            )
        values[Mistake(f"wrong-{number}", question)] = value
    return Catalog(list(values), lambda diagnosis: values[diagnosis[0]])


def _compute_tolerance(value: Fraction) -> Fraction:
    """Half a unit in the third decimal or in the second significant digit, whichever is less."""
    if not value:
        return TOLERANCE
    exponent = (Decimal(value.numerator) / value.denominator).adjusted()
    float_error = abs(value) / 2**51
    return max(TOLERANCE * Fraction(10) ** min(exponent + 2, 0), float_error)


def _parse_argument(name: str, value: object) -> Fraction:
    try:
        return parse_number(value).value
    except BlankAnswer, Wrong:
        raise ValueError(f"{name} must be one number, but is {describe_value(value)}.") from None
