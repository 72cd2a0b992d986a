"""What is stored about an assignment besides its problems: points, date, names and accounts."""

import html
import json
import re
from collections.abc import Collection
from dataclasses import asdict, dataclass, field
from pathlib import Path

from apteach.homework.files import replace_file
from apteach.homework.records import PRIVATE
from apteach.homework.students import Student, parse_label

type Account = dict[str, str]  # a student's cells in a platform's columns, by normalized heading


@dataclass
class Assignment:
    name: str
    points: list[float]  # per problem
    date: str = ""
    has_versions: bool = False  # if so, each id is a letter
    names: dict[str, str] = field(default_factory=dict)  # by id, from every roster so far
    enrolled_ids: list[str] = field(default_factory=list)  # in the platform's latest roster
    platform: str = ""
    grade_heading: str = ""  # of the assignment's column in the platform's gradebook
    accounts: dict[str, Account] = field(default_factory=dict)  # by id

    @property
    def students(self) -> list[Student]:
        return [Student(*item) for item in self.names.items()]


def read_assignment(
    course_directory: Path, name: str, problem_count: int, recorded_ids: Collection[str]
) -> Assignment:
    path = _get_path(course_directory, name)
    if path.exists():
        try:
            assignment = Assignment(**json.loads(path.read_bytes()))
        except ValueError, TypeError:
            raise ValueError(f"{path} is damaged. Restore it from a backup.") from None
    else:  # releases before 0.4.0 stored the names only in the keys
        names = _read_key_names(course_directory, name, recorded_ids)
        assignment = Assignment(name, [1] * problem_count, names=names)
    assignment.names |= {key: "" for key in recorded_ids if key not in assignment.names}
    return assignment


def save_assignment(course_directory: Path, assignment: Assignment) -> None:
    text = json.dumps(asdict(assignment), indent=1)
    replace_file(_get_path(course_directory, assignment.name), text)


def _get_path(course_directory: Path, name: str) -> Path:
    return course_directory / PRIVATE / f"assignment-{name}.json"


def _read_key_names(course_directory: Path, name: str, ids: Collection[str]) -> dict[str, str]:
    paths = (course_directory / PRIVATE).glob(f"key-{name}.*html")
    students = (
        parse_label(html.unescape(label), ids)
        for path in sorted(paths, key=lambda path: (len(path.name), path.name))
        for label in re.findall("<bdi>(.*?)</bdi>", path.read_text("utf-8", "replace"))
    )
    return dict(filter(None, students))
