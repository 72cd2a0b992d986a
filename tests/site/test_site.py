"""The static site as a whole: links, page size, accessibility, search and PDFs."""

import json
import re
from urllib.parse import unquote, urlsplit

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from pypdf import PdfReader

from apteach import exercises
from tests.support.page import drag_with_touch, get_center, locate_caption, locate_drag_handle
from tools import build
from tools.site import assembly, serving
from tools.site.assembly import REPOSITORY_ROOT

LESSON_URLS = [
    f"notebooks/{source.stem}.html" for source in build.SOURCES if source.stem[0].isdigit()
]
AUDITED_URLS = [
    *LESSON_URLS,
    "index.html",
    "contents.html",
    "notebooks/recap.html",
    "notebooks/lecture.html#20.1",
    "key.html",
    "notebooks/solutions/solved-08-why-tools-disagree.html",
    "docs/api.html",
]
PHONE_OPTIONS = {"viewport": {"width": 390, "height": 660}, "has_touch": True, "is_mobile": True}
MAX_PAGE_BYTES = 10**6


@pytest.fixture(scope="module")
def documents(site_directory):
    return {
        path: BeautifulSoup(path.read_bytes(), "html.parser")
        for path in site_directory.rglob("*.html")
    }


def read_pdf_text(path):
    return "\n".join(page.extract_text() for page in PdfReader(path).pages)


def test_links_resolve_and_resources_are_local(documents):
    ids_by_path = {
        path: {tag["id"] for tag in document.select("[id]")} for path, document in documents.items()
    }
    broken_links = []
    link_count = 0
    for path, document in documents.items():
        for tag in document.select("[href], [src], [action]"):
            url = urlsplit(tag.get("href") or tag.get("src") or tag.get("action") or "")
            is_external_link = url.scheme and tag.name == "a"
            if url.scheme == "data" or tag.name == "use" or is_external_link:
                continue
            link_count += 1
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            is_relative = not url.netloc and not url.path.startswith("/")
            is_valid = is_relative and target.is_file()
            if is_valid and url.fragment:
                is_valid = unquote(url.fragment) in ids_by_path[target]
            if not is_valid:
                broken_links.append((path.name, url))
    assert broken_links == []
    assert link_count > 1000


def test_pages_contain_every_formula_explorer_and_figure(site_directory, documents):
    for source in build.SOURCES:
        for path, notebook in build.make_editions(source, "site").items():
            document = documents[
                site_directory / path.relative_to(REPOSITORY_ROOT).with_suffix(".html")
            ]
            cells = [
                cell
                for cell in notebook.cells
                if cell.metadata.get("slideshow") != {"slide_type": "skip"}
            ]
            prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
            code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
            formulas = document.select("math:not(.output *, .live *)")
            first_segments = document.select("math:not(.continued, .output *, .live *)")
            assert len(first_segments) == len(re.findall(r"\$+[^$]+\$+", prose)), path
            assert not [formula for formula in formulas if "\\" in formula.text], path
            assert len(document.select(".apteach")) == code.count("explorers."), path
            assert len(document.select(".output img[alt]")) >= code.count("plots.figure("), path


@pytest.mark.parametrize("relative_url", LESSON_URLS)
def test_lesson_page_links_to_its_notebook(site_directory, documents, relative_url):
    notebook_name = relative_url.replace(".html", ".ipynb")
    notebook_path = REPOSITORY_ROOT / notebook_name
    binder_url = f"https://mybinder.org/v2/gh/OWNER/REPO/HEAD?urlpath=lab/tree/{notebook_name}"
    for note in documents[site_directory / relative_url].select(".needs-python"):
        assert note.a["href"] == binder_url
    assert (site_directory / notebook_name).read_bytes() == notebook_path.read_bytes()
    _, banner = assembly._make_notebook_links(notebook_path, repository=None)
    assert "Binder" not in banner


