"""The built notebooks agree with their sources. nbval, run on notebooks/, checks their outputs."""

import re
import shutil
import subprocess
import sys
from fractions import Fraction

import jupytext
import nbformat
import pytest

from apteach import exercises, predictions
from tools.build import WIDGET_MIME_TYPE, make_editions, make_notebook
from tools.edition import NOTEBOOK_DIRECTORY, load_edition

EDITION = load_edition()
SOURCES = EDITION.sources
LESSON_NAMES = [source.stem for source in SOURCES if source.stem[0].isdigit()]
SOLUTION_DIRECTORY = NOTEBOOK_DIRECTORY / "solutions"
EXPECTED_NOTEBOOKS = {
    path: notebook for source in SOURCES for path, notebook in make_editions(source).items()
}
parametrize_notebooks = pytest.mark.parametrize(
    "path", EXPECTED_NOTEBOOKS, ids=lambda path: f"{path.parent.name}/{path.stem}"
)
parametrize_sources = pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.stem)


parametrize_directories = pytest.mark.parametrize(
    "directory",
    [NOTEBOOK_DIRECTORY, SOLUTION_DIRECTORY]
    if EDITION.settings.publish_solutions
    else [NOTEBOOK_DIRECTORY],
    ids=lambda directory: directory.name,
)


def read_notebook(path):
    return nbformat.read(path, as_version=4)


def find_lessons(directory):
    return sorted(directory.glob("*[0-9]-*.ipynb"))


def get_code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def get_output_text(cell):
    outputs = cell.get("outputs", [])
    return "\n".join(output.get("text") or output.data.get("text/plain", "") for output in outputs)


def read_verify_cells(source):
    cells = jupytext.read(source).cells
    return [cell.source for cell in cells if "verify" in cell.metadata.get("tags", [])]


def test_every_notebook_has_a_source():
    built_paths = {*NOTEBOOK_DIRECTORY.glob("*.ipynb"), *SOLUTION_DIRECTORY.glob("*.ipynb")}
    assert built_paths == set(EXPECTED_NOTEBOOKS)


@parametrize_notebooks
def test_built_notebook_matches_source(path):
    def get_inputs(notebook):
        cells = [(cell.cell_type, cell.source, cell.metadata) for cell in notebook.cells]
        return notebook.metadata, cells

    expected = get_inputs(EXPECTED_NOTEBOOKS[path])
    assert get_inputs(read_notebook(path)) == expected, "Run: uv run python -m tools.build"


@parametrize_notebooks
def test_saved_outputs_include_figures_and_no_errors_or_widgets(path):
    for cell in get_code_cells(read_notebook(path)):
        assert cell.execution_count or "skip-execution" in cell.metadata.tags
        for output in cell.outputs:
            assert output.output_type != "error"
            assert output.get("name") != "stderr"
        mime_types = {mime_type for output in cell.outputs for mime_type in output.get("data", {})}
        assert WIDGET_MIME_TYPE not in mime_types
        if re.search(r"explorers\.\w+\(|plots\.figure\(", cell.source):
            assert "image/svg+xml" in mime_types
            assert len(get_output_text(cell)) > 15  # the alt text


@parametrize_notebooks
def test_notebook_link_targets_exist(path):
    for cell in read_notebook(path).cells:
        for target in re.findall(r"\]\(([^):]+\.ipynb)\)", cell.source):
            assert (path.parent / target).is_file(), target


@parametrize_directories
def test_saved_verdicts_are_blank_for_students_and_correct_in_solutions(directory):
    """A saved output has no verdict.code, only the text that is displayed."""
    expected_title = "✓ Right." if directory == SOLUTION_DIRECTORY else "○ No answer yet."
    for path in find_lessons(directory):
        for cell in get_code_cells(read_notebook(path)):
            # An instructor's own exercise may demonstrate a check of any answer.
            if re.search(r"^(exercises\.\w+|problem|case)\.check\(", cell.source, re.MULTILINE):
                assert get_output_text(cell).startswith(expected_title), cell.source


