"""The grades CSV file, which the instructor may edit, and the stored state behind it.

A cell that differs from what the last run wrote is a correction. A spreadsheet that stayed open
during a run saves older values, so its cells are compared with the version that it had.
"""

import csv
import json
import math
import re
import secrets
from collections.abc import Iterator
from dataclasses import asdict
from itertools import dropwhile, zip_longest
from pathlib import Path

from apteach.homework.assignment import Assignment
from apteach.homework.files import BYTE_ORDER_MARK, format_csv, format_points, replace_file
from apteach.homework.grades import (
    GRADED,
    MISSING,
    NEEDS_REVIEW,
    TOTAL_HEADING,
    Grade,
    Result,
    get_problem_heading,
)
from apteach.homework.records import PRIVATE
from apteach.tables.columns import escape_spreadsheet_cell, normalize_cell, parse_number
from apteach.tables.loading import load_text

type Row = dict[str, str]  # by heading
type Rows = dict[str, Row]  # by student id


class Gradebook:
    def __init__(self, course_directory: Path, assignment: Assignment) -> None:
        """Load the grades of earlier runs, with the corrections made since."""
        self.path = course_directory / PRIVATE / f"grades-{assignment.name}.csv"
        self.grades = {student_id: Grade() for student_id in assignment.names}
        self._assignment = assignment
        self._state_path = self.path.with_name(f"results-{assignment.name}.json")
        self._problem_headings = list(map(get_problem_heading, range(len(assignment.points))))
        self._headings = ["id", "name", *self._problem_headings, TOTAL_HEADING, "status"]
        self._written_rows: Rows = {}
        self._earlier_versions: list[Rows] = []  # of the file, from its last edit on
        self._previous_points = assignment.points
        self.was_outdated = False
        if self._state_path.exists():
            self._load_state()
        if self.path.exists():
            try:
                self._merge_rows(dict(self._read_rows()))
            except (ValueError, csv.Error) as error:
                raise ValueError(f"Cannot read {self.path}. {error} Nothing was changed.") from None
        else:
            self._earlier_versions = []
        if self._previous_points != assignment.points:
            for grade in self.grades.values():
                if grade.corrections:
                    grade.correction_issue = "the problems' points changed after your correction"

    def save(self) -> None:
        """Write both files, so that an interruption at any point loses and invents no edit."""
        rows = {student_id: self._format_row(student_id) for student_id in self.grades}
        headings = dict.fromkeys(self._headings + [key for row in rows.values() for key in row])
        lines = [[row.get(heading, "") for heading in headings] for row in rows.values()]
        staged_path = self.path.with_name(f".{self.path.name}.{secrets.token_hex(8)}")
        text = BYTE_ORDER_MARK + format_csv([headings, *lines])
        staged_path.write_bytes(text.encode(errors="replace"))
        state = {
            "grades": {student_id: asdict(grade) for student_id, grade in self.grades.items()},
            "points": self._assignment.points,
            "rows": rows,
            "earlier_versions": self._earlier_versions,
            # While the staged file exists, the CSV file still derives from the previous rows.
            "staged_name": staged_path.name,
            "previous_rows": self._written_rows,
        }
        replace_file(self._state_path, json.dumps(state))
        staged_path.replace(self.path)
        for leftover_path in self.path.parent.glob(f".{self.path.name}.*"):
            leftover_path.unlink()

    def _load_state(self) -> None:
        try:
            state = json.loads(self._state_path.read_bytes())
            for student_id, fields in state["grades"].items():
                results = [Result(*result) for result in fields["results"]]
                self.grades[student_id] = Grade(**fields | {"results": results})
            was_interrupted = self.path.with_name(state["staged_name"]).exists()
            self._written_rows = state["previous_rows" if was_interrupted else "rows"]
            self._earlier_versions = state["earlier_versions"]
            self._previous_points = state["points"]
        except ValueError, KeyError, TypeError:
            raise ValueError(f"{self._state_path} is damaged. Restore it from a backup.") from None

    def _format_row(self, student_id: str) -> Row:
        grade, max_points = self.grades[student_id], self._assignment.points
        total = grade.corrections.get(TOTAL_HEADING, grade.get_total(max_points))
        cells = [
            student_id,
            self._assignment.names.get(student_id, ""),
            *map(format_points, [*grade.get_points(max_points), total]),
            grade.get_status(max_points),
        ]
        return dict(zip(self._headings, cells, strict=True)) | grade.notes

    def _read_rows(self) -> Iterator[tuple[str, Row]]:
        def is_header(cells: list[str]) -> bool:
            return {cell.lower() for cell in cells}.issuperset(self._headings)

        lines = list(load_text(self.path).iterate_lines(1))
        for separator in ",;\t":
            reader = csv.reader(lines, delimiter=separator)
            rows = [(reader.line_num, list(map(normalize_cell, cells))) for cells in reader]
            rows = list(dropwhile(lambda row: not is_header(row[1]), rows))
            if rows:
                break
        else:
            raise ValueError(f"It has no header with the columns {', '.join(self._headings)}.")
        header = [cell.lower() if cell.lower() in self._headings else cell for cell in rows[0][1]]
        header += [""] * (max(len(cells) for _, cells in rows) - len(header))
        headings = [  # so that a note in any column is kept
            heading if heading and heading not in header[:index] else f"column {index + 1}"
            for index, heading in enumerate(header)
        ]
        line_by_id: dict[str, int] = {}
        for line_number, cells in rows[1:]:
            if not any(cells):
                continue
            row = dict(zip_longest(headings, cells, fillvalue=""))
            student_id = self._find_student(row)
            if student_id is None:
                raise ValueError(
                    f"Line {line_number}: {row['id']!r} is not the id of exactly one student. "
                    "Correct or delete the row, or add the student to the roster."
                )
            if line_by_id.setdefault(student_id, line_number) != line_number:
                raise ValueError(
                    f"Lines {line_by_id[student_id]} and {line_number} are both for {student_id!r}."
                )
            yield student_id, row

    def _find_student(self, row: Row) -> str | None:
        """A spreadsheet drops an id's leading zeros, and rounds a long one to 1.23E+11."""

        def normalize_id(text: str) -> str:
            return text.lstrip("'").lstrip("0")

        def has_name(student_id: str) -> bool:
            return _is_same_text(row["name"], self._written_rows.get(student_id, {}).get("name"))

        ids = [key for key in self.grades if normalize_id(key) == normalize_id(row["id"])]
        if len(ids) != 1 and (ids or "E+" in row["id"].upper()):
            ids = list(filter(has_name, ids or self.grades))
        if len(ids) > 1:
            ids = [key for key in ids if key == row["id"]]
        return ids[0] if len(ids) == 1 else None

    def _merge_rows(self, rows: Rows) -> None:
        """Apply the differences between `rows` and the version that they were edited from."""
        base_rows = self._written_rows
        for version in self._earlier_versions:
            if self._is_derived_from(rows, version, rather_than=base_rows):
                base_rows, self.was_outdated = version, True
        for student_id, row in rows.items():
            self._apply_edits(self.grades[student_id], row, base_rows.get(student_id, {}))
        if self._find_differences(rows, base_rows):
            self._earlier_versions = []
        if rows not in self._earlier_versions:
            self._earlier_versions.append(rows)

    def _is_derived_from(self, rows: Rows, version: Rows, *, rather_than: Rows) -> bool:
        """Where the two versions differ, `rows` agrees with `version` and never with the other."""
        cells = {cell for cell in self._find_differences(version, rather_than) if cell[0] in rows}
        agrees_with_version = cells - self._find_differences(rows, version)
        agrees_with_other = cells - self._find_differences(rows, rather_than)
        return bool(agrees_with_version) and not agrees_with_other

    def _find_differences(self, first: Rows, second: Rows) -> set[tuple[str, str]]:
        """Return the id and heading of each differing grade or status, in the rows of both."""
        return {
            (student_id, heading)
            for student_id in first.keys() & second.keys()
            for heading in [*self._problem_headings, TOTAL_HEADING, "status"]
            if not _is_same_value(first[student_id][heading], second[student_id][heading])
        }

    def _apply_edits(self, grade: Grade, row: Row, written_row: Row) -> None:
        max_points = self._assignment.points

        def apply_number(heading: str, automatic: float | None, limit: float) -> None:
            cell, written_cell = row[heading], written_row.get(heading, "")
            number = parse_number(cell)
            if _is_same_value(cell, written_cell):
                return
            if cell and ("%" in cell or not (math.isfinite(number) and 0 <= number <= limit)):
                raise ValueError(
                    f"{heading} of {row['id']!r} is {cell!r}. "
                    f"Expected a number from 0 to {format_points(limit)}."
                )
            grade.correction_issue = ""
            if heading != TOTAL_HEADING and TOTAL_HEADING in grade.corrections:
                grade.correction_issue = "you changed a problem's points, but not your own total"
            if cell and number != automatic:
                grade.corrections[heading] = number
            else:
                grade.corrections.pop(heading, None)

        for index, heading in enumerate(self._problem_headings):
            apply_number(heading, grade.get_automatic_points(index, max_points), max_points[index])
        apply_number(TOTAL_HEADING, grade.sum_points(max_points), round(sum(max_points), 9))

        has_new_status = not _is_same_text(row["status"], written_row.get("status"))
        if has_new_status and row["status"].casefold() == GRADED:
            grade.is_confirmed, grade.correction_issue = True, ""
        has_new_total = row[TOTAL_HEADING] and not written_row.get(TOTAL_HEADING)
        has_all_points = grade.corrections.keys() >= set(self._problem_headings)
        if has_new_total or (has_all_points and not grade.results):
            grade.is_confirmed = True

        grade.notes |= {
            key: cell
            for key, cell in row.items()
            if key not in self._headings and (cell or key in grade.notes)
        }
        # A legacy encoding corrupts the other characters, so only ASCII ones show an edit.
        old_letters, new_letters = (
            re.findall("[A-Za-z0-9]", cells.get("name", "")) for cells in (written_row, row)
        )
        if written_row and row["name"] and old_letters != new_letters:
            grade.notes["name"] = row["name"]
        is_standard = row["status"].casefold() in ("", GRADED, MISSING)
        if has_new_status and not (is_standard or row["status"].startswith(NEEDS_REVIEW)):
            grade.notes["note"] = "; ".join(filter(None, [row.get("note"), row["status"]]))


def _is_same_value(cell: str, other_cell: str) -> bool:
    return _is_same_text(cell, other_cell) or parse_number(cell) == parse_number(other_cell)


def _is_same_text(cell: str, written_text: str | None) -> bool:
    if written_text is None:
        return False
    return cell in map(normalize_cell, (written_text, escape_spreadsheet_cell(written_text)))
