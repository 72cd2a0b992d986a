"""Judges of a student's function. Its results on many test cases identify its mistake."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, partial
from itertools import islice
from typing import Any, ClassVar, NamedTuple

from apteach.boxes import Box, match
from apteach.exercises.checker.messages import (
    Message,
    describe_diagnoses,
    join_alternatives,
)
from apteach.exercises.checker.monitor import AbortedError, Monitor
from apteach.exercises.checker.numbers import Number
from apteach.exercises.checker.pictures import Picture
from apteach.exercises.checker.runner import (
    CallError,
    StudentFunction,
    as_labels,
    as_number,
    get_global,
    require_function,
    run_function,
)
from apteach.exercises.checker.verdicts import Code, Wrong
from apteach.exercises.mistakes.crashes import CrashMistakes, find_crash_mistake
from apteach.exercises.mistakes.matching import MATCHING_MISTAKES, match_with_mistakes
from apteach.exercises.mistakes.model import Calculation, Diagnosis, Mistake, apply_mistakes
from apteach.exercises.mistakes.search import Catalog, find_diagnoses

type Case = tuple[Any, ...]  # the arguments of one call

_MAX_ROUNDING_ERROR = 0.051  # of a result that is rounded to one decimal
_NEGATIVE_RESULT = Mistake(
    "denominator-without-brackets",
    "That is negative. Are there brackets round the whole of each denominator?",
)


class Trial[Expected, Result](NamedTuple):
    case: Case
    expected: Expected
    result: Result | CallError


class Explanation(NamedTuple):
    """What a judge says about the first failing trial."""

    expected_text: str
    advice: list[Message]  # alternatives
    picture: Picture | None
    code: Code | None = None


@dataclass(kw_only=True, eq=False)
class FunctionJudge[Expected, Result](ABC):
    """Call the answer on each of `make_cases()`, and explain the first case on which it fails.

    `helpers` judges the earlier answers that this one may call, by their names in the lesson.
    `crash_mistakes` takes precedence over the general ones in `mistakes.crashes`.
    """

    parameters: Sequence[str]
    make_cases: Callable[[], Sequence[Case]]
    helpers: Mapping[str, Callable[[object, str], bool]] = field(default_factory=dict)
    crash_mistakes: CrashMistakes = field(default_factory=dict)

    _NO_RESULT_TEXT: ClassVar[str]

    @cached_property
    def cases(self) -> Sequence[Case]:
        return self.make_cases()

    def __call__(self, answer: object, function_name: str = "your function") -> bool:
        function = require_function(answer, self.parameters)
        called_names: set[str] = set()
        trials = []
        for case in self.cases:
            try:
                result = self._run_case(function, case, called_names)
            except AbortedError as error:
                arguments = ", ".join(map(str, case))
                raise Wrong(f"For the arguments {arguments}, {function_name} {error}") from None
            trials.append(Trial(case, self._compute_expected(case), result))
        failure = next((trial for trial in trials if not self._is_passed(trial)), None)
        if failure is None:
            return True
        self._check_helpers(function, called_names)

        expected_text, advice, picture, code = self._explain(
            function, function_name, trials, failure
        )
        if isinstance(failure.result, CallError):
            outcome, result_text = str(failure.result), self._NO_RESULT_TEXT
        else:
            result_text = str(failure.result)
            outcome = f"gives {result_text}, not {expected_text}."
        arguments = self._format_arguments(failure.case)
        raise Wrong(
            t"For {arguments}, {function_name} {outcome}\n{join_alternatives(advice)}",
            picture._replace(student_result=result_text) if picture else None,
            code=code,
        )

    def _format_arguments(self, case: Case) -> str:
        bindings = zip(self.parameters, case, strict=True)
        return ", ".join(f"{name} = {value}" for name, value in bindings)

    def _run_case(
        self, function: StudentFunction, case: Case, called_names: set[str]
    ) -> Result | CallError:
        """Also add the names of the functions that were called to `called_names`."""
        monitor = Monitor()
        try:
            return self._convert_result(run_function(function, case, monitor))
        except CallError as error:
            return error
        finally:
            called_names.update(monitor.return_values)

    def _check_helpers(self, function: StudentFunction, called_names: set[str]) -> None:
        for name, judge in self.helpers.items():
            helper = get_global(function, name)
            if name not in called_names or helper is None:
                continue
            try:
                judge(helper, name)
            except Wrong as wrong:
                message = t"Your function calls {name}, so mend that first.\n{wrong.message}"
                raise Wrong(message, wrong.picture, code=wrong.code) from None

    def _describe_crash(self, result: Result | CallError) -> list[Message]:
        if not isinstance(result, CallError):
            return []
        mistake = find_crash_mistake(result.cause, self.crash_mistakes)
        return [mistake] if mistake else []

    @abstractmethod
    def _compute_expected(self, case: Case) -> Expected: ...

    @abstractmethod
    def _convert_result(self, result: object) -> Result: ...

    @abstractmethod
    def _is_passed(self, trial: Trial[Expected, Result]) -> bool: ...

    @abstractmethod
    def _explain(
        self,
        function: StudentFunction,
        function_name: str,
        trials: list[Trial[Expected, Result]],
        failure: Trial[Expected, Result],
    ) -> Explanation: ...


type NumberTrial = Trial[Calculation, Number]


@dataclass(kw_only=True, eq=False)
class NumberFunctionJudge(FunctionJudge[Calculation, Number]):
    """For a function that returns a number. `make_calculation` takes the same arguments.

    `fallback_advice` is given if no mistake fits, and may contain "{function}" for its name.
    """

    make_calculation: Callable[..., Calculation]
    mistakes: Sequence[Mistake]
    make_picture: Callable[[Calculation], Picture | None]
    fallback_advice: str

    _NO_RESULT_TEXT = "no number"

    def _compute_expected(self, case: Case) -> Calculation:
        return self.make_calculation(*case)

    def _convert_result(self, result: object) -> Number:
        return as_number(result)

    def _is_passed(self, trial: NumberTrial) -> bool:
        return _is_predicted(trial.result, trial.expected.value)

    def _explain(
        self,
        function: StudentFunction,
        function_name: str,
        trials: list[NumberTrial],
        failure: NumberTrial,
    ) -> Explanation:
        fallback_advice = self.fallback_advice.format(function=function_name)
        result = failure.result
        code: Code | None = None
        advice: list[Message]
        if self._passes_with_reversed_arguments(function, trials):
            question = (
                f"Are {' and '.join(self.parameters)} swapped? The other way round, it passes."
            )
            diagnoses = self._find_diagnoses(trials, include_pairs=False)
            advice = [Mistake("swapped-arguments", question), *describe_diagnoses(diagnoses)]
        else:
            advice = self._describe_mistakes(trials) + self._describe_crash(result)
        if not advice and isinstance(result, Number):
            if all(map(_is_within_rounding_error, trials)):
                advice, code = ["Do you round a number? Leave it as it is."], "rounding"
            elif result.value < 0:
                advice = [_NEGATIVE_RESULT]
            elif result.value > 1:
                advice = [f"A share lies between 0 and 1. {fallback_advice}"]
        expected_text = str(Number(failure.expected.value))
        picture = self.make_picture(failure.expected)
        return Explanation(expected_text, advice or [fallback_advice], picture, code)

    def _passes_with_reversed_arguments(
        self, function: StudentFunction, trials: list[NumberTrial]
    ) -> bool:
        if len(self.parameters) < 2:
            return False
        try:
            return all(
                _is_predicted(self._run_case(function, case[::-1], set()), expected.value)
                for case, expected, _ in trials
            )
        except AbortedError:  # on arguments that the function was not written for
            return False

    def _describe_mistakes(self, trials: list[NumberTrial]) -> list[Message]:
        # A wrong number rules out most mistakes at once, so those trials go first.
        ordered = sorted(
            trials, key=lambda trial: (self._is_passed(trial), isinstance(trial.result, CallError))
        )
        diagnoses = self._find_diagnoses(ordered, include_pairs=True)
        if len(self.parameters) > 1 and not any(len(diagnosis) == 1 for diagnosis in diagnoses):
            for index, name in enumerate(self.parameters):
                if _is_argument_ignored(index, trials):
                    question = (
                        f"Its result never changes with {name}. Is a fixed number in its place?"
                    )
                    return [Mistake("ignored-argument", question)]
        return describe_diagnoses(diagnoses)

    def _find_diagnoses(self, trials: list[NumberTrial], *, include_pairs: bool) -> list[Diagnosis]:
        def matches(predict: Callable[[Calculation], Fraction | None]) -> bool:
            agreements = (_is_predicted(trial.result, predict(trial.expected)) for trial in trials)
            if not next(agreements):
                return False
            # One later edge case may differ, such as a tie or a list of one item.
            mismatches = (agrees for agrees in agreements if not agrees)
            return len(list(islice(mismatches, 2))) < 2

        if all(isinstance(trial.result, CallError) for trial in trials):
            return []
        catalog: Catalog[Callable[[Calculation], Fraction | None]] = Catalog(
            self.mistakes, lambda diagnosis: partial(apply_mistakes, mistakes=diagnosis)
        )
        return find_diagnoses(catalog, matches, include_pairs=include_pairs)


def _is_predicted(result: Number | CallError, prediction: Fraction | None) -> bool:
    if isinstance(result, CallError):
        return prediction is None
    return prediction is not None and result.matches(prediction)


def _is_within_rounding_error(trial: NumberTrial) -> bool:
    _, expected, result = trial
    return isinstance(result, Number) and abs(result.value - expected.value) < _MAX_ROUNDING_ERROR


def _is_argument_ignored(index: int, trials: list[NumberTrial]) -> bool:
    """Whether cases that differ only in the argument at `index` get one number, but should not."""
    expected_by_other_arguments: defaultdict[str, set[Fraction]] = defaultdict(set)
    results_by_other_arguments: defaultdict[str, set[Number]] = defaultdict(set)
    for case, expected, result in trials:
        if isinstance(result, CallError):
            return False
        other_arguments = repr(case[:index] + case[index + 1 :])
        results_by_other_arguments[other_arguments].add(result)
        expected_by_other_arguments[other_arguments].add(expected.value)
    if all(len(values) == 1 for values in expected_by_other_arguments.values()):
        return False
    result_sets = results_by_other_arguments.values()
    return len(result_sets) < len(trials) / 2 and all(len(results) == 1 for results in result_sets)


type LabelsTrial = Trial[list[int], list[int]]


@dataclass(kw_only=True, eq=False)
class MatchingJudge(FunctionJudge[list[int], list[int]]):
    """For a function with the arguments and result of `boxes.match`."""

    make_picture: Callable[[list[Box], list[Box], list[int]], Picture]

    _NO_RESULT_TEXT = "no labels"

    def _compute_expected(self, case: Case) -> list[int]:
        return match(*case)

    def _convert_result(self, result: object) -> list[int]:
        return as_labels(result)

    def _is_passed(self, trial: LabelsTrial) -> bool:
        return trial.result == trial.expected

    def _explain(
        self,
        function: StudentFunction,
        function_name: str,
        trials: list[LabelsTrial],
        failure: LabelsTrial,
    ) -> Explanation:
        (boxes, objects, _), expected, result = failure
        advice = self._describe_crash(result) + describe_diagnoses(self._find_diagnoses(trials))
        if not advice and isinstance(result, list) and len(result) != len(boxes):
            advice = [
                Mistake(
                    "label-count",
                    "Each box adds exactly one label. Is your append in the right loop?",
                )
            ]
        advice = advice or ["Follow each box through your loop by hand."]
        return Explanation(str(expected), advice, self.make_picture(boxes, objects, expected))

    def _find_diagnoses(self, trials: list[LabelsTrial]) -> list[Diagnosis]:
        def make_matcher(diagnosis: Diagnosis) -> Callable[..., list[int]]:
            return partial(match_with_mistakes, {mistake.id for mistake in diagnosis})

        def matches(matcher: Callable[..., list[int]]) -> bool:
            return all(matcher(*trial.case) == trial.result for trial in completed)

        completed = [trial for trial in trials if not isinstance(trial.result, CallError)]
        if all(map(self._is_passed, completed)):
            return []
        return find_diagnoses(Catalog(MATCHING_MISTAKES, make_matcher), matches)
