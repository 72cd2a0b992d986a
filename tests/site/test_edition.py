"""Both builds, end to end, on a copy of the repository with three lessons and a new exercise."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.support.editions import MARKUP_TITLE, configure_edition, write_own_lesson
from tools.site.assembly import REPOSITORY_ROOT
from tools.site.bundling import install_node_modules
from tools.site.runtime import CACHE_DIRECTORY
from tools.site.serving import serve_site

LESSONS = ["01-rankings", "07-real-data", "11-spam"]  # Their explorers have few frames.
FULL_TITLE = f"CS 101 · {MARKUP_TITLE}"
EARLIER_PAGES = ["key", "notebooks/lecture", "notebooks/solutions/solved-01-rankings"]
EARLIER_FILES = ["key.pdf", "handout.pdf", *(f"{name}.ipynb" for name in EARLIER_PAGES[1:])]


@pytest.fixture(scope="module")
def repository(browser, tmp_path_factory):
    root = tmp_path_factory.mktemp("edition")
    for name in ("apteach", "tools", "notebooks", "docs"):
        shutil.copytree(REPOSITORY_ROOT / name, root / name)
    for name in ("README.md", "CHANGELOG.md", "LICENSE", "package-lock.json", "uv.lock"):
        shutil.copy(REPOSITORY_ROOT / name, root)
    shutil.copy(REPOSITORY_ROOT / "package.json", root)
    CACHE_DIRECTORY.mkdir(exist_ok=True)
    for directory in (install_node_modules(), CACHE_DIRECTORY):  # Nothing is downloaded twice.
        (root / directory.name).symlink_to(directory)
    (root / "notebooks/source/10-which-metric.md").unlink(missing_ok=True)
    write_own_lesson(root / "notebooks")
    configure_edition(
        root / "notebooks",
        title=MARKUP_TITLE,
        code="CS 101",
        repository="school/course",
        lessons=LESSONS,
        publish_solutions=False,
    )
    # Stand-ins for an earlier build of the whole course, and a file that the instructor added.
    page_files = [f"{name}.html" for name in EARLIER_PAGES]
    for name in [*page_files, *EARLIER_FILES, "_static/apteach.js", "CNAME"]:
        (root / "site" / name).parent.mkdir(parents=True, exist_ok=True)
        (root / "site" / name).write_text("289/1485")
    index = json.dumps({"docnames": EARLIER_PAGES})
    (root / "site/searchindex.js").write_text(f"Search.setIndex({index})")
    environment = os.environ | {"PYTHONPATH": str(root)}
    for module in ("tools.build", "tools.site"):
        subprocess.run([sys.executable, "-m", module], cwd=root, env=environment, check=True)
    return root


def test_only_the_included_lessons_are_built(repository):
    expected = [f"{name}.ipynb" for name in ["00-start", *LESSONS]]
    for directory in (repository / "notebooks", repository / "site"):
        assert sorted(path.name for path in directory.rglob("*.ipynb")) == expected
    assert (repository / "site/CNAME").exists()


def test_site_contains_no_solutions(repository):
    (pdf_path,) = repository.glob("site/*.pdf")
    sheet_text = "".join(page.extract_text() for page in PdfReader(pdf_path).pages)
    assert "Two questions" in sheet_text and "CS 101" in sheet_text
    texts = {pdf_path: sheet_text}
    for pattern in ("**/*.html", "**/*.ipynb", "searchindex.js"):
        texts |= {path: path.read_text("utf-8") for path in (repository / "site").glob(pattern)}
    leak_pattern = r"Solution\.|solved-01|289\D{1,20}1485|[\"/]key\.(html|pdf)\""
    assert [path.name for path, text in texts.items() if re.search(leak_pattern, text)] == []


def test_pages_have_the_title_and_no_dead_link(repository):
    for path in repository.glob("site/**/*.html"):
        document = BeautifulSoup(path.read_bytes(), "html.parser")
        assert document.title.text.endswith(FULL_TITLE), path
        assert document.select_one(".sidebar-brand-text").text == FULL_TITLE
        for link in document.select("a[href]"):
            if link["href"].startswith("https://mybinder.org"):
                assert link["href"].startswith("https://mybinder.org/v2/gh/school/course/")
            elif ":" not in link["href"]:
                assert (path.parent / link["href"].partition("#")[0]).exists(), (path, link)


def test_own_exercises_are_answerable(repository, browser):
    with serve_site(repository / "site") as base_url, browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{base_url}notebooks/11-spam.html")
        expect(page.locator("article")).to_contain_text(FULL_TITLE)
        assert "4 / 10" not in page.locator("article").text_content()
        for answer, expected in [
            ("0.8", "Is that the precision?"),
            ("12346", "It is not 12346."),
            ("2/5", "It finds 4 of the 10."),
        ]:
            page.get_by_label("Your answer").fill(answer)
            page.keyboard.press("Enter")
            expect(page.get_by_role("status").first).to_contain_text(expected, timeout=90_000)
        page.locator(".cm-content").fill("answer = 'AP'")
        page.get_by_role("button", name="Run and check").click()
        expect(page.locator("form.code [role=status]")).to_contain_text("Right")
