"""Adapt Markdown to the edition that notebooks/course.toml defines: title, lessons and links."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Literal, NamedTuple

import jupytext
from nbformat import NotebookNode

from apteach.cli.settings import DEFAULT_TITLE, START_PAGE_NAME, CourseSettings, read_settings

type Medium = Literal["notebook", "site"]

NOTEBOOK_DIRECTORY = Path(__file__).parent.parent / "notebooks"
ANSWER_PAGE_NAMES = "lecture", "recap"  # they contain solutions
OMISSION_NOTICE = "(not in this edition)"

_CONDITIONAL = re.compile(r"<!--if ([\w -]+)-->(.*?)(?:<!--else-->(.*?))?<!--end-->", re.DOTALL)
_LINK = re.compile(r"(?<!!)\[([^\[\]]*)\]\(([\w./-]+)(?:#[^\s)]*)?\)")
_ROW_OR_LIST_ITEM = re.compile(r"^(?:\|.*|- .*(?:\n  .*)*)(?:\n|\Z)", re.MULTILINE)
_EMPTY_TABLE = re.compile(r"^\|.*\n\|[-:| ]+(?:\n(?!\|)|\Z)", re.MULTILINE)
_LESSON_MENTION = re.compile(r"\b[Ll]esson\s(\d\d)\b(?:'s)?")
_LAST_LESSON_LINK = (
    f"That is the whole course. **Back to** [the start page]({START_PAGE_NAME}.ipynb)"
)
NAVIGATION_PATTERN = re.compile(
    rf"\*\*Next:\*\* \[.*\]\([\w.-]+\.ipynb\)|{re.escape(_LAST_LESSON_LINK)}"
)


class BuildError(Exception):
    """A fault in the course's sources. The message names the file and the cause."""


class LessonHeader(NamedTuple):
    link: str  # in Markdown
    question: str
    minutes: str


