"""The `apteach-homework` command: from a roster to notebooks, paper and keys."""

import csv
import io
import json
import os
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stdout, suppress
from pathlib import Path
from threading import Barrier, BrokenBarrierError

import nbformat
import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader

from apteach.cli.settings import read_settings
from apteach.homework import course
from apteach.homework.cli import main
from apteach.homework.records import compute_stamp, read_record
from apteach.homework.roster import Roster
from tests.support.reference import compute_reference_ap
from tests.support.rosters import PLAIN_ROSTER, STUDENTS
from tools import lab

SALT = "a salt that is only for tests"
COURSE_DIRECTORY = Path("ap-homework")
MARKUP_NAME = r"=1+1 $x$ \(y\) *b* <img src=x> [a](b) `c` &amp; @@0@@ www.example.com"


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("salt").write_text(SALT + "\n")


def run_command(roster=PLAIN_ROSTER, options="hw1 --kinds ap threshold --salt-file salt"):
    Path("roster.csv").write_text(roster, "utf-8")
    main(["roster.csv", *options.split()])


def read_course_files():
    paths = filter(Path.is_file, COURSE_DIRECTORY.rglob("*"))
    return {
        path: path.read_bytes() for path in paths if path != COURSE_DIRECTORY / course.LOCK_FILE
    }


def get_notebook_path(student_id, course_directory=COURSE_DIRECTORY, assignment="hw1"):
    return course_directory / "handout" / student_id / assignment / f"{assignment}.ipynb"


def read_notebook_tables(path):
    cells = nbformat.read(path, 4).cells
    return parse_tables(BeautifulSoup("".join(cell.source for cell in cells), "html.parser"))


def parse_tables(soup):
    """Return the cell texts of each HTML table, without the row headings."""
    return [[[cell.text for cell in row][1:] for row in table("tr")] for table in soup("table")]


def read_sections(path):
    """Return the pages of a printable sheet."""
    return BeautifulSoup((COURSE_DIRECTORY / path).read_bytes(), "html.parser").find_all("section")


def read_key_rows(name="key-hw1.csv"):
    with (COURSE_DIRECTORY / "private" / name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    ("roster", "message"),
    [
        ("", "no students"),
        ("id,name\n", "no students"),
        ("1,Al\n2,Bo\n", "--id COLUMN, or start with a header"),
        ("login,student id\na,1\n", r"\['login', 'student id'\] fit equally.*--id"),
        ("id,id\n1,2\n", "2 columns are called"),
        (PLAIN_ROSTER + "7,Di\n", "Line 5.*'7' repeats the id on line 3"),
        (PLAIN_ROSTER + "X9,Di\n", "Line 5.*line 4.*case"),
        ("id\na/b\na b\n", "Line 3.*punctuation"),
        (PLAIN_ROSTER + ",Di\n", "Line 5.*empty cell"),
        (PLAIN_ROSTER + PLAIN_ROSTER, "Line 5.*second header"),
        (PLAIN_ROSTER + "Total,3\n", "Line 5.*total"),
        (PLAIN_ROSTER + "1.23457E+11,Di\n", "Line 5.*spreadsheet has rounded"),
        (PLAIN_ROSTER + "#REF!,Di\n", "Line 5.*spreadsheet's error"),
        (PLAIN_ROSTER + "8,Test, Di\n", "Line 5 has 3 cell"),
        ('id,name\na,"Al\nb,Bo"\n', "Line 2.*stray quotation mark"),
        (PLAIN_ROSTER + "å" * 51 + ",Di\n", "Line 5.*too long"),
    ],
)
def test_invalid_roster_is_reported_and_nothing_is_written(roster, message):
    with pytest.raises(SystemExit, match=f"roster.csv.*{message}"):
        run_command(roster)
    assert not COURSE_DIRECTORY.exists()


def test_notebook_paper_and_keys_agree_with_the_reference_ap():
    run_command()
    sheets = read_sections("paper/hw1.html")
    keys = read_sections("private/key-hw1.html")
    rows = [row for row in read_key_rows() if row["problem"] == "1"]
    for student, sheet, key, row in zip(STUDENTS, sheets, keys, rows, strict=True):
        assert parse_tables(sheet) == read_notebook_tables(get_notebook_path(student.id))
        _, scores, relevant = parse_tables(sheet)[0]
        expected_ap = compute_reference_ap(
            [int(word == "yes") for word in relevant], list(map(float, scores))
        )
        assert f"Answer: {expected_ap} =" in key.text
        assert row["answer"].startswith(f"{expected_ap} =")
        assert str(student) in sheet.text and str(student) in key.text
        assert (row["id"], row["name"]) == student
    assert len({str(parse_tables(sheet)) for sheet in sheets}) == 3


