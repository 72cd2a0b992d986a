"""The `grade` command, from a roster and submissions to grades, feedback and the report."""

import csv
import io
import json
import shutil
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from bs4 import BeautifulSoup

from apteach.homework import submissions
from apteach.homework.cli import main
from apteach.homework.records import read_record
from tests.support import rosters

PRIVATE = Path("ap-homework/private")
GRADES_PATH = PRIVATE / "grades-hw1.csv"


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("salt").write_text("a salt that is only for tests")
    Path("in").mkdir()


def generate_assignment(roster=rosters.PLAIN_ROSTER, name="hw1", kinds="ap threshold"):
    Path("roster.csv").write_text(roster, "utf-8")
    main(f"roster.csv {name} --kinds {kinds} --points 2 3 --salt-file salt".split())


def make_notebook(student_id, *answers, name="hw1", keep_text=True):
    """Fill in the handout. In `answers`, {} stands for the correct answer."""
    notebook = json.loads(
        Path(f"ap-homework/handout/{student_id}/{name}/{name}.ipynb").read_bytes()
    )
    problems = read_record(PRIVATE / name / f"{student_id}.json").problems
    code_cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    for index, answer in enumerate(answers or ["{}", "{}"]):
        correct_answer = ", ".join(map(str, problems[index].numbers)) or problems[index].answer
        code_cells[index]["source"] = f"answer_{index + 1} = {answer.format(correct_answer)}"
    return json.dumps(notebook if keep_text else {"cells": code_cells})


def write_submissions(files):
    for name, text in files.items():
        Path("in", name).parent.mkdir(parents=True, exist_ok=True)
        Path("in", name).write_text(text, "utf-8")


def write_archive(files):
    with ZipFile("in.zip", "w", ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)


def read_rows(path=GRADES_PATH):
    return list(csv.reader(io.StringIO(path.read_text("utf-8-sig"))))


def run_grading(source="in"):
    """Return the points, the total and the status, by id."""
    main(["grade", "hw1", source])
    return {row[0]: row[2:6] for row in read_rows()[1:]}


def read_page(name):
    return BeautifulSoup((PRIVATE / name).read_bytes(), "html.parser").main


def edit_grades(edits, separator=",", encoding="utf-8"):
    """Save the file as a spreadsheet does: sorted, and without leading zeros."""
    header, *rows = read_rows()
    rows = [dict(zip(header, row, strict=True)) | edits.get(row[0], {}) for row in rows]
    with GRADES_PATH.open("w", encoding=encoding, newline="") as file:
        headings = dict.fromkeys(key for row in rows for key in row)
        writer = csv.DictWriter(file, list(headings), delimiter=separator)
        writer.writeheader()
        writer.writerows(row | {"id": row["id"].lstrip("0")} for row in reversed(rows))


def test_points_status_feedback_and_report_agree(capsys):
    generate_assignment()
    write_submissions(
        {
            "a/b/hw1 (1).ipynb.txt": make_notebook("007", "1 - {}", "{}"),
            "7/hw1.ipynb": make_notebook("7", "0,286", "{}", keep_text=False),
        }
    )
    grades = run_grading()
    assert read_rows()[0] == ["id", "name", "problem_1", "problem_2", "total", "status"]
    assert grades["007"] == ["0", "3", "3", "graded"]
    assert grades["7"][:3] == ["", "3", ""]
    assert grades["7"][3].startswith("needs review: problem 1: Python read (0, 286)")
    assert grades["x9"] == ["", "", "", "missing"]
    assert "Bo Test (7): problem 1" in capsys.readouterr().out

    feedback = read_page("feedback-hw1/007.html").text
    problem = read_record(PRIVATE / "hw1/007.json").problems[0]
    for text in ("Total: 3 of 5", problem.prompt, "answer_1 = 1 - ", problem.solution().message):
        assert text in feedback
    assert "complement" in feedback and "together" not in feedback
    assert "Worked solution" not in read_page("feedback-hw1/x9.html").text
    rates, mistakes = read_page("report-hw1.html")("table")
    assert [row("td")[1].text for row in rates("tr")] == ["0% (0/1)", "100% (2/2)"]
    assert "complement" in mistakes.text and "1 student" in mistakes.text


