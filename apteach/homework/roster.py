"""Read a class roster from a CSV file."""

import re
from collections.abc import Callable, Sequence, Set
from typing import Literal, NamedTuple

import numpy as np

from apteach.homework import platforms
from apteach.homework.assignment import Account
from apteach.homework.students import Student
from apteach.tables.categories import parse_categories
from apteach.tables.columns import Column, normalize_cell
from apteach.tables.loading import File
from apteach.tables.summary_rows import TOTAL_WORDS
from apteach.tables.table import RowsByLine, Table

# Known headings, as `_normalize_heading` returns them. Each list is in order of priority.
_FULL_NAME_HEADINGS = [{"name"}, {"fullname", "studentname"}, {"student"}]
_FIRST_NAME_HEADINGS = [{"firstname", "givenname", "first"}]
_LAST_NAME_HEADINGS = [{"lastname", "surname", "familyname", "last"}]
_ID_HEADINGS = [
    {"id"},
    {"studentid", "studentnumber", "studentno", "idnumber", "userid", "username", "login"},
    {"email", "emailaddress"},
    {"identifier"},
]
_SCIENTIFIC_NOTATION = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)
_MAX_DIRECTORY_NAME_BYTES = 100
_NO_STUDENTS = "It contains no students. It needs a header such as id,name, and a row per student."


class Roster(NamedTuple):
    students: list[Student]
    id_column: str = ""
    name_columns: Sequence[str] = ()
    headings: Sequence[str] = ()
    platform: str = ""
    accounts: Sequence[Account] = ()  # one per student, if there is a platform


def read_roster(
    file: File,
    id_column: str | None = None,
    name_columns: Sequence[str] = (),
    recorded_ids: Set[str] = frozenset(),
) -> Roster:
    """Read the students. `id_column` and `name_columns` default to columns with known headings.

    `recorded_ids` are those that the assignment already has. Their column stays the id column.
    """
    table = _open_table(file, [name for name in (id_column, *name_columns) if name])
    if table.is_empty:
        raise ValueError(_NO_STUDENTS)
    platform = platforms.detect_platform(set(map(_normalize_heading, table.columns)))
    accounts = _read_accounts(table, platform)
    rows = platforms.find_canvas_student_rows(accounts) if platform == platforms.CANVAS else None
    if rows is not None:
        accounts = [accounts[index] for index in rows]
        if not accounts:
            raise ValueError(_NO_STUDENTS)

    def read_column(name: str) -> Column:
        (column,) = table.read_columns(name)
        if rows is None:
            return column
        return Column(column.name, column.cells[rows], column.line_numbers[rows])

    name_columns = name_columns or _find_name_columns(table.columns)
    id_column = id_column or _find_id_column(table.columns, read_column, platform, recorded_ids)
    columns = list(map(read_column, (id_column, *name_columns)))
    ids = parse_categories(columns[0])
    name_parts = [parse_categories(column, missing_values=()) for column in columns[1:]]
    students = [
        Student(student_id, " ".join(filter(None, parts)))
        for student_id, *parts in zip(ids, *name_parts, strict=True)
    ]
    for column in columns:
        column.reject_cells(
            np.strings.find(np.strings.strip(column.cells), "\n") >= 0,
            "contains a line break. Remove it, or a stray quotation mark.",
        )
    _check_ids(columns[0], students)
    return Roster(students, id_column, name_columns, table.columns, platform, accounts)


def _read_accounts(table: Table, platform: str) -> list[Account]:
    headings = platforms.ACCOUNT_HEADINGS.get(platform, [])
    names = [name for name in table.columns if _normalize_heading(name) in headings]
    rows = zip(*(column.cells for column in table.read_columns(*names)), strict=True)
    keys = list(map(_normalize_heading, names))
    return [dict(zip(keys, map(normalize_cell, row), strict=True)) for row in rows]


