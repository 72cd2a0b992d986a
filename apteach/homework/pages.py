"""Format the paper, the keys, the feedback and the class report."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from apteach.cli.settings import read_settings
from apteach.exercises.display.pictures import render_picture
from apteach.exercises.practice_problems.generator import Practice
from apteach.homework.assignment import Assignment
from apteach.homework.files import BYTE_ORDER_MARK, format_csv, format_points
from apteach.homework.grades import MISSING, NEEDS_REVIEW, Grade, Result
from apteach.homework.notebooks import ROUNDING_INSTRUCTION, format_data_table
from apteach.homework.students import Student
from apteach.metrics.formatting import format_value

type ProblemsByStudent = Mapping[Student, list[Practice]]

_CHARTED_MISTAKE_COUNT = 8
_ROUNDING_MISTAKE = "rounding", "Did you round too early, or to fewer than three decimals?"


class _ProblemStatistics(NamedTuple):
    kind: str
    correct_count: int
    marked_count: int


class _MistakeStatistics(NamedTuple):
    id: str
    question: str
    problem_numbers: list[int]
    student_count: int


def format_paper(assignment: Assignment, problems_by_student: ProblemsByStudent) -> str:
    return _render_page("paper", assignment, sheets=problems_by_student, rule=ROUNDING_INSTRUCTION)


def format_html_key(assignment: Assignment, problems_by_student: ProblemsByStudent) -> str:
    return _render_page("key", assignment, sheets=problems_by_student)


def format_csv_key(problems_by_student: ProblemsByStudent) -> str:
    rows = [["name", "id", "id in roster", "problem", "kind", "answer", "working"]]
    for student, problems in problems_by_student.items():
        for number, problem in enumerate(problems, 1):
            student_cells = [student.name, student.directory_name, student.id]
            solution = _format_solution(problem).replace("\n", " ")
            rows.append(
                [*student_cells, str(number), problem.kind, _format_answer(problem), solution]
            )
    return BYTE_ORDER_MARK + format_csv(rows)


def format_feedback(
    assignment: Assignment, student: Student, problems: Sequence[Practice], grade: Grade
) -> str:
    total = grade.get_total(assignment.points)
    results = [] if grade.open_issue or grade.is_foreign else grade.results
    return _render_page(
        "feedback",
        assignment,
        student=student,
        # A student who can still hand in gets no solutions.
        problems=problems if results or (total is not None and grade.corrections) else [],
        results=results,
        points=grade.get_points(assignment.points),
        corrections=grade.corrections,
        total=total,
        is_missing=grade.get_status(assignment.points) == MISSING,
    )


def format_report(assignment: Assignment, kinds: Sequence[str], grades: Sequence[Grade]) -> str:
    max_points = assignment.points
    counted = [(grade, grade.get_points(max_points)) for grade in grades if not grade.open_issue]
    problems = []
    for index, kind in enumerate(kinds):
        marks = [mark for _, points in counted if (mark := points[index]) is not None]
        correct_count = sum(mark >= max_points[index] for mark in marks)
        problems.append(_ProblemStatistics(kind, correct_count, len(marks)))

    student_counts: Counter[str] = Counter()
    questions: dict[str, Counter[str]] = {}
    problem_numbers: dict[str, set[int]] = {}
    for grade, points in counted:
        mistake_ids = set()
        for index, result in enumerate(grade.results):
            mistake_id, question = result.mistake_id, result.mistake_question
            if result.code == "rounding":
                mistake_id, question = _ROUNDING_MISTAKE
            if mistake_id and points[index] != max_points[index]:
                mistake_ids.add(mistake_id)
                questions.setdefault(mistake_id, Counter())[question] += 1
                problem_numbers.setdefault(mistake_id, set()).add(index + 1)
        student_counts.update(sorted(mistake_ids))
    mistakes = [
        _MistakeStatistics(
            key, questions[key].most_common(1)[0][0], sorted(problem_numbers[key]), count
        )
        for key, count in student_counts.most_common(_CHARTED_MISTAKE_COUNT)
    ]
    totals = [total for grade in grades if (total := grade.get_total(max_points)) is not None]
    statuses = [grade.get_status(max_points) for grade in grades]
    return _render_page(
        "report",
        assignment,
        problems=problems,
        mistakes=mistakes,
        totals=totals,
        missing_count=statuses.count(MISSING),
        review_count=sum(status.startswith(NEEDS_REVIEW) for status in statuses),
    )


def _format_answer(problem: Practice) -> str:
    """Format each number as 3/4 = 0.7500: a spreadsheet would parse a bare 3/4 as a date."""
    if problem.formula_parameters:
        return str(problem.solution().formula)
    return " and ".join(map(format_value, problem.numbers))


def _format_solution(problem: Practice) -> str:
    solution = problem.solution()
    return f"{solution.message} {solution.formula}" if solution.formula else solution.message


def _render_failing_case(result: Result, problem: Practice) -> str:
    """Return the picture that the feedback on a wrong formula refers to."""
    picture = problem.check(result.value).picture if problem.formula_parameters else None
    return render_picture(picture) if picture else ""


def _describe_points(points: float) -> str:
    return "1 point" if points == 1 else f"{format_points(points)} points"


@cache
def _create_environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("apteach.homework"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {
        "data_table": format_data_table,
        "answer": _format_answer,
        "solution": _format_solution,
        "failing_case": _render_failing_case,
        "number": format_points,
        "points": _describe_points,
    }
    return environment


def _render_page(template_name: str, assignment: Assignment, **context: object) -> str:
    template = _create_environment().get_template(f"{template_name}.html")
    return template.render(context, assignment=assignment, course_name=read_settings().full_title)
