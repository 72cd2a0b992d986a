"""Generate the Markdown pages and assets, run Sphinx on them, and print the PDFs."""

import json
import os
import re
import shutil
import sys
from collections.abc import Mapping
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir, suppress
from html import escape
from os.path import normpath
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote

from sphinx.cmd.build import build_main

from apteach.cli.settings import START_PAGE_NAME
from apteach.exercises.givens import spell_number
from apteach.explorers.framework.assets import read_assets
from apteach.explorers.framework.page import SCRIPTS
from tools import lab
from tools.edition import ANSWER_PAGE_NAMES, Edition, remove_entries, remove_links
from tools.site import contents, formulas, lessons, runtime, sheet, slides
from tools.site.bundling import bundle_script, install_node_modules
from tools.site.lessons import Cells, wrap_raw_html
from tools.site.parts import Part, render_part

PACKAGE_DIRECTORY = Path(__file__).parent
REPOSITORY_ROOT = PACKAGE_DIRECTORY.parent.parent
FRONT_PAGE_PROGRAM = "explorers.day_and_night().only('night_shift')"
PDF_NAME_BY_PAGE = {"notebooks/lecture": "handout", "sheet": "sheet", "key": "key"}
ANSWER_DOC_NAMES = "teaching", "lecture", "api"  # they contain solutions, or describe the lecture
_NOTEBOOK_LINK = re.compile(r"(\]\([\w./-]+)\.ipynb(#[^)\s]+)?\)")
_TOCTREE_ENTRY = re.compile(r"^(?:.* <([\w/-]+)>|([\w/-]+))\n", re.MULTILINE)


def build_site(output_directory: Path, edition: Edition, repository: str | None) -> None:
    notebooks = lessons.read_notebooks(edition)
    install_node_modules()  # A missing Node.js is reported before minutes of work.
    parts = _render_parts(notebooks, edition)
    with TemporaryDirectory() as temp_directory:
        source_directory = Path(temp_directory, "source")
        build_directory = Path(temp_directory, "site")
        manifests = _add_runtime(build_directory, edition, notebooks)
        pages = render_pages(edition, notebooks, parts, repository)
        for path, manifest_tag in manifests.items():
            pages[path] += f"\n\n{wrap_raw_html(manifest_tag)}"
        _write_sphinx_sources(source_directory, pages)
        _write_assets(build_directory, notebooks, parts)
        options = ["-qW", "-c", str(PACKAGE_DIRECTORY), "-d", f"{temp_directory}/doctrees"]
        for name in ("project", "html_title"):  # The theme inserts these without escaping.
            options += ["-D", f"{name}={escape(edition.settings.full_title)}"]
        if build_main([*options, str(source_directory), str(build_directory)]) != 0:
            sys.exit("The Sphinx build failed with the warnings or errors above.")
        _print_pdfs(build_directory)
        remove_previous_build(output_directory)
        shutil.copytree(build_directory, output_directory, dirs_exist_ok=True)


def _add_runtime(
    build_directory: Path, edition: Edition, notebooks: Mapping[Path, Cells]
) -> dict[Path, str]:
    """Give the lessons their forms and write the runtime. Return the manifest of each such page."""
    paths = [path for path in notebooks if path.stem != "lecture" and not lessons.is_solution(path)]
    with chdir(edition.directory):  # A lesson's code may read files beside its notebook.
        cells_by_page = {path.stem: lessons.add_forms(path.stem, notebooks[path]) for path in paths}
    manifest = runtime.write_runtime(build_directory / runtime.RUNTIME_PATH, cells_by_page)
    return {
        path: runtime.render_manifest(manifest, path.stem)
        for path in paths
        if any("form_html" in cell for cell in notebooks[path])
    }


def remove_previous_build(output_directory: Path) -> None:
    """Remove the generated pages and their downloads, and keep files such as CNAME and .git."""
    for name in ("_static/packs", "_static/figures", runtime.RUNTIME_PATH):
        shutil.rmtree(output_directory / name, ignore_errors=True)
    index_path = output_directory / "searchindex.js"  # It lists every page that Sphinx wrote.
    if not index_path.exists():
        return
    index = json.loads(index_path.read_text("utf-8").removeprefix("Search.setIndex(")[:-1])
    for page_name in index["docnames"]:
        names = [f"{page_name}.html"]
        if page_name.startswith("notebooks/"):
            names.append(f"{page_name}.ipynb")
        if page_name in PDF_NAME_BY_PAGE:
            names.append(f"{PDF_NAME_BY_PAGE[page_name]}.pdf")
        for name in names:
            (output_directory / name).unlink(missing_ok=True)
    with suppress(OSError):  # absent, or not empty
        (output_directory / "notebooks/solutions").rmdir()