@dataclass(frozen=True)
class Edition:
    directory: Path
    settings: CourseSettings

    @property
    def sources(self) -> list[Path]:
        """The source files to build: the start page, the lessons and the unnumbered pages."""
        return [
            path
            for path in sorted(self.directory.glob("source/*.md"))
            if path.stem in (START_PAGE_NAME, *self.settings.lessons)
            or not path.stem[0].isdigit()
            and (self.settings.publish_solutions or path.stem not in ANSWER_PAGE_NAMES)
        ]

    def render_title(self, medium: Medium) -> str:
        return escape_markdown(self.settings.full_title, medium)

    def render_title_line(self, medium: Medium) -> str:
        """Return a paragraph that names the course, or "" if it has the default name."""
        if self.settings.full_title == DEFAULT_TITLE:
            return ""
        return f"<small>{self.render_title(medium)}</small>"

    def render_navigation(self, name: str) -> str:
        """Return the link from the lesson `name` to the next one, or back to the start page."""
        names = [START_PAGE_NAME, *self.settings.lessons]
        if name == names[-1]:
            return _LAST_LESSON_LINK
        return f"**Next:** {self._read_header(names[names.index(name) + 1]).link}"

    def render_unlisted_lessons(self) -> str:
        """Return a section with the lessons that the start page's source does not link to."""
        start_text = (self.directory / "source" / f"{START_PAGE_NAME}.md").read_text("utf-8")
        listed_text = NAVIGATION_PATTERN.sub("", start_text)
        rows = [
            "| {} | {} | {} |".format(*(text.replace("|", r"\|") for text in header))
            for name in self.settings.lessons
            if f"({name}.ipynb)" not in listed_text
            for header in [self._read_header(name)]
        ]
        if not rows:
            return ""
        heading = "## More lessons\n\n| Lesson | The question it answers | Minutes |\n|:--|:--|--:|"
        return "\n".join([heading, *rows])

    def resolve_conditionals(self, markdown: str, *extra_names: str) -> str:
        """Evaluate each <!--if CONDITION-->…<!--else-->…<!--end-->.

        CONDITION lists alternatives: a lesson's number, a range of numbers that are all included,
        the name of an unnumbered page, or one of `extra_names`.
        """
        names = {*self._list_short_names(), *extra_names}

        def is_included(term: str) -> bool:
            if match := re.fullmatch(r"(\d+)-(\d+)", term):
                numbers = range(int(match[1]), int(match[2]) + 1)
                return all(f"{number:02}" in names for number in numbers)
            return term in names

        def select_branch(match: re.Match[str]) -> str:
            return match[2] if any(map(is_included, match[1].split())) else match[3] or ""

        return _CONDITIONAL.sub(select_branch, markdown)

    def is_omitted(self, link_target: str) -> bool:
        """Whether `link_target` is a lesson, solution copy, lecture or recap that is not built."""
        path = PurePosixPath(link_target)
        name = path.stem.removeprefix("solved-")
        if path.suffix != ".ipynb" or not (name[:1].isdigit() or name in ANSWER_PAGE_NAMES):
            return False
        if name != path.stem and not self.settings.publish_solutions:
            return True
        return all(source.stem != name for source in self.sources)

    def mark_omitted_lessons(self, markdown: str) -> str:
        """Append a notice to each remaining mention of a lesson that is not included."""
        numbers = self._list_short_names()

        def mark(match: re.Match[str]) -> str:
            if match[1] in numbers or markdown.startswith(f" {OMISSION_NOTICE}", match.end()):
                return match[0]
            return f"{match[0]} {OMISSION_NOTICE}"

        return _LESSON_MENTION.sub(mark, markdown)

    def _list_short_names(self) -> set[str]:
        """Return the number of each lesson, and the name of each unnumbered page."""
        return {source.stem.partition("-")[0] for source in self.sources}

    def _read_header(self, name: str) -> LessonHeader:
        cells = read_source(self.directory / "source" / f"{name}.md").cells
        text = next((cell.source for cell in cells if cell.cell_type == "markdown"), "")
        if not (title := re.match(r"# (.+)", text)):
            raise BuildError(f"source/{name}.md must begin with a title, such as '# 11 · Spam'.")
        summary = re.search(r"^\*\*(.+)\*\* · (\d+) minutes", text, re.MULTILINE)
        question, minutes = summary.groups() if summary else ("", "")
        return LessonHeader(f"[{title[1].replace(' · ', ' ', 1)}]({name}.ipynb)", question, minutes)


def load_edition(directory: Path = NOTEBOOK_DIRECTORY) -> Edition:
    return Edition(directory, read_settings(directory))


def read_source(path: Path) -> NotebookNode:
    """Parse a source file. The result is cached, so the caller must not modify it."""
    return _parse_source(path.read_text("utf-8-sig"))


@cache
def _parse_source(text: str) -> NotebookNode:
    return jupytext.reads(text, fmt="md")


def escape_markdown(text: str, medium: Medium) -> str:
    """Replace each character that has a meaning in Markdown or HTML with its entity."""

    def escape_character(match: re.Match[str]) -> str:
        entity = f"&#{ord(match[0])};"
        # JupyterLab's MathJax finds delimiters in the rendered text, but not across elements.
        return f"<span>{entity}</span>" if medium == "notebook" and match[0] in "$\\" else entity

    return re.sub(r"[\\`*_\[\]<>&$|~#{}]", escape_character, text)


def remove_entries(markdown: str, is_omitted: Callable[[str], bool]) -> str:
    """Drop each table row or list item of an overview whose link targets are all omitted."""

    def filter_entry(match: re.Match[str]) -> str:
        targets = [target for _, target in _LINK.findall(match[0])]
        return "" if targets and all(map(is_omitted, targets)) else match[0]

    return _EMPTY_TABLE.sub("", _ROW_OR_LIST_ITEM.sub(filter_entry, markdown))


def remove_links(markdown: str, is_omitted: Callable[[str], bool]) -> str:
    """Replace each link to an omitted target with its text and a notice."""
    return _LINK.sub(
        lambda match: f"{match[1]} {OMISSION_NOTICE}" if is_omitted(match[2]) else match[0],
        markdown,
    )
