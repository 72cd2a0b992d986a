"""Call a student's function on one test case, and explain a result that cannot be compared."""

import copy
import inspect
from collections.abc import Callable, Sequence
from types import GeneratorType
from typing import NoReturn

import numpy as np

from apteach.exercises.checker.monitor import AbortedError, Monitor
from apteach.exercises.checker.numbers import Number, describe_value, parse_number
from apteach.exercises.checker.verdicts import BlankAnswer, UnreadableAnswer, Wrong
from apteach.exercises.mistakes.crashes import Failure

type StudentFunction = Callable[..., object]
type Arguments = tuple[object, ...]

_MAX_ERROR_LENGTH = 1000  # a library's message often ends with its advice


class CallError(Wrong):
    """A call has no usable result. `description` completes "your function ...".

    `cause` is the key for `crashes.find_crash_mistake`.
    """

    def __init__(self, description: str, cause: str | Failure = "") -> None:
        super().__init__(description)
        self.cause = cause


class _UnusableArgument:
    """Raises on any use, so only a function with an empty body returns when it is passed."""

    def _raise_error(self, *_: object) -> NoReturn:
        raise TypeError("The argument was used.")

    __eq__ = __bool__ = __repr__ = _raise_error


def require_function(answer: object, parameters: Sequence[str]) -> StudentFunction:
    signature = ", ".join(parameters)
    if not callable(answer):
        raise UnreadableAnswer(
            f"A function of ({signature}) is needed here, but this is {describe_value(answer)}. "
            "Pass the function's name, without calling it."
        )
    if inspect.isfunction(answer):
        try:
            inspect.signature(answer).bind(*parameters)
        except TypeError:
            raise UnreadableAnswer(
                f"Your function should take the arguments ({signature})."
            ) from None
    return answer


def run_function(function: StudentFunction, arguments: Arguments, monitor: Monitor) -> object:
    """Return `function(*arguments)`, or raise `CallError`, `AbortedError` or `BlankAnswer`."""
    copied_arguments = copy.deepcopy(arguments)
    try:
        result = monitor.call_function(function, *copied_arguments)
    except AbortedError:
        raise
    except (Exception, SystemExit) as error:
        _require_helpers_implemented(function, monitor)
        if isinstance(error, NotImplementedError):
            raise BlankAnswer from None
        if "ellipsis" in str(error):
            raise CallError("still has a ... in it, where a value is needed.") from None
        error_text = f"{type(error).__name__}: {error}"
        if len(error_text) > _MAX_ERROR_LENGTH:
            error_text = f"{error_text[:_MAX_ERROR_LENGTH]}…"
        raise CallError(f"raises {error_text}", error_text) from error
    if result is ... or result is None:
        _require_helpers_implemented(function, monitor)
        if result is ... or _is_stub(function):
            raise BlankAnswer
    if repr(copied_arguments) != repr(arguments):
        raise CallError(
            "changes the list it is given. Work on a copy, as sorted() does.",
            Failure.MUTATED_ARGUMENT,
        )
    if result is None:
        raise CallError("returns nothing. Does every path end in a return?", Failure.RETURNED_NONE)
    return result


def as_number(result: object) -> Number:
    """Convert a function's `result`, or raise `CallError`."""
    if isinstance(result, str):
        raise CallError(f"returns the text {describe_value(result)}, where a number is needed.")
    if isinstance(result, np.ndarray | np.bool_) and result.size == 1:
        result = result.item()
    try:
        return parse_number(int(result) if isinstance(result, bool) else result)
    except Wrong, BlankAnswer:
        description = f"returns {describe_value(result)}, where one finite number is needed."
    if isinstance(result, list | np.ndarray | GeneratorType):
        raise CallError(description, Failure.RETURNED_ITERABLE)
    if isinstance(result, tuple):
        raise CallError(description, Failure.RETURNED_TUPLE)
    raise CallError(description)


def as_labels(result: object) -> list[int]:
    """Convert a function's `result`, or raise `CallError`."""
    labels = result.tolist() if isinstance(result, np.ndarray) else result
    if isinstance(labels, list | tuple) and all(
        isinstance(label, int | float | np.generic) and label in (0, 1) for label in labels
    ):
        return list(map(int, labels))
    raise CallError(
        f"returns {describe_value(result)}. It should return a list, with a 1 or a 0 per box."
    )


def get_global(function: StudentFunction, name: str) -> object:
    """Return what `name` refers to in the module or notebook of `function`, or None."""
    return getattr(function, "__globals__", {}).get(name)


def _require_helpers_implemented(function: StudentFunction, monitor: Monitor) -> None:
    """Raise `BlankAnswer` if `function` called another function that is still a stub."""
    for name, value in reversed(monitor.return_values.items()):
        helper = get_global(function, name)
        if helper is function or not inspect.isfunction(helper):
            continue
        if value is ... or (value is None and _is_stub(helper)):
            raise BlankAnswer(
                f"Your function calls {name}, which has no answer yet. Finish that one and check "
                "it, then check this one again."
            )


def _is_stub(function: StudentFunction) -> bool:
    """Whether the body is only `...` or `pass`, as opposed to code that lacks its return."""
    try:
        arguments = (_UnusableArgument() for _ in inspect.signature(function).parameters)
        return Monitor().call_function(function, *arguments) is None
    except (Exception, SystemExit) as error:
        return isinstance(error, NotImplementedError)
