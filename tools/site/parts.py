"""The interactive parts of a page. Each is HTML, with the data packs that it loads on demand."""

import re
from collections.abc import Mapping
from contextlib import redirect_stdout
from io import StringIO
from typing import NamedTuple

from apteach import exercises, explorers, predictions
from apteach.exercises.checker.choices import Choice
from apteach.exercises.prediction import Prediction
from apteach.explorers.framework import Explorer
from apteach.explorers.framework.frame_graph import build_frame_graph
from apteach.explorers.framework.page import render_embedded_html
from tools.site import choices
from tools.site.export_options import plan_export
from tools.site.forms import wrap_exercise

NOTEBOOK_LINK_PLACEHOLDER = "<!--notebook-->"  # a placeholder for the link to the lesson's notebook
_INTERACTIVE_CELL = re.compile(r"(\w+ = )?(explorers|predictions)\.")
_ANSWER_CALL = ".answer()"


class Part(NamedTuple):
    html: str
    packs: Mapping[str, str] = {}


def get_cell_program(code: str) -> str | None:
    """Return Python whose last line is the cell's interactive object, or None if it has none."""
    is_choice = any(
        code == exercise.name for exercise in exercises.ALL.values() if isinstance(exercise, Choice)
    )
    return code if is_choice or _INTERACTIVE_CELL.match(code) else None


def render_part(program: str) -> Part:
    """Run a result of `get_cell_program`, and render its object."""
    namespace: dict[str, object] = {
        "exercises": exercises,
        "explorers": explorers,
        "predictions": predictions,
    }
    *statements, last_line = program.splitlines()
    expression = last_line.removesuffix(_ANSWER_CALL)
    with redirect_stdout(StringIO()):
        exec("\n".join(statements), namespace)
    match eval(expression, namespace):
        case Explorer() as explorer:
            return _render_explorer(re.findall(r"explorers\.(\w+)", program)[0], explorer)
        case Prediction() as prediction if last_line.endswith(_ANSWER_CALL):
            return Part(choices.render_prediction_answers(expression, prediction))
        case Prediction() as prediction:
            return Part(choices.render_prediction(expression, prediction))
        case Choice() as choice:
            key = choice.name.removeprefix("exercises.")
            return Part(wrap_exercise(key, "choice", choices.render_choice(choice)))
        case value:
            raise TypeError(f"program={program!r} gives {value!r}, which has no interactive part.")


def _render_explorer(name: str, explorer: Explorer) -> Part:
    spec, export_options, omitted_features = plan_export(name, explorer)
    config, packs = build_frame_graph(spec, export_options)
    html = render_embedded_html(spec, config)
    if omitted_features:
        html += f'<p class="needs-python">{NOTEBOOK_LINK_PLACEHOLDER} for {omitted_features}.</p>'
    return Part(html, packs)