@pytest.mark.parametrize(
    ("roster", "student_id", "file_name", "import_name", "expected_rows"),
    [
        (
            rosters.CANVAS_ROSTER,
            "101",
            "testase_LATE_101_5001_hw1_2_3_x.ipynb",
            "canvas-hw1.csv",
            [
                ["Student", "ID", "Section", "hw1 (501)"],
                ["    Points Possible", "", "", "5"],
                ["Test, Åse", "101", "Section 1", "5"],
                ["Test, Bo", "102", "Section 1", ""],
            ],
        ),
        *(
            (
                roster,
                "a@example.org",
                file_name,
                "moodle-hw1.csv",
                [["Email address", "hw1"], ["a@example.org", "5"], ["b@example.org", ""]],
            )
            for roster, file_name in [
                (rosters.MOODLE_WORKSHEET, "Renamed_9001_assignsubmission_file_/hw1.ipynb"),
                (rosters.MOODLE_WORKSHEET, "Åse Test_9001_assignsubmission_file_hw1.ipynb"),
                (rosters.MOODLE_ROSTER, "Test Åse_77_assignsubmission_file/hw1.ipynb"),
            ]
        ),
        (rosters.GITHUB_ROSTER, "a@example.org", "all/hw1-test-a/hw1.ipynb", None, None),
    ],
    ids=["canvas", "worksheet", "worksheet, flat", "moodle", "github"],
)
def test_platform_download_becomes_its_import_file(
    roster, student_id, file_name, import_name, expected_rows
):
    generate_assignment(roster)
    ignored_notebook = make_notebook(student_id, "0", "0, 0")
    write_archive(
        {
            file_name: make_notebook(student_id, keep_text=False),
            f"__MACOSX/{file_name}": "\0",
            f".ipynb_checkpoints/{file_name}": ignored_notebook,
        }
    )
    assert run_grading("in.zip")[student_id] == ["2", "3", "5", "graded"]
    if import_name:
        assert read_rows(PRIVATE / import_name) == expected_rows


@pytest.mark.parametrize(
    ("make_files", "reason"),
    [
        (lambda: {"7/a.ipynb": make_notebook("x9")}, "the problems of x9"),
        (lambda: {"7/a.ipynb": make_notebook("7")[:-9]}, "not a readable notebook"),
        (lambda: {"7/a.ipynb": "[" * 100_000}, "not a readable notebook"),
        (lambda: {"7/a.ipynb": '{"cells": [1]}'}, "not a readable notebook"),
        (lambda: {"a.ipynb": make_notebook("7", "{}", "0,571")}, "decimal comma"),
        (lambda: {"7/a.pdf": "%PDF"}, "not a readable notebook"),
        (lambda: {"7/a.zip": "PK"}, "not a readable notebook"),
        (lambda: {"a.ipynb": make_notebook("7", name="hw0")}, "not a notebook of hw1"),
        (lambda: {"a.ipynb": make_notebook("7", "...", "..., ...")}, "every answer is blank"),
        (lambda: {"a.ipynb": make_notebook("7", "open('ran', 'w')")}, "'open' is not defined"),
        (lambda: {"a": make_notebook("7"), "b": make_notebook("7", "0", "{}")}, "two submissions"),
    ],
)
def test_doubtful_submission_needs_review_and_the_rest_is_graded(make_files, reason):
    generate_assignment()
    generate_assignment(name="hw0")
    write_submissions(make_files() | {"z.ipynb": make_notebook("007")})
    grades = run_grading()
    *_, total, status = grades["7"]
    assert total == "" and status.startswith("needs review: ") and reason in status
    assert grades["007"][2:] == ["5", "graded"] and grades["x9"][3] == "missing"
    assert "x9" not in read_page("feedback-hw1/7.html").text and not Path("ran").exists()


def test_extra_files_are_reported_and_cost_no_points(capsys):
    generate_assignment()
    generate_assignment("id\n7\nstranger\n", "hw0")
    notebook = make_notebook("7")
    write_submissions(
        {
            "7/a.ipynb": notebook,
            "7/copy.ipynb": notebook,
            "7/blank.ipynb": make_notebook("7", "...", "..., ..."),
            "7/old.ipynb": make_notebook("7", name="hw0"),
            "7/notes.txt": "text",
            "unknown.ipynb": make_notebook("stranger", name="hw0").replace("hw0", "hw1"),
        }
    )
    assert run_grading()["7"] == ["2", "3", "5", "graded"]
    output = capsys.readouterr().out
    for line in ("7/old.ipynb is not", "7/notes.txt is not", "unknown.ipynb is for stranger"):
        assert line in output


