"""Build the executed notebooks from notebooks/source: `python -m tools.build [NAME ...]`."""

import os
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from copy import deepcopy
from importlib.metadata import version
from pathlib import Path
from typing import Literal

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

from apteach.cli.installation import SOLUTION_LINK_TAG
from apteach.cli.settings import START_PAGE_NAME, SettingsError, list_lesson_sources
from apteach.exercises.checker.verdicts import Verdict
from apteach.jupyter.saved_cells import METADATA_KEY, compute_cell_id, compute_digest
from apteach.plots.svg import NARROW_FIGURES_VARIABLE
from tools import questions, readme_picture
from tools.edition import (
    ANSWER_PAGE_NAMES,
    NAVIGATION_PATTERN,
    NOTEBOOK_DIRECTORY,
    BuildError,
    Edition,
    Medium,
    load_edition,
    read_source,
    remove_entries,
    remove_links,
)

type Audience = Literal["student", "solution"]

SOURCES = sorted((NOTEBOOK_DIRECTORY / "source").glob("*.md"))  # also those that are omitted
README_PICTURE_PATH = NOTEBOOK_DIRECTORY.parent / "docs" / "paradox-1.svg"
KERNELSPEC = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
WIDGET_MIME_TYPE = "application/vnd.jupyter.widget-view+json"
BUILD_TAGS = {"student", "solution", "verify", "notebook", "site"}
TITLE_PLACEHOLDER = "{{title}}"


def make_editions(
    source: Path, medium: Medium = "notebook", edition: Edition | None = None
) -> dict[Path, NotebookNode]:
    """Return unexecuted notebooks by output path: the student copy, then any solution copy.

    Only a numbered lesson has a solution copy, and only if `edition` publishes solutions.
    """
    edition = edition or load_edition()
    filename = f"{source.stem}.ipynb"
    notebooks = {edition.directory / filename: make_notebook(source, "student", medium, edition)}
    if filename[0].isdigit() and edition.settings.publish_solutions:
        solution_path = edition.directory / "solutions" / f"solved-{filename}"
        notebooks[solution_path] = make_notebook(source, "solution", medium, edition)
    return notebooks


def build_notebook(output_path: Path, notebook: NotebookNode) -> None:
    """Execute `notebook` and write it, without widgets or kernel-specific metadata."""
    original_metadata = dict(notebook.metadata)
    output_path.parent.mkdir(exist_ok=True)
    NotebookClient(
        notebook,
        resources={"metadata": {"path": output_path.parent}},
        store_widget_state=False,
        record_timing=False,
        coalesce_streams=True,  # or the timing of the output would split a stream
        extra_arguments=["--log-level=ERROR"],
    ).execute(env=os.environ | {NARROW_FIGURES_VARIABLE: "1"})
    notebook.metadata = nbformat.from_dict(original_metadata)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [
                output for output in cell.outputs if WIDGET_MIME_TYPE not in output.get("data", {})
            ]
    # A widget's static copy contains the widget's random id, which would change on every build.
    text = re.sub(r"apteach-still-\w+", "", nbformat.writes(notebook))
    output_path.write_text(text + "\n", encoding="utf-8")
    print("built", output_path.name)


def make_notebook(
    source: Path, audience: Audience, medium: Medium, edition: Edition
) -> NotebookNode:
    notebook = deepcopy(read_source(source))
    notebook.metadata.pop("jupytext", None)
    notebook.metadata.update(kernelspec=KERNELSPEC, language_info={"name": "python"})
    excluded_tags = BUILD_TAGS - {audience, medium}
    cells = []
    for cell in notebook.cells:
        tags = set(cell.metadata.pop("tags", []))
        if other_tags := tags - BUILD_TAGS:
            cell.metadata.tags = sorted(other_tags)
        if not tags & excluded_tags:
            cells.append(cell)
    cells = _adapt_markdown_cells(cells, source.stem, medium, edition)
    for cell in cells:
        if cell.cell_type == "code":
            cell.source = _apply_line_markers(cell.source, audience)
        elif audience == "solution":
            cell.source = _rewrite_solution_links(cell.source)
    for cell, cell_id in zip(cells, _compute_cell_ids(cells), strict=True):
        cell.id = cell_id
    # The `apteach` command detects an outdated notebook by this digest, even if it was edited.
    # It includes the links to solutions, so that publishing them outdates no notebook.
    edition_digest = compute_digest("".join(cell.id for cell in cells))
    notebook.metadata.apteach = {"release": version("apteach"), "edition": edition_digest}
    if not edition.settings.publish_solutions:
        cells = [cell for cell in cells if not _links_to_solutions(cell)]
    notebook.cells = cells
    return notebook


