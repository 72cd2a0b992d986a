"""Read the submitted files from a directory or a ZIP archive, and find each one's student."""

import html
import json
import re
import zlib
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from apteach.homework.answers import Answer, Cell, find_answers
from apteach.homework.assignment import Assignment
from apteach.homework.notebooks import format_data_table
from apteach.homework.platforms import PathMatcher
from apteach.homework.records import Record
from apteach.homework.students import parse_label

MAX_FILE_BYTES = 20_000_000
MAX_ARCHIVE_BYTES = 2_000_000_000  # after expansion
MAX_ARCHIVE_ENTRIES = 50_000
MAX_SOURCE_LENGTH = 200_000  # of all the cells of a notebook, without embedded images
MAX_CELL_COUNT = 1_000
_IGNORED_NAMES = {"__MACOSX", "Thumbs.db", "desktop.ini"}
_ADDRESSEE = re.compile(r"<b>For ([^<]{1,2000})</b>")


class Submission(NamedTuple):
    path: str
    student_id: str | None
    answers: list[Answer] | None  # None unless it is a notebook for the assignment
    issue: str = ""  # a predicate whose subject is the file
    is_damaged: bool = False  # it may be a notebook for the assignment, but cannot be read

    @property
    def digest(self) -> str:
        """Identifies the file in a later run, by its path and its answers."""
        sources = [answer.source for answer in self.answers or []]
        return sha256(json.dumps([self.path, sources]).encode()).hexdigest()[:16]


class _File(NamedTuple):
    parts: tuple[str, ...]
    open_stream: Callable[[], IO[bytes]]


def read_submissions(
    source: Path, assignment: Assignment, records: Mapping[str, Record]
) -> list[Submission]:
    reader = _SubmissionReader(assignment, records)
    files = _iterate_directory(source) if source.is_dir() else _iterate_file(source)
    return list(map(reader.read_submission, files))


def _is_ignored(name: str) -> bool:
    return (name.startswith(".") and name not in (".", "..")) or name in _IGNORED_NAMES


def _iterate_directory(root: Path) -> Iterator[_File]:
    def raise_error(error: OSError) -> None:
        raise error

    for directory, directory_names, file_names in root.walk(on_error=raise_error):
        directory_names[:] = sorted(name for name in directory_names if not _is_ignored(name))
        for name in sorted(name for name in file_names if not _is_ignored(name)):
            path = directory / name
            file = _File(path.relative_to(root).parts, partial(_open_regular_file, path))
            try:
                is_archive = path.suffix.lower() == ".zip" and path.is_file()
                yield from _iterate_archive(path, file.parts) if is_archive else [file]
            except ValueError, OSError:  # reported as a file that is not a notebook
                yield file


def _iterate_file(path: Path) -> Iterator[_File]:
    path.stat()  # raises if it does not exist
    if path.suffix.lower() == ".ipynb":
        return iter([_File((path.name,), partial(_open_regular_file, path))])
    return _iterate_archive(path, ())


def _iterate_archive(path: Path, prefix: tuple[str, ...]) -> Iterator[_File]:
    try:
        archive = ZipFile(path)
    except BadZipFile, NotImplementedError:
        raise ValueError(f"{path} is neither a directory nor a complete ZIP archive.") from None
    with archive:
        entries = archive.infolist()
        byte_count = sum(entry.file_size for entry in entries)
        if len(entries) > MAX_ARCHIVE_ENTRIES or byte_count > MAX_ARCHIVE_BYTES:
            raise ValueError(
                f"{path} expands to {len(entries):,} files and {byte_count / 1e9:.1f} GB. "
                f"The limits are {MAX_ARCHIVE_ENTRIES:,} and {MAX_ARCHIVE_BYTES / 1e9:g} GB."
            )
        for entry in entries:
            parts = tuple(re.split(r"[/\\]", entry.filename))
            if parts[-1] and not any(map(_is_ignored, parts)):
                yield _File(prefix + parts, partial(_open_entry, archive, entry))


def _open_regular_file(path: Path) -> IO[bytes]:
    if not path.is_file():  # opening a pipe would block
        raise OSError("not a regular file")
    return path.open("rb")


