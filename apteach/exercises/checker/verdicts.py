"""The result of a check, and the exceptions with which a judge rejects an answer."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from apteach.exercises.checker.messages import Message, Parts, flatten_message, render_message
from apteach.exercises.checker.pictures import Picture
from apteach.exercises.mistakes.model import Mistake
from apteach.metrics.formatting import make_printable

if TYPE_CHECKING:
    from apteach.exercises.checker.formulas import Formula
    from apteach.exercises.checker.steps import Step

type Status = Literal["blank", "wrong", "right"]
type Code = Literal["correct", "blank", "unreadable", "rounding", "mistake", "incorrect"]

_TITLES: dict[Status, str] = {
    "blank": "○ No answer yet.",
    "wrong": "✗ Not yet.",
    "right": "✓ Right.",
}
FORMULA_CAPTION = "Your formula was read as:"
_PARTIAL_TITLE = "✓ Right so far."


class Wrong(Exception):
    """Raised by a judge, to reject an answer with `message` as the feedback.

    `code` defaults to "mistake" if the message names a `Mistake`, and otherwise to "incorrect".
    """

    def __init__(
        self, message: Message, picture: Picture | None = None, *, code: Code | None = None
    ) -> None:
        self.message, self.parts, self.picture = message, flatten_message(message), picture
        names_mistake = any(isinstance(part, Mistake) for part in self.parts)
        self.code: Code = code or ("mistake" if names_mistake else "incorrect")
        super().__init__(render_message(self.parts))


class UnreadableAnswer(Wrong):
    """The answer does not have the type or syntax that the exercise asks for."""

    def __init__(self, message: Message) -> None:
        super().__init__(message, code="unreadable")


class BlankAnswer(Exception):
    """The answer, or a part that it depends on, is still a placeholder."""


class PartialAnswer(BlankAnswer):
    """The first parts of the answer are correct, and the next one is still a placeholder."""


@dataclass(frozen=True, repr=False)
class Verdict:
    """The result of `Exercise.check`. It is truthy only for a correct answer.

    Attributes
    ----------
    code : str
        "correct", "blank", "unreadable", "rounding", "mistake" or "incorrect".
    status : str
        "right", "blank" or "wrong".
    message : str
    mistakes : tuple of str
        The ids of the mistakes that `message` names, in order, each once.
    """

    code: Code
    parts: Parts
    picture: Picture | None = field(default=None, compare=False)
    hints: Sequence[str] = field(default=(), compare=False)
    steps: Sequence[Step] = field(default=(), compare=False)  # a notebook shows them as a form
    formula: Formula | None = field(default=None, compare=False)  # the answer, as it was read
    is_partial: bool = False  # blank, after parts that are correct

    @property
    def status(self) -> Status:
        if self.code == "correct":
            return "right"
        return "blank" if self.code == "blank" else "wrong"

    @property
    def title(self) -> str:
        return _PARTIAL_TITLE if self.is_partial else _TITLES[self.status]

    @property
    def message(self) -> str:
        return render_message(self.parts)

    @property
    def mistakes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(part.id for part in self.parts if isinstance(part, Mistake)))

    def __bool__(self) -> bool:
        """Without this, `assert exercise.check(answer)` would pass every answer."""
        return self.code == "correct"

    def __repr__(self) -> str:
        reading = f"\n{FORMULA_CAPTION} {self.formula}" if self.formula else ""
        return make_printable(f"{self.title} {self.message}{reading}")

    def _repr_html_(self) -> str:
        from apteach.exercises.display import render_verdict

        return render_verdict(self)

    def _ipython_display_(self) -> None:
        from apteach.exercises.display import show_verdict

        show_verdict(self)


@dataclass(frozen=True, repr=False)
class Note:
    """A hint, a question or a worked answer."""

    title: str
    message: str
    link: str = ""  # the path of the solution notebook
    formula: Formula | None = None  # follows the message

    def __repr__(self) -> str:
        link = f"\nWorked out in {self.link}" if self.link else ""
        formula = f"\n{self.formula}" if self.formula else ""
        return make_printable(f"{self.title} {self.message}{formula}{link}")

    def _repr_html_(self) -> str:
        from apteach.exercises.display import render_note

        return render_note(self)


def is_blank(answer: object) -> bool:
    if isinstance(answer, str):
        return answer.strip() in ("", "...", "…")
    if isinstance(answer, tuple | list):
        return any(part is ... for part in answer)
    return answer is ... or answer is None
