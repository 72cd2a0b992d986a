"""Combine the notebooks of a course directory into the progress per lesson."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from apteach.cli.installation import SOLUTION_PATTERNS, list_archives
from apteach.cli.settings import START_PAGE_NAME
from apteach.exercises.checker.exercise import Exercise
from apteach.exercises.progress.notebooks import (
    ExerciseProgress,
    NotebookProgress,
    State,
    read_notebook_progress,
)
from apteach.jupyter.saved_cells import read_cells
from apteach.metrics.formatting import format_text_table, make_printable

_LESSON_LINK = re.compile(r"\]\((\d[\w.-]*)\.ipynb\)")
_IGNORED_PATTERNS = *SOLUTION_PATTERNS, "solved-*", ".*"


class LessonProgress(NamedTuple):
    name: str
    title: str
    filename: str
    exercises: list[ExerciseProgress]

    def count_exercises(self, state: State) -> int:
        return [exercise.state for exercise in self.exercises].count(state)


@dataclass(frozen=True, repr=False)
class Progress:
    """Shows a table of `lessons`, and a link to `next_exercise`."""

    lessons: list[LessonProgress]
    notes: list[str]  # on the files that are missing, unreadable or archived

    @property
    def exercises(self) -> list[ExerciseProgress]:
        return [exercise for lesson in self.lessons for exercise in lesson.exercises]

    @property
    def next_exercise(self) -> ExerciseProgress | None:
        """The first open exercise, or else the first that is only tried."""
        unsolved = (exercise for exercise in self.exercises if exercise.state is not State.SOLVED)
        return min(unsolved, key=lambda exercise: exercise.state, default=None)

    @property
    def summary(self) -> str:
        if not self.exercises:
            return "No exercises found."
        solved_count = sum(lesson.count_exercises(State.SOLVED) for lesson in self.lessons)
        return f"{solved_count} of {len(self.exercises)} exercises solved."

    def __repr__(self) -> str:
        rows: list[Sequence[object]] = [("lesson", "solved", "tried", "open")]
        rows += [
            (lesson.title, *map(lesson.count_exercises, reversed(State))) for lesson in self.lessons
        ]
        lines = [self.summary, format_text_table(rows), *self.notes]
        if exercise := self.next_exercise:
            lines.append(f"Next: {exercise.filename}, {exercise.heading or exercise.name}")
        return make_printable("\n".join(lines))

    def _repr_html_(self) -> str:
        from apteach.exercises.display.progress import render_progress

        return render_progress(self)


def read_progress(directory: Path, known: Mapping[str, Exercise]) -> Progress:
    """`known` has the course's exercises by name."""
    listed_lessons = _list_linked_lessons(directory)
    notebooks, unreadable_paths = _read_directory(directory, known, listed_lessons)
    archives = {
        archive.name: _read_directory(archive, known, listed_lessons)[0]
        for archive in list_archives(directory)
    }
    lessons = []
    notes = [f"{path.name} cannot be read, so it is not counted." for path in unreadable_paths]
    archive_names = set()
    for name in sorted({*listed_lessons, *notebooks}):
        if name not in notebooks:
            if not (directory / f"{name}.ipynb").exists():
                notes.append(f"{name}.ipynb is missing. The apteach command restores it.")
            continue
        lesson = _merge_copies(name, notebooks[name])
        for archive_name, archived_notebooks in archives.items():
            merged = _add_states(lesson, archived_notebooks.get(name, []))
            if merged != lesson:
                lesson = merged
                archive_names.add(archive_name)
        if lesson.exercises:
            lessons.append(lesson)
    if archive_names:
        notes.append(f"This includes your earlier work in {', '.join(sorted(archive_names))}.")
    if not notebooks:
        notes.append(f"There is no lesson in {directory.resolve()}.")
    return Progress(lessons, notes)


def _list_linked_lessons(directory: Path) -> set[str]:
    """The start page links to exactly the lessons of its edition."""
    with suppress(ValueError):
        cells = read_cells(directory / f"{START_PAGE_NAME}.ipynb")
        return {
            START_PAGE_NAME,
            *(name for cell in cells for name in _LESSON_LINK.findall(cell.source)),
        }
    return set()


def _read_directory(
    directory: Path, known: Mapping[str, Exercise], listed_lessons: set[str]
) -> tuple[dict[str, list[NotebookProgress]], list[Path]]:
    """Return the notebooks by lesson, and the files that cannot be read."""
    notebooks, unreadable_paths = defaultdict(list), []
    for path in sorted(directory.glob("*.ipynb")):
        if any(map(path.match, _IGNORED_PATTERNS)):
            continue
        try:
            notebook = read_notebook_progress(path, known)
        except ValueError:
            unreadable_paths.append(path)
            continue
        if lesson := _find_lesson(notebook, known, listed_lessons):
            notebooks[lesson].append(notebook)
    return dict(notebooks), unreadable_paths


def _find_lesson(
    notebook: NotebookProgress, known: Mapping[str, Exercise], listed_lessons: set[str]
) -> str | None:
    """A copy or a renamed lesson is recognized by a part of its name, or by its exercises."""
    stem = notebook.path.stem
    if names := [name for name in listed_lessons if name in stem]:
        return max(names, key=len)
    lesson_counts = Counter(known[name].lesson for name in notebook.exercises if name in known)
    if lesson_counts:
        return lesson_counts.most_common(1)[0][0]
    return stem if stem[0].isdigit() else None


def _merge_copies(name: str, copies: list[NotebookProgress]) -> LessonProgress:
    """List the exercises of the copy that has most of them, and of those the one with most work."""

    def get_priority(notebook: NotebookProgress) -> tuple[int, int, bool]:
        states = [exercise.state for exercise in notebook.exercises.values()]
        return len(states), sum(states), notebook.path.stem == name

    main = max(copies, key=get_priority)
    title = "00 · Start" if name == START_PAGE_NAME else main.title  # its heading names the course
    lesson = LessonProgress(name, title, main.path.name, list(main.exercises.values()))
    return _add_states(lesson, copies)


def _add_states(lesson: LessonProgress, copies: list[NotebookProgress]) -> LessonProgress:
    """Give each exercise the best state that it has in any of `copies`."""

    def get_best_state(exercise: ExerciseProgress) -> State:
        states = (copy.exercises.get(exercise.name, exercise).state for copy in copies)
        return max([exercise.state, *states])

    exercises = [each._replace(state=get_best_state(each)) for each in lesson.exercises]
    return lesson._replace(exercises=exercises)
