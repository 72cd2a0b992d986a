"""Which problems a student got: drawn from the salt, and stored in the private directory."""

import hmac
import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from apteach.exercises.practice_problems.generator import Practice, generate_fair_problem

PRIVATE = "private"
LOCK_FILE = f"{PRIVATE}/.lock"


class Record(NamedTuple):
    """Holds the problems' data and not their seeds, so no later release can grade other ones."""

    id: str
    stamp: int  # the same for all who got their problems from one salt and list of kinds
    problems: list[Practice]

    def as_json(self) -> str:
        problems = [{"kind": problem.kind, "data": problem.data} for problem in self.problems]
        return json.dumps(self._asdict() | {"problems": problems})


def compute_stamp(salt: str, assignment: str, kinds: Sequence[str]) -> int:
    return _derive_secret(salt, assignment, list(kinds))


def draw_record(salt: str, assignment: str, kinds: Sequence[str], student_id: str) -> Record:
    problems = [
        generate_fair_problem(_derive_secret(salt, assignment, student_id, number, kind), kind)
        for number, kind in enumerate(kinds, 1)
    ]
    return Record(student_id, compute_stamp(salt, assignment, kinds), problems)


def get_record_path(assignment: str, directory_name: str) -> str:
    return f"{PRIVATE}/{assignment}/{directory_name}.json"


def list_record_paths(course_directory: Path, assignment: str) -> list[Path]:
    """`assignment` may be a glob pattern."""
    return sorted(course_directory.glob(get_record_path(assignment, "[!.]*")))


def read_record(path: Path) -> Record:
    try:
        saved = json.loads(path.read_bytes())
        return Record(**saved | {"problems": [Practice(**each) for each in saved["problems"]]})
    except ValueError, KeyError, TypeError:
        raise ValueError(f"{path} is damaged. Delete it, and run apteach-homework again.") from None


def _derive_secret(salt: str, *context: object) -> int:
    """Return 256 bits that reveal nothing about `salt`, or about the result for another context."""
    return int.from_bytes(hmac.digest(salt.encode(), json.dumps(context).encode(), "sha256"))