def _render_parts(notebooks: Mapping[Path, Cells], edition: Edition) -> dict[str, Part]:
    """Render each distinct program of an interactive cell, in parallel."""
    programs = {FRONT_PAGE_PROGRAM}
    for cells in notebooks.values():
        programs.update(cell.program for cell in cells if cell.get("program"))
    # Explorers take longest, so they start first.
    schedule = sorted(programs, key=lambda program: ("explorers" not in program, program))
    # A lesson's code may read files beside its notebook.
    with ProcessPoolExecutor(initializer=os.chdir, initargs=(edition.directory,)) as executor:
        return dict(zip(schedule, executor.map(render_part, schedule), strict=True))


def render_pages(
    edition: Edition,
    notebooks: Mapping[Path, Cells],
    parts: Mapping[str, Part],
    repository: str | None,
) -> dict[Path, str]:
    """Return the Markdown of every page, keyed by the path that it has in the repository."""
    pages = _render_manual(edition)
    for path, cells in notebooks.items():
        if path.stem == "lecture":
            pages[path] = slides.render_page(cells, parts)
        else:
            pages[path] = _render_lesson_page(path, cells, parts, repository)
        if path.stem == "recap" and (glossary := contents.extract_glossary(pages[path])):
            pages[path.with_stem("glossary")] = glossary

    questions = sheet.render_questions(notebooks, with_solutions=False)
    derivations = sheet.render_questions(notebooks, with_solutions=True)
    count_text = f"{spell_number(len(questions))} question{'' if len(questions) == 1 else 's'}"
    substitutions = {
        "title_line": edition.render_title_line("site"),
        "picture": wrap_raw_html(f'<div class="live front">{parts[FRONT_PAGE_PROGRAM].html}</div>'),
        "lesson_entries": "\n".join(_list_lesson_entries(edition)),
        "lesson_list": wrap_raw_html(contents.render_lesson_list(pages)),
        "sheet_title": count_text.capitalize(),
        "key_title": count_text,
        "questions": "\n\n".join(questions),
        "derivations": "\n\n".join(derivations),
    }
    is_included_by_template = {
        "sheet": bool(questions),
        "key": bool(derivations),
        "solutions": edition.settings.publish_solutions,
        "contents": True,
        "index": True,
    }
    for name, is_included in is_included_by_template.items():
        if is_included:
            template = (PACKAGE_DIRECTORY / "pages" / f"{name}.md").read_text("utf-8")
            page_names = [path.stem for path in pages if path.parent.name != "docs"]
            if edition.settings.publish_solutions:
                page_names.append("teaching")
            pages[REPOSITORY_ROOT / f"{name}.md"] = re.sub(
                r"{{(\w+)}}",
                lambda match: substitutions[match[1]],
                _filter_toctrees(edition.resolve_conditionals(template, *page_names), pages),
            )
    return pages


def _render_manual(edition: Edition) -> dict[Path, str]:
    """Return the manual's pages, without links to anything that `edition` omits."""
    omitted_paths = []
    if not edition.settings.publish_solutions:
        omitted_paths = [REPOSITORY_ROOT / "docs" / f"{name}.md" for name in ANSWER_DOC_NAMES]

    def render_page(path: Path) -> str:
        def is_omitted(target: str) -> bool:
            return (
                edition.is_omitted(target) or Path(normpath(path.parent / target)) in omitted_paths
            )

        markdown = path.read_text("utf-8")
        if path.name == "README.md":
            markdown = remove_entries(markdown, is_omitted)
        return edition.mark_omitted_lessons(remove_links(markdown, is_omitted))

    paths = [
        REPOSITORY_ROOT / "README.md",
        REPOSITORY_ROOT / "CHANGELOG.md",
        *REPOSITORY_ROOT.glob("docs/*.md"),
    ]
    return {path: render_page(path) for path in paths if path not in omitted_paths}


def _list_lesson_entries(edition: Edition) -> list[str]:
    """Return the toctree entries of the pages in notebooks/ that index.md does not name."""
    names = [source.stem for source in edition.sources]
    return [
        f"notebooks/{name}" for name in names if name not in (START_PAGE_NAME, *ANSWER_PAGE_NAMES)
    ]


