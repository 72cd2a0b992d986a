"""Progress, read from saved notebooks."""

import json
import re
import shutil
from pathlib import Path
from unittest.mock import patch

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from apteach import exercises
from apteach.cli.installation import load_notebooks, write_missing_files
from apteach.cli.settings import get_course_directory
from apteach.exercises.checker.choices import Choice
from apteach.exercises.display import show_verdict
from apteach.jupyter import saved_work
from apteach.jupyter.saved_cells import compute_cell_id

STORED_DIRECTORY = Path(__file__).parents[3] / "stored"
BLANK = "answer = ...\nexercises.q2.check(answer)"
RIGHT, WRONG = BLANK.replace("...", "289 / 1485"), BLANK.replace("...", "0.9")


@pytest.fixture(autouse=True)
def empty_working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run_cell(source, *, edited_source=None, **namespace):
    """Return a cell with the output that a kernel gives its last line."""
    *statements, expression = source.splitlines()
    namespace |= {"exercises": exercises}
    exec("\n".join(statements), namespace)
    verdict = eval(expression, namespace)
    with (
        patch.object(saved_work, "get_execute_request", lambda: {"content": {"code": source}}),
        patch("IPython.display.display") as display,
    ):
        show_verdict(verdict)
    (data,), options = display.call_args_list[0]
    output = new_output("display_data", data, metadata=options["metadata"])
    return new_code_cell(edited_source or source, outputs=[output])


def make_legacy_cell(source, text):
    return new_code_cell(source, outputs=[new_output("execute_result", {"text/plain": text})])


def write_notebook(name, *cells):
    Path(name).parent.mkdir(exist_ok=True)
    nbformat.write(new_notebook(cells=list(cells)), name)


def read_states():
    return {each.name: each.state.name.lower() for each in exercises.show_progress().exercises}


def test_a_fresh_course_is_all_open():
    notebooks = load_notebooks(include_solutions=True)
    write_missing_files(Path(), notebooks)
    progress = exercises.show_progress()
    assert read_states() == dict.fromkeys([*exercises.ALL, "case"], "open")
    assert progress.next_exercise.name == "warm_up" and not progress.notes
    for lesson in progress.lessons:
        for exercise in lesson.exercises:
            assert exercise.name == "case" or exercises.ALL[exercise.name].lesson == lesson.name


def test_the_solutions_saved_as_lessons_solve_every_typed_exercise():
    for path in (get_course_directory() / "solutions").iterdir():
        shutil.copy(path, path.name.removeprefix("solved-"))
    assert {name for name, state in read_states().items() if state != "solved"} == {
        name for name, exercise in exercises.ALL.items() if isinstance(exercise, Choice)
    }


@pytest.mark.parametrize(
    ("make_cell", "expected"),
    [
        (lambda: run_cell(RIGHT), "solved"),
        (lambda: run_cell(WRONG), "tried"),
        (lambda: run_cell(BLANK), "open"),
        (lambda: run_cell(RIGHT, edited_source=f"# at last\n{RIGHT}\n"), "solved"),
        (lambda: run_cell(RIGHT, edited_source=WRONG), "tried"),
        (lambda: run_cell(RIGHT, edited_source=BLANK), "open"),
        (lambda: run_cell(BLANK, edited_source=RIGHT), "tried"),
        (lambda: run_cell('exercises.q2.together("9 10 11", "1/9 2/10 3/11", "3")'), "tried"),
        (lambda: new_code_cell(RIGHT), "tried"),
        (lambda: new_code_cell(BLANK), "open"),
        (lambda: new_code_cell(BLANK.replace("...", 'r"..."')), "open"),
        (lambda: new_code_cell(BLANK.replace("...", "(1 +")), "tried"),
        (lambda: new_code_cell(BLANK, metadata={"apteach": {"steps-1": ["9", ""]}}), "tried"),
        (lambda: new_code_cell(BLANK, metadata={"apteach": {"steps-1": ["", ""]}}), "open"),
        (lambda: make_legacy_cell(RIGHT, "✓ Right. Good."), "solved"),
        (lambda: make_legacy_cell(WRONG, "✗ Not yet."), "tried"),
        (lambda: make_legacy_cell(BLANK, "✓ Right."), "open"),
        (lambda: make_legacy_cell(RIGHT, "○ No answer yet."), "tried"),
    ],
)
def test_the_state_of_a_check(make_cell, expected):
    write_notebook("01-rankings.ipynb", make_cell())
    assert read_states() == {"q2": expected}


