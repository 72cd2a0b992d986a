"""The judge of a formula, which a student gives as text or as a function."""

from dataclasses import dataclass, field
from fractions import Fraction

from apteach.exercises.checker.formulas import Formula
from apteach.exercises.checker.function_judges import Case, NumberFunctionJudge
from apteach.exercises.checker.numbers import MAX_MAGNITUDE, Number, describe_value
from apteach.exercises.checker.runner import CallError, StudentFunction
from apteach.exercises.checker.verdicts import UnreadableAnswer, Wrong
from apteach.exercises.expressions import EvaluationError, StepBudget


@dataclass
class _FormulaFunction:
    """A formula during one check. All its calls share one budget."""

    formula: Formula
    budget: StepBudget = field(default_factory=StepBudget)
    values: dict[Case, list[Fraction]] = field(default_factory=dict)  # of each side

    def __call__(self, *case: int) -> Number | CallError:
        try:
            self.values[case] = self.formula.evaluate_sides(case, self.budget)
        except EvaluationError as error:
            return CallError(f"has no value: {error}.", str(error))
        if abs(value := self.values[case][-1]) > MAX_MAGNITUDE:
            return CallError("is far too large.")
        return Number(value)


@dataclass(kw_only=True, eq=False)
class FormulaJudge(NumberFunctionJudge):
    """A `Formula` gets the diagnosis of the function that computes it, but has to be exact."""

    def __call__(self, answer: object, function_name: str = "your function") -> bool:
        if not callable(answer):
            raise UnreadableAnswer(
                f"A formula in {' and '.join(self.parameters)} is needed here, but this is "
                f'{describe_value(answer)}. Give it as text, such as "R/(N + 1)", or give a '
                "function's name, without calling it."
            )
        if not isinstance(answer, Formula):
            return super().__call__(answer, function_name)
        function = _FormulaFunction(answer)
        self._check_sides_agree(function)
        super().__call__(function, "your formula")
        for case in self.cases:
            if function.values[case][-1] != (expected := self._compute_expected(case).value):
                raise Wrong(
                    f"For {self._format_arguments(case)}, your formula is close to {expected}, "
                    "but not equal to it. Does it contain a rounded number?",
                    code="rounding",
                )
        return True

    def _check_sides_agree(self, function: _FormulaFunction) -> None:
        if len(function.formula.sides) == 1:
            return
        for case in self.cases:
            function(*case)
            if len(set(function.values.get(case, []))) > 1:
                raise UnreadableAnswer(
                    f"For {self._format_arguments(case)}, the sides of your = are not equal. "
                    "Check each one on its own."
                )

    def _run_case(
        self, function: StudentFunction, case: Case, called_names: set[str]
    ) -> Number | CallError:
        if isinstance(function, _FormulaFunction):  # its budget replaces the monitor
            return function(*case)
        return super()._run_case(function, case, called_names)