def _filter_toctrees(markdown: str, pages: Mapping[Path, str]) -> str:
    """Drop each toctree entry whose page is not in `pages`."""
    names = {path.relative_to(REPOSITORY_ROOT).with_suffix("").as_posix() for path in pages}
    prose, marker, toctrees = markdown.partition("```{toctree}")
    return (
        prose
        + marker
        + _TOCTREE_ENTRY.sub(
            lambda match: match[0] if (match[1] or match[2]) in names else "", toctrees
        )
    )


def _render_lesson_page(
    path: Path, cells: Cells, parts: Mapping[str, Part], repository: str | None
) -> str:
    """Render a lesson, with a banner below its title that links to its notebook."""
    link_tag, banner = _make_notebook_links(path, repository)
    markdown = lessons.render_page(cells, parts, link_tag, solved=lessons.is_solution(path))
    title, _, body = markdown.partition("\n")
    if "your_ap" in body:
        banner += " Here, code that you cannot edit was run beforehand, with our functions."
    banner_block = wrap_raw_html(f"<p class=needs-python>{banner}</p>")
    return f"{title}\n\n{banner_block}\n{body}"


def _make_notebook_links(path: Path, repository: str | None) -> tuple[str, str]:
    """Return the <a> start tag for a notebook (Binder, or else download), and its banner HTML."""
    relative_path = path.relative_to(REPOSITORY_ROOT)
    download_tag = f'<a href="{path.name}" download>'
    readme_url = "../" * len(relative_path.parent.parts) + "README.html"
    instructions = (
        f'{download_tag}download it</a> and <a href="{readme_url}">install the course</a>'
    )
    if not repository:
        return download_tag, f"To run this as a notebook, {instructions}."
    urlpath = f"lab/tree/{relative_path.as_posix()}"
    binder_tag = f'<a href="https://mybinder.org/v2/gh/{repository}/HEAD?urlpath={urlpath}">'
    return binder_tag, f"{binder_tag}Run this notebook on Binder</a>, or {instructions}."


def _write_sphinx_sources(source_directory: Path, pages: Mapping[Path, str]) -> None:
    """Mirror the repository's layout, so that relative links remain valid."""
    for path, markdown in pages.items():
        output_path = source_directory / path.relative_to(REPOSITORY_ROOT).with_suffix(".md")
        output_path.parent.mkdir(parents=True, exist_ok=True)
        output_path.write_text(_NOTEBOOK_LINK.sub(_convert_notebook_link, markdown), "utf-8")
    for path in [REPOSITORY_ROOT / "LICENSE", *REPOSITORY_ROOT.glob("docs/*.svg")]:
        shutil.copy(path, source_directory / path.relative_to(REPOSITORY_ROOT))


def _convert_notebook_link(match: re.Match[str]) -> str:
    """Link to the page instead, and spell a heading's anchor as MyST does, not as JupyterLab."""
    anchor = re.sub(r"[^\w#-]", "", unquote(match[2] or "").lower())
    return f"{match[1]}.md{anchor})"


def _write_assets(
    build_directory: Path, notebooks: Mapping[Path, Cells], parts: Mapping[str, Part]
) -> None:
    """Write the script bundle, style sheet, packs, math font and downloadable notebooks."""
    static_directory = build_directory / "_static"
    (static_directory / "packs").mkdir(parents=True)
    site_scripts = (PACKAGE_DIRECTORY / "access.js").read_text("utf-8")
    assets = {
        "apteach.js": f"{{\n{read_assets(*SCRIPTS)}\n{site_scripts}}}\n{bundle_script('main.js')}",
        "presenter.js": bundle_script("presenter.js"),
        "explorer.css": read_assets("explorer.css"),
    }
    for rendered_part in parts.values():
        assets |= {f"packs/{name}.js": script for name, script in rendered_part.packs.items()}
    for name, text in assets.items():
        (static_directory / name).write_text(text, "utf-8")
    formulas.write_font(static_directory / "math.woff")
    for path in notebooks:
        output_path = build_directory / path.relative_to(REPOSITORY_ROOT)
        output_path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, output_path)


def _print_pdfs(build_directory: Path) -> None:
    with lab.launch_chromium() as browser:
        page = browser.new_page(color_scheme="light")
        for page_name, pdf_name in PDF_NAME_BY_PAGE.items():
            if not (html_path := build_directory / f"{page_name}.html").exists():
                continue
            page.goto(html_path.as_uri())
            page.emulate_media(media="print")
            page.evaluate("document.fonts.load('1em Formulas')")
            page.pdf(
                path=build_directory / f"{pdf_name}.pdf",
                prefer_css_page_size=True,
                print_background=True,
                tagged=True,
            )
