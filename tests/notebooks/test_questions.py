"""A change to a question's data, in the lesson or in the checker alone, is reported."""

import ast
import inspect
import re
from importlib import import_module

import pytest

from apteach import exercises
from apteach.exercises.builders import make_ap_exercise
from apteach.exercises.checker.number_judges import get_number_judges
from apteach.exercises.givens import Givens
from tools import questions
from tools.edition import load_edition

SOURCE_BY_LESSON = {source.stem: source for source in load_edition().sources}
BY_HAND_NAMES = [
    name
    for name, exercise in exercises.ALL.items()
    if get_number_judges(exercise) and exercise.lesson in SOURCE_BY_LESSON
]
DATUM_PATTERN = re.compile(
    r"\d+|\b(?:[Tt]hree|[Ff]our|[Ff]ive|[Ss]ix|[Ss]even)\b|(?<=[DN])[+-]|\b[BC]\b|(?:fe)?male"
    r"|(?<=\*\*)(?:first|last)"
)
TABLE_PATTERN = r"(?m)(?:^\|.*\n)+"
# Patterns of the data outside the block quote. The last match above the exercise applies.
DATA_PATTERNS = {
    **dict.fromkeys(["read_off", "read_off_tie", "tied_ap", "flipped"], [TABLE_PATTERN]),
    "micro_ap": [TABLE_PATTERN, r"labels = \[\[.*\nscores = .*"],
    "detection_map": [TABLE_PATTERN],
    "boxes_by_hand": [r"cars = .*", r"detections = \[[^\]]*"],
}


def mutate(token):
    if token.isdigit():
        return str(int(token) + 1)
    return {"+": "-", "-": "+"}.get(token, "nineteen")


def reports(source, name):
    prefix = f"Lesson {source.stem}, exercise {name}:"
    return any(message.startswith(prefix) for message in questions.find_mismatches(source))


@pytest.mark.parametrize("lesson", SOURCE_BY_LESSON)
def test_lesson_agrees_with_its_checkers(lesson):
    assert questions.find_mismatches(SOURCE_BY_LESSON[lesson]) == []


@pytest.mark.parametrize("name", BY_HAND_NAMES)
def test_every_change_to_the_text_is_reported(name, tmp_path):
    source = SOURCE_BY_LESSON[exercises.ALL[name].lesson]
    text = source.read_text("utf-8")
    end = text.index(f"exercises.{name}.check")
    text = text[: text.index("```", end) + 3]
    data = []
    for pattern in [r"(?m)(?:^>.*\n)+", *DATA_PATTERNS.get(name, [])]:
        *_, block = re.finditer(pattern, text[:end])
        data += DATUM_PATTERN.finditer(text, *block.span())
    assert data
    copy_path = tmp_path / source.name
    copy_path.write_text(text, "utf-8")
    assert not reports(copy_path, name)
    for datum in data:
        copy_path.write_text(
            text[: datum.start()] + mutate(datum[0]) + text[datum.end() :], "utf-8"
        )
        assert reports(copy_path, name), datum


def make_mutants(module):
    """Yield the namespace of `module` after each change to one literal in its constants."""
    tree = ast.parse(inspect.getsource(module))
    for statement in tree.body:
        if not isinstance(statement, ast.Assign):
            continue
        if any(isinstance(node, ast.Name) for node in ast.walk(statement.value)):
            continue
        for node in ast.walk(statement.value):
            if not isinstance(node, ast.Constant):
                continue
            original = node.value
            if isinstance(original, str):
                node.value = original.replace("-", "+", 1).replace("B", "D")
            else:
                node.value = 1 - original if original in (0, 1) else original + 1
            namespace = {}
            try:
                exec(compile(tree, module.__file__, "exec"), namespace)
            except ValueError, ZeroDivisionError:  # invalid data, such as a group with no hit
                continue
            finally:
                node.value = original
            yield namespace


@pytest.mark.parametrize("lesson", sorted({exercises.ALL[name].lesson for name in BY_HAND_NAMES}))
def test_every_change_to_a_checker_is_reported(lesson, monkeypatch):
    def get_answer(exercise):
        return [judge.expected for judge in get_number_judges(exercise)]

    module = import_module(f"apteach.exercises.lessons.{lesson[3:].replace('-', '_')}")
    names = {name for name in BY_HAND_NAMES if exercises.ALL[name].lesson == lesson}
    changed_names = set()
    for mutant in make_mutants(module):
        monkeypatch.setattr(questions, "GIVENS", mutant["GIVENS"])
        for name in names:
            is_answer_changed = get_answer(mutant[name]) != get_answer(exercises.ALL[name])
            if is_answer_changed or mutant["GIVENS"][name] != module.GIVENS[name]:
                assert reports(SOURCE_BY_LESSON[lesson], name), mutant["GIVENS"][name]
                changed_names.add(name)
    assert changed_names == names


@pytest.mark.parametrize(("result", "is_reported"), [("{19}{35}", False), ("{18}{35}", True)])
def test_solution_text_without_the_answer_is_reported(result, is_reported, tmp_path, monkeypatch):
    monkeypatch.setitem(
        exercises.ALL, "ap_by_hand", make_ap_exercise([0, 1, 0, 1, 1, 0, 1], why="", hints=[])
    )
    monkeypatch.setattr(questions, "GIVENS", {"ap_by_hand": Givens()})
    source = tmp_path / "01-rankings.md"
    source.write_text(
        "```python\nexercises.ap_by_hand.check(answer)\n```\n\n"
        f'<!-- #region tags=["solution"] -->\nIt is $\\frac{result}$.\n<!-- #endregion -->\n'
    )
    assert reports(source, "ap_by_hand") == is_reported
