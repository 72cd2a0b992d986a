"""A student, and the label that names one in a notebook or on a sheet."""

import re
from collections.abc import Container
from typing import NamedTuple

_UNSAFE_CHARACTER = re.compile(r"^\W|[^\w@.+-]|\.$")
_WINDOWS_RESERVED_NAME = re.compile(r"^(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)", re.IGNORECASE)


class Student(NamedTuple):
    id: str
    name: str

    @property
    def directory_name(self) -> str:
        """The id, sanitized for a path, a glob and a CSV cell."""
        return _WINDOWS_RESERVED_NAME.sub(r"\1_", _UNSAFE_CHARACTER.sub("_", self.id))

    def __str__(self) -> str:
        return self.id if self.name in ("", self.id) else f"{self.name} ({self.id})"


def parse_label(label: str, known_ids: Container[str]) -> Student | None:
    """Invert `str(student)`. Both a name and an id may contain parentheses."""
    if label in known_ids:
        return Student(label, "")
    for match in re.finditer(r" \(", label):
        if label.endswith(")") and (student_id := label[match.end() : -1]) in known_ids:
            return Student(student_id, label[: match.start()])
    return None
