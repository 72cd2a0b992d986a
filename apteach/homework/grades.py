"""A student's grade: the automatic results, and the instructor's corrections to them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from apteach.exercises.mistakes.model import Mistake
from apteach.exercises.practice_problems.generator import Practice
from apteach.homework.answers import Answer, merge_answers
from apteach.homework.submissions import Submission
from apteach.metrics.formatting import format_value

GRADED, MISSING, NEEDS_REVIEW = "graded", "missing", "needs review"
TOTAL_HEADING = "total"


class Result(NamedTuple):
    code: str  # a verdict's code, or NEEDS_REVIEW
    source: str = ""
    value: str = ""
    message: str = ""  # the feedback, or the reason for a review
    mistake_id: str = ""
    mistake_question: str = ""


def get_problem_heading(index: int) -> str:
    return f"problem_{index + 1}"


@dataclass
class Grade:
    results: list[Result] = field(default_factory=list)  # empty if no notebook was read
    issue: str = ""  # why the submission as a whole needs review
    later_issue: str = ""  # why later files did not replace `results`
    is_confirmed: bool = False  # the instructor has dismissed both issues
    is_foreign: bool = False  # `results` may be another student's answers
    corrections: dict[str, float] = field(default_factory=dict)  # by heading
    correction_issue: str = ""  # why the corrections need review
    notes: dict[str, str] = field(default_factory=dict)  # the instructor's text, by heading
    file_digests: list[str] = field(default_factory=list)  # of the files behind `results`
    ignored_digests: list[str] = field(default_factory=list)  # of superseded and rejected files

    @property
    def open_issue(self) -> str:
        return "" if self.is_confirmed else self.later_issue or self.issue

    def get_automatic_points(self, index: int, max_points: Sequence[float]) -> float | None:
        if not self.results or self.results[index].code == NEEDS_REVIEW:
            return None
        return max_points[index] if self.results[index].code == "correct" else 0

    def get_points(self, max_points: Sequence[float]) -> list[float | None]:
        return [
            self.corrections.get(
                get_problem_heading(index), self.get_automatic_points(index, max_points)
            )
            for index in range(len(max_points))
        ]

    def sum_points(self, max_points: Sequence[float]) -> float | None:
        points = self.get_points(max_points)
        return None if None in points else round(sum(filter(None, points)), 9)

    def get_total(self, max_points: Sequence[float]) -> float | None:
        """Return None unless the status is GRADED."""
        if self.get_status(max_points) != GRADED:
            return None
        return self.corrections.get(TOTAL_HEADING, self.sum_points(max_points))

    def get_status(self, max_points: Sequence[float]) -> str:
        if self.correction_issue:
            return f"{NEEDS_REVIEW}: {self.correction_issue}"
        if TOTAL_HEADING in self.corrections:
            return GRADED
        if not (self.results or self.issue or self.corrections):
            return MISSING
        reasons = [self.open_issue] if self.open_issue else []
        points = self.get_points(max_points)
        if self.results:
            reasons += [
                f"problem {index + 1}: {result.message}"
                for index, result in enumerate(self.results)
                if points[index] is None
            ]
        elif None in points:
            reasons = [self.issue or "some problems have no points"]
        return f"{NEEDS_REVIEW}: {'; '.join(reasons)}" if reasons else GRADED

    def apply_submissions(
        self, submissions: Sequence[Submission], problems: Sequence[Practice]
    ) -> None:
        """Grade this run's files. Corrections stay, but may now need confirmation."""
        submissions = [file for file in submissions if file.digest not in self.ignored_digests]
        if not submissions:
            return
        results, issue = _judge_submissions(submissions, problems)
        digests = [file.digest for file in submissions]
        new_digests = [digest for digest in digests if digest not in self.file_digests]
        foreign_flags = [bool(file.issue) for file in submissions if file.answers]
        if self.results and all(foreign_flags):  # no file is a notebook of this student's own
            if new_digests:
                self.ignored_digests += new_digests
                self.later_issue, self.is_confirmed = issue, False
                self._require_review_of_corrections(set())
            return

        changed_headings = {
            get_problem_heading(index)
            for index, result in enumerate(results)
            if not self.results or not _is_same_answer(result, self.results[index])
        }
        if changed_headings or bool(issue) != bool(self.issue):
            self.is_confirmed = False
        if changed_headings:
            self._require_review_of_corrections(changed_headings)
        if new_digests:  # so that grading an earlier download again does not undo a resubmission
            self.ignored_digests += [key for key in self.file_digests if key not in digests]
            self.later_issue = ""
        self.results, self.issue, self.file_digests = results, issue, digests
        self.is_foreign = any(foreign_flags)

    def _require_review_of_corrections(self, changed_headings: set[str]) -> None:
        if self.corrections.keys() & {*changed_headings, TOTAL_HEADING}:
            self.correction_issue = "the submission changed after your correction"


def _is_same_answer(first: Result, second: Result) -> bool:
    return (first.value or first.source) == (second.value or second.source)


def _judge_submissions(
    submissions: Sequence[Submission], problems: Sequence[Practice]
) -> tuple[list[Result], str]:
    """Return the results of one student's files, and why they need review as a whole, if so."""
    notebooks = [submission for submission in submissions if submission.answers]
    issues = [
        f"{submission.path} {submission.issue}"
        for submission in submissions
        if submission.issue and (submission.answers or submission.is_damaged or not notebooks)
    ]
    if not notebooks:
        return [], "; ".join(issues[:3])
    answer_lists = [notebook.answers for notebook in notebooks if notebook.answers]
    answers = [
        merge_answers(candidates, "two submissions give different answers")
        for candidates in zip(*answer_lists, strict=True)
    ]
    if all(answer.is_blank for answer in answers):
        issues.append("every answer is blank, so the notebook may not have been saved")
    return list(map(_judge_answer, answers, problems, strict=True)), "; ".join(issues[:3])


def _judge_answer(answer: Answer, problem: Practice) -> Result:
    if answer.review_reason:
        return Result(NEEDS_REVIEW, answer.source, message=answer.review_reason)
    match answer.value:
        case (0, int(digits)) if digits > 1 and len(problem.numbers) == 2:
            return Result(NEEDS_REVIEW, answer.source, message="the comma may be a decimal comma")
    verdict = problem.check(answer.value)
    if verdict.code == "unreadable":
        return Result(NEEDS_REVIEW, answer.source, message=verdict.message.removesuffix("."))
    if verdict.code == "blank":
        return Result("blank", answer.source)
    result = Result(verdict.code, answer.source, _format_answer(verdict.formula or answer.value))
    if verdict:
        return result
    result = result._replace(message=verdict.message)
    if verdict.code != "mistake":
        return result
    mistake = next(part for part in verdict.parts if isinstance(part, Mistake))
    return result._replace(mistake_id=mistake.id, mistake_question=mistake.question)


def _format_answer(value: object) -> str:
    if isinstance(value, tuple):
        return " and ".join(map(_format_answer, value))
    return format_value(float(value) if isinstance(value, Fraction) else value)