def _find_id_column(
    columns: list[str], read_column: Callable[[str], Column], platform: str, recorded_ids: Set[str]
) -> str:
    priorities = _ID_HEADINGS + _FULL_NAME_HEADINGS
    if platform:
        priorities = [{heading} for heading in platforms.ID_HEADINGS[platform]]
    known_headings = set(platforms.ACCOUNT_HEADINGS.get(platform, [])).union(
        *_ID_HEADINGS, *_FULL_NAME_HEADINGS
    )
    values_by_column = {
        name: set(map(normalize_cell, read_column(name).cells))
        for name in columns
        if _normalize_heading(name) in known_headings and columns.count(name) == 1
    }
    match_counts = {name: len(values & recorded_ids) for name, values in values_by_column.items()}
    if best_count := max(match_counts.values(), default=0):
        best_columns = [name for name, count in match_counts.items() if count == best_count]
        return _find_column(best_columns, priorities, "--id") or best_columns[0]
    # Moodle exports its optional columns even if they are empty, for some students or for all.
    unfilled_columns = [
        name
        for name, values in values_by_column.items()
        if values == {""} or (platform == platforms.MOODLE and "" in values)
    ]
    filled_columns = [name for name in columns if name not in unfilled_columns]
    for candidates in (filled_columns, columns):
        if id_column := _find_column(candidates, priorities, "--id"):
            return id_column
    raise ValueError(
        f"None of the columns {columns} is recognized as the id column. "
        "Choose one with --id COLUMN, or start with a header such as id,name."
    )


def _open_table(file: File, requested_columns: list[str]) -> Table:
    """Choose the separator and the header that give the most known headings."""
    known_headings = {_normalize_heading(name) for name in requested_columns}.union(
        *_ID_HEADINGS, *_FULL_NAME_HEADINGS, *_FIRST_NAME_HEADINGS, *_LAST_NAME_HEADINGS
    )

    def rate_header(row: list[str]) -> tuple[int, int]:
        known_count = len(known_headings.intersection(map(_normalize_heading, row)))
        non_empty_count = sum(map(bool, row))
        return known_count, non_empty_count

    def find_header(rows: RowsByLine) -> int:
        return max(rows, key=lambda line_number: rate_header(rows[line_number]), default=0)

    def rate_split(rows: RowsByLine) -> tuple[int, int]:
        return rate_header(rows.get(find_header(rows), []))

    return Table(file, find_header, rate_split)


def _find_name_columns(columns: list[str]) -> list[str]:
    first_name = _find_column(columns, _FIRST_NAME_HEADINGS, "--name")
    last_name = _find_column(columns, _LAST_NAME_HEADINGS, "--name")
    if first_name and last_name:
        return [first_name, last_name]
    # Beside a surname column, "name" is the first name.
    full_name = _find_column(columns, _FULL_NAME_HEADINGS, "--name")
    return [column for column in (first_name, full_name, last_name) if column]


def _find_column(
    columns: list[str], headings_by_priority: list[set[str]], option: Literal["--id", "--name"]
) -> str | None:
    """Return the column with the highest priority. For a tie, the error recommends `option`."""
    for headings in headings_by_priority:
        matches = [name for name in dict.fromkeys(columns) if _normalize_heading(name) in headings]
        if len(matches) > 1:
            raise ValueError(f"The columns {matches} fit equally. Choose with {option} COLUMN.")
        if matches:
            return matches[0]
    return None


def _check_ids(id_column: Column, students: list[Student]) -> None:
    line_by_directory: dict[str, int] = {}
    for student, line_number in zip(students, id_column.line_numbers, strict=True):
        directory_name = student.directory_name.casefold()  # Windows and macOS ignore case
        first_line_number = line_by_directory.setdefault(directory_name, line_number)
        if student.id.casefold() in TOTAL_WORDS | {id_column.name.casefold()}:
            reason = "looks like a total or a second header. Delete the row."
        elif re.fullmatch(r"\d+[.,]0", student.id):
            reason = "is a whole number that has gained a decimal. Use the original export."
        elif _SCIENTIFIC_NOTATION.fullmatch(student.id):
            reason = "is a long number that a spreadsheet has rounded. Format the column as text."
        elif len(directory_name.encode()) > _MAX_DIRECTORY_NAME_BYTES:
            reason = "is too long for a directory name. Choose another column with --id COLUMN."
        elif first_line_number != line_number:
            reason = (
                f"repeats the id on line {first_line_number}, or differs from it only in case or "
                "punctuation. Each student needs a unique id."
            )
        else:
            continue
        id_column.reject_cells(id_column.line_numbers == line_number, reason)


def _normalize_heading(heading: str) -> str:
    return re.sub(r"[\s_.-]", "", heading.casefold())
