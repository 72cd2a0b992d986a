"""The HTML of exercises on the site, which js/answers.js handles. It also runs in Pyodide.

A form's `data-entry` is the name under which its text and verdict are saved.
"""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from apteach import exercises
from apteach.exercises import Exercise, display
from apteach.exercises.checker.number_judges import PairJudge
from apteach.exercises.checker.steps import Step
from apteach.exercises.practice_problems.generator import Practice
from apteach.exercises.practice_problems.kinds import KINDS
from apteach.jupyter.saved_work import make_state_key

CASE_KEY, PRACTICE_KEY, EXAM_KEY = "case", "practice", "mock_exam"
MAX_SEED = 999_999_999
# Without these, a phone rewrites formulas and code, and Back restores stale text.
_VERBATIM = 'autocomplete="off" autocapitalize="off" autocorrect="off" spellcheck="false"'
_RANKING_LABELS = {
    "exercises.own_paradox_1": ["Your ranking"],
    "exercises.own_paradox_2": ["Model 1", "Model 2"],
}


class Field(NamedTuple):
    label: str
    is_wide: bool = False
    formula_parameters: Sequence[str] = ()  # if any, the text is typeset as it is typed


def takes_text(exercise: Exercise) -> bool:
    """Whether a built-in exercise asks for numbers, a formula or rankings, and not for code."""
    return bool(exercise.steps or exercise.formula_parameters or exercise.name in _RANKING_LABELS)


def list_fields(exercise: Exercise) -> list[Field]:
    if parameters := exercise.formula_parameters:
        return [Field("Your formula", is_wide=True, formula_parameters=parameters)]
    if labels := _RANKING_LABELS.get(exercise.name):
        return [Field(label, is_wide=True) for label in labels]
    if isinstance(exercise, Practice):
        return list(map(Field, exercise.answer_labels))
    if isinstance(exercise.judge, PairJudge):
        return list(map(Field, exercise.judge.names))
    return [Field("Your answer")]


def wrap_exercise(key: str, kind: str, html: str) -> str:
    attributes = f'id="exercise-{escape(key)}" data-exercise="{escape(key)}" data-kind="{kind}"'
    return f'<div class="exercise" {attributes}>{html}</div>'


def render_text_exercise(key: str, exercise: Exercise) -> str:
    """Return a text box per part of the answer, the steps and the hints."""
    form = _render_form(key, _render_fields(list_fields(exercise)))
    return form + _render_steps(key, exercise.steps) + display.render_hints(exercise.hints)


def render_editor(key: str, source: str, *, is_checked: bool, output_html: str = "") -> str:
    """Return a code editor that starts with `source`, and shows `output_html` until it is run."""
    # Markdown would trim a line's spaces, and Sphinx would indent them.
    text, row_count = escape(source).replace("\n", "&#10;"), source.count("\n") + 2
    editor = f'<textarea aria-label="Your code" rows="{row_count}" {_VERBATIM}>{text}</textarea>'
    buttons = (
        f"<button>{'Run and check' if is_checked else 'Run'}</button>"
        '<button type="button" class="stop" hidden>Stop</button>'
        '<small class="keys">Shift+Enter runs. Esc, then Tab, leaves the editor.</small>'
    )
    attributes = f'data-entry="{escape(key)}" data-key="{escape(key)}"'
    if "exercises.case(" in source:  # A verdict does not hold for another seed.
        attributes += f' data-defines="{CASE_KEY}"'
    return (
        f'<form class="answer code" {attributes}>'
        f'{editor}{buttons}<pre class="printed" tabindex="0" hidden></pre>'
        f'<div role="status"></div><div class="built-output">{output_html}</div></form>'
    )


def render_practice(entry_name: str, seed: int, kind: str) -> str:
    """Return the controls that choose a practice problem, followed by that problem."""
    options = "".join(
        f'<option value="{name}"{" selected" if name == kind else ""}>{escape(item.topic)}</option>'
        for name, item in KINDS.items()
    )
    menu = f'<label>Kind <select autocomplete="off">{options}</select></label>'
    key = f"{PRACTICE_KEY}/{kind}/{seed}"
    return _render_picker(entry_name, key, menu + _render_seed_controls(seed, "New problem"))


def render_exam(entry_name: str, seed: int) -> str:
    """Return the controls that choose a mock exam, followed by that exam."""
    return _render_picker(entry_name, f"{EXAM_KEY}/{seed}", _render_seed_controls(seed, "New exam"))


def generate_problems(key: str) -> list[Practice]:
    """Return the problems of "practice/KIND/SEED" or "mock_exam/SEED"."""
    match key.split("/"):
        case [_, kind, seed]:
            return [exercises.practice(int(seed), kind)]
        case [_, seed]:
            return list(exercises.mock_exam(int(seed)).problems)
    raise ValueError(f"key={key!r} names no practice problem or exam.")


def render_problems(key: str) -> str:
    problems = generate_problems(key)
    if key.startswith(PRACTICE_KEY):
        (problem,) = problems
        solution = display.render_details("Worked answer", display.render_note(problem.solution()))
        return display.render_question(problem) + render_text_exercise(key, problem) + solution
    fieldsets = "".join(
        f'<fieldset aria-label="Problem {number}">'
        f"{display.render_question(problem, f'Problem {number}.')}"
        f"{_render_fields(list_fields(problem))}</fieldset>"
        for number, problem in enumerate(problems, 1)
    )
    return _render_form(key, fieldsets, button="Hand in", attributes='data-submit="button"')


def _render_picker(entry_name: str, key: str, controls: str) -> str:
    return (
        f'<form class="picker" data-entry="{escape(entry_name)}">{controls}'
        f'<div role="status"></div></form>'
        f'<div class="problems" data-key="{key}">{render_problems(key)}</div>'
    )


def _render_seed_controls(seed: int, button: str) -> str:
    limits = f'type="number" required min="0" max="{MAX_SEED}" autocomplete="off"'
    return (
        f'<label>Seed <input {limits} value="{seed}"></label>'
        f'<button type="button">{button}</button>'
    )


def _render_form(
    key: str, fields: str, *, button: str = "Check", entry_name: str = "", attributes: str = ""
) -> str:
    names = f'data-entry="{escape(entry_name or key)}" data-key="{escape(key)}"'
    return (
        f'<form class="answer" {names} {attributes}>{fields}<button>{button}</button>'
        '<div role="status"></div></form>'
    )


def _render_fields(fields: Sequence[Field]) -> str:
    html = ""
    for label, is_wide, parameters in fields:
        attributes = f'{_VERBATIM} data-parameters="{" ".join(parameters)}"'
        html += f'<label class="{"wide" if is_wide else "narrow"}">{escape(label)} '
        html += f"<input {attributes if parameters else _VERBATIM}></label>"
        if parameters:
            html += '<div class="preview"></div>'
    return html


def _render_steps(key: str, steps: Sequence[Step]) -> str:
    if not steps:
        return ""
    steps_key = make_state_key("steps", [list(step.expected) for step in steps])
    html = ""
    for index, step in enumerate(steps):
        syntax = "numbers or fractions with spaces between" if step.expected[1:] else "one number"
        field = Field(f"Step {index + 1} of {len(steps)}. {step.prompt} ({syntax})", is_wide=True)
        html += _render_form(
            key,
            _render_fields([field]),
            entry_name=f"{key}/{steps_key}/{index}",
            attributes=f'data-step="{index}"',
        )
    return display.render_details("Work it out together", html, 'class="steps" hidden')
