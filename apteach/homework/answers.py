"""Find the value of each `answer_N` in a notebook's cells, without executing them.

Plain assignments are evaluated. Any other statement makes the names that it could change unknown.
"""

import ast
import re
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from apteach.exercises.checker.notation.normalization import restore_backslashes
from apteach.exercises.checker.verdicts import is_blank
from apteach.exercises.expressions import (
    FUNCTIONS,
    EvaluationError,
    Value,
    Variables,
    evaluate_node,
    parse_source,
    to_answer,
)

_MAX_SHOWN_LENGTH = 300
_PLACEHOLDER = r'\s*(?:r?")?\.\.\.'  # of a number, or of a formula
_IDENTIFIER = re.compile(r"\b[^\W\d]\w*")
_TRANSPARENT_MAGIC = re.compile(r"^(%%time\b.*|%%capture\b.*|%time +)", re.MULTILINE)
_INERT_LINE = re.compile(
    r"^( *)(!.*|%?(pip|conda) .*|%(matplotlib|config|load_ext|autoreload|precision|whos?)\b.*"
    r"|[\w.]+\?+|\?+[\w.]+) *$",
    re.MULTILINE,
)
_LINE_MAGIC = re.compile(r"^( *)%(\w+)(.*)", re.MULTILINE)
_NAMESPACE_FUNCTIONS = {"exec", "eval", "globals", "locals", "vars", "setattr", "get_ipython"}
_PURE_FUNCTIONS = {"print", "display", *FUNCTIONS}


class Cell(NamedTuple):
    is_code: bool
    source: str
    execution_count: int = 0  # 0 if it has not been run


class Answer(NamedTuple):
    source: str = ""  # as the student wrote it
    value: object = ...
    review_reason: str = ""  # if set, `value` is unknown

    @property
    def is_blank(self) -> bool:
        return not self.review_reason and is_blank(self.value)


def find_answers(cells: Sequence[Cell], problem_count: int) -> list[Answer]:
    code_cells = [cell for cell in cells if cell.is_code]
    interpreter = _Interpreter()
    assignments = interpreter.interpret_cells(code_cells)
    executed_cells = [cell for cell in code_cells if cell.execution_count]
    execution_order = sorted(executed_cells, key=lambda cell: cell.execution_count)
    if any(answer.review_reason for answers in assignments.values() for answer in answers):
        # A cell may have been moved above the one that defines its operands.
        assignments = _Interpreter(interpreter.get_constants()).interpret_cells(code_cells)
    if execution_order != executed_cells:
        # The student's kernel may have had other values than a run from the top gives.
        for name, answers in _Interpreter().interpret_cells(execution_order).items():
            assignments[name] += [answer for answer in answers if not answer.review_reason]
    return [
        _select_answer(number, assignments[f"answer_{number}"], cells)
        for number in range(1, problem_count + 1)
    ]


def merge_answers(answers: Sequence[Answer], conflict_reason: str) -> Answer:
    """Return the one answer that all of `answers` give, apart from the blank ones."""
    filled = [answer for answer in answers if not answer.is_blank] or answers[:1]
    for answer in filled:
        if answer.review_reason:
            return answer
    if all(answer.value == filled[0].value for answer in filled):
        return filled[0]
    sources = dict.fromkeys(answer.source for answer in filled)
    return Answer("\n".join(sources)[:_MAX_SHOWN_LENGTH], review_reason=conflict_reason)


def _select_answer(number: int, answers: list[Answer], cells: Sequence[Cell]) -> Answer:
    name = f"answer_{number}"
    pattern = re.compile(rf"\banswer\\?[_ ]?{number}\b[`* ]*=(?!{_PLACEHOLDER})(.*)", re.IGNORECASE)
    in_text = [
        match for cell in cells if not cell.is_code for match in pattern.finditer(cell.source)
    ]
    answer = merge_answers(answers or [Answer()], f"cells give {name} conflicting values")
    for match in in_text:
        if _normalize_code(match[1]) not in map(_normalize_code, pattern.findall(answer.source)):
            source = f"{answer.source}\n{match[0]}".strip()[:_MAX_SHOWN_LENGTH]
            return Answer(source, review_reason=f"{name} is given in a text cell")
    if not answers:
        return Answer(review_reason=f"no code cell assigns {name}")
    if answer.is_blank and (
        _has_working(number, cells) or any(pattern.search(cell.source) for cell in cells)
    ):
        return Answer(answer.source, review_reason=f"{name} is blank, but there is working for it")
    return answer


def _normalize_code(text: str) -> str:
    return "".join(text.partition("#")[0].split()).strip("`.")


def _has_working(number: int, cells: Sequence[Cell]) -> bool:
    """Whether a number or an image follows the problem's statement, or a line labels its number."""
    # As in "Problem 1: 0.5", "ans_1 = 0.5" or "1) 0.5".
    label = re.compile(rf"^\W*([^\W\d]+[ _#]?{number}\b|{number}([):]|\. ))", re.MULTILINE)
    current_number = 0
    for cell in cells:
        text = re.sub(r"\A# \S+\n\n<div", "", cell.source)  # the title, such as "hw1"
        if statement := re.match(r"## Problem (\d{1,4})\b.*?</table>", text, re.DOTALL):
            current_number, text = int(statement[1]), text[statement.end() :]
        # Reordering can put another problem's answer here.
        text = re.sub(rf"answer_{number}\b|answer_\d+.*", "", text)
        if label.search(text) or (current_number == number and re.search(r"\d|!\[|<img", text)):
            return True
    return False


