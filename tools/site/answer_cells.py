"""Find the cells of a lesson that a student answers or edits, and give each its form."""

import ast
import re
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout, suppress
from io import StringIO
from typing import NamedTuple
from unittest.mock import Mock

from IPython.core.inputtransformer2 import TransformerManager

from apteach import exercises, explorers, predictions
from apteach.exercises import Exercise, display
from apteach.exercises.custom import NumericJudge
from apteach.exercises.lessons.case_study import Case
from tools.edition import BuildError
from tools.site import forms
from tools.site.student_code import Cell

_EDITABLE_TAG = "editable"  # As "editable:NAME", it makes a cell without a check an editor.
_EXERCISE_DEFINITION_PATTERN = re.compile(r"\b(?:numeric|Exercise)\(")
_DEFAULT_SOURCE = "answer = ..."


class SourceCell(NamedTuple):
    source: str
    tags: Sequence[str] = ()
    output_html: str = ""  # from the built notebook


class PagePlan(NamedTuple):
    html_by_index: dict[int, str]  # what replaces a code cell, which may be nothing
    cells: list[Cell]  # what a `Session` needs to run the page's forms


def defines_exercise(source: str) -> bool:
    """Whether the code contains the answer to an instructor's own exercise."""
    return _EXERCISE_DEFINITION_PATTERN.search(source) is not None


def plan_page(page: str, source_cells: Sequence[SourceCell]) -> PagePlan:
    """Plan the student copy of the lesson `page`, from its code cells."""
    sources = [_add_check_call(_remove_magics(cell.source)) for cell in source_cells]
    calls = [_find_check_calls(source) for source in sources]
    last_index = {receiver: index for index, found in enumerate(calls) for receiver in found}
    plan, pickers = PagePlan({}, []), {}
    for index, (source_cell, source) in enumerate(zip(source_cells, sources, strict=True)):
        if picker := _render_picker(page, source):
            variable, plan.html_by_index[index] = picker
            pickers[variable] = index
        elif any(re.search(rf"\b{name}\.(check|score)\(", source) for name in pickers):
            plan.html_by_index[index] = ""
        elif calls[index]:
            plan.html_by_index[index] = ""
            for receiver, call in calls[index].items():
                if last_index[receiver] == index:  # An exercise gets one form.
                    html, cell = _plan_exercise(page, sources[: index + 1], receiver, call)
                    plan.html_by_index[index] += html
                    plan.cells.append(cell)
        elif key := _make_editor_key(page, source_cell.tags, plan.cells):
            plan.html_by_index[index] = forms.render_editor(
                key, source_cell.source, is_checked=False, output_html=source_cell.output_html
            )
            plan.cells.append(Cell(source_cell.source, key))
        elif not defines_exercise(source):
            plan.cells.append(Cell("\n".join(_split_statements(source))))
    return plan


def _make_editor_key(page: str, tags: Sequence[str], earlier_cells: Sequence[Cell]) -> str | None:
    """Return an editable cell's key: a name, so that adding a cell moves no saved text."""
    for tag in tags:
        prefix, _, name = tag.partition(":")
        if prefix == _EDITABLE_TAG:
            key = f"{page}/editor-{name}"
            if not re.fullmatch(r"[\w-]+", name) or any(cell.key == key for cell in earlier_cells):
                raise BuildError(
                    f"Lesson {page}: the tag {tag!r} needs a name that no other cell of the lesson "
                    'has, of letters, digits and hyphens, as in "editable:seed".'
                )
            return key
    return None


def _remove_magics(code: str) -> str:
    return TransformerManager().transform_cell(code).replace("get_ipython().", "ipython_stub.")


def _add_check_call(source: str) -> str:
    """Give a form to a cell that only names an exercise. parts.py renders a multiple choice."""
    exercise = exercises.ALL.get(source.strip().removeprefix("exercises."))
    if exercise and not exercise.options and source.startswith("exercises."):
        return f"{source.strip()}.check(...)"
    return source


def _split_statements(source: str) -> Iterator[str]:
    """Yield each statement. An import gets one per name, since Pyodide lacks some modules."""
    for node in ast.parse(source).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in list(node.names):
                node.names = [alias]
                yield ast.unparse(node)
        else:
            yield ast.unparse(node)


def _iterate_check_calls(statement: ast.stmt) -> Iterator[tuple[str, ast.Call]]:
    if not isinstance(statement, ast.FunctionDef | ast.ClassDef):
        for node in ast.walk(statement):
            match node:
                case ast.Call(func=ast.Attribute(value=receiver, attr="check")):
                    yield ast.unparse(receiver), node


def _find_check_calls(source: str) -> dict[str, ast.Call]:
    """Return the last top-level call to `check` on each receiver, by the receiver's expression."""
    return dict(pair for node in ast.parse(source).body for pair in _iterate_check_calls(node))


