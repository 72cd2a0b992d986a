"""Render practice problems, the mock exam and its result as HTML."""

from collections.abc import Mapping
from dataclasses import replace
from html import escape
from typing import TYPE_CHECKING

from apteach.exercises.display.elements import BLUE, render_details, render_panel
from apteach.exercises.display.verdicts import render_note, render_verdict
from apteach.metrics.formatting import format_html_table

if TYPE_CHECKING:
    from apteach.exercises.practice_problems.generator import Practice
    from apteach.exercises.practice_problems.mock_exam import ExamResult, MockExam


def render_question(problem: Practice, title: str = "Problem.") -> str:
    html = escape(problem.prompt)
    if problem.table:
        style = "overflow-x:auto;white-space:nowrap;margin-top:6px"
        html += f'<div tabindex="0" style="{style}">{format_html_table(problem.table)}</div>'
    return render_panel(title, BLUE, html)


def render_exam(exam: MockExam) -> str:
    return "".join(
        _render_block(render_question(problem, f"Problem {number}."))
        for number, problem in enumerate(exam.problems, 1)
    )


def render_exam_result(result: ExamResult, lesson_urls: Mapping[str, str]) -> str:
    """A lesson that is not in `lesson_urls` is neither linked nor named: only its topics are."""
    if not result.is_scored:
        return render_note(result.summary)
    items = []
    for lesson, topics in result.topics_by_lesson.items():
        item = escape(", ".join(topics))
        if lesson in lesson_urls:
            lesson_number = lesson.partition("-")[0]
            item += f' (<a href="{escape(lesson_urls[lesson])}">lesson {lesson_number}</a>)'
        items.append(item)
    advice = f"To revisit: {'; '.join(items)}." if items else "Nothing to revisit."
    html = _render_block(render_panel(result.summary.title, BLUE, advice))
    pairs = zip(result.problems, result.verdicts, strict=True)
    for number, (problem, verdict) in enumerate(pairs, 1):
        solution = render_details(
            "Worked answer", render_note(replace(problem.solution(), title=""))
        )
        html += _render_block(f"<b>Problem {number}</b>{render_verdict(verdict)}{solution}")
    return html


def _render_block(html: str) -> str:
    return f'<div style="margin-bottom:1em">{html}</div>'
