"""A student's function gets a verdict even if it loops, sleeps or waits for input."""

import sys
import threading
import tracemalloc
from itertools import count
from types import SimpleNamespace

import pytest
from jupyter_client.manager import run_kernel

from apteach import exercises
from apteach.exercises.checker import monitor
from tests.support.attempts import ATTEMPTS

EXCEPTION_CATCHING_LOOP = """
    while True:
        try:
            k = 1 + len([0])
        except:
            pass
"""
ENDLESS_BODIES = {
    "one line": "    while True: pass",
    "bare except": EXCEPTION_CATCHING_LOOP,
    "BaseException": EXCEPTION_CATCHING_LOOP.replace("except", "except BaseException"),
    "continue in the handler": EXCEPTION_CATCHING_LOOP.replace("pass", "continue"),
    "continue in the try": EXCEPTION_CATCHING_LOOP.replace("k = 1 + len([0])", "continue"),
    "error in every iteration": EXCEPTION_CATCHING_LOOP.replace("len([0])", "[][0]"),
    "finally": EXCEPTION_CATCHING_LOOP.replace("except", "finally").replace("pass", "continue"),
    "nested": """
    while True:
        try:
            for _ in itertools.count():
                try:
                    while True: pass
                except:
                    continue
        except:
            pass
""",
    "loop in the handler": """
    try:
        while True: pass
    except:
        while True: pass
    finally:
        while True: pass
""",
    "forward jump in finally": """
    try:
        while True:
            k = 1
    finally:
        try:
            len(arguments)
        except:
            answer()
        try:
            1 / 0
            answer()
        finally:
            len(arguments)
    while True: pass
""",
    "returns after the abort": """
    try:
        while True: pass
    except:
        return 1
""",
    "suppress": """
    while True:
        with contextlib.suppress(BaseException):
            while True: pass
""",
    "recursion in the handler": """
    try:
        return answer()
    except:
        return answer()
""",
    "helper": f"    return helper()\ndef helper():{EXCEPTION_CATCHING_LOOP}",
    "helper in another module": f"    exec('''if True:{EXCEPTION_CATCHING_LOOP}''', {{}})",
    "generator": "    return sum(generate())\ndef generate():"
    + EXCEPTION_CATCHING_LOOP.replace("k =", "yield"),
    "yield from": "    return sum(generate())\ndef generate(): yield from itertools.count()",
    "comprehension": "    return [0 for _ in itertools.count()]",
}
IMPORTS = "import contextlib, getpass, itertools, sys, time\nfrom time import sleep\n"


def define_function(body):
    namespace = {"exercises": exercises}
    exec(f"{IMPORTS}def answer(*arguments):\n{body}", namespace)
    return namespace["answer"]


@pytest.fixture
def low_step_limit(monkeypatch):
    monkeypatch.setattr(monitor, "MAX_STEPS", 5000)


@pytest.mark.filterwarnings("ignore:'continue' in a 'finally'")
@pytest.mark.parametrize("name", ENDLESS_BODIES)
def test_an_endless_loop_is_aborted_and_leaves_no_state(name, low_step_limit):
    streams = sys.stdin, sys.stdout, sys.stderr
    verdict = exercises.own_ap.check(define_function(ENDLESS_BODIES[name]))
    assert "[1], your function does not finish" in verdict.message
    assert (sys.stdin, sys.stdout, sys.stderr) == streams and sys.exception() is None
    assert "apteach" not in map(sys.monitoring.get_tool, range(6))


def test_every_exercise_that_takes_a_function_aborts_it(low_step_limit):
    names = [name for name, attempts in ATTEMPTS.items() if callable(attempts.correct)]
    assert {"own_ap", "own_match", "repair", "bug_batches"} < set(names)
    for name in names:
        verdict = exercises.ALL[name].check(define_function(EXCEPTION_CATCHING_LOOP))
        assert "does not finish" in verdict.message


def test_the_output_of_an_endless_loop_is_not_kept(low_step_limit, capsys):
    function = define_function("    while True: print('x' * 10_000)")
    tracemalloc.start()
    verdict = exercises.own_ap.check(function)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "does not finish" in verdict.message
    assert peak_bytes < 5e6 and capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("input('k?')", "input()"),
        ("getpass.getpass()", "input()"),
        ("breakpoint()", "debugger"),
        ("time.sleep(1000)", "time.sleep()"),
        ("sleep(0.001)", "time.sleep()"),
        ("sys.stdin.readline()", "does not finish"),
    ],
)
def test_a_blocking_call_is_aborted(statement, expected):
    function = define_function(EXCEPTION_CATCHING_LOOP.replace("k = 1 + len([0])", statement))
    verdict = exercises.own_ap.check(function)
    assert verdict.status == "wrong" and expected in verdict.message


def test_a_slow_loop_times_out_but_a_slow_import_does_not(monkeypatch):
    clock = SimpleNamespace(monotonic=count().__next__, sleep=None)  # a second per step
    monkeypatch.setattr(monitor, "time", clock)
    iterations = []

    def run_slow_loop():
        while True:
            iterations.append(1)

    with pytest.raises(monitor.AbortedError, match="does not finish"):
        monitor.Monitor().call_function(run_slow_loop)
    assert len(iterations) <= monitor.TIMEOUT_SECONDS

    def import_slowly():
        sys.modules["slow_module"] = sys
        clock.monotonic = count(100).__next__
        for _ in range(1):  # a step after the deadline
            pass
        return "imported"

    assert monitor.Monitor().call_function(import_slowly) == "imported"
    del sys.modules["slow_module"]


@pytest.mark.parametrize(
    "statement", ["time.sleep(0.0001)", "print(1)", "exercises.repair.check(lambda s, g: s)"]
)
def test_a_correct_function_passes_despite_harmless_side_effects(statement):
    function = define_function(f"    {statement}\n    return arguments[1] / arguments[0]")
    assert exercises.q4.check(function).status == "right"


def test_other_threads_are_not_monitored(low_step_limit):
    totals = []

    def wait_for_thread():
        thread = threading.Thread(target=lambda: totals.append(sum(1 for _ in range(10_000))))
        thread.start()
        thread.join()

    monitor.Monitor().call_function(wait_for_thread)
    assert totals == [10_000]


def test_input_does_not_block_a_kernel():
    code = """
from apteach import exercises
import getpass
ask = input
for function in [
    lambda y: input(), lambda y: ask("k?"), lambda y: input(*y), lambda y: getpass.getpass()
]:
    assert "input()" in exercises.own_ap.check(function).message
assert input() == "typed"
"""
    with run_kernel() as client:
        reply = client.execute_interactive(
            code, allow_stdin=True, stdin_hook=lambda _: client.input("typed"), timeout=120
        )
    assert reply["content"]["status"] == "ok", reply["content"]