@parametrize_directories
def test_every_exercise_is_used_in_its_declared_lesson(directory):
    lesson_by_exercise = {}
    for path in find_lessons(directory):
        for cell in read_notebook(path).cells:
            for name in re.findall(r"exercises\.(\w+)(?:\.check|$)", cell.source):
                lesson_by_exercise[name] = path.stem.removeprefix("solved-")
    assert lesson_by_exercise == {
        name: exercise.lesson
        for name, exercise in exercises.ALL.items()
        if exercise.lesson in LESSON_NAMES
    }


def test_student_copies_contain_no_solutions():
    for path in find_lessons(NOTEBOOK_DIRECTORY):
        for cell in read_notebook(path).cells:
            assert not re.search(r"\*\*Solution|# answer|# working", cell.source)


@parametrize_sources
def test_verify_cells_pass(source):
    """Run the `verify` cells after the code cells, taken from the solution copy."""
    notebook = make_notebook(source, "solution", "notebook", EDITION)
    lesson_code = [cell.source for cell in get_code_cells(notebook)]
    namespace = {"approx": pytest.approx, "re": re}
    for code in lesson_code + read_verify_cells(source):
        exec(code, namespace)


@parametrize_sources
def test_long_decimals_in_prose_appear_in_an_output_or_verify_cell(source):
    *_, path = make_editions(source)
    cells = read_notebook(path).cells
    verified_text = " ".join([*map(get_output_text, cells), *read_verify_cells(source)])
    verified_values = [float(number) for number in re.findall(r"\d\.\d+", verified_text)]
    prose = " ".join(cell.source for cell in cells if cell.cell_type == "markdown")
    for number in re.findall(r"\d\.\d{3,}", prose):
        decimal_count = len(number.partition(".")[2])
        assert number in {f"{value:.{decimal_count}f}" for value in verified_values}


@parametrize_sources
def test_fraction_equations_in_prose_hold(source):
    # Translate LaTeX to Python, with F for Fraction.
    text = re.sub(r"\\left|\\right", "", source.read_text(encoding="utf-8"))
    text = re.sub(r"\\frac(?:\{(\d+)\}|(\d))(?:\{(\d+)\}|(\d))", r"F(\1\2,\3\4)", text)
    text = text.replace(r"\cdot", "*").replace(")(", ")*(")
    for left, right in re.findall(r"(?:\$|= )(F[F\d(),+* ]+)\s=\s(F\(\d+,\d+\))(?!\*)", text):
        assert eval(left, {"F": Fraction}) == eval(right, {"F": Fraction}), left


def test_every_prediction_is_followed_by_its_explorer_and_answer():
    used_names = []
    for path in find_lessons(NOTEBOOK_DIRECTORY):
        sources = [cell.source for cell in read_notebook(path).cells]
        for index, source in enumerate(sources):
            if source.startswith("predictions.") and not source.endswith(")"):
                assert "**Predict.**" in sources[index - 1]
                assert "explorers." in sources[index + 1]
                assert sources[index + 2] == f"{source}.answer()"
                used_names.append(source.split(".")[1])
    assert len(used_names) == len(set(used_names))
    if {exercise.lesson for exercise in exercises.ALL.values()} <= set(LESSON_NAMES):
        assert sorted(used_names) == [name for name in dir(predictions) if name[0].islower()]


@parametrize_directories
def test_lessons_after_01_use_student_ap_function_if_written(directory):
    is_written = directory == SOLUTION_DIRECTORY and "01-rankings" in LESSON_NAMES
    expected_message = "you wrote" if is_written else "ours for now"
    lessons_with_ap = {exercise.lesson for exercise in exercises.ALL.values()} - {
        "00-start",
        "01-rankings",
    }
    for path in find_lessons(directory):
        if path.stem.removeprefix("solved-") not in lessons_with_ap:
            continue
        setup_cell, *other_cells = get_code_cells(read_notebook(path))
        assert expected_message in get_output_text(setup_cell)
        assert any("my_ap" in cell.source for cell in other_cells)


def test_nbval_fails_on_changed_output(tmp_path):
    text = (NOTEBOOK_DIRECTORY / "00-start.ipynb").read_text(encoding="utf-8")
    changed_path = tmp_path / "changed.ipynb"
    changed_path.write_text(text.replace("= 0.6500", "= 0.6501"), encoding="utf-8")
    shutil.copy(NOTEBOOK_DIRECTORY.parent / "conftest.py", tmp_path)
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", changed_path]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "1 failed" in result.stdout
    assert "Cell outputs differ" in result.stdout
