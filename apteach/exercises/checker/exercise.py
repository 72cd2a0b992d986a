"""An exercise, and the contract between it and its judge."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from apteach.exercises.checker.formulas import parse_formula
from apteach.exercises.checker.messages import flatten_message
from apteach.exercises.checker.numbers import describe_value
from apteach.exercises.checker.steps import Step, check_steps
from apteach.exercises.checker.verdicts import (
    BlankAnswer,
    Note,
    PartialAnswer,
    Verdict,
    Wrong,
    is_blank,
)

type Answer = Any  # unvalidated student input; a judge may annotate it with the type it expects
type Judge = Callable[[Answer], bool | np.bool_]


@dataclass(repr=False)
class Exercise:
    """A question's judge and hints. For a question with one number as its answer, see `numeric`.

    Parameters
    ----------
    judge : function
        Takes the answer, and returns True or False. To give feedback, it raises
        `Wrong("...")` or fails an `assert` with a message.
    hints : list of str
    why : str or function
        Shown with a right answer. A function takes that answer, and returns the text.

    Examples
    --------
    >>> Exercise(lambda answer: answer == "recall").check("precision").status
    'wrong'
    """

    judge: Judge
    hints: Sequence[str] = ()
    options: dict[str, str] = field(default_factory=dict)  # of a multiple choice, by letter
    steps: Sequence[Step] = ()  # of a calculation by hand
    name: str = ""
    lesson: str = ""
    why: str | Callable[[Answer], str] = ""
    formula_parameters: Sequence[str] = ()  # if any, the judge gets text as a `Formula` in them
    _shown_hint_count: int = field(default=0, init=False)

    def __post_init__(self) -> None:
        if not callable(self.judge):
            raise TypeError(
                f"judge must be a function of the answer, but is {describe_value(self.judge)}. "
                "For a fixed number, use exercises.numeric(answer)."
            )
        if isinstance(self.hints, str):
            self.hints = [self.hints]

    def check(self, answer: object = ...) -> Verdict:
        """Return the verdict on `answer`, with feedback if it is wrong."""
        formula = None
        try:
            if self.formula_parameters and isinstance(answer, str) and not is_blank(answer):
                answer = formula = parse_formula(answer, self.formula_parameters)
            self._run_judge(answer)
            why = self.why(answer) if callable(self.why) else self.why
            return Verdict("correct", flatten_message(why), formula=formula)
        except BlankAnswer as blank:
            message = str(blank) or "Fill in each part of your answer, then check it again."
            is_partial = isinstance(blank, PartialAnswer)
            return Verdict("blank", (message,), hints=self.hints, is_partial=is_partial)
        except Wrong as wrong:
            parts = wrong.parts if str(wrong) else ("Try again.",)
            return Verdict(wrong.code, parts, wrong.picture, self.hints, self.steps, formula)
        except Exception as error:
            raise RuntimeError(
                f"The checker of {self.name or 'this exercise'} has a bug, so it cannot tell "
                f"whether you are right. That is no fault of yours.\nFor its author: {error!r}. "
                'A judge returns True or False, or raises exercises.Wrong("what to look at").'
            ) from error

    def _run_judge(self, answer: object) -> None:
        """Return if `answer` is correct. Otherwise raise `Wrong` or `BlankAnswer`."""
        if is_blank(answer):
            raise BlankAnswer
        try:
            is_correct = self.judge(answer)
        except AssertionError as error:
            # Feedback by contract, so the package code that judges call contains no `assert`.
            raise Wrong(str(error)) from None
        if not isinstance(is_correct, bool | np.bool_):
            raise TypeError(f"The judge returned {describe_value(is_correct)}")
        if not is_correct:
            raise Wrong("")

    def together(self, *entries: object) -> Verdict:
        """Check one entry per step. The verdict names the first wrong step, or asks the next."""
        if not self.steps:
            name = self.name or "This exercise"
            raise ValueError(f"{name} is not worked by hand, so it has no steps. Try .hint()")
        _, verdict = check_steps(self.steps, entries)
        return verdict

    def hint(self) -> Note:
        """Return the next hint. The last one repeats."""
        if not self.hints:
            return Note("No hints.", "This exercise has none.")
        self._shown_hint_count = number = min(self._shown_hint_count + 1, len(self.hints))
        title, text = f"Hint {number} of {len(self.hints)}.", self.hints[number - 1]
        if number < len(self.hints):
            return Note(title, f"{text}\nRun this again for the next one.")
        solution_path = f"solutions/solved-{self.lesson}.ipynb"
        return Note(title, text, solution_path if Path(solution_path).exists() else "")

    def __repr__(self) -> str:
        return f"Answer with {self.name}.check(answer), or ask for {self.name}.hint()"
