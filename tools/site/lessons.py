"""Convert a lesson's cells to a page of MyST Markdown."""

import re
from collections.abc import Iterator, Mapping
from html import escape
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from tools import build
from tools.edition import BuildError, Edition, escape_markdown
from tools.site.answer_cells import SourceCell, defines_exercise, plan_page
from tools.site.figures import render_figure
from tools.site.parts import NOTEBOOK_LINK_PLACEHOLDER, Part, get_cell_program
from tools.site.student_code import Cell

type Cells = list[NotebookNode]

# A `with plots.figure` block, and a preceding line that assigns its alt text.
_FIGURE_BLOCK_PATTERN = re.compile(
    r"^(?:(\w+) = .*\n(?=with plots\.figure\(\1\b))?with plots\.figure.*(?:\n .*)*", re.MULTILINE
)
_LEADING_COMMENT_PATTERN = re.compile(r"(?:(?:import .*|from .*)?\n)*((?:#.*\n)+)")


def read_notebooks(edition: Edition) -> dict[Path, Cells]:
    """Return the cells of each notebook's site edition, by the path of the built notebook.

    Each code cell gets `outputs` from the built notebook, and `program`: the Python source of its
    interactive part, or None if it is static.
    """
    notebooks = {}
    for source in edition.sources:
        site_editions = build.make_editions(source, "site", edition)
        for path, expected in build.make_editions(source, "notebook", edition).items():
            built = nbformat.read(path, as_version=4) if path.exists() else None
            if built is None or _get_identity(built) != _get_identity(expected):
                raise BuildError(
                    f"{path.name} is missing or stale. Run python -m tools.build first."
                )
            outputs_by_id = {cell.id: cell.get("outputs") for cell in built.cells}
            cells = site_editions[path].cells
            for cell in cells:
                if cell.cell_type == "code":
                    cell.outputs = outputs_by_id[cell.id]
                    cell.program = get_cell_program(cell.source)
            notebooks[path] = cells
    return notebooks


def add_forms(page: str, cells: Cells) -> list[Cell]:
    """Set `form_html` on each cell that a form replaces. Return what a `Session` needs."""
    code_cells = [cell for cell in cells if cell.cell_type == "code"]
    source_cells = [
        SourceCell(cell.source, cell.metadata.get("tags", []), render_outputs(cell))
        for cell in code_cells
    ]
    plan = plan_page(page, source_cells)
    for index, html in plan.html_by_index.items():
        code_cells[index].form_html = html
    return plan.cells


def _get_identity(notebook: NotebookNode) -> tuple[NotebookNode, list[str]]:
    return notebook.metadata, [cell.id for cell in notebook.cells]


def is_solution(notebook_path: Path) -> bool:
    return notebook_path.name.startswith("solved-")


def render_page(cells: Cells, parts: Mapping[str, Part], link_tag: str, *, solved: bool) -> str:
    """`link_tag` is the <a> start tag of a link to the lesson's notebook."""
    blocks = [block for cell in cells for block in _render_cell(cell, parts, solved=solved)]
    return "\n\n".join(blocks).replace(
        NOTEBOOK_LINK_PLACEHOLDER, f"{link_tag}Open the notebook</a>"
    )


def wrap_raw_html(html: str) -> str:
    """Wrap `html` in MyST's raw directive."""
    return f"````{{raw}} html\n{html}\n````"


def render_outputs(cell: NotebookNode) -> str:
    return "".join(f'<div class="output">{_render_output(output)}</div>' for output in cell.outputs)


def _render_cell(cell: NotebookNode, parts: Mapping[str, Part], *, solved: bool) -> Iterator[str]:
    """Yield the cell's Markdown blocks."""
    if cell.cell_type == "markdown":
        yield cell.source
    elif defines_exercise(cell.source) and not solved:
        # The code contains the answer, so only the question in its comment is shown.
        if comment := _LEADING_COMMENT_PATTERN.match(cell.source):
            question = " ".join(line.lstrip("# ") for line in comment[1].splitlines())
            yield f"> {escape_markdown(question, 'site')}"
        if "form_html" in cell:
            yield from _render_form(cell.form_html)
        elif cell.outputs:
            yield wrap_raw_html(render_outputs(cell))
    elif "form_html" in cell:
        yield from _render_form(cell.form_html)
    elif "from apteach import" in cell.source and not (cell.program or ".check(" in cell.source):
        code_block = _format_code_block(cell.source)
        yield f"<details><summary>The code's set-up</summary>\n\n{code_block}\n\n</details>"
    elif cell.program:
        yield wrap_raw_html(f'<div class="live">{parts[cell.program].html}</div>')
    else:
        visible_code = _FIGURE_BLOCK_PATTERN.sub("", cell.source).strip()
        if visible_code and not cell.metadata.get("jupyter", {}).get("source_hidden"):
            yield _format_code_block(visible_code)
        if cell.outputs:
            yield wrap_raw_html(render_outputs(cell))


def _render_form(html: str) -> Iterator[str]:
    if html:
        yield wrap_raw_html(f'<div class="live">{html}</div>')


def _format_code_block(code: str) -> str:
    return f"```python\n{code}\n```"


def _render_output(output: NotebookNode) -> str:
    bundle = output.get("data", {})
    if "image/svg+xml" in bundle:
        return render_figure(output)
    if "image/png" in bundle:
        alt_text = escape(bundle["text/plain"])
        return f'<img src="data:image/png;base64,{bundle["image/png"].strip()}" alt="{alt_text}">'
    if "text/html" in bundle:
        return bundle["text/html"]
    return f"<pre>{escape(output.get('text') or bundle['text/plain'])}</pre>"