def _links_to_solutions(cell: NotebookNode) -> bool:
    return SOLUTION_LINK_TAG in cell.metadata.get("tags", [])


def _adapt_markdown_cells(
    cells: list[NotebookNode], name: str, medium: Medium, edition: Edition
) -> list[NotebookNode]:
    """Return `cells` with the title, navigation and cross-references of `edition`."""
    is_lesson = name[0].isdigit()
    if is_lesson and not any(NAVIGATION_PATTERN.search(cell.source) for cell in cells):
        cells = [*cells, nbformat.v4.new_markdown_cell(edition.render_navigation(name))]
    markdown_cells = [cell for cell in cells if cell.cell_type == "markdown"]
    for cell in markdown_cells:
        text = edition.resolve_conditionals(cell.source)
        if is_lesson:
            text = NAVIGATION_PATTERN.sub(lambda _: edition.render_navigation(name), text)
        if name in (START_PAGE_NAME, "recap"):
            text = remove_entries(text, edition.is_omitted)
        if edition.settings.publish_solutions or not _links_to_solutions(cell):
            text = edition.mark_omitted_lessons(remove_links(text, edition.is_omitted))
        if name == START_PAGE_NAME:
            text = text.replace("{{unlisted_lessons}}", edition.render_unlisted_lessons())
        title_line = edition.render_title_line(medium)
        if cell is markdown_cells[0] and title_line and TITLE_PLACEHOLDER not in text:
            heading, _, body = text.partition("\n")
            text = f"{heading}\n\n{title_line}\n\n{body.lstrip()}"
        text = text.replace(TITLE_PLACEHOLDER, edition.render_title(medium))
        if text != cell.source:
            cell.source = text.strip()
    return [cell for cell in cells if cell.source or cell.cell_type != "markdown"]


def _compute_cell_ids(cells: Iterable[NotebookNode]) -> Iterator[str]:
    """Derive each id from the content, so that a rebuild gives a small diff."""
    occurrence_counts = Counter[str]()
    for cell in cells:
        occurrence_counts[cell.source] += 1
        yield compute_cell_id(cell.source, occurrence_counts[cell.source])


def _apply_line_markers(code: str, audience: Audience) -> str:
    """For students, drop `# working` lines and blank `# answer` values. Else drop the markers."""
    if audience == "solution":
        return re.sub(r"  # (answer|working)$", "", code, flags=re.MULTILINE)
    code = re.sub(r"^.*  # working\n", "", code, flags=re.MULTILINE)
    # A formula keeps its quotation marks, without which its symbols would be undefined names.
    code = re.sub(r'^(\w+ =) r".*"  # answer$', r'\1 r"..."', code, flags=re.MULTILINE)
    return re.sub(r"^(\s*(?:return|\w+ =)) .*  # answer$", r"\1 ...", code, flags=re.MULTILINE)


def _rewrite_solution_links(markdown: str) -> str:
    """Make links relative to solutions/, which contains only the numbered lessons."""
    markdown = re.sub(r"\]\((?=[a-z]+\.ipynb)", "](../", markdown)
    return re.sub(r"\]\((?=\d\d-[\w-]+\.ipynb)", "](solved-", markdown)


