"""Find the exercises of one saved notebook, and how far each has got."""

import re
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from apteach.exercises.checker.choices import Choice
from apteach.exercises.checker.exercise import Exercise
from apteach.jupyter.saved_cells import (
    SavedCell,
    compute_code_digest,
    normalize_code,
    read_cells,
)

# Up to release 0.4.0 a verdict's output had no metadata, and its text began with one of these.
_LEGACY_CODES = {"✓": "correct", "✗": "incorrect", "○": "blank"}
_HEADING = re.compile(r"^#{1,6} +(.+?) *$", re.MULTILINE)
_CODE_FENCE = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)
_DEFINITION = re.compile(r"^(\w+) = (?:\w+\.)*(?:numeric|Exercise|case)\(", re.MULTILINE)
_CALL = re.compile(r"(\bexercises\.)?\b(\w+)\.(check|together)\(")
_REFERENCE = re.compile(r"\bexercises\.(\w+)")


class State(IntEnum):
    OPEN = 0
    TRIED = 1
    SOLVED = 2


class ExerciseProgress(NamedTuple):
    name: str  # a key of `exercises.ALL`, or the variable of an exercise that the notebook defines
    state: State
    filename: str
    heading: str  # the last one above the exercise
    heading_cell_id: str


class NotebookProgress(NamedTuple):
    path: Path
    title: str
    exercises: dict[str, ExerciseProgress]  # by name, in the notebook's order


class _SavedVerdict(NamedTuple):
    state: State
    is_stale: bool  # the cell's code has changed since


def read_notebook_progress(path: Path, known: Mapping[str, Exercise]) -> NotebookProgress:
    """`known` has the course's exercises by name. Raise ValueError for an unreadable file."""
    headings: list[str] = []
    heading_cell_id = ""
    own_names: set[str] = set()
    exercises: dict[str, ExerciseProgress] = {}
    for cell in read_cells(path):
        if cell.type == "markdown" and (
            found := _HEADING.findall(_CODE_FENCE.sub("", cell.source))
        ):
            headings += found
            heading_cell_id = cell.id
        if cell.type != "code":
            continue
        code = normalize_code(cell.source)
        own_names.update(_DEFINITION.findall(code))
        states = [*_read_choices(cell, code, known), *_read_checks(cell, code, known, own_names)]
        for name, state in states:
            heading = headings[-1] if headings else ""
            exercise = ExerciseProgress(name, state, path.name, heading, heading_cell_id)
            first = exercises.setdefault(name, exercise)
            exercises[name] = first._replace(state=max(first.state, state))
    return NotebookProgress(path, headings[0] if headings else path.stem, exercises)


def _read_choices(
    cell: SavedCell, code: str, known: Mapping[str, Exercise]
) -> Iterator[tuple[str, State]]:
    for name in _REFERENCE.findall(code):
        if not isinstance(choice := known.get(name), Choice):
            continue
        state = State.OPEN
        for index, letter in enumerate(choice.options):
            if cell.states.get(choice.name) == index:
                state = State.SOLVED if choice.get_option_verdict(letter) else State.TRIED
        yield name, state


def _read_checks(
    cell: SavedCell, code: str, known: Mapping[str, Exercise], own_names: set[str]
) -> Sequence[tuple[str, State]]:
    # A cell shows its last expression, so calls and verdicts are paired from the end.
    calls = _CALL.findall(code)
    verdicts = list(_read_verdicts(cell))[::-1][: len(calls)]
    states = []
    for (prefix, name, method), verdict in zip_longest(calls[::-1], verdicts):
        if name in known or (name in own_names and not prefix):
            state = _get_state(cell, code, verdict)
            states.append((name, state if method == "check" else min(state, State.TRIED)))
    return states[::-1]


def _read_verdicts(cell: SavedCell) -> Iterator[_SavedVerdict]:
    for text, metadata in cell.outputs:
        if code := metadata.get("verdict"):
            is_stale = metadata.get("source") not in (None, compute_code_digest(cell.source))
        elif code := _LEGACY_CODES.get(text[:1]):
            is_stale = code == "correct" and _has_placeholder(normalize_code(cell.source))
        else:
            continue
        is_attempt = code != "blank" or metadata.get("is_partial")
        state = State.SOLVED if code == "correct" else State.TRIED if is_attempt else State.OPEN
        yield _SavedVerdict(state, is_stale)


def _get_state(cell: SavedCell, code: str, verdict: _SavedVerdict | None) -> State:
    """An answer without a current verdict counts as tried, since only running it could tell."""
    state = verdict.state if verdict and not verdict.is_stale else State.OPEN
    if state is State.SOLVED:
        return state
    if any(key.startswith("steps-") and _has_entry(value) for key, value in cell.states.items()):
        return State.TRIED
    if cell.is_unedited:  # its starter code may get a verdict
        return State.OPEN
    return state if _has_placeholder(code) else State.TRIED


def _has_entry(entries: object) -> bool:
    return isinstance(entries, list) and any(entries)


def _has_placeholder(code: str) -> bool:
    return re.search(r"(=|\breturn|\.check\() ?r?['\"]?\.\.\.", code) is not None
