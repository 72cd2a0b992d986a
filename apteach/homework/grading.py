"""Grade an assignment's submissions, and write the grades, the feedback and the class report."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock
from tqdm import tqdm

from apteach.homework import pages
from apteach.homework.assignment import read_assignment
from apteach.homework.files import replace_file
from apteach.homework.gradebook import Gradebook
from apteach.homework.platforms import format_import_file
from apteach.homework.records import LOCK_FILE, PRIVATE, list_record_paths, read_record
from apteach.homework.students import Student
from apteach.homework.submissions import Submission, read_submissions


class GradingSummary(NamedTuple):
    statuses: dict[Student, str]
    corrected_students: list[Student]
    regraded_students: list[Student]  # a new submission changed their earlier total
    skipped_files: list[Submission]
    output_paths: dict[str, Path]  # by description
    was_grades_file_outdated: bool


def grade_assignment(course_directory: Path, name: str, source: Path) -> GradingSummary:
    """Grade the notebooks in `source`. A student with none there keeps any earlier grade."""
    if not list_record_paths(course_directory, name):
        raise ValueError(
            f"{course_directory / PRIVATE} has no assignment {name!r}. "
            "Check the name, or give the directory with --course."
        )
    with FileLock(course_directory / LOCK_FILE):
        return _grade_assignment(course_directory, name, source)


def _grade_assignment(course_directory: Path, name: str, source: Path) -> GradingSummary:
    record_list = list(map(read_record, list_record_paths(course_directory, name)))
    records = {record.id: record for record in record_list}
    assignment = read_assignment(course_directory, name, len(record_list[0].problems), records)
    if assignment.has_versions:
        raise ValueError(f"{name!r} has lettered versions and no roster. Mark it with its key.")
    if unrecorded_ids := assignment.names.keys() - records.keys():
        raise ValueError(
            f"The problems of {min(unrecorded_ids)!r} are not on record. "
            f"Run apteach-homework with the roster and {name} again."
        )

    submissions = read_submissions(source, assignment, records)
    submissions_by_id = defaultdict(list)
    for submission in submissions:
        if submission.student_id is not None:
            submissions_by_id[submission.student_id].append(submission)
    gradebook = Gradebook(course_directory, assignment)
    grades = gradebook.grades
    old_totals = {key: grade.get_total(assignment.points) for key, grade in grades.items()}
    progress = tqdm(submissions_by_id.items(), unit=" students", delay=2, disable=None, leave=False)
    for student_id, files in progress:
        grades[student_id].apply_submissions(files, records[student_id].problems)
    gradebook.save()

    private_directory = course_directory / PRIVATE
    paths = {"Grades": gradebook.path}
    totals = {key: grade.get_total(assignment.points) for key, grade in grades.items()}
    if import_text := format_import_file(assignment, totals):
        paths["Import"] = private_directory / f"{assignment.platform}-{name}.csv"
        replace_file(paths["Import"], import_text)
    paths["Feedback"] = private_directory / f"feedback-{name}"
    paths["Feedback"].mkdir(exist_ok=True)
    students = [
        Student(key, grades[key].notes.get("name", student_name))
        for key, student_name in assignment.students
    ]
    for student in students:
        page = pages.format_feedback(
            assignment, student, records[student.id].problems, grades[student.id]
        )
        replace_file(paths["Feedback"] / f"{student.directory_name}.html", page)
    paths["Report"] = private_directory / f"report-{name}.html"
    kinds = [problem.kind for problem in record_list[0].problems]
    replace_file(paths["Report"], pages.format_report(assignment, kinds, list(grades.values())))

    return GradingSummary(
        {student: grades[student.id].get_status(assignment.points) for student in students},
        [student for student in students if grades[student.id].corrections],
        [
            student
            for student in students
            if old_totals[student.id] not in (None, totals[student.id])
        ],
        [file for file in submissions if file.answers is None or file.student_id is None],
        paths,
        gradebook.was_outdated,
    )
