"""Render a multiple choice as HTML, in which a click on an option reveals its verdict."""

from apteach.exercises.checker.choices import Choice
from apteach.exercises.display.elements import GRAY, render_details
from apteach.exercises.display.verdicts import render_hints, render_verdict
from apteach.jupyter.saved_work import get_cell_run, read_cell_state
from apteach.metrics.formatting import disable_mathjax

_OPTION_STYLE = (
    f"border:1px solid {GRAY};border-radius:6px;padding:2px 10px;margin:4px 0;max-width:780px"
)


def render_choice(choice: Choice) -> str:
    chosen_index = read_cell_state(choice.name)  # stored by saved_work.js
    group_name = _make_group_name(choice.name)
    html = ""
    for index, (letter, text) in enumerate(choice.options.items()):
        attributes = f'name="{group_name}" style="{_OPTION_STYLE}"'
        if index == chosen_index:
            attributes += " open"
        html += render_details(text, render_verdict(choice.get_option_verdict(letter)), attributes)
    if choice.spoiler_title:
        html = render_details(choice.spoiler_title, html, "" if chosen_index is None else "open")
    else:
        html = f"<b>Click your answer.</b>{html}"
    return disable_mathjax(html + render_hints(choice.hints))


def _make_group_name(exercise_name: str) -> str:
    """Options with one name exclude each other in the whole page, which may hold two notebooks."""
    cell_run = get_cell_run()
    return f"{exercise_name} {cell_run.request_id}" if cell_run.cell_id else exercise_name
