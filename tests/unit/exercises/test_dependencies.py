"""Checking needs only the standard library, NumPy and Lark."""

import ast
import subprocess
import sys
from pathlib import Path

SCRIPT = """
import sys

ALLOWED = {*sys.stdlib_module_names, "numpy", "lark", "apteach", "tests"}
DISPLAY_MODULES = {"apteach.exercises.display", "apteach.jupyter.saved_work"}


class ImportBlocker:
    def find_spec(self, name, path=None, target=None):
        if name in DISPLAY_MODULES or name.partition(".")[0] not in ALLOWED:
            raise ModuleNotFoundError(name)


sys.meta_path.insert(0, ImportBlocker())

from apteach import exercises
from apteach.exercises.practice_problems.case_generator import generate_case
from apteach.exercises.practice_problems.kinds import KINDS
from tests.support.attempts import ATTEMPTS

problems = [exercises.practice(1, kind) for kind in KINDS]
attempts = [(exercise, *ATTEMPTS[name][:2]) for name, exercise in exercises.ALL.items()]
attempts += [(problem, problem.answer, 0.123) for problem in problems]
for exercise, correct, wrong in attempts:
    statuses = [exercise.check(answer).status for answer in (correct, wrong, ...)]
    assert statuses == ["right", "wrong", "blank"], exercise
    assert repr(exercise) and repr(exercise.hint())
    if exercise.steps:
        assert exercise.together(*(step.expected for step in exercise.steps))
        assert exercise.together("99").status == "wrong"

case, data = exercises.case(0), generate_case(0)
assert case.check(data.aps, data.is_noise, data.best_model)
assert case.check(data.aps).code == "blank"
assert case.check(data.aps[::-1]).code == "mistake"
try:
    case.table
except ModuleNotFoundError as error:
    print("blocked", error)
"""


def test_every_exercise_is_checked_without_other_packages():
    command = [sys.executable, "-c", SCRIPT]
    result = subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True)
    assert result.stdout == "blocked pandas\n", result.stderr


def test_modules_that_judges_use_have_no_assert_statement():
    """A failed `assert` counts as feedback, so an internal one would reject a correct answer."""
    script = """
import sys, apteach.exercises
for name, module in sys.modules.items():
    if name.startswith("apteach."):
        print(module.__file__)
"""
    paths = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
    assert paths
    for path in paths:
        nodes = ast.walk(ast.parse(Path(path).read_bytes()))
        assert not any(isinstance(node, ast.Assert) for node in nodes), path
