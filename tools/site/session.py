"""Answer the requests of a page of the site. It runs in Pyodide, and unchanged in CPython."""

import ast
import json
import linecache
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import TypedDict

from apteach import exercises
from apteach.exercises import Exercise, display
from apteach.exercises.checker.steps import check_steps
from apteach.exercises.checker.verdicts import Verdict, is_blank
from apteach.exercises.display.formulas import render_preview
from tools.site import forms, student_code
from tools.site.earlier_code import EarlierCode
from tools.site.student_code import BoundedWriter, Cell, Namespace

_WARM_UP_TEXT = "0.123"  # A wrong answer makes a judge compute what each mistake would give.

type Emit = Callable[[str], object]


class Reply(TypedDict, total=False):
    html: str
    verdict: dict[str, str]  # the code and message that the page saves


class _UnavailableExerciseError(Exception):
    """An instructor's own exercise needs a name that only the notebook can define."""


class Session:
    """Each public method handles the request of that name. No request changes a later reply."""

    def __init__(self, pages: Mapping[str, Sequence[Cell]]) -> None:
        self._pages = pages
        self._generate_problems = lru_cache(maxsize=8)(forms.generate_problems)
        self._define_exercise = lru_cache(maxsize=None)(_define_exercise)

    @classmethod
    def from_json(cls, pages_json: str) -> Session:
        pages = json.loads(pages_json)
        return cls({name: [Cell(*cell) for cell in cells] for name, cells in pages.items()})

    def handle_request(self, request_json: str, emit: Emit) -> str:
        """Return the reply as JSON. `emit` gets what the student's code prints, as it does so."""
        request = json.loads(request_json)
        action = request.pop("action")
        if action == "run_code":
            request["emit"] = emit
        return json.dumps(getattr(self, action)(**request))

    def check_text(self, page: str, key: str, texts: Sequence[str]) -> Reply:
        if key.startswith(f"{forms.EXAM_KEY}/"):
            return self._score_exam(key, texts)
        parts = tuple(... if is_blank(text) else text for text in texts)
        verdict = self._get_exercise(page, key).check(parts if len(parts) > 1 else parts[0])
        if verdict.code == "blank":
            advice = "Fill in every box." if len(parts) > 1 else "Type your answer in the box."
            verdict = Verdict("blank", (advice,))
        return _make_reply(verdict)

    def check_step(self, page: str, key: str, texts: Sequence[str], index: int) -> Reply:
        steps = self._get_exercise(page, key).steps
        entries = [*(step.expected for step in steps[:index]), *texts]
        correct_count, verdict = check_steps(steps, entries)
        return _make_reply(
            Verdict("correct", ()) if index < correct_count < len(steps) else verdict
        )

    def preview_formula(self, text: str, parameters: Sequence[str]) -> Reply:
        return {"html": render_preview(text, tuple(parameters))}

    def render_problems(self, key: str) -> Reply:
        return {"html": forms.render_problems(key)}

    def warm_up(self, page: str, key: str) -> Reply:
        """Fill the caches of a text exercise, so that its first check is as quick as later ones."""
        if key.startswith(f"{forms.EXAM_KEY}/"):
            return {}
        field_count = len(forms.list_fields(self._get_exercise(page, key)))
        return self.check_text(page, key, [_WARM_UP_TEXT] * field_count)

    def run_code(self, page: str, key: str, sources: Mapping[str, str], emit: Emit) -> Reply:
        """Run the editor `key`, then its check. `sources` has the text of each edited editor."""
        writer = BoundedWriter(emit)
        cell = self._get_cell(page, key)
        with student_code.redirect_streams(writer):
            try:
                namespace, value = self._run_cell(page, cell, sources, writer)
                html = _render_value(value, writer)
                if not cell.receiver:
                    return {"html": html}
                reply = _make_reply(self._check_cell(cell, namespace))
                return reply | {"html": html + reply["html"]}
            except _UnavailableExerciseError:
                advice = "This check needs a file or library that the page lacks. Use the notebook."
                return _make_reply(Verdict("blank", (advice,)))
            except BaseException as error:  # also SystemExit
                message = student_code.describe_error(error)
                is_unreadable = isinstance(error, SyntaxError)
        return _make_reply(Verdict("unreadable" if is_unreadable else "incorrect", (message,)))

    def _get_cell(self, page: str, key: str) -> Cell:
        return next(cell for cell in self._pages[page] if cell.key == key)

    def _get_exercise(self, page: str, key: str) -> Exercise:
        if key.startswith(f"{forms.PRACTICE_KEY}/"):
            return self._generate_problems(key)[0]
        if key in exercises.ALL:
            return exercises.ALL[key]
        cell = self._get_cell(page, key)
        return self._define_exercise(tuple(cell.definition), cell.receiver)

    def _score_exam(self, key: str, texts: Sequence[str]) -> Reply:
        exam, remaining_texts = exercises.mock_exam(int(key.partition("/")[2])), iter(texts)
        result = exam.score_entries(
            [[next(remaining_texts) for _ in problem.answer_labels] for problem in exam.problems]
        )
        html = display.render_exam_result(result, {page: f"{page}.html" for page in self._pages})
        message = repr(result.summary)
        if result.is_scored:
            message = f"{result.summary.title} Hand in again to see each verdict."
        # After a reload, the page shows a "blank" verdict's message without a title.
        return {"html": html, "verdict": {"code": "blank", "message": message}}

    def _run_cell(
        self, page: str, cell: Cell, sources: Mapping[str, str], writer: BoundedWriter
    ) -> tuple[Namespace, object]:
        """Run `cell` in a new namespace, after the earlier definitions that it needs."""
        module = student_code.parse_source(sources.get(cell.key, cell.source))
        names = _find_names(module)
        if cell.receiver and not cell.definition:
            names |= _find_names(ast.parse(cell.receiver))
        cells = self._pages[page]
        earlier_code = EarlierCode(self._pages, sources)
        namespace = earlier_code.define_names(cells[: cells.index(cell)], names, writer)
        namespace |= student_code.make_namespace(writer)
        return namespace, student_code.run_module(module, namespace)

    def _check_cell(self, cell: Cell, namespace: Namespace) -> Verdict:
        if cell.definition:
            exercise = self._define_exercise(tuple(cell.definition), cell.receiver)
        else:
            exercise = eval(cell.receiver, {"exercises": exercises} | namespace)
        try:
            arguments, keywords = eval(
                f"(lambda *args, **kwargs: (args, kwargs))({cell.arguments})", namespace
            )
        except NameError as error:
            advice = f"Your code must define {error.name}. Keep the name that it started with."
            return Verdict("unreadable", (advice,))
        with student_code.record_error_lines() as line_by_error:
            try:
                verdict = exercise.check(*arguments, **keywords)
            except RuntimeError as error:  # The judge itself failed.
                if cell.definition and isinstance(
                    error.__cause__, NameError | ImportError | OSError
                ):
                    raise _UnavailableExerciseError from None
                raise
        for error_text, number in line_by_error.items():
            if error_text in verdict.message:
                line = linecache.getline(student_code.FILENAME, number).strip()
                location = f"\nThe error is in line {number}: {line}"
                return replace(verdict, parts=(*verdict.parts, location))
        return verdict


def _define_exercise(statements: Sequence[str], receiver: str) -> Exercise:
    """Run a lesson's `statements`. Those that draw, or read a file, fail here and are skipped."""
    writer = student_code.make_silent_writer()
    namespace = student_code.make_namespace(writer) | {"exercises": exercises}
    with student_code.redirect_streams(writer):
        for statement in statements:
            with suppress(Exception):
                exec(statement, namespace)
    try:
        return eval(receiver, namespace)
    except NameError:
        raise _UnavailableExerciseError from None


def _find_names(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _render_value(value: object, writer: BoundedWriter) -> str:
    """Return the HTML of one of the package's objects. Print any other value, as text."""
    render_html = getattr(value, "_repr_html_", None)
    if render_html and type(value).__module__.startswith("apteach."):
        return f'<div class="output">{render_html()}</div>'
    if value is not None and value is not ...:
        writer.write(f"{value!r}\n")
    return ""


def _make_reply(verdict: Verdict) -> Reply:
    # The page already shows the hints, and the formula as it was read.
    html = display.render_verdict(replace(verdict, hints=(), formula=None))
    return {"html": html, "verdict": {"code": verdict.code, "message": verdict.message}}