def test_size_limits_refuse_a_file_or_an_archive(monkeypatch):
    generate_assignment()
    write_archive({"7/a.ipynb": " " * 20_000_001, "b.ipynb": make_notebook("007")})
    grades = run_grading("in.zip")
    assert "over the limit of 20 MB" in grades["7"][3] and grades["007"][3] == "graded"
    monkeypatch.setattr(submissions, "MAX_ARCHIVE_BYTES", 1_000_000)
    with pytest.raises(SystemExit, match="in.zip expands to 2 files"):
        run_grading("in.zip")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [("hw2 in", "no assignment 'hw2'"), ("hw1 absent", "No such file"), ("hw1 salt", "neither")],
)
def test_invalid_argument_is_reported(arguments, message):
    generate_assignment()
    with pytest.raises(SystemExit, match=message):
        main(["grade", *arguments.split()])


def test_names_and_answers_stay_text():
    generate_assignment("id,name\n7,=1+<img src=x>\n")
    write_submissions({"a.ipynb": make_notebook("7", "'<img src=y>'")})
    run_grading()
    run_grading()
    page = read_page("feedback-hw1/7.html")
    assert not page("img") and "=1+<img src=x>" in page.text and "<img src=y>" in page.text
    assert read_rows()[1][1] == "'=1+<img src=x>"


@pytest.mark.parametrize(("separator", "encoding"), [(";", "cp1252"), ("\t", "utf-16")])
def test_corrections_survive_a_spreadsheet_and_a_late_batch(separator, encoding):
    generate_assignment()
    write_submissions({"a": make_notebook("007", "2^3", "{}"), "b": make_notebook("7")})
    run_grading()
    edits = {"007": {"problem_1": "1,5", "comment": "Asked"}, "7": {"total": "4", "status": "late"}}
    edit_grades(edits, separator, encoding)
    shutil.rmtree("in")
    write_submissions({"c": make_notebook("x9")})
    expected = {
        "007": ["1.5", "3", "4.5", "graded"],
        "7": ["2", "3", "4", "graded"],
        "x9": ["2", "3", "5", "graded"],
    }
    assert run_grading() == expected
    GRADES_PATH.unlink()
    assert run_grading() == expected
    assert {"Asked", "late"} <= {cell for row in read_rows() for cell in row}
    assert "Total: 4.5 of 5" in read_page("feedback-hw1/007.html").text
    assert "Mean: 4.5 of 5" in read_page("report-hw1.html").text
    edit_grades({"7": {"total": ""}})
    assert run_grading()["7"][2] == "5"


def test_confirmed_review_reaches_the_import_file():
    generate_assignment(rosters.CANVAS_ROSTER)
    write_submissions({"other_555_1_hw1.ipynb": make_notebook("101")})
    assert "named for another user" in run_grading()["101"][3]
    assert read_rows(PRIVATE / "canvas-hw1.csv")[2][3] == ""
    edit_grades({"101": {"status": "Graded"}, "102": {"total": "0"}})
    run_grading()
    run_grading()
    assert [row[3] for row in read_rows(PRIVATE / "canvas-hw1.csv")[2:]] == ["5", "0"]


def test_submission_that_changes_after_a_correction_needs_review():
    generate_assignment()
    run_grading()
    edit_grades({"7": {"total": "0"}})
    assert run_grading()["7"] == ["", "", "0", "graded"]
    write_submissions({"a": make_notebook("7")})
    run_grading()
    assert run_grading()["7"][2:] == [
        "0",
        "needs review: the submission changed after your correction",
    ]
    edit_grades({"7": {"total": ""}})
    assert run_grading()["7"] == ["2", "3", "5", "graded"]