def _render_picker(page: str, source: str) -> tuple[str, str] | None:
    """If the cell creates a practice problem or an exam, return its variable and its HTML."""
    for node in ast.parse(source).body:
        match node:
            case ast.Assign([ast.Name(variable)], ast.Call(function, arguments, keywords)):
                with suppress(ValueError):  # The seed is not a literal.
                    options = {"seed": 0, "kind": "ap"}
                    name = ast.unparse(function).removeprefix("exercises.")
                    if name not in (forms.PRACTICE_KEY, forms.EXAM_KEY):
                        continue
                    options |= zip(list(options), map(ast.literal_eval, arguments), strict=False)
                    options |= {str(item.arg): ast.literal_eval(item.value) for item in keywords}
                    entry_name, seed = f"{page}/{variable}", int(str(options["seed"]))
                    if name == forms.EXAM_KEY:
                        html = forms.render_exam(entry_name, seed)
                    else:
                        html = forms.render_practice(entry_name, seed, str(options["kind"]))
                    return variable, forms.wrap_exercise(name, name, html)
    return None


def _plan_exercise(
    page: str, sources: Sequence[str], receiver: str, call: ast.Call
) -> tuple[str, Cell]:
    """Return the HTML and the `Cell` for `call`, which is in the last of `sources`."""
    key = receiver.removeprefix("exercises.")
    is_built_in = key != receiver and key in exercises.ALL
    exercise = exercises.ALL[key] if is_built_in else _evaluate_receiver(sources, receiver)
    definition: list[str] = []
    if isinstance(exercise, Case):  # Its seed is in an earlier editor.
        key = forms.CASE_KEY
    elif not is_built_in:
        key = f"{page}.{re.sub(r'\W+', '_', receiver)}"
        definition = [statement for source in sources for statement in _split_statements(source)]

    if isinstance(exercise.judge, NumericJudge):
        # Its values are written out, since computing them may need a file or pandas.
        cell = Cell("", key, _write_numeric_call(exercise, exercise.judge))
        return forms.wrap_exercise(key, "text", forms.render_text_exercise(key, exercise)), cell
    source, arguments = _extract_starter_code(sources[-1], call)
    has_only_blanks = all(map(_is_blank_assignment, ast.parse(source).body))
    if is_built_in and has_only_blanks and forms.takes_text(exercise):
        html = forms.render_text_exercise(key, exercise)
        return forms.wrap_exercise(key, "text", html), Cell("")
    html = forms.render_editor(key, source, is_checked=True) + display.render_hints(exercise.hints)
    return forms.wrap_exercise(key, "code", html), Cell(
        source, key, receiver, arguments, definition
    )


def _evaluate_receiver(sources: Sequence[str], receiver: str) -> Exercise:
    """Run the lesson so far, since any statement may contribute to its own exercise."""
    namespace = {
        "exercises": exercises,
        "explorers": explorers,
        "predictions": predictions,
        "display": print,
        "ipython_stub": Mock(),
    }
    with redirect_stdout(StringIO()):
        exec("\n".join(sources), namespace)
    return eval(receiver, namespace)


def _write_numeric_call(exercise: Exercise, judge: NumericJudge) -> str:
    wrong = {
        mistakes[0].question: str(value) for mistakes, value in judge.catalog.get_predictions(1)
    }
    return f"exercises.numeric({str(judge.expected)!r}, {wrong!r}, why={exercise.why!r})"


def _extract_starter_code(source: str, call: ast.Call) -> tuple[str, str]:
    """Return the code that the student completes, and the arguments of its check."""
    statements = ast.parse(source).body
    if defines_exercise(source):
        stubs = [node for node in statements if _is_blank_assignment(node) or _is_stub(node)]
        starter = "\n".join(map(ast.unparse, stubs))
    else:
        first_check = next(node for node in statements if any(_iterate_check_calls(node)))
        starter = "\n".join(source.splitlines()[: first_check.lineno - 1]).rstrip()
    arguments = ", ".join(map(ast.unparse, [*call.args, *call.keywords]))
    if ast.parse(starter).body and any(isinstance(node, ast.Name) for node in _walk(call.args)):
        return starter, arguments
    return _DEFAULT_SOURCE, "answer"


def _walk(nodes: Sequence[ast.AST]) -> Iterator[ast.AST]:
    return (descendant for node in nodes for descendant in ast.walk(node))


def _is_placeholder(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and node.value in (..., "...")


def _is_blank_assignment(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Assign) and _is_placeholder(statement.value)


def _is_stub(statement: ast.stmt) -> bool:
    match statement:
        case ast.FunctionDef(body=[*_, ast.Return(value=value) | ast.Expr(value=value)]) if value:
            return _is_placeholder(value)
    return False
