"""Convert the lecture's cells to HTML slides, which static/slides.js navigates."""

from collections.abc import Mapping

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode

from tools.site.formulas import render_mathml
from tools.site.lessons import Cells, render_outputs, wrap_raw_html
from tools.site.parts import Part

_MARKDOWN_RENDERER = (
    MarkdownIt()
    .enable("table")
    .use(
        dollarmath_plugin,
        renderer=lambda tex, options: render_mathml(tex, is_block=options["display_mode"]),
    )
)


def render_page(cells: Cells, parts: Mapping[str, Part]) -> str:
    slides: list[str] = []
    step_index = 0
    for cell in cells:
        slide_type = cell.metadata.get("slideshow", {}).get("slide_type")
        is_heading = cell.cell_type == "markdown" and cell.source.startswith(("# ", "## "))
        starts_slide = slide_type in ("slide", "subslide") or (is_heading and not slide_type)
        if starts_slide or not slides:
            slides.append("")
            step_index = 0
        if slide_type == "fragment":
            step_index += 1
        if slide_type == "notes" or cell.source.startswith("**Notes**"):
            slides[-1] += f"<aside>{_MARKDOWN_RENDERER.render(cell.source)}</aside>"
        elif slide_type != "skip":
            slides[-1] += _render_cell(cell, parts, step_index)
    deck_html = "".join(
        f'<div class="slide"><div class="stage">{slide}<footer>{number}</footer></div></div>'
        for number, slide in enumerate(slides, start=1)
    )
    return f"# Lecture slides\n\n{wrap_raw_html(f'<div id=deck>{deck_html}</div>')}"


def _render_cell(cell: NotebookNode, parts: Mapping[str, Part], step_index: int) -> str:
    if cell.cell_type == "markdown":
        css_class, html = "still", _MARKDOWN_RENDERER.render(cell.source)
    elif cell.program:
        css_class, html = "live", parts[cell.program].html
    else:
        css_class, html = "still", render_outputs(cell)
    return f'<div class="{css_class}" data-step="{step_index}">{html}</div>'
