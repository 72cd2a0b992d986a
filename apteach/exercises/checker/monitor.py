"""Call a student's function, and abort it if it loops, sleeps or waits for input.

This uses only `sys.monitoring`: no thread, signal or subprocess. So one call into a library that
never returns, such as `sum(itertools.count())`, cannot be aborted.
"""

import builtins
import getpass
import inspect
import io
import os
import re
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from numbers import Real
from pathlib import Path
from threading import get_ident
from types import CodeType, MethodType
from typing import NoReturn

import apteach
from apteach.exercises.checker.verdicts import Wrong

# The limits of one call. A correct answer takes hundreds of steps and under a millisecond.
MAX_STEPS = 200_000  # loop iterations and function entries in the student's code
TIMEOUT_SECONDS = 3.0  # for a loop whose steps are slow
MAX_SLEEP_SECONDS = 0.02  # a check makes up to 250 calls

_TOOL_ID, _TOOL_NAME = 4, "apteach"  # Python reserves 0, 1, 2 and 5
_LIBRARY_PREFIXES = (
    "<frozen ",
    f"{Path(inspect.__file__).parent}{os.sep}",
    f"{Path(apteach.__file__).parent}{os.sep}",
)

_DOES_NOT_TERMINATE = "does not finish. Does each loop come nearer its end every time?"
_SLEEPS = "waits in time.sleep(). Remove that call: the check runs it on many cases."
_READS_INPUT = (
    "waits for typing, in input() or a debugger. Remove that call: the check passes every value "
    "as an argument."
)


class AbortedError(Wrong):
    """The call was aborted, so other cases need not be tried. Completes "your function ..."."""


class _AbortExecution(BaseException):
    """Raised in the student's code, and again at every later step, since `except:` catches it."""


class _NullWriter(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


class Monitor:
    """Monitors one call, and discards its output. Library code is not monitored."""

    def __init__(self) -> None:
        # By function name, outermost first. The value is None after an exception.
        self.return_values: dict[str, object] = {}
        self._abort_reason = ""
        self._step_count = 0
        self._sleep_seconds = 0.0
        self._thread_id = get_ident()  # events also arrive from other threads
        prompts = builtins.input, getpass.getpass, builtins.breakpoint
        self._prompt_ids = set(map(_get_function_id, prompts))
        self._restart_timeout()

    def call_function(self, function: Callable[..., object], *arguments: object) -> object:
        """Return `function(*arguments)`, or raise `AbortedError`."""
        monitoring, events = sys.monitoring, sys.monitoring.events
        if monitoring.get_tool(_TOOL_ID) == _TOOL_NAME:  # nested: the outer limits apply
            return function(*arguments)
        callbacks: dict[int, Callable[..., object]] = {
            events.PY_START: self._on_start,
            events.PY_RESUME: self._on_step,
            events.JUMP: self._on_step,
            events.CALL: self._on_call,
            events.PY_RETURN: self._on_return,
        }
        streams = sys.stdin, sys.stdout, sys.stderr
        monitoring.use_tool_id(_TOOL_ID, _TOOL_NAME)
        try:
            sys.stdin, sys.stdout, sys.stderr = io.StringIO(), _NullWriter(), _NullWriter()
            for event, callback in callbacks.items():
                monitoring.register_callback(_TOOL_ID, event, callback)
            monitoring.set_events(_TOOL_ID, sum(callbacks))
            with suppress(_AbortExecution):
                return function(*arguments)
        finally:
            monitoring.free_tool_id(_TOOL_ID)
            sys.stdin, sys.stdout, sys.stderr = streams
            if self._abort_reason:  # even if the function caught the abort, and returned or raised
                raise AbortedError(self._abort_reason) from None
        return None

    def _on_start(self, code: CodeType, offset: int) -> object:
        if _is_library_file(code.co_filename):
            return sys.monitoring.DISABLE
        self._on_return(code, offset, None)
        return self._on_step(code, offset)

    def _on_return(self, code: CodeType, offset: int, value: object) -> object:
        if _is_library_file(code.co_filename):
            return sys.monitoring.DISABLE
        if get_ident() == self._thread_id:
            self.return_values[code.co_name] = value
        return None

    def _on_step(self, code: CodeType, offset: int, destination: int = 0) -> object:
        if _is_library_file(code.co_filename) or destination > offset:  # a loop jumps backward
            return sys.monitoring.DISABLE
        if get_ident() == self._thread_id:
            self._step_count += 1
            if self._abort_reason or self._step_count > MAX_STEPS:
                self._abort_execution(_DOES_NOT_TERMINATE)
            if time.monotonic() > self._deadline:
                if len(sys.modules) == self._module_count:
                    self._abort_execution(_DOES_NOT_TERMINATE)
                self._restart_timeout()  # a first import can take seconds
        return None

    def _on_call(self, code: CodeType, offset: int, callee: object, argument: object) -> object:
        if _is_library_file(code.co_filename):
            return sys.monitoring.DISABLE
        if _get_function_id(callee) in self._prompt_ids and get_ident() == self._thread_id:
            self._abort_execution(_READS_INPUT)
        if callee is time.sleep and get_ident() == self._thread_id and isinstance(argument, Real):
            self._sleep_seconds += float(argument)
            if self._sleep_seconds > MAX_SLEEP_SECONDS:
                self._abort_execution(_SLEEPS)
        return None

    def _restart_timeout(self) -> None:
        self._deadline, self._module_count = time.monotonic() + TIMEOUT_SECONDS, len(sys.modules)

    def _abort_execution(self, reason: str) -> NoReturn:
        self._abort_reason = self._abort_reason or reason
        raise _AbortExecution


def _get_function_id(callee: object) -> int:
    """In a kernel, `input` is a bound method, of which an event may report only the function."""
    return id(callee.__func__ if type(callee) is MethodType else callee)


@cache
def _is_library_file(filename: str) -> bool:
    is_installed = re.search(r"[/\\](site|dist)-packages[/\\]", filename) is not None
    return is_installed or filename.startswith(_LIBRARY_PREFIXES)
