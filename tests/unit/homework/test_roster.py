import csv
import io

import pytest

from apteach.homework.roster import read_roster
from apteach.homework.students import Student
from tests.support import rosters
from tests.support.rosters import PLAIN_ROSTER, STUDENTS

FORMAT_VARIANTS = {
    "BOM and CRLF": "\ufeff" + PLAIN_ROSTER.replace("\n", "\r\n"),
    "UTF-16": PLAIN_ROSTER.replace(",", "\t").encode("utf-16"),
    "Windows-1252": PLAIN_ROSTER.replace(",", ";").encode("cp1252"),
    "empty rows": "\n" + PLAIN_ROSTER.replace(",", ";").replace("\n", "\n\n;\n"),
    "titles": "sep=;\nClass list, spring;\nName;Course 1\n" + PLAIN_ROSTER.replace(",", ";"),
    "other headings": PLAIN_ROSTER.replace("id,name", "Student-ID , Full Name"),
    "split names": "Surname,E-mail,ID,First name\nTest,a,007,Åse\nTest,b,7,Bo\nTest,c,x9,Cy\n",
    "name and surname": "id,name,surname\n007,Åse,Test\n7,Bo,Test\nx9,Cy,Test\n",
}


def read_students(text, *columns):
    content = text.encode() if isinstance(text, str) else text
    return read_roster(io.BytesIO(content), *columns).students


@pytest.mark.parametrize("variant", FORMAT_VARIANTS)
def test_format_variant_equals_plain_roster(variant):
    assert read_students(FORMAT_VARIANTS[variant]) == STUDENTS


def test_read_roster_accepts_one_column_or_explicit_columns():
    assert read_students("username\nab\nNA\n") == [Student("ab", ""), Student("NA", "")]
    students = read_students("Name\nTest, Al\nTest, Bo\n")
    assert [student.directory_name for student in students] == ["Test__Al", "Test__Bo"]
    assert read_students("nr;navn\nab;Test, Al\ncd;\n", "NR", ["navn"]) == [
        ("ab", "Test, Al"),
        ("cd", ""),
    ]


EMAIL_STUDENTS = [("a@example.org", "Åse Test"), ("b@example.org", "Bo Test")]


@pytest.mark.parametrize(
    ("separator", "encoding"), [(",", "utf-8"), (";", "cp1252"), ("\t", "utf-16")]
)
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (rosters.CANVAS_ROSTER, [("101", "Test, Åse"), ("102", "Test, Bo")]),
        (rosters.MOODLE_ROSTER, EMAIL_STUDENTS),
        (rosters.MOODLE_ROSTER.replace("Bo,Test,", "Bo,Test,12"), EMAIL_STUDENTS),
        (rosters.MOODLE_WORKSHEET, EMAIL_STUDENTS),
        (rosters.GITHUB_ROSTER, EMAIL_STUDENTS),
    ],
    ids=["canvas", "moodle", "moodle with some id numbers", "worksheet", "github"],
)
def test_platform_export_needs_no_option(text, expected, separator, encoding):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator).writerows(csv.reader(io.StringIO(text)))
    assert read_students(buffer.getvalue().encode(encoding)) == expected


@pytest.mark.parametrize(
    ("text", "expected_ids"),
    [
        (rosters.GITHUB_ROSTER, ["Åse Test", "Bo Test"]),
        (rosters.CANVAS_ROSTER, ["007001", "007002"]),
    ],
    ids=["github", "canvas"],
)
def test_column_of_the_recorded_ids_stays_the_id_column(text, expected_ids):
    students = read_students(text, None, (), {expected_ids[0]})
    assert [student.id for student in students] == expected_ids
