"""Judges of one number, or a pair of numbers, that a student calculates by hand."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property

from apteach.exercises.checker.exercise import Exercise
from apteach.exercises.checker.messages import (
    Message,
    describe_diagnoses,
    join_alternatives,
    join_messages,
)
from apteach.exercises.checker.numbers import Number, describe_value, parse_number
from apteach.exercises.checker.verdicts import Code, UnreadableAnswer, Wrong
from apteach.exercises.mistakes.arithmetic import make_addition_errors
from apteach.exercises.mistakes.model import (
    Calculation,
    Diagnosis,
    Exact,
    Mistake,
    Stage,
    apply_mistakes,
)
from apteach.exercises.mistakes.number_search import NumberSearch, compute_coarse_roundings
from apteach.exercises.mistakes.search import Catalog, find_diagnoses

_CLOSE_DISTANCE = 0.003  # explained by rounding an intermediate result
_MAX_ROUNDING_ERROR = Fraction(1, 20)  # at one decimal
_STEPS_ADVICE = "Work it out one step at a time, to find where it goes wrong."


class NumberJudge:
    """`calculation` is the correct one. `mistakes` are in order of likelihood.

    `number_count` is how many numbers the whole answer has.
    """

    def __init__(
        self, calculation: Calculation, mistakes: Sequence[Mistake], *, number_count: int = 1
    ) -> None:
        self.calculation, self.mistakes, self._number_count = calculation, mistakes, number_count
        self.expected = calculation.value

    @cached_property
    def _catalog(self) -> Catalog[float]:
        def predict(diagnosis: Diagnosis) -> float | None:
            value = apply_mistakes(self.calculation, diagnosis)
            return None if value is None else float(value)

        # A mistake that leaves the value unchanged explains nothing.
        effective = [
            mistake
            for mistake in [*self.mistakes, *make_addition_errors(self.calculation)]
            if apply_mistakes(self.calculation, [mistake]) != self.expected
        ]
        effective.sort(key=lambda mistake: mistake.rare)
        return Catalog(effective, predict, max_rare_count=0)

    @cached_property
    def _search(self) -> NumberSearch[float]:
        return NumberSearch(self._catalog, self.expected, self._number_count)

    def __call__(self, answer: object) -> bool:
        number = parse_number(answer)
        if number.matches(self.expected):
            return True
        causes = describe_diagnoses(self._search.find_diagnoses(number.value, number.decimals))
        if is_coarse_rounding(number, self.expected):
            advice = t"Did you round to {number}? Give three decimals or a fraction."
            if causes and abs(number.value - self.expected) > _MAX_ROUNDING_ERROR:
                # Truncation to one decimal is less likely than a common mistake with this value.
                raise Wrong(join_alternatives([*causes, advice]))
            raise Wrong(join_alternatives([advice, *causes]), code="rounding")
        if abs(number.value - self.expected) < _CLOSE_DISTANCE and not number.is_exact_sum:
            advice = (
                t"{number} is close. Did you round or cut too early? "
                t"Type the whole sum as your answer."
            )
            raise Wrong(join_alternatives([advice, *causes]), code="rounding")
        if causes:
            matches = self._catalog.find_matches(1, lambda value: number.matches(Fraction(value)))
            if any(mistake.is_arithmetic_error for (mistake,) in matches):
                causes.insert(0, f"An arithmetic error could give that. {_STEPS_ADVICE}")
            raise Wrong(join_alternatives(causes))
        range_note = "" if 0 <= number.value <= 1 else "A share lies between 0 and 1. "
        raise Wrong(t"{range_note}It is not {number}, and we cannot tell why. {_STEPS_ADVICE}")


def is_coarse_rounding(number: Number, value: Exact) -> bool:
    """Whether `number` is `value` to one or two decimals, rounded or truncated."""
    is_coarse = number.decimals in (0, 1, 2) and not number.is_exact_sum
    return is_coarse and round(1000 * number.value) in compute_coarse_roundings(value)


class PairJudge:
    """Two numbers from one input. `judges`, by name, list corresponding mistakes in one order."""

    def __init__(self, judges: Mapping[str, NumberJudge]) -> None:
        self.names = list(judges)
        self.judges = [
            NumberJudge(judge.calculation, judge.mistakes, number_count=2)
            for judge in judges.values()
        ]
        first, second = self.judges
        self._counterparts = dict(zip(first.mistakes, second.mistakes, strict=True))
        input_mistakes = [mistake for mistake in first.mistakes if mistake.stages is Stage.INPUT]
        self._catalog = Catalog(first.mistakes, self._predict_pair)
        self._input_catalog = Catalog(input_mistakes, self._predict_pair)

    @cached_property
    def _judges_given_correct_input(self) -> list[NumberJudge]:
        """These apply if one number is correct, which rules out a mistake in the input."""
        return [
            NumberJudge(
                judge.calculation,
                [mistake for mistake in judge.mistakes if mistake.stages is not Stage.INPUT],
            )
            for judge in self.judges
        ]

    def __call__(self, answer: object) -> bool:
        if not isinstance(answer, tuple | list) or len(answer) != 2:
            names = ", ".join(self.names).lower()
            raise UnreadableAnswer(
                f"Give two numbers, ({names}). This is {describe_value(answer)}."
            )
        numbers = list(map(parse_number, answer))
        correct_count = self._count_correct(numbers)
        if correct_count == 2:
            return True
        is_rounded = all(
            number.matches(judge.expected) or is_coarse_rounding(number, judge.expected)
            for number, judge in zip(numbers, self.judges, strict=True)
        )
        if not is_rounded and (diagnoses := self._find_shared_diagnoses(numbers)):
            raise Wrong(join_alternatives(describe_diagnoses(diagnoses)))

        lines: list[Message] = []
        codes: set[Code] = set()
        judges = self._judges_given_correct_input if correct_count else self.judges
        for name, judge, part in zip(self.names, judges, answer, strict=True):
            try:
                judge(part)
                lines.append(f"Your {name.lower()} is right.")
            except Wrong as wrong:
                lines.append(t"{name}: {wrong.message}")
                codes.add(wrong.code)
        raise Wrong(join_messages("\n", lines), code="rounding" if codes == {"rounding"} else None)

    def _find_shared_diagnoses(self, numbers: Sequence[Number]) -> list[Diagnosis]:
        """Find one mistake that explains both `numbers`, which is likelier than one for each."""

        def matches(prediction: tuple[Fraction, Fraction]) -> bool:
            return all(
                number.matches(value)
                or (number.decimals == 2 and is_coarse_rounding(number, value))
                for number, value in zip(numbers, prediction, strict=True)
            )

        catalog = self._input_catalog if self._count_correct(numbers) else self._catalog
        return find_diagnoses(catalog, matches, include_pairs=False)

    def _count_correct(self, numbers: Sequence[Number]) -> int:
        pairs = zip(numbers, self.judges, strict=True)
        return [number.matches(judge.expected) for number, judge in pairs].count(True)

    def _predict_pair(self, diagnosis: Diagnosis) -> tuple[Fraction, Fraction] | None:
        counterparts = [self._counterparts[mistake] for mistake in diagnosis]
        first = apply_mistakes(self.judges[0].calculation, diagnosis)
        second = apply_mistakes(self.judges[1].calculation, counterparts)
        return None if first is None or second is None else (first, second)


def get_number_judges(exercise: Exercise) -> list[NumberJudge]:
    """Return one judge per number that `exercise` asks for, and none for another answer type."""
    if isinstance(exercise.judge, PairJudge):
        return exercise.judge.judges
    return [exercise.judge] if isinstance(exercise.judge, NumberJudge) else []