def test_problems_are_fair_and_public_files_contain_no_secrets(capsys):
    run_command(options="hw1")
    salt = (COURSE_DIRECTORY / "private/salt.txt").read_text()
    assert len(salt) == 64 and salt not in capsys.readouterr().out
    assert os.name == "nt" or (COURSE_DIRECTORY / "private").stat().st_mode & 0o077 == 0
    public_files = {
        path: content.decode()
        for path, content in read_course_files().items()
        if "private" not in path.parts
    }
    assert not [
        path for path, text in public_files.items() if salt in text or re.search(r"\d{6}", text)
    ]
    for student in STUDENTS:
        problems = read_record(COURSE_DIRECTORY / f"private/hw1/{student.id}.json").problems
        assert len(problems) == 6 and all(problem.is_fair() for problem in problems)
        for text in (
            public_files[get_notebook_path(student.id)],
            public_files[COURSE_DIRECTORY / "paper/hw1.html"],
        ):
            assert not re.search(r"apteach|seed|salt|\.answer|check|By falling|\d/\d", text)
        nbformat.validate(json.loads(public_files[get_notebook_path(student.id)]))


def test_problems_depend_only_on_salt_assignment_and_id():
    run_command()
    baseline = read_notebook_tables(get_notebook_path("007"))
    # Later releases must regenerate a distributed assignment identically.
    assert baseline[0][1][:3] == ["0.55", "0.23", "0.97"]

    def generate_tables(directory, roster, assignment, options=""):
        run_command(roster, f"{assignment} {options} --course {directory} --kinds ap threshold")
        return read_notebook_tables(get_notebook_path("007", Path(directory), assignment))

    other_roster = "id,name\nnew,Di\nx9,Cy\n007,Renamed\n"
    assert generate_tables("a", other_roster, "hw1", "--salt-file salt") == baseline
    assert generate_tables("b", PLAIN_ROSTER, "hw2", "--salt-file salt") != baseline
    assert generate_tables("c", PLAIN_ROSTER, "hw1") != baseline


def test_second_run_only_adds_files(capsys):
    options = "hw1 --kinds ap"
    run_command(options=options)
    get_notebook_path("7").write_text("my work")
    before = read_course_files()
    run_command(options=options)
    assert read_course_files() == before and "(0 new)" in capsys.readouterr().out
    run_command(PLAIN_ROSTER + "late,Di Test\n", options)
    del before[COURSE_DIRECTORY / "private/assignment-hw1.json"]  # gains the student's name
    assert before.items() <= read_course_files().items() and get_notebook_path("late").exists()
    assert "hw1.2.html" in capsys.readouterr().out
    assert read_key_rows("key-hw1.2.csv")[:-1] == read_key_rows()


@pytest.mark.parametrize("assignments", [("hw1", "hw2"), ("hw1", "hw1")])
def test_concurrent_runs_share_one_salt_and_keep_both_keys(assignments, monkeypatch):
    barrier = Barrier(2)

    def write_simultaneously(*arguments, write_files=course.write_missing_files):
        with suppress(BrokenBarrierError):
            barrier.wait(0.3)  # without a lock, both runs get here before either has written
        return write_files(*arguments)

    def run_assignment(assignment, student):
        options = course.AssignmentOptions(assignment, ["ap"])
        return course.write_assignment(COURSE_DIRECTORY, options, Roster([student]))

    monkeypatch.setattr(course, "write_missing_files", write_simultaneously)
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(run_assignment, assignments, STUDENTS[1:]))
    salt = (COURSE_DIRECTORY / course.SALT_FILE).read_text()
    for assignment, student, (_, paths) in zip(assignments, STUDENTS[1:], results, strict=False):
        record = read_record(COURSE_DIRECTORY / f"private/{assignment}/{student.id}.json")
        assert record.stamp == compute_stamp(salt, assignment, ["ap"])
        assert all(student.name in (COURSE_DIRECTORY / path).read_text("utf-8") for path in paths)


def test_output_is_escaped_on_a_cp1252_console():
    with redirect_stdout(io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True)) as console:
        run_command("id,名\n1,A\n", "hw1 --kinds ap --name 名")
    assert rb"\u540d" in console.buffer.getvalue()


@pytest.mark.parametrize(
    ("deleted_pattern", "roster", "options", "message"),
    [
        ("", "id\nlate\n", "hw1 --kinds ties", "another salt or other kinds"),
        ("salt.txt", PLAIN_ROSTER, "hw1 --kinds ap", "another salt or other kinds"),
        ("**/*.*", PLAIN_ROSTER, "hw1 --kinds ap", "hw1.ipynb already exists"),
        ("**/*.*", "id\nlate\n", "hw1 --kinds ap ap", "hw1.ipynb already exists"),
        ("", "id\n7\nx9\n07\n", "hw1 --kinds ap", "'07' was '007'"),
        ("", "id\na/b\n", "hw1 --kinds ap", "share a directory with 'a b'"),
        ("", PLAIN_ROSTER, "hw2 --salt-file nowhere", "nowhere: No such file"),
        ("", "id\n1\n", "hw2 --salt-file roster.csv", "could be guessed"),
    ],
)
def test_run_that_would_invalidate_the_key_is_rejected(deleted_pattern, roster, options, message):
    run_command(PLAIN_ROSTER + "a b,Di\n", "hw1 --kinds ap")
    for path in list((COURSE_DIRECTORY / "private").glob(deleted_pattern or "nothing")):
        path.unlink()
    before = read_course_files()
    with pytest.raises(SystemExit, match=message):
        run_command(roster, options)
    assert read_course_files() == before


