"""Run the code of an editor on the site, as a notebook would run its cell. It runs in Pyodide."""

import ast
import io
import linecache
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from types import CodeType
from typing import NamedTuple, NoReturn

FILENAME = "<your code>"
MAX_OUTPUT_LENGTH = 10_000
MAX_ERROR_LENGTH = 500
_TOOL_ID = 3  # of sys.monitoring; checker/monitor.py uses 4

type Namespace = dict[str, object]


class Cell(NamedTuple):
    """A code cell of a page. If it has a `key`, the student's text replaces its `source`."""

    source: str
    key: str = ""
    receiver: str = ""  # the expression for its exercise, such as "exercises.own_ap"
    arguments: str = ""  # of its call to `check`
    definition: Sequence[str] = ()  # the statements that create an instructor's own exercise


class BoundedWriter(io.TextIOBase):
    """Passes the first MAX_OUTPUT_LENGTH characters to `emit`, and discards the rest."""

    def __init__(self, emit: Callable[[str], object]) -> None:
        self._emit, self._remaining_length = emit, MAX_OUTPUT_LENGTH

    def write(self, text: str) -> int:
        if text and self._remaining_length >= 0:
            self._emit(text[: self._remaining_length])
            self._remaining_length -= len(text)
            if self._remaining_length < 0:
                self._emit(f"\n… Only the first {MAX_OUTPUT_LENGTH:,} characters are shown.")
        return len(text)


def make_silent_writer() -> BoundedWriter:
    return BoundedWriter(lambda _: None)


def make_namespace(writer: BoundedWriter) -> Namespace:
    def print_to_page(*values: object, **options: object) -> None:
        """Like `print`, but also shown during a check, which discards `sys.stdout`."""
        print(*values, **{"file": writer} | options)  # type: ignore[call-overload]

    return {"__name__": "__main__", "print": print_to_page, "display": print_to_page}


class _UnreadableInput(io.TextIOBase):
    def readline(self, size: int | None = -1) -> NoReturn:  # type: ignore[override]
        raise EOFError("input() does not work here. Put the value in your code.")


@contextmanager
def redirect_streams(writer: BoundedWriter) -> Iterator[None]:
    stdin, sys.stdin = sys.stdin, _UnreadableInput()
    try:
        with redirect_stdout(writer), redirect_stderr(writer):  # type: ignore[type-var]
            yield
    finally:
        sys.stdin = stdin


def parse_source(source: str) -> ast.Module:
    """Parse an editor's text, and keep its lines for tracebacks."""
    linecache.cache[FILENAME] = len(source), None, source.splitlines(keepends=True), FILENAME
    return ast.parse(source, FILENAME)


def run_module(module: ast.Module, namespace: Namespace) -> object:
    """Run `module`, and return the value of its last statement if that is an expression."""
    match module.body:
        case [*statements, ast.Expr(value=expression)]:
            exec(compile(ast.Module(statements, []), FILENAME, "exec"), namespace)
            return eval(compile(ast.Expression(expression), FILENAME, "eval"), namespace)
    exec(compile(module, FILENAME, "exec"), namespace)
    return None


def summarize_error(error: BaseException) -> str:
    if isinstance(error, ModuleNotFoundError):
        return (
            f"This page has no module {error.name}. It has NumPy, most of the standard library, "
            "and apteach without its pictures and tables. For more, use the notebook."
        )
    if isinstance(error, MemoryError):
        return "MemoryError: that needs too much memory. Does a list grow without end?"
    if isinstance(error, SyntaxError):
        return f"{type(error).__name__}: {error.msg}"
    return traceback.format_exception_only(error)[0].strip()[:MAX_ERROR_LENGTH]


def describe_error(error: BaseException) -> str:
    """Return the error, after the last few lines of the student's code that led to it."""
    line_numbers = [
        line_number
        for frame, line_number in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename == FILENAME
    ]
    if isinstance(error, SyntaxError) and error.filename == FILENAME and error.lineno:
        line_numbers = [error.lineno]
    lines = [
        f"Line {number}: {linecache.getline(FILENAME, number).strip()[:MAX_ERROR_LENGTH]}"
        for number in list(dict.fromkeys(line_numbers))[-3:]
    ]
    return "\n".join([*lines, summarize_error(error)])


@contextmanager
def record_error_lines() -> Iterator[dict[str, int]]:
    """Yield the student's line that first raised each error, by the start of the error's text.

    A judge catches these errors, and quotes only their text.
    """
    line_by_error: dict[str, int] = {}

    def record_line(code: CodeType, offset: int, error: BaseException) -> None:
        if code.co_filename == FILENAME and isinstance(error, Exception) and error.__traceback__:
            error_text = f"{type(error).__name__}: {error}"[:80]
            line_by_error.setdefault(error_text, error.__traceback__.tb_lineno)

    monitoring = sys.monitoring
    monitoring.use_tool_id(_TOOL_ID, __name__)
    try:
        monitoring.register_callback(_TOOL_ID, monitoring.events.PY_UNWIND, record_line)
        monitoring.set_events(_TOOL_ID, monitoring.events.PY_UNWIND)
        yield line_by_error
    finally:
        monitoring.free_tool_id(_TOOL_ID)