class _Interpreter:
    def __init__(self, constants: Variables | None = None) -> None:
        self._variables: dict[str, Value] = dict(constants or {})
        self._binding_counts: Counter[str] = Counter()
        self._global_names: set[str] = set()  # a call may rebind these at any time
        self._cell_answers: dict[str, Answer] = {}

    def get_constants(self) -> Variables:
        """Return the variables that were bound only once, so that order cannot matter."""
        return {
            name: value
            for name, value in self._variables.items()
            if self._binding_counts[name] == 1 and name not in FUNCTIONS
        }

    def interpret_cells(self, cells: Sequence[Cell]) -> dict[str, list[Answer]]:
        """Return by name the value that each assigning cell leaves in an answer variable."""
        assignments = defaultdict(list)
        for cell in cells:
            self._cell_answers = {}
            self._interpret_cell(cell.source)
            for name, answer in self._cell_answers.items():
                assignments[name].append(answer)
        return assignments

    def _interpret_cell(self, source: str) -> None:
        source = textwrap.dedent(source).strip()
        try:
            statements = _parse_cell(source)
        except EvaluationError as error:
            for line in source.splitlines():
                for name in _IDENTIFIER.findall(line.rpartition("=")[0]):
                    self._bind(name, error, source)
            return
        for statement in statements:
            self._interpret_statement(statement, source)

    def _interpret_statement(self, statement: ast.stmt, source: str) -> None:
        match statement:
            case ast.ImportFrom("fractions", aliases):
                for alias in aliases:
                    if alias.name == "Fraction":
                        self._bind(alias.asname or alias.name, FUNCTIONS["Fraction"], source)
            case ast.Assign(targets, expression):
                self._assign(statement, targets, expression, source)
            case ast.AnnAssign(target, value=ast.expr() as expression):
                self._assign(statement, [target], expression, source)
            case _:
                self._invalidate_names(statement, source)

    def _assign(
        self, statement: ast.stmt, targets: list[ast.expr], expression: ast.expr, source: str
    ) -> None:
        try:
            value = evaluate_node(expression, self._variables)
            bindings = [binding for target in targets for binding in _unpack(target, value)]
        except EvaluationError as error:
            self._invalidate_names(statement, source, error)
            return
        for name, item in bindings:
            self._bind(name, item, source)

    def _invalidate_names(
        self, statement: ast.stmt, source: str, cause: EvaluationError | None = None
    ) -> None:
        names: list[str] = []
        for node in ast.walk(statement):
            match node:
                case ast.Global(global_names):
                    self._global_names.update(global_names)
                    names += global_names
                case ast.Name(name, ast.Store() | ast.Del()):
                    names.append(name)
                case ast.Name(name) if name in _NAMESPACE_FUNCTIONS:
                    names += self._variables
                case ast.alias("*"):
                    names += [name for name in self._variables if not name.startswith("answer_")]
                case ast.alias(name, alias):
                    names.append(alias or name.partition(".")[0])
                case ast.MatchMapping(rest=str(name)):
                    names.append(name)
                case _ if isinstance(getattr(node, "name", None), str):  # def, class, except, case
                    names.append(vars(node)["name"])
        if any(map(self._may_mutate_list, ast.walk(statement))):
            names += [name for name, value in self._variables.items() if isinstance(value, list)]
        for name in dict.fromkeys(names):
            error = EvaluationError(f"{name} may be changed by code that is not evaluated")
            self._bind(name, cause or error, source)

    def _may_mutate_list(self, node: ast.AST) -> bool:
        match node:
            case ast.Call(ast.Name(name)):
                return name not in _PURE_FUNCTIONS or name in self._variables
            case ast.Call() | ast.AugAssign() | ast.Subscript(ctx=ast.Store() | ast.Del()):
                return True
        return False

    def _bind(self, name: str, value: Value, source: str) -> None:
        if name in self._global_names:
            value = EvaluationError(f"{name} may be changed by a function")
        self._variables[name] = value
        self._binding_counts[name] += 1
        if not name.startswith("answer_"):
            return
        source = source[:_MAX_SHOWN_LENGTH]
        if isinstance(value, EvaluationError):
            self._cell_answers[name] = Answer(source, review_reason=str(value))
        elif not (is_blank(value) and name in self._cell_answers):
            self._cell_answers[name] = Answer(source, _restore_latex(to_answer(value)))


def _restore_latex(value: object) -> object:
    """Keep a form feed, which Python reads at the start of a LaTeX fraction, out of the reports."""
    if isinstance(value, tuple):
        return tuple(map(_restore_latex, value))
    return restore_backslashes(value) if isinstance(value, str) else value


def _parse_cell(source: str) -> list[ast.stmt]:
    try:
        return parse_source(source)
    except EvaluationError:
        source = _INERT_LINE.sub(r"\1pass", _TRANSPARENT_MAGIC.sub("", source))
        return parse_source(_LINE_MAGIC.sub(_translate_magic, source))


def _translate_magic(match: re.Match[str]) -> str:
    """Return a statement that makes the names unknown that the magic could change."""
    indent, magic, argument = match.groups()
    if magic in ("run", "load", "store", "reset"):
        return f"{indent}get_ipython()"
    return f"{indent}del [{', '.join(_IDENTIFIER.findall(argument.rpartition('=')[0]))}]; magic()"


def _unpack(target: ast.expr, value: Value) -> Iterator[tuple[str, Value]]:
    match target, value:
        case ast.Name(name), _:
            yield name, value
        case (ast.Tuple(targets) | ast.List(targets), [*items]) if len(targets) == len(items):
            for item_target, item in zip(targets, items, strict=True):
                yield from _unpack(item_target, item)
        case _:
            raise EvaluationError("an assignment is not to plain names")
