"""Format a student's notebook."""

import json
from string import punctuation

from apteach.exercises.practice_problems.generator import Practice
from apteach.homework.students import Student
from apteach.metrics.formatting import disable_mathjax, format_html_table

ROUNDING_INSTRUCTION = "Give each number as a fraction, or rounded to at least three decimals."
_FORMULA_INSTRUCTION = (
    "Type your formula between the quotation marks, as in `R * sum(l=1..R, 1/(N + 2l))`. "
    "LaTeX works too."
)
_CHARACTER_REFERENCES = {ord(character): f"&#{ord(character)};" for character in punctuation}
_KERNEL_SPEC = {"name": "python3", "display_name": "Python 3", "language": "python"}


def format_data_table(problem: Practice) -> str:
    return format_html_table(problem.table)


def format_student_notebook(
    course_name: str, assignment: str, student: Student, problems: list[Practice]
) -> str:
    # `submissions` finds the title and the addressee by this layout, which every release has used.
    addressee = f"{_escape_markup(course_name)}<br><b>For {_escape_markup(str(student))}</b>"
    cells = [
        _make_markdown_cell(
            f"# {assignment}\n\n{disable_mathjax(addressee)}\n\n"
            f"These problems are yours alone. Work them by hand. {ROUNDING_INSTRUCTION} "
            "Replace each `...` with something like `2 / 7`, `0.286` or `(1 / 2 + 2 / 5) / 3`. "
            "Then save this notebook, and hand it in."
        )
    ]
    for number, problem in enumerate(problems, 1):
        prompt = problem.prompt.replace("\n", "\n\n")
        placeholder = ", ".join("..." for _ in problem.answer_labels)
        if problem.kind == "formula":
            prompt, placeholder = f"{prompt} {_FORMULA_INSTRUCTION}", 'r"..."'
        statement = f"## Problem {number}\n\n{prompt}\n\n{format_data_table(problem)}"
        cells += [
            _make_markdown_cell(statement),
            _make_code_cell(f"answer_{number} = {placeholder}"),
        ]
    # Built without nbformat, whose import takes longer than grading a class.
    notebook = {
        "cells": [cell | {"id": f"cell-{index}"} for index, cell in enumerate(cells)],
        "metadata": {"kernelspec": _KERNEL_SPEC},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, indent=1, ensure_ascii=False)


def _make_markdown_cell(source: str) -> dict[str, object]:
    metadata = {"deletable": False, "editable": False}
    return {
        "cell_type": "markdown",
        "metadata": metadata,
        "source": source.splitlines(keepends=True),
    }


def _make_code_cell(source: str) -> dict[str, object]:
    return {
        "cell_type": "code",
        "execution_count": None,
        "metadata": {"deletable": False},
        "outputs": [],
        "source": [source],
    }


def _escape_markup(text: str) -> str:
    """Replace ASCII punctuation with character references, to disable both HTML and Markdown."""
    return text.translate(_CHARACTER_REFERENCES)
