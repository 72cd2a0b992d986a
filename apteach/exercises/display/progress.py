"""Render a student's progress as a table with a link to every exercise."""

from html import escape
from urllib.parse import quote

from apteach.exercises.display.elements import BLUE, GRAY, GREEN, ORANGE, render_panel
from apteach.exercises.progress.course import LessonProgress, Progress
from apteach.exercises.progress.notebooks import ExerciseProgress, State
from apteach.metrics.formatting import disable_mathjax

_MARKERS = {State.SOLVED: ("✓", GREEN), State.TRIED: ("◐", ORANGE), State.OPEN: ("○", GRAY)}
_LEFT_ALIGNED = 'style="text-align:left;white-space:nowrap"'
_TRIED_NOTE = (
    "An answer that was edited, or whose output was cleared, counts as tried until it is run."
)


def render_progress(progress: Progress) -> str:
    advice = ""
    if exercise := progress.next_exercise:
        title = next(each.title for each in progress.lessons if exercise in each.exercises)
        text = escape(f"{title}, {exercise.heading}" if exercise.heading else title)
        advice = f'Next: <a href="{_get_url(exercise)}">{text}</a>'
    html = render_panel(progress.summary, BLUE, advice)
    if progress.lessons:
        headings = "".join(
            f"<th>{marker}&nbsp;{state.name.title()}</th>"
            for state, (marker, _) in _MARKERS.items()
        )
        header = (
            f"<tr><th {_LEFT_ALIGNED}>Lesson</th>{headings}<th {_LEFT_ALIGNED}>Exercises</th></tr>"
        )
        rows = "".join(map(_render_lesson, progress.lessons))
        table = f"<table><thead>{header}</thead><tbody>{rows}</tbody></table>"
        html += f'<div style="overflow-x:auto;margin-top:8px">{table}</div>'
    notes = list(progress.notes)
    if any(exercise.state is State.TRIED for exercise in progress.exercises):
        notes.append(_TRIED_NOTE)
    return disable_mathjax(html + "".join(f"<div>{escape(note)}</div>" for note in notes))


def _render_lesson(lesson: LessonProgress) -> str:
    link = f'<a href="{quote(lesson.filename)}">{escape(lesson.title)}</a>'
    counts = "".join(f"<td>{lesson.count_exercises(state)}</td>" for state in _MARKERS)
    markers = "".join(map(_render_marker, lesson.exercises))
    return f"<tr><td {_LEFT_ALIGNED}>{link}</td>{counts}<td {_LEFT_ALIGNED}>{markers}</td></tr>"


def _render_marker(exercise: ExerciseProgress) -> str:
    marker, color = _MARKERS[exercise.state]
    label = escape(f"{exercise.heading or exercise.name}: {exercise.state.name.lower()}")
    style = f"color:{color};display:inline-block;width:20px;font-size:16px;text-align:center"
    attributes = f'title="{label}" aria-label="{label}" style="{style}"'
    return f'<a href="{_get_url(exercise)}" {attributes}>{marker}</a>'


def _get_url(exercise: ExerciseProgress) -> str:
    """JupyterLab can miss a heading's own anchor in a notebook that is still loading."""
    return f"{quote(exercise.filename)}#cell-id={quote(exercise.heading_cell_id)}"
