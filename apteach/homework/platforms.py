"""The conventions of Canvas, Moodle and GitHub Classroom: rosters, downloads and grade imports."""

import re
import unicodedata
from collections.abc import Mapping, Sequence, Set

from apteach.homework.assignment import Account, Assignment
from apteach.homework.files import format_csv, format_points

CANVAS, MOODLE, GITHUB = "canvas", "moodle", "github"
# All headings are normalized. These identify an export.
_SIGNATURES = [
    (CANVAS, {"student", "id", "section"}),
    (MOODLE, {"idnumber", "emailaddress"}),
    (MOODLE, {"lastdownloadedfromthiscourse"}),
    (MOODLE, {"identifier", "grade"}),
    (GITHUB, {"identifier", "githubusername"}),
]
# The first of these that is filled in for every student has the ids.
ID_HEADINGS = {
    CANVAS: ["id"],
    MOODLE: ["id", "idnumber", "username", "emailaddress", "identifier"],
    GITHUB: ["identifier"],
}
ACCOUNT_HEADINGS = {
    CANVAS: ["student", "id", "section", "sisuserid", "sisloginid"],
    MOODLE: ID_HEADINGS[MOODLE],
    GITHUB: ["identifier", "githubusername"],
}
_MOODLE_USER_FIELDS = {
    "emailaddress": "Email address",
    "username": "Username",
    "idnumber": "ID number",
    "identifier": "Identifier",
}
_CANVAS_USER_ID = re.compile(r"_(\d+)(?=_\d+_.)")  # NAME[_LATE]_USERID_ATTACHMENTID_FILENAME
_MOODLE_FILE_NAME = re.compile(r"(?P<name>.*?)_(?P<participant>\d+)_assignsubmission_")


def detect_platform(headings: Set[str]) -> str:
    return next((platform for platform, signature in _SIGNATURES if signature <= headings), "")


def find_canvas_student_rows(accounts: Sequence[Account]) -> list[int]:
    """Skip the leading rows without an ID, such as "Points Possible", and the test student."""
    start = next((index for index, account in enumerate(accounts) if account["id"]), len(accounts))
    return [index for index in range(start, len(accounts)) if not _is_test_student(accounts[index])]


def _is_test_student(account: Account) -> bool:
    if account.get("sisuserid"):
        return False
    has_generated_login = re.fullmatch("[0-9a-f]{40}", account.get("sisloginid", ""))
    return bool(has_generated_login) or account["student"] in ("Student, Test", "Test Student")


def find_grade_heading(headings: Sequence[str], assignment_name: str) -> str:
    """Return Canvas's heading for the assignment, such as "hw1 (501)", or else ""."""
    pattern = re.compile(rf"{re.escape(assignment_name)} \(\d+\)", re.IGNORECASE)
    return next(filter(pattern.fullmatch, headings), "")


class PathMatcher:
    """Finds the students that the components of a submission's path can refer to."""

    def __init__(self, assignment: Assignment) -> None:
        self._platform = assignment.platform
        self._ids: dict[tuple[str, str], list[str]] = {}  # by the type and value of a key
        for student in assignment.students:
            account = assignment.accounts.get(student.id, {})
            keys = {
                ("directory", _fold_text(student.id)),
                ("directory", _fold_text(student.directory_name)),
                ("github", _fold_text(account.get("githubusername", ""))),
                ("user", account.get("id", student.id)),
                ("participant", re.sub(r"\D", "", account.get("identifier", ""))),
                ("name", _fold_name(student.name or student.id)),
            }
            for key in keys:
                if key[1]:
                    self._ids.setdefault(key, []).append(student.id)

    def match_path(self, parts: Sequence[str]) -> list[str] | None:
        """Return the ids, or None if the path names nobody. [] is a user outside the roster."""
        for part in parts:
            if match := _MOODLE_FILE_NAME.match(part):
                ids = self._ids.get(("name", _fold_name(match["name"])))
                if self._platform == MOODLE:
                    return self._ids.get(("participant", match["participant"]), ids or [])
                return ids
        # A date in a file name can resemble Canvas's ids, so every candidate is returned.
        keys = [("user", user) for part in parts for user in _CANVAS_USER_ID.findall(part)]
        for part in map(_fold_text, [*parts[:-1], parts[-1].rpartition(".")[0]]):
            # GitHub Classroom names a repository ASSIGNMENT-USERNAME.
            suffixes = [part[match.end() :] for match in re.finditer("^|-", part)]
            keys += [("directory", part), *(("github", suffix) for suffix in suffixes)]
        if ids := [student_id for key in keys for student_id in self._ids.get(key, [])]:
            return list(dict.fromkeys(ids))
        return [] if self._platform == CANVAS and _CANVAS_USER_ID.search(parts[-1]) else None


def _fold_text(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()


def _fold_name(name: str) -> str:
    """Ignore the order of the words, and the punctuation that a file name loses."""
    words = re.split(r"[\s_]+", _fold_text(name))
    return " ".join(sorted(re.sub(r"\W", "", word) for word in words)).strip()


def format_import_file(assignment: Assignment, totals: Mapping[str, float | None]) -> str | None:
    """Return the CSV text that the assignment's platform imports, if it has a grade import."""
    # Moodle aborts at an unknown user, so a student who left without a grade is omitted.
    accounts = [
        (account, format_points(totals.get(student_id)))
        for student_id, account in assignment.accounts.items()
        if student_id in assignment.enrolled_ids or totals.get(student_id) is not None
    ]
    if assignment.platform == CANVAS:
        return format_csv(
            [
                ["Student", "ID", "Section", assignment.grade_heading or assignment.name],
                ["    Points Possible", "", "", format_points(sum(assignment.points))],
                *([row["student"], row["id"], row["section"], grade] for row, grade in accounts),
            ]
        )
    if assignment.platform == MOODLE:
        for key, heading in _MOODLE_USER_FIELDS.items():
            if all(account.get(key) for account, _ in accounts):
                rows = ([account[key], grade] for account, grade in accounts)
                return format_csv([[heading, assignment.name], *rows])
    return None
