"""Copy the course into a student's directory without overwriting any file.

The exercises and the homework import this module, so it uses only the standard library.
"""

import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from apteach.cli.settings import START_PAGE_NAME, get_course_directory, read_settings

LESSON_PATTERN = "[0-9]*.ipynb"
SOLUTION_PATTERNS = ("solutions/*.ipynb", "lecture.ipynb", "recap.ipynb")
SOLUTION_LINK_TAG = "links-to-answers"  # marks a cell that links to one of SOLUTION_PATTERNS

type FileContents = Mapping[str, bytes]  # by relative POSIX path


class _Edition(NamedTuple):
    release: list[int]  # the version that built the notebook
    digest: str  # of the cells as they were built


def contains_solutions(directory: Path) -> bool:
    return any(any(directory.glob(pattern)) for pattern in SOLUTION_PATTERNS)


def is_handout(directory: Path) -> bool:
    """Whether `directory` has lessons and no solutions, as after `--no-solutions`."""
    return any(directory.glob(LESSON_PATTERN)) and not contains_solutions(directory)


def load_notebooks(*, include_solutions: bool) -> FileContents:
    """Read the notebooks that the course's settings include.

    Solutions come first, so that `is_handout` is false for an interrupted copy.
    """
    course_directory = get_course_directory()
    settings = read_settings(course_directory)
    names = {START_PAGE_NAME, *settings.lessons}
    patterns = [*SOLUTION_PATTERNS, LESSON_PATTERN] if include_solutions else [LESSON_PATTERN]
    notebooks = {
        path.relative_to(course_directory).as_posix(): path.read_bytes()
        for pattern in patterns
        for path in sorted(course_directory.glob(pattern))
        if (name := path.stem.removeprefix("solved-")) in names or not name[0].isdigit()
    }
    if include_solutions:
        return notebooks
    return {name: _remove_solution_links(content) for name, content in notebooks.items()}


def find_outdated_notebooks(directory: Path, notebooks: FileContents) -> list[str]:
    """Return the names of the files in `directory` that are older editions of `notebooks`."""
    outdated_names = []
    for name, content in notebooks.items():
        if not (directory / name).is_file():
            continue
        installed = _parse_edition((directory / name).read_bytes())
        current = _parse_edition(content)
        if installed.release <= current.release and installed.digest != current.digest:
            outdated_names.append(name)
    # In release 0.1.0, the names of solutions had no prefix.
    legacy_names = [name.replace("/solved-", "/") for name in notebooks if "/solved-" in name]
    return outdated_names + [name for name in legacy_names if (directory / name).is_file()]


def replace_notebooks(directory: Path, names: list[str], notebooks: FileContents) -> Path:
    """Move `names` into a new archive directory, which is returned, and write their new editions.

    At most one notebook is missing at any time, so an interruption does not change `is_handout`.
    """
    archive = _create_archive(directory)
    for name in names:
        (archive / name).parent.mkdir(exist_ok=True)
        (directory / name).rename(archive / name)
        if name in notebooks:
            write_missing_files(directory, {name: notebooks[name]})
    return archive


def list_archives(directory: Path) -> list[Path]:
    """Return the archive directories that `replace_notebooks` made, newest first."""
    sort_keys = {
        path: (match["date"], int(match["number"] or 1))
        for path in directory.glob("before-*")
        if (
            match := re.fullmatch(r"before-(?P<date>\d{4}-\d\d-\d\d)(-(?P<number>\d+))?", path.name)
        )
    }
    return sorted(sort_keys, key=sort_keys.__getitem__, reverse=True)


def write_missing_files(directory: Path, files: FileContents) -> list[str]:
    """Atomically write each of `files` that does not exist, and return the names written."""
    written_names = []
    # Created even if no file is missing: it tests that the student can save work in `directory`.
    with TemporaryDirectory(dir=directory, prefix=".apteach-") as staging_directory:
        for index, (name, content) in enumerate(files.items()):
            path = directory / name
            if os.path.lexists(path):
                continue
            staged_path = Path(staging_directory, str(index))
            staged_path.write_bytes(content)
            path.parent.mkdir(exist_ok=True)
            with suppress(FileExistsError):  # another process has just created it
                _create_exclusively(path, staged_path)
                written_names.append(name)
    return written_names


def _create_exclusively(path: Path, staged_path: Path) -> None:
    """Atomically create `path` with the content of `staged_path`, or raise FileExistsError."""
    try:
        path.hardlink_to(staged_path)  # on POSIX, a rename would overwrite
    except OSError:  # also on FAT and some network drives, which have no hard links
        if os.path.lexists(path):
            raise FileExistsError(path) from None
        staged_path.rename(path)


def _create_archive(directory: Path) -> Path:
    base_name = f"before-{date.today()}"
    for number in count(1):
        archive = directory / (base_name if number == 1 else f"{base_name}-{number}")
        with suppress(FileExistsError):
            archive.mkdir()
            break
    return archive


def _parse_edition(content: bytes) -> _Edition:
    try:
        metadata = json.loads(content)["metadata"]["apteach"]
        return _Edition([int(part) for part in metadata["release"].split(".")], metadata["edition"])
    except ValueError, KeyError, TypeError:  # release 0.1.0 wrote no such metadata
        return _Edition(release=[], digest="")


def _remove_solution_links(content: bytes) -> bytes:
    notebook = json.loads(content)
    notebook["cells"] = [
        cell
        for cell in notebook["cells"]
        if SOLUTION_LINK_TAG not in cell["metadata"].get("tags", [])
    ]
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode()
