"""The contents page's list of lessons, which js/progress.js marks, and the glossary page."""

import re
from collections.abc import Iterator, Mapping
from html import escape
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from markdown_it.token import Token

_GLOSSARY_PATTERN = re.compile(r"^## Glossary\n.*?(?=^## |\Z)", re.MULTILINE | re.DOTALL)
# Their problems are generated from a seed, so they are never finished.
_GENERATED_EXERCISE_PATTERN = re.compile(r"(practice|mock_exam)\b")


class ExerciseLink(NamedTuple):
    name: str
    anchor: str
    label: str


def extract_glossary(recap_markdown: str) -> str | None:
    """Return the recap's glossary as a page, so that a search result opens no answers."""
    match = _GLOSSARY_PATTERN.search(recap_markdown)
    return match and re.sub(r"^#(?=#)", "", match[0], flags=re.MULTILINE)


def render_lesson_list(pages: Mapping[Path, str]) -> str:
    """Return a row for each numbered lesson among `pages`, which maps paths to Markdown."""
    rows = [
        _render_lesson_row(f"notebooks/{path.stem}.html", markdown)
        for path, markdown in pages.items()
        if path.parent.name == "notebooks" and path.stem[0].isdigit()
    ]
    return f'<ol id="lesson-list">{"".join(rows)}</ol>'


def _render_lesson_row(url: str, markdown: str) -> str:
    tokens = MarkdownIt().parse(markdown)
    title = _get_plain_text(next(token for token in tokens if token.type == "inline"))
    links = "".join(
        f'<a href="{escape(url)}#{escape(link.anchor)}" data-name="{escape(link.name)}">'
        f"{escape(link.label)}</a>"
        for link in _find_exercises(tokens)
    )
    return (
        f'<li><a class="lesson-title" href="{escape(url)}">{escape(title)}</a>'
        f'<span class="lesson-counts"></span><span class="exercise-links">{links}</span></li>'
    )


def _find_exercises(tokens: list[Token]) -> Iterator[ExerciseLink]:
    """Label each exercise with its section's title, and from the second on also with a number."""
    section_title, exercise_count = "", 0
    names = set()
    for previous, token in pairwise(tokens):
        if previous.type == "heading_open":
            section_title, exercise_count = _get_plain_text(token), 0
        elif token.info == "{raw} html":
            for tag in BeautifulSoup(token.content, "html.parser").select("[data-exercise]"):
                name = str(tag["data-exercise"])
                if name not in names and not _GENERATED_EXERCISE_PATTERN.match(name):
                    names.add(name)
                    exercise_count += 1
                    suffix = f" · {exercise_count}" if exercise_count > 1 else ""
                    yield ExerciseLink(name, str(tag["id"]), section_title + suffix)


def _get_plain_text(inline_token: Token) -> str:
    return "".join(child.content for child in inline_token.children or ())