@pytest.mark.parametrize(
    ("index", "expected"), [(1, "solved"), (0, "tried"), (None, "open"), (9, "open"), ([], "open")]
)
def test_the_state_of_a_choice(index, expected):
    metadata = {"apteach": {"exercises.q6_accuracy": index}}
    write_notebook("04-x.ipynb", new_code_cell("exercises.q6_accuracy", metadata=metadata))
    assert read_states() == {"q6_accuracy": expected}


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_stored_notebooks_are_open_and_their_stored_choice_counts(release):
    stored = json.loads((STORED_DIRECTORY / f"notebooks-{release}.json").read_bytes())
    states = json.loads((STORED_DIRECTORY / "cell-states-0.3.0.json").read_bytes())
    for name, notebook in stored.items():
        cells = [
            new_code_cell(
                source, metadata={"apteach": states} if source == "exercises.noise" else {}
            )
            for source in notebook["cells"]
        ]
        write_notebook(name, *cells)
    found = read_states()
    assert len(found) > 20
    assert {name for name in found if found[name] != "open"} == (
        {"noise"} if release == "0.2.0" else set()
    )


def test_own_exercises_count_and_starter_code_and_practice_do_not():
    recall = exercises.numeric(0.4)
    starter = run_cell("answer = 0\nother.check(answer)", other=recall)
    starter.id = compute_cell_id(starter.source, 1)
    write_notebook(
        "11-spam.ipynb",
        new_code_cell("recall = exercises.numeric(0.4)\nother = exercises.numeric(0.4)"),
        run_cell("recall.check(0.4)", recall=recall),
        starter,
        run_cell("problem = exercises.practice(1)\nproblem.check(0.95)"),
        new_code_cell("# exercises.q1.check(1)\nopen('ran', 'w')"),
    )
    assert read_states() == {"recall": "solved", "other": "open"}
    assert not Path("ran").exists()


def test_copies_and_archives_count_and_solutions_do_not():
    q1 = new_code_cell(BLANK.replace("q2", "q1"))
    write_notebook("01-rankings.ipynb", q1, new_code_cell(BLANK))
    for name in "solved-01-rankings.ipynb", "solutions/01-rankings.ipynb", "lecture.ipynb":
        write_notebook(name, run_cell(RIGHT))
    assert read_states() == {"q1": "open", "q2": "open"}
    write_notebook("my work.ipynb", q1, run_cell(WRONG))
    assert read_states() == {"q1": "open", "q2": "tried"}
    assert exercises.show_progress().next_exercise.filename == "my work.ipynb"
    write_notebook("before-2026-01-01/01-rankings.ipynb", run_cell(RIGHT))
    assert read_states() == {"q1": "open", "q2": "solved"}
    assert "before-2026-01-01" in repr(exercises.show_progress())


@pytest.mark.parametrize(
    "content", [b"", b"\xff\xfe\x00", b"[]", b'{"cells": [1]}', b'{"cells": [{"source": 1}]}']
)
def test_missing_and_corrupt_lessons_are_named_and_omitted_ones_are_not(content):
    links = "[a](01-rankings.ipynb) [b](03-thresholds.ipynb) [c](05-paradox-1.ipynb)"
    write_notebook("00-start.ipynb", new_markdown_cell(links))
    write_notebook("01-rankings.ipynb", run_cell(RIGHT))
    Path("03-thresholds.ipynb").write_bytes(content)
    progress = exercises.show_progress()
    assert [note.split()[:3] for note in progress.notes] == [
        ["03-thresholds.ipynb", "cannot", "be"],
        ["05-paradox-1.ipynb", "is", "missing."],
    ]
    assert read_states() == {"q2": "solved"} and progress.next_exercise is None


def test_the_link_leads_to_the_heading_of_the_first_open_exercise():
    write_notebook(
        "01 a#b.ipynb",
        new_markdown_cell("# <script>$x$\n\n## Tried"),
        run_cell(WRONG),
        new_markdown_cell("## Q1: the *best*\n\n```python\n# a comment\n```", id="abc"),
        new_code_cell(BLANK.replace("q2", "q1")),
    )
    html = exercises.show_progress()._repr_html_()
    assert re.search(r'Next: <a href="(.*?)"', html)[1] == "01%20a%23b.ipynb#cell-id=abc"
    assert "<script>" not in html and "a comment" not in html