def _open_entry(archive: ZipFile, entry: ZipInfo) -> IO[bytes]:
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # others expand without a bound
        raise OSError("unsupported compression method")
    return archive.open(entry)


def _read_cells(file: _File) -> list[Cell]:
    """Read a notebook by its content, whatever its name. Raise ValueError with a predicate."""
    try:
        with file.open_stream() as stream:
            content = stream.read(MAX_FILE_BYTES + 1)
    except (OSError, BadZipFile, EOFError, RuntimeError, zlib.error) as error:
        raise ValueError(f"cannot be read ({error})") from None
    if len(content) > MAX_FILE_BYTES:
        raise ValueError(f"is over the limit of {MAX_FILE_BYTES / 1e6:g} MB")
    try:
        cells = [
            Cell(
                cell.get("cell_type", "code") == "code",
                re.sub(r"base64,[\w+/=]+", "", "".join(cell.get("source") or "")),
                int(cell.get("execution_count") or 0),
            )
            for cell in json.loads(content)["cells"][: MAX_CELL_COUNT + 1]
        ]
    except ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError:
        raise ValueError("is not a readable notebook") from None
    if len(cells) > MAX_CELL_COUNT or sum(len(cell.source) for cell in cells) > MAX_SOURCE_LENGTH:
        raise ValueError(
            f"is over the limit of {MAX_CELL_COUNT:,} cells or {MAX_SOURCE_LENGTH:,} characters"
        )
    return cells


def _get_table_scores(text: str) -> tuple[str, ...]:
    """Return the scores in a problem's table, which identify the problem."""
    return tuple(re.findall(r"<td>(\d\.\d\d)</td>", text))


class _SubmissionReader:
    def __init__(self, assignment: Assignment, records: Mapping[str, Record]) -> None:
        self._assignment = assignment
        self._matcher = PathMatcher(assignment)
        self._id_by_scores = {
            _get_table_scores(format_data_table(problem)): record.id
            for record in records.values()
            for problem in record.problems
        }

    def read_submission(self, file: _File) -> Submission:
        path = "/".join(file.parts)
        path_ids = self._matcher.match_path(file.parts)
        path_id = path_ids[0] if path_ids and len(path_ids) == 1 else None
        try:
            cells = _read_cells(file)
        except ValueError as error:
            is_damaged = path.lower().endswith(".ipynb")
            return Submission(path, path_id, None, str(error), is_damaged=is_damaged)

        texts = [cell.source for cell in cells if not cell.is_code]
        tables = list(filter(None, map(_get_table_scores, texts)))
        owner_ids = [self._id_by_scores[table] for table in tables if table in self._id_by_scores]
        heading = next(filter(None, map(_ADDRESSEE.search, texts)), None)
        label = html.unescape(heading[1]) if heading else ""
        addressee = parse_label(label, self._assignment.names)
        title = re.match(r"# (\S+)\n", heading.string) if heading else None
        has_other_title = title is not None and title[1] != self._assignment.name
        has_answers = any(re.search(r"answer_\d", cell.source) for cell in cells)
        if not owner_ids and (tables or has_other_title or not has_answers):
            is_unknown = heading is not None and not addressee and not has_other_title
            issue = f"is for {label}, who is not on the roster"
            if not is_unknown:
                issue = f"is not a notebook of {self._assignment.name}"
            return Submission(path, path_id or (addressee and addressee.id), None, issue)

        content_ids = list(dict.fromkeys(([addressee.id] if addressee else []) + owner_ids))
        if path_ids and not path_id:  # namesakes, or an ambiguous path
            path_id = next((key for key in content_ids if key in path_ids), None)
        student_id = path_id or next(iter(content_ids), None)
        other_ids = [key for key in content_ids if key != student_id]
        issue = ""
        if student_id is None:
            issue = "names no student of the roster"
        elif other_ids:
            issue = f"has the heading or the problems of {', '.join(other_ids)}"
        elif path_ids is not None and not path_id:
            issue = "has this student's problems, but is named for another user"
        answers = find_answers(cells, len(self._assignment.points))
        return Submission(path, student_id, answers, issue)
