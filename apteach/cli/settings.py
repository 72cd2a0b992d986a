"""The settings of an edition of the course, from notebooks/course.toml. Standard library only."""

import re
import tomllib
from pathlib import Path
from typing import NamedTuple

SETTINGS_FILENAME = "course.toml"
START_PAGE_NAME = "00-start"
DEFAULT_TITLE = "Average precision"
REPOSITORY_PATTERN = re.compile(r"[\w.-]+/[\w.-]+", re.ASCII)


class SettingsError(ValueError):
    """The settings file is unreadable or invalid. The message names the file and the cause."""


class CourseSettings(NamedTuple):
    title: str
    code: str  # may be empty
    repository: str  # "OWNER/REPO" on GitHub; may be empty
    lessons: tuple[str, ...]  # sorted names such as "01-rankings", without the start page
    publish_solutions: bool

    @property
    def full_title(self) -> str:
        return f"{self.code} · {self.title}" if self.code else self.title


def get_course_directory() -> Path:
    """Return the notebook directory of the installed package, or else of the checkout."""
    package_directory = Path(__file__).parents[1]
    installed_directory = package_directory / "course"
    if installed_directory.is_dir():
        return installed_directory
    return package_directory.parent / "notebooks"


def list_lesson_sources(course_directory: Path) -> list[str]:
    """Return the name of every lesson that has a source file, whether included or not."""
    names = {path.stem for path in course_directory.glob("source/[0-9]*.md")}
    return sorted(names - {START_PAGE_NAME})


def read_settings(course_directory: Path | None = None) -> CourseSettings:
    """Read and validate the settings, or raise SettingsError. An omitted key has its default."""
    course_directory = course_directory or get_course_directory()
    path = course_directory / SETTINGS_FILENAME
    try:
        values = tomllib.loads(path.read_text("utf-8-sig"))
        return _parse_settings(values, list_lesson_sources(course_directory))
    except OSError as error:
        raise SettingsError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise SettingsError(f"{path} is not UTF-8. Save it with that encoding.") from None
    except tomllib.TOMLDecodeError as error:
        raise SettingsError(f"{path} is not valid TOML: {error}.") from None
    except SettingsError as error:
        raise SettingsError(f"{path}: {error}") from None


def _parse_settings(values: dict[str, object], available_lessons: list[str]) -> CourseSettings:
    if unknown_keys := [key for key in values if key not in CourseSettings._fields]:
        raise SettingsError(
            f"unknown key {unknown_keys[0]!r}. The keys are {', '.join(CourseSettings._fields)}."
        )
    title = _parse_text("title", values.get("title", DEFAULT_TITLE))
    if not title:
        raise SettingsError("title must not be empty.")
    repository = _parse_text("repository", values.get("repository", ""))
    if repository and not REPOSITORY_PATTERN.fullmatch(repository):
        raise SettingsError(f"repository must have the form OWNER/REPO, got {repository!r}.")
    publish_solutions = values.get("publish_solutions", True)
    if not isinstance(publish_solutions, bool):
        raise SettingsError(
            f"publish_solutions must be true or false, without quotes, got {publish_solutions!r}."
        )
    return CourseSettings(
        title=title,
        code=_parse_text("code", values.get("code", "")),
        repository=repository,
        lessons=_parse_lessons(values.get("lessons", "all"), available_lessons),
        publish_solutions=publish_solutions,
    )


def _parse_text(key: str, value: object) -> str:
    if not isinstance(value, str):
        raise SettingsError(f"{key} must be a string in quotes, got {value!r}.")
    return " ".join(value.split())


def _parse_lessons(value: object, available_lessons: list[str]) -> tuple[str, ...]:
    if value == "all":
        return tuple(available_lessons)
    if not isinstance(value, list) or not value:
        raise SettingsError(f'lessons must be "all" or a non-empty list of names, got {value!r}.')
    for name in value:
        if name not in (START_PAGE_NAME, *available_lessons):
            raise SettingsError(
                f"unknown lesson {name!r}. The lessons in source/ are "
                f"{', '.join(available_lessons)}."
            )
    return tuple(name for name in available_lessons if name in value)
