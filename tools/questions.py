"""Compare the numbers in a lesson's questions and solutions with those of its checkers."""

import ast
import pkgutil
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from importlib import import_module
from pathlib import Path

from nbformat import NotebookNode

from apteach import exercises
from apteach.exercises import lessons
from apteach.exercises.checker.number_judges import NumberJudge
from apteach.exercises.checker.numbers import TOLERANCE
from apteach.exercises.givens import NUMBER_WORDS, Givens
from tools.edition import read_source

_MODULES = [
    import_module(f"{lessons.__name__}.{module.name}")
    for module in pkgutil.iter_modules(lessons.__path__)
]
GIVENS: dict[str, Givens] = {
    name: givens for module in _MODULES for name, givens in getattr(module, "GIVENS", {}).items()
}
_WORDS = "|".join(word for word in NUMBER_WORDS if word != "one")  # mostly a pronoun
NUMBER_PATTERN = re.compile(rf"(?:(?<![\w)])[-−])?(?:\d*\.)?\d+|\b(?:{_WORDS})\b", re.IGNORECASE)
_QUOTE = re.compile(r"^>.*(?:\n.+)*", re.MULTILINE)
_TABLE = re.compile(r"^\|.*(?:\n\|.*)*", re.MULTILINE)
_EXERCISE_USE = re.compile(r"\bexercises\.(\w+)(?:\.check\(|$)")
_FRACTION = re.compile(r"\\frac(?:\{(\d+)\}|(\d))(?:\{(\d+)\}|(\d))")


def find_mismatches(source: Path) -> list[str]:
    """Return a message for each question or solution in `source` that contradicts its checker."""
    cells = [cell for cell in read_source(source).cells if "verify" not in _get_tags(cell)]
    messages = []
    for index, cell in enumerate(cells):
        if cell.cell_type != "code":
            continue
        for name in _EXERCISE_USE.findall(cell.source):
            if name in GIVENS:
                module_name = exercises.ALL[name].lesson.partition("-")[2].replace("-", "_")
                messages += [
                    f"Lesson {source.stem}, exercise {name}: {mismatch}. Make source/{source.name} "
                    f"agree with apteach/exercises/lessons/{module_name}.py."
                    for mismatch in (
                        *_compare_question(cells[:index], GIVENS[name]),
                        *_compare_solution(cells[index + 1 :], exercises.ALL[name]),
                    )
                ]
    return messages


def _compare_question(earlier_cells: Sequence[NotebookNode], givens: Givens) -> Iterator[str]:
    visible_cells = [cell for cell in earlier_cells if "solution" not in _get_tags(cell)]
    markdown = "\n\n".join(cell.source for cell in visible_cells if cell.cell_type == "markdown")
    quote = _find_last(_QUOTE, markdown)
    yield from _compare_numbers("question", quote, givens.numbers)
    for phrase in givens.phrases:
        if phrase not in " ".join(re.sub(r"(?m)^>", "", quote).split()):
            yield f"the checker expects {phrase!r} in the question"
    if givens.table:
        numbers = [number for row in givens.table for number in row]
        yield from _compare_numbers("table", _find_last(_TABLE, markdown), numbers)
    for variable, expected in givens.variables.items():
        if (value := _find_literal(visible_cells, variable)) != expected:
            yield f"the lesson has {variable} = {value}, but the checker has {expected}"


def _compare_numbers(subject: str, text: str, expected: Sequence[float]) -> Iterator[str]:
    numbers = _extract_numbers(text)
    if numbers != [round(number, 9) for number in expected]:
        yield f"the {subject} has {_format(numbers)}, but the checker has {_format(expected)}"


def _compare_solution(
    later_cells: Sequence[NotebookNode], exercise: exercises.Exercise
) -> Iterator[str]:
    """A solution that directly follows the exercise must contain the checker's answer."""
    if not later_cells or not isinstance(exercise.judge, NumberJudge):
        return
    cell, expected = later_cells[0], exercise.judge.expected
    if cell.cell_type != "markdown" or "solution" not in _get_tags(cell):
        return
    text = _FRACTION.sub(r" \1\2/\3\4 ", cell.source)
    values = map(Fraction, re.findall(r"\d+/[1-9]\d*|\d+(?:\.\d+)?", text))
    if all(abs(value - expected) > TOLERANCE for value in values):
        yield f"the solution's text lacks the checker's answer, {expected}"


def _extract_numbers(text: str) -> list[float]:
    return [
        NUMBER_WORDS.index(token) if token.isalpha() else float(token.replace("−", "-"))
        for token in NUMBER_PATTERN.findall(text.lower())
    ]


def _find_literal(cells: Sequence[NotebookNode], variable: str) -> object:
    """Return the last literal that `cells` assign to `variable`, or None."""
    value = None
    for cell in cells:
        if cell.cell_type == "code":
            with suppress(SyntaxError, ValueError):  # a magic, or a value that is not a literal
                for node in ast.parse(cell.source).body:
                    if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == variable:
                        value = ast.literal_eval(node.value)
    return value


def _find_last(pattern: re.Pattern[str], text: str) -> str:
    return ["", *pattern.findall(text)][-1]


def _format(numbers: Sequence[float]) -> str:
    return f"[{', '.join(f'{number:.9g}' for number in numbers)}]"


def _get_tags(cell: NotebookNode) -> list[str]:
    return cell.metadata.get("tags", [])
