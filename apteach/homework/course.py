"""Write an assignment into a course directory, without overwriting a handout, record or key."""

import secrets
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock
from tqdm import tqdm

from apteach.cli.installation import write_missing_files
from apteach.cli.settings import read_settings
from apteach.homework import pages
from apteach.homework.assignment import Assignment, read_assignment, save_assignment
from apteach.homework.notebooks import format_student_notebook
from apteach.homework.platforms import find_grade_heading
from apteach.homework.records import (
    LOCK_FILE,
    PRIVATE,
    Record,
    compute_stamp,
    draw_record,
    get_record_path,
    list_record_paths,
    read_record,
)
from apteach.homework.roster import Roster

SALT_FILE = f"{PRIVATE}/salt.txt"
MIN_SALT_LENGTH = 20  # a student can test guesses of the salt against their own problems


class AssignmentOptions(NamedTuple):
    name: str
    kinds: Sequence[str]
    salt: str | None = None  # defaults to the course's SALT_FILE
    points: Sequence[float] | None = None  # None keeps the stored value, as for `date`
    date: str | None = None
    has_versions: bool = False  # if so, the roster's ids are letters, and there are no notebooks


class AssignmentResult(NamedTuple):
    new_notebook_count: int
    sheet_paths: list[str]  # the paper, the HTML key and the CSV key, relative to the course


def read_salt(path: Path) -> str:
    salt = path.read_text("utf-8-sig", "replace").strip()
    if len(salt) < MIN_SALT_LENGTH:
        raise ValueError(
            f"The salt in {path} has {len(salt)} character(s), so it could be guessed. "
            f"It needs at least {MIN_SALT_LENGTH}."
        )
    return salt


def write_assignment(
    course_directory: Path, options: AssignmentOptions, roster: Roster
) -> AssignmentResult:
    """Write the missing files of an assignment."""
    (course_directory / PRIVATE).mkdir(mode=0o700, parents=True, exist_ok=True)
    # The output depends on the existing salt, records and keys, so runs are serialized.
    with FileLock(course_directory / LOCK_FILE):
        return _write_files(course_directory, options, roster)


def _write_files(
    course_directory: Path, options: AssignmentOptions, roster: Roster
) -> AssignmentResult:
    name, kinds, salt = options.name, options.kinds, options.salt
    # Text by relative path. Nothing is written until all checks pass.
    files = {f"{PRIVATE}/.gitignore": "*\n"}
    if not salt:
        salt_path = course_directory / SALT_FILE
        salt = read_salt(salt_path) if salt_path.exists() else secrets.token_hex(32)
        files[SALT_FILE] = salt
    existing_records = {
        path.stem: read_record(path) for path in list_record_paths(course_directory, name)
    }
    expected_stamp = compute_stamp(salt, name, kinds)
    if any(record.stamp != expected_stamp for record in existing_records.values()):
        raise ValueError(
            f"The assignment {name!r} was generated with another salt or other kinds. Use "
            "the same --salt-file and --kinds again, or give the new assignment another name."
        )
    _check_leading_zeros(course_directory, roster, existing_records)
    assignment = _update_assignment(course_directory, options, roster, existing_records)

    problems_by_student, notebooks = {}, {}
    course_name = read_settings().full_title
    for student in tqdm(roster.students, unit=" students", delay=2, disable=None, leave=False):
        existing_record = existing_records.get(student.directory_name)
        record = existing_record or draw_record(salt, name, kinds, student.id)
        if record.id != student.id:
            raise ValueError(
                f"The id {student.id!r} would share a directory with {record.id!r} of an earlier "
                "roster. Spell it as before, or choose another."
            )
        files[get_record_path(name, student.directory_name)] = record.as_json()
        problems_by_student[student] = record.problems
        if not options.has_versions:
            path = f"handout/{student.directory_name}/{name}/{name}.ipynb"
            notebooks[path] = format_student_notebook(course_name, name, student, record.problems)
    for handout in course_directory.glob(f"handout/*/{name}/{name}.ipynb"):
        text = notebooks.get(handout.relative_to(course_directory).as_posix())
        # Once the stamp is verified, another student's lost record is no obstacle.
        if handout.parts[-3] not in existing_records and (text or not existing_records):
            _reject_unrecorded_handout(handout, text or "")
    sheet_files = _make_sheet_files(course_directory, assignment, problems_by_student)
    files |= notebooks | sheet_files

    for path in files:
        (course_directory / path).parent.mkdir(parents=True, exist_ok=True)
    save_assignment(course_directory, assignment)
    written_paths = write_missing_files(
        course_directory, {path: text.encode() for path, text in files.items()}
    )
    return AssignmentResult(len(notebooks.keys() & written_paths), list(sheet_files))