@pytest.mark.parametrize("assignment", ["hw1", "hw2"])
def test_roster_that_lost_its_leading_zeros_is_rejected(assignment):
    run_command("id,name\n007001,A\n007002,B\n", "hw1 --kinds ap")
    before = read_course_files()
    with pytest.raises(SystemExit, match="'7001' was '007001'"):
        run_command("id,name\n7001,A\n7002,B\n", f"{assignment} --kinds ap")
    assert read_course_files() == before


def test_lettered_versions_have_a_paper_and_a_key_each_and_no_notebook():
    options = ["exam", "--kinds", "ap", "ties", "--versions"]
    main([*options, "2", "--points", "2", "3.5", "--date", "5 <May>"])
    main([*options, "3"])
    papers, keys = read_sections("paper/exam.2.html"), read_sections("private/key-exam.2.html")
    for letter, paper, key in zip("ABC", papers, keys, strict=True):
        for text in (f"Version {letter}", "5 <May>", "(3.5 points)", "Total: 5.5 points"):
            assert text in paper.text and text in key.text
        assert read_settings().title in paper.text and "Name:" in paper.text
    assert len({str(parse_tables(paper)) for paper in papers}) == 3
    assert not (COURSE_DIRECTORY / "handout").exists()
    with pytest.raises(SystemExit, match="both a roster and --versions"):
        run_command(options="exam --kinds ap ties")
    with pytest.raises(SystemExit, match="lettered versions"):
        main(["grade", "exam", "."])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("../hw1", "not a valid name"),
        ("hw+1", "not a valid name"),
        ("hw1 --kinds mAP", "invalid choice"),
        ("hw1 --points 1 2", "2 values for 6 problems"),
        ("hw1 --points 0", "above 0"),
        ("hw1 --versions 2", "either a roster or --versions"),
    ],
)
def test_invalid_argument_is_rejected(options, message, capsys):
    with pytest.raises(SystemExit):
        run_command(options=options)
    assert message in capsys.readouterr().err


def test_ids_and_names_are_escaped_in_paths_and_csv():
    ids = ["../../up", "..", "=A1", "a[b]*,c", "CON", "c:\\d", "al@test.example"]
    name = MARKUP_NAME.replace(";", "")
    run_command("id;name\n" + "".join(f"{student_id};{name}\n" for student_id in ids))
    directory_names = ["_._.._up", "__", "_A1", "a_b___c", "CON_", "c__d", "al@test.example"]
    assert sorted(os.listdir(COURSE_DIRECTORY / "handout")) == sorted(directory_names)
    assert sorted(os.listdir()) == ["ap-homework", "roster.csv", "salt"]
    assert [row["id"] for row in read_key_rows()][::2] == directory_names
    assert not [cell for row in read_key_rows() for cell in row.values() if cell[0] in "=+-@"]


@pytest.mark.parametrize(
    ("sheet", "label", "problems_by_page"),
    [("paper/hw1.html", "Working:", [3] * 8), ("private/key-hw1.html", "Answer:", [6] * 4)],
)
def test_printed_sheet_starts_a_page_for_each_student(sheet, label, problems_by_page, browser):
    run_command(f"{PLAIN_ROSTER}odd,{MARKUP_NAME}\n", "hw1 --salt-file salt")
    with browser.new_page() as page:
        page.goto((COURSE_DIRECTORY / sheet).absolute().as_uri())
        assert page.locator("h1").last.inner_text().endswith(f"{MARKUP_NAME} (odd)")
        for paper_size in ("A4", "Letter"):
            pdf = PdfReader(io.BytesIO(page.pdf(format=paper_size)))
            counts = [pdf_page.extract_text().count(label) for pdf_page in pdf.pages]
            assert counts == problems_by_page


def test_name_is_rendered_literally_in_jupyterlab(open_notebook, server):
    run_command(f"id,name\nodd,{MARKUP_NAME}\n")
    (server.root_directory / "homework.ipynb").write_bytes(get_notebook_path("odd").read_bytes())
    page = open_notebook("homework.ipynb")
    lab.run_all(page)
    name = page.locator(".jp-RenderedMarkdown .mathjax_ignore")
    assert name.locator("b").inner_text() == f"For {MARKUP_NAME} (odd)"
    assert name.locator("b *").count() == 0
