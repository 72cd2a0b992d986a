"""Text that a student typed, as a value that can be evaluated and shown back."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from apteach.exercises.checker.notation.errors import NotationError, quote_text
from apteach.exercises.checker.notation.normalization import (
    MAX_TEXT_LENGTH,
    normalize_text,
    restore_backslashes,
)
from apteach.exercises.checker.notation.printing import format_node
from apteach.exercises.checker.verdicts import UnreadableAnswer
from apteach.exercises.expressions import Numeral, StepBudget, evaluate_exactly


@dataclass(frozen=True)
class Formula:
    """An expression in `parameters`, or a chain of equalities with one of `sides` for each."""

    sides: Sequence[ast.expr]
    parameters: Sequence[str]

    def evaluate_sides(self, arguments: Sequence[int], budget: StepBudget) -> list[Fraction]:
        """Return the exact value of each side, or raise EvaluationError."""
        variables = dict(zip(self.parameters, arguments, strict=True))
        return [evaluate_exactly(side, variables, budget) for side in self.sides]

    def count_operands(self) -> int:
        """Return the number of numbers and letters in the shortest side."""
        return min(
            sum(isinstance(node, Numeral | ast.Name) for node in ast.walk(side))
            for side in self.sides
        )

    def __call__(self, *arguments: int) -> Fraction:
        """Return the value of the last side."""
        return self.evaluate_sides(arguments, StepBudget())[-1]

    def __str__(self) -> str:
        return " = ".join(map(format_node, self.sides))


def parse_formula(text: str, parameters: Sequence[str]) -> Formula:
    """Parse plain, Python or LaTeX notation, or raise UnreadableAnswer.

    Each of `parameters` is one letter. With none, `text` has to be a number.
    """
    # Importing Lark and building the grammar is slow, and most checks need no text.
    from apteach.exercises.checker.notation.parsing import parse_equalities

    try:
        normalized_text = normalize_text(text, is_number=not parameters)
        return Formula(parse_equalities(normalized_text, parameters), parameters)
    except NotationError as error:
        quoted_text = quote_text(restore_backslashes(text[:MAX_TEXT_LENGTH]))
        kind = "formula" if parameters else "number"
        raise UnreadableAnswer(f"{quoted_text} cannot be read as a {kind}. {error}") from None