@pytest.mark.parametrize("target_name", ["results-hw1.json", "grades-hw1.csv"])
def test_interrupted_run_loses_and_invents_no_correction(target_name, monkeypatch):
    def replace_or_interrupt(path, target, replace=Path.replace):
        if target.name == target_name:
            raise KeyboardInterrupt
        return replace(path, target)

    generate_assignment()
    write_submissions({"a": make_notebook("7", "0", "{}"), "b": make_notebook("x9")})
    run_grading()
    edit_grades({"x9": {"problem_1": "1"}})
    write_submissions({"a": make_notebook("7")})
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="Stopped"):
        patch.setattr(Path, "replace", replace_or_interrupt)
        run_grading()
    grades = run_grading()
    assert (grades["7"], grades["x9"]) == (["2", "3", "5", "graded"], ["1", "3", "4", "graded"])


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"problem_1": "01. Mai"}, "problem_1 of 'x9' is '01. Mai'"),
        ({"problem_1": "15"}, "from 0 to 2"),
        ({"total": "55"}, "from 0 to 5"),
        ({"id": "nobody"}, "Line 2: 'nobody'"),
        ({"id": "7", "name": "Bo Test"}, "both for '7'"),
    ],
)
def test_invalid_edit_is_reported_and_the_file_is_kept(edit, message):
    generate_assignment()
    run_grading()
    edit_grades({"x9": edit})
    before = GRADES_PATH.read_bytes()
    with pytest.raises(SystemExit, match=message):
        run_grading()
    assert GRADES_PATH.read_bytes() == before


def test_resubmission_replaces_the_grade_and_is_reported(capsys):
    generate_assignment()
    for answer in ("0", "{}"):
        write_submissions({"a": make_notebook("7", answer, "{}")})
        grades = run_grading()
    assert grades["7"] == ["2", "3", "5", "graded"]
    assert "changed the total of:\n  Bo Test (7)" in capsys.readouterr().out


def grade_only(files):
    shutil.rmtree("in")
    write_submissions(files)
    return run_grading()


def test_grading_an_earlier_download_again_keeps_the_resubmission():
    generate_assignment()
    first, second = {"a": make_notebook("7", "0", "{}")}, {"a": make_notebook("7")}
    grade_only(first)
    grade_only(second)
    assert grade_only(first)["7"] == ["2", "3", "5", "graded"]
    assert grade_only(first | {"b": make_notebook("7")})["7"] == ["2", "3", "5", "graded"]


def test_removing_one_of_two_submissions_ends_the_review():
    generate_assignment()
    files = {"a": make_notebook("7")}
    grade_only(files)
    assert "two submissions" in grade_only(files | {"b": make_notebook("7", "0", "{}")})["7"][3]
    assert grade_only(files)["7"] == ["2", "3", "5", "graded"]


@pytest.mark.parametrize(
    ("name", "make_text"),
    [
        ("a_LATE_101_6_hw1.ipynb", lambda: make_notebook("101")[:-9]),
        ("a_LATE_101_6_hw1.ipynb", lambda: make_notebook("102")),
        ("stranger_555_6_hw1.ipynb", lambda: make_notebook("101", "0", "0, 0")),
    ],
    ids=["damaged", "another student's", "from another user"],
)
def test_doubtful_later_file_needs_review_and_keeps_the_points(name, make_text):
    generate_assignment(rosters.CANVAS_ROSTER)
    original, later = {"a_101_5_hw1.ipynb": make_notebook("101")}, {name: make_text()}
    for files in (original, later, original):
        *points, status = grade_only(files)["101"]
    assert points == ["2", "3", ""] and name in status
    edit_grades({"101": {"status": "graded"}})
    assert grade_only(later)["101"] == ["2", "3", "5", "graded"]


def test_feedback_never_shows_the_answers_of_another_student():
    generate_assignment()
    grade_only({"7/a.ipynb": make_notebook("x9", "{}  # a private remark", "{}")})
    edit_grades({"7": {"total": "0"}})
    run_grading()
    feedback = read_page("feedback-hw1/7.html").text
    assert "Total: 0" in feedback and "private remark" not in feedback


def test_correction_needs_review_when_the_points_change():
    generate_assignment()
    grade_only({"a": make_notebook("7", "0", "{}"), "b": make_notebook("x9")})
    edit_grades({"7": {"problem_1": "2"}})
    run_grading()
    main(
        ["roster.csv", "hw1", "--kinds", "ap", "threshold", "--points", "10", "--salt-file", "salt"]
    )
    grades = run_grading()
    assert "points changed" in grades["7"][3] and grades["x9"] == ["10", "10", "20", "graded"]