@pytest.mark.parametrize("relative_url", AUDITED_URLS)
def test_page_is_small_and_accessible_on_phone_under_subpath(browser, site_directory, relative_url):
    color_scheme = "dark" if AUDITED_URLS.index(relative_url) % 2 else "light"
    with (
        serving.serve_site(site_directory) as base_url,
        browser.new_context(**PHONE_OPTIONS, color_scheme=color_scheme) as context,
    ):
        page = context.new_page()
        requested_urls = []
        page.on("request", lambda request: requested_urls.append(request.url))
        page.goto(base_url + relative_url, wait_until="networkidle")
        resource_urls = [url for url in requested_urls if not url.startswith(("data:", "blob:"))]
        assert all(url.startswith(base_url) for url in resource_urls)
        paths = [
            site_directory / urlsplit(url.removeprefix(base_url)).path for url in resource_urls
        ]
        pack_paths = [path for path in paths if path.parent.name == "packs"]
        page_paths = [path for path in paths if path.parent.name not in ("packs", "python")]
        assert sum(path.stat().st_size for path in page_paths) < MAX_PAGE_BYTES
        if relative_url in LESSON_URLS[1:]:  # No explorer is in the initial viewport.
            assert pack_paths == []

        page.evaluate(
            "document.querySelectorAll('article details').forEach(details => details.open = true)"
        )
        page_width = page.evaluate("document.documentElement.scrollWidth")
        assert page_width == PHONE_OPTIONS["viewport"]["width"]
        serious_violations = [
            (violation["id"], violation["nodes"][0]["html"][:150])
            for violation in Axe().run(page).response["violations"]
            if violation["impact"] in ("serious", "critical")
        ]
        assert serious_violations == []


@pytest.mark.parametrize("options", [PHONE_OPTIONS, {"has_touch": True}], ids=["phone", "desktop"])
def test_front_page_explorer_responds_to_touch_without_scrolling(open_page, options):
    page = open_page("index.html", **options)
    expect(page.locator(".apteach-picture")).to_be_in_viewport(ratio=1)
    expect(locate_caption(page)).to_contain_text("Pooled AP 1 ")
    start = get_center(locate_drag_handle(page, "night photos"))
    drag_with_touch(page, start, start - 60, start - 190)
    expect(locate_caption(page)).to_contain_text(
        "Pooled AP 49/60 is below both groups (day 1, night 1)"
    )
    assert page.evaluate("scrollY") == 0


def test_contents_link_to_every_exercise(site_directory, documents):
    links = documents[site_directory / "contents.html"].select("[data-name]")
    assert sorted(link["data-name"] for link in links) == sorted([*exercises.ALL, "case"])


def test_search_finds_a_lesson(open_page):
    page = open_page("index.html")
    page.get_by_role("textbox", name="Search").fill("calibrate")
    page.keyboard.press("Enter")
    page.locator("#search-results").get_by_role("link", name="10 · Which metric?").first.click()
    expect(page.locator("h1")).to_contain_text("Which metric?")


def test_search_index_has_only_lessons_and_the_glossary(site_directory):
    script = (site_directory / "searchindex.js").read_text("utf-8")
    index = json.loads(script.removeprefix("Search.setIndex(")[:-1])
    postings = [*index["terms"].values(), *index["titleterms"].values()]
    page_indices = {int(number) for posting in postings for number in np.ravel(posting)}
    page_indices |= {number for titles in index["alltitles"].values() for number, _ in titles}
    page_urls = {f"{index['docnames'][number]}.html" for number in page_indices}
    assert page_urls == {*LESSON_URLS, "notebooks/glossary.html"}
    assert "1485" not in (site_directory / "notebooks/glossary.html").read_text("utf-8")


def test_search_highlights_text_and_changes_no_picture(open_page):
    page = open_page("search.html?q=rank")
    page.locator("#search-results").get_by_role("link", name="01 · Rankings").first.click()
    page.wait_for_function("CSS.highlights.size")
    matches = page.evaluate("[...CSS.highlights.get('search-match')].map(String)")
    assert {match.lower() for match in matches} == {"rank"}
    expect(page.locator(".apteach-picture").first).to_contain_text("rank")
    expect(page.locator(".highlighted")).to_have_count(0)


def test_sheet_has_six_questions_and_only_key_has_solutions(site_directory):
    sheet_text = read_pdf_text(site_directory / "sheet.pdf")
    key_text = read_pdf_text(site_directory / "key.pdf")
    for text in (sheet_text, key_text):
        assert re.findall(r"^Q(\d):", text, re.MULTILINE) == list("123456")
    assert sheet_text.count("Solution") == 0
    assert key_text.count("Solution") == 6
    assert "1485" in key_text
    assert "1485" not in sheet_text
    assert "Skip" not in sheet_text
