"""Render verdicts, hints and notes as HTML."""

from collections.abc import Sequence
from html import escape

from apteach.exercises.checker.verdicts import (
    FORMULA_CAPTION,
    Note,
    Verdict,
)
from apteach.exercises.display.elements import (
    BLUE,
    GRAY,
    GREEN,
    ORANGE,
    render_details,
    render_panel,
)
from apteach.exercises.display.formulas import render_formula
from apteach.exercises.display.pictures import render_picture

_COLORS = {"blank": GRAY, "wrong": ORANGE, "right": GREEN}


def render_verdict(verdict: Verdict) -> str:
    picture = render_picture(verdict.picture) if verdict.picture else ""
    reading = f"\n{FORMULA_CAPTION} {render_formula(verdict.formula)}" if verdict.formula else ""
    html = escape(verdict.message) + reading + picture + render_hints(verdict.hints)
    color = BLUE if verdict.is_partial else _COLORS[verdict.status]
    return render_panel(verdict.title, color, html)


def render_hints(hints: Sequence[str]) -> str:
    """Nest each hint inside the previous one, so that they open in order."""
    html = ""
    for number, hint in reversed(list(enumerate(hints, 1))):
        html = render_details(f"Hint {number} of {len(hints)}", f"<div>{escape(hint)}</div>{html}")
    return html


def render_note(note: Note) -> str:
    html = escape(note.message)
    if note.formula:
        html += f"\n{render_formula(note.formula)}"
    if note.link:
        html += f'\nIt is all worked out in <a href="{note.link}">the solutions</a>.'
    return render_panel(note.title, BLUE, html)