def find_rejected_answers(source: Path, solution: NotebookNode) -> list[str]:
    """Return a message for each `# answer` that its checker rejects in the executed `solution`."""
    answer_codes = {
        _apply_line_markers(cell.source, "solution")
        for cell in read_source(source).cells
        if re.search(r"  # answer$", cell.source, re.MULTILINE)
    }
    return [
        f"Lesson {source.stem}, exercise {call[1]}: the checker rejects the `# answer` in "
        f"source/{source.name}. {text}"
        for cell in solution.cells
        if cell.source in answer_codes and (call := re.search(r"(\w+)\.check\(", cell.source))
        for output in cell.outputs
        if (text := output.get("data", {}).get("text/plain", "")).startswith(
            Verdict("incorrect", ()).title
        )
    ]


def remove_omitted_notebooks(edition: Edition) -> None:
    """Remove the notebooks of an earlier build that `edition` omits, unless they were edited."""
    directory = edition.directory
    names = {START_PAGE_NAME, *list_lesson_sources(directory), *ANSWER_PAGE_NAMES}
    with suppress(FileNotFoundError):  # Its links name the lessons whose source was deleted since.
        start_page = (directory / f"{START_PAGE_NAME}.ipynb").read_text("utf-8")
        names.update(re.findall(r"\]\((\d[\w.-]*)\.ipynb\)", start_page))
    exposed_paths = []
    for name in sorted(names):
        for path in directory / f"{name}.ipynb", directory / f"solutions/solved-{name}.ipynb":
            if not (path.exists() and edition.is_omitted(path.name)):
                continue
            if _is_unedited(path):
                path.unlink()
                print("removed", path.name)
            elif path.name[0].isdigit() or edition.settings.publish_solutions:
                print(f"kept {path}: it is not in this edition, but has edits")
            else:
                exposed_paths.append(path)
    with suppress(OSError):  # absent, or not empty
        (directory / "solutions").rmdir()
    if exposed_paths:
        raise BuildError(
            "publish_solutions is false, but these files contain both solutions and edits. "
            f"Move them out of {directory}:\n" + "\n".join(map(str, exposed_paths))
        )


def _is_unedited(path: Path) -> bool:
    """Whether the build wrote `path`, and it has no typed text or saved input."""
    try:
        notebook = nbformat.read(path, as_version=4)
    except ValueError, nbformat.ValidationError:
        return False
    return (
        "apteach" in notebook.metadata
        and [cell.get("id") for cell in notebook.cells] == list(_compute_cell_ids(notebook.cells))
        and not any(cell.metadata.get(METADATA_KEY) for cell in notebook.cells)
    )


def build_edition(edition: Edition, prefixes: list[str]) -> None:
    """Build the sources whose names start with one of `prefixes`, or all if it is empty."""
    sources = [path for path in edition.sources if path.name.startswith(tuple(prefixes) or "")]
    if not sources:
        raise BuildError(f"No source file in this edition starts with {' or '.join(prefixes)}.")
    _raise_if_any(message for source in sources for message in questions.find_mismatches(source))
    notebooks_by_source = {source: make_editions(source, "notebook", edition) for source in sources}
    remove_omitted_notebooks(edition)
    jobs = [job for notebooks in notebooks_by_source.values() for job in notebooks.items()]
    # `your_ap` in the later lessons reads the built lesson 01.
    first_jobs = [job for job in jobs if job[0].stem.endswith("01-rankings")]
    with ThreadPoolExecutor(max_workers=2) as executor:
        for batch in first_jobs, [job for job in jobs if job not in first_jobs]:
            list(executor.map(lambda job: build_notebook(*job), batch))  # raises any error
    _raise_if_any(
        message
        for source, notebooks in notebooks_by_source.items()
        for solution in list(notebooks.values())[1:]
        for message in find_rejected_answers(source, solution)
    )


def _raise_if_any(messages: Iterable[str]) -> None:
    if text := "\n".join(messages):
        raise BuildError(text)


def main(prefixes: list[str]) -> None:
    try:
        build_edition(load_edition(), prefixes)
    except (BuildError, SettingsError) as error:
        sys.exit(str(error))
    if not prefixes:
        README_PICTURE_PATH.write_text(readme_picture.render_svg(), encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