def _check_leading_zeros(
    course_directory: Path, roster: Roster, records: Mapping[str, Record]
) -> None:
    """Reject a new id if it replaces a recorded one that differs only in its leading zeros."""
    current_names = {student.directory_name for student in roster.students}
    course_names = {path.stem for path in list_record_paths(course_directory, "*")}
    absent_names = {name.lstrip("0"): name for name in sorted(course_names - current_names)}
    for student in roster.students:
        old_id = absent_names.get(student.id.lstrip("0"))
        if old_id is None or student.id in records:
            continue
        if old_id in records or (len(old_id) > len(student.id) and student.id not in course_names):
            raise ValueError(
                f"The id {student.id!r} was {old_id!r} in an earlier roster. A spreadsheet drops "
                "leading zeros, so use the original export. If these are two students, list both."
            )


def _update_assignment(
    course_directory: Path,
    options: AssignmentOptions,
    roster: Roster,
    records: Mapping[str, Record],
) -> Assignment:
    if records:
        ids = [record.id for record in records.values()]
        assignment = read_assignment(course_directory, options.name, len(options.kinds), ids)
    else:
        points = [1.0] * len(options.kinds)
        assignment = Assignment(options.name, points, has_versions=options.has_versions)
    if assignment.has_versions != options.has_versions:
        raise ValueError(
            f"The assignment {options.name!r} cannot have both a roster and --versions. "
            "Give the new assignment another name."
        )
    if options.points is not None:
        assignment.points = list(options.points)
    if options.date is not None:
        assignment.date = options.date
    for student in roster.students:
        assignment.names[student.id] = student.name or assignment.names.get(student.id, "")
    if roster.platform:
        if roster.platform != assignment.platform:
            assignment.platform, assignment.accounts = roster.platform, {}
        assignment.enrolled_ids = [student.id for student in roster.students]
        for student, account in zip(roster.students, roster.accounts, strict=True):
            assignment.accounts[student.id] = assignment.accounts.get(student.id, {}) | account
        heading = find_grade_heading(roster.headings, options.name)
        assignment.grade_heading = heading or assignment.grade_heading
    return assignment


def _make_sheet_files(
    course_directory: Path, assignment: Assignment, problems_by_student: pages.ProblemsByStudent
) -> dict[str, str]:
    """Return the paper and both keys by path.

    They list every student, so a changed roster gets new files, with the next free revision number.
    """
    paper = pages.format_paper(assignment, problems_by_student)
    html_key = pages.format_html_key(assignment, problems_by_student)
    csv_key = pages.format_csv_key(problems_by_student)
    for revision in count(1):
        stem = assignment.name if revision == 1 else f"{assignment.name}.{revision}"
        files = {
            f"paper/{stem}.html": paper,
            f"{PRIVATE}/key-{stem}.html": html_key,
            f"{PRIVATE}/key-{stem}.csv": csv_key,
        }
        if not any(_has_conflict(course_directory / path, text) for path, text in files.items()):
            break
    return files


def _reject_unrecorded_handout(path: Path, expected_text: str) -> None:
    if _has_conflict(path, expected_text):
        raise ValueError(
            f"{path} already exists, and {PRIVATE}/ has no record of it, so the key might not "
            f"match it. Restore {PRIVATE}/, or give the assignment another name."
        )


def _has_conflict(path: Path, expected_text: str) -> bool:
    """Whether `path` exists with content other than `expected_text`."""
    return path.exists() and path.read_bytes() != expected_text.encode()
