"""Extract the sections Q1, Q2, … from the lessons, for the question sheet and its key."""

import re
from collections.abc import Mapping
from pathlib import Path

from tools.site.lessons import Cells, is_solution

_SECTION_PATTERN = re.compile(r"^(## Q\d.*?)\n(.*?)(?=^##? |\Z)", re.MULTILINE | re.DOTALL)
_SOLUTION_PATTERN = re.compile(r"\*\*Solution\.\*\*.*?(?=<details>|\Z)", re.DOTALL)
_ANSWER_SPACE_HTML = '<div class="room"></div>'


def render_questions(notebooks: Mapping[Path, Cells], *, with_solutions: bool) -> list[str]:
    """Return each question as Markdown, followed by its solution or by blank space."""
    markdown = "\n\n".join(
        cell.source if cell.cell_type == "markdown" else "<!---->"
        for path, cells in notebooks.items()
        if path.stem.removeprefix("solved-")[0].isdigit() and is_solution(path) == with_solutions
        for cell in cells
    )
    questions = []
    for heading, body in _SECTION_PATTERN.findall(markdown):
        blocks = [heading]
        for paragraph in body.split("\n\n"):
            if paragraph.strip().startswith(">"):  # The problem statement is a block quote.
                blocks.append(re.sub(r"^> ?", "", paragraph, flags=re.MULTILINE))
        if with_solutions:
            blocks += _SOLUTION_PATTERN.findall(body)
        else:
            blocks.append(_ANSWER_SPACE_HTML)
        questions.append("\n\n".join(blocks))
    return questions