def test_problem_correction_under_a_corrected_total_needs_review():
    generate_assignment()
    grade_only({"a": make_notebook("7")})
    for edit in ({"total": "4"}, {"problem_1": "0"}):
        edit_grades({"7": edit})
        grades = run_grading()
    assert "not your own total" in grades["7"][3]


def test_spreadsheet_that_stayed_open_changes_only_its_edited_cells(capsys):
    generate_assignment()
    grade_only({key: make_notebook(key, "0", "{}") for key in ("007", "7", "x9")})
    edit_grades({"007": {"problem_1": "1"}})
    open_copy = GRADES_PATH.read_bytes()
    run_grading()
    grade_only({"late": make_notebook("7")})
    GRADES_PATH.write_bytes(open_copy)
    edit_grades({"x9": {"problem_1": "0.5"}})
    totals = {key: row[2:] for key, row in run_grading().items()}
    assert totals == {"007": ["4", "graded"], "7": ["5", "graded"], "x9": ["3.5", "graded"]}
    assert "older than the last run" in capsys.readouterr().out


@pytest.mark.parametrize("edit", [{"problem_1": "0"}, {"total": "3"}])
def test_earlier_value_typed_into_the_current_file_is_a_correction(edit):
    generate_assignment()
    grade_only({"a": make_notebook("7", "0", "{}")})
    grade_only({"late": make_notebook("7")})
    edit_grades({"7": edit})
    assert run_grading()["7"][2:] == ["3", "graded"]


@pytest.mark.parametrize("path", ["102/hw1_2027_01_07.ipynb", "102/hw1_101_2_final.ipynb"])
def test_digits_in_a_file_name_are_not_taken_for_a_canvas_id(path):
    generate_assignment(rosters.CANVAS_ROSTER)
    grades = grade_only({path: make_notebook("102")})
    assert (grades["101"][3], grades["102"][3]) == ("missing", "graded")


@pytest.mark.parametrize(
    ("index", "cell_type", "source", "needs_review"),
    [
        (99, "markdown", "Problem 1: AP = 0.75", True),
        (99, "markdown", "**1)** 0.75", True),
        (99, "code", "ans_1 = 0.75", True),
        (3, "markdown", "![image.png](attachment:image.png)", True),
        (99, "code", "tp = 1\nprint(1 / 2)\n1.5", False),
    ],
)
def test_blank_answer_needs_review_if_it_may_be_elsewhere(index, cell_type, source, needs_review):
    generate_assignment()
    notebook = json.loads(make_notebook("7", "...", "{}"))
    notebook["cells"].insert(index, {"cell_type": cell_type, "source": source})
    assert grade_only({"a": json.dumps(notebook)})["7"][0] == ("" if needs_review else "0")


def test_formula_and_linear_problems_are_printed_and_graded():
    generate_assignment("id,name\na,A\nb,B\nc,C\nd,D\n", kinds="formula linear")
    write_submissions(
        {
            "a.ipynb": make_notebook("a", 'r"{}"', "{}"),
            "b.ipynb": make_notebook("b", 'r"R * ({})"', "0.01, 0.01, 0.01, 0.01"),
            "c.ipynb": make_notebook("c", 'r"..."', "{}"),
            "d.ipynb": make_notebook("d", "R / N", "0.5, 0.5"),
        }
    )
    grades = run_grading()
    assert grades["a"] == ["2", "3", "5", "graded"]
    assert grades["b"] == ["0", "0", "0", "graded"]
    assert grades["c"] == ["0", "3", "3", "graded"]
    assert grades["d"][:3] == ["", "", ""] and grades["d"][3].startswith("needs review")
    assert "not averaged" in read_page("report-hw1.html").text

    formula, linear = read_record(PRIVATE / "hw1/b.json").problems
    feedback = read_page("feedback-hw1/b.html").text
    key = BeautifulSoup((PRIVATE / "key-hw1.html").read_bytes(), "html.parser").text
    paper = BeautifulSoup(Path("ap-homework/paper/hw1.html").read_bytes(), "html.parser").text
    for problem in formula, linear:
        assert problem.solution().message in feedback and problem.solution().message in key
        assert problem.prompt in paper and all(label in paper for label in problem.answer_labels)
    assert "yours: " in feedback and "together" not in feedback
    assert formula.check(read_rows(PRIVATE / "key-hw1.csv")[3][5])
