"""A student's work on the site: kept in the browser, listed in the contents, and moved by file."""

import json
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from apteach import exercises, predictions
from tools import lab

START_URL, LESSON_URL = "notebooks/00-start.html", "notebooks/06-paradox-2.html"
STORED_DIRECTORY = Path(__file__).parents[1] / "stored"
CORRECT_LETTER, WRONG_LETTER, *_ = sorted(
    exercises.which_model.options, key=lambda letter: not exercises.which_model.check(letter)
)
STORED_NAMES_BY_PAGE = {
    "01-rankings": {"01-rankings", "ap_by_hand", "own_ap", "practice", "q1", "q2"},
    "02-worst-and-chance": {"q4"},
    "06-paradox-2": {"own_paradox_2", "predictions.winner", "which_model"},
    "10-which-metric": {"10-which-metric"},
    "recap": {"mock_exam", "recap"},
}
BLOCK_STORAGE_JS = """Object.defineProperty(window, 'localStorage', {
    configurable: true,
    get() { throw new DOMException('Access is denied', 'SecurityError'); },
})"""
FILL_STORAGE_JS = """() => {
    for (let size = 2 ** 22, index = 0; size >= 1; index++) {
        try { localStorage.setItem(index, 'x'.repeat(size)); } catch { size /= 2; }
    }
}"""


@pytest.fixture
def context(browser, base_url):
    """An empty browser profile. An uncaught JavaScript error fails the test."""
    errors = []
    with browser.new_context(base_url=base_url) as new_context:
        new_context.on("weberror", lambda event: errors.append(event.error.message))
        yield new_context
    assert errors == []


def open_tab(context, url):
    page = context.new_page()
    page.goto(url)
    return page


def locate_exercise(page, name):
    return page.locator(f'[data-exercise="{name}"]')


def locate_option(page, letter):
    text = exercises.which_model.options[letter]
    return locate_exercise(page, "which_model").locator("details[name]", has_text=text)


def choose_option(page, letter):
    locate_option(page, letter).locator("summary").click()


def expect_chosen(page, letter):
    expect(locate_option(page, letter).locator("> div")).to_be_visible()


def locate_prediction(page, index):
    return page.get_by_role("radio", name=predictions.winner.options[index])


def locate_warm_up_input(page):
    return locate_exercise(page, "warm_up").get_by_role("textbox").first


def export_entries(page, button_name="Export"):
    with page.expect_download() as download_info:
        page.get_by_role("button", name=button_name).click()
    return json.loads(Path(download_info.value.path()).read_bytes())["entries"]


def import_bytes(page, content):
    with page.expect_file_chooser() as chooser_info:
        page.get_by_role("button", name="Import").click()
    file = {"name": "work.json", "mimeType": "application/json", "buffer": content}
    chooser_info.value.set_files(file)


def import_entries(page, entries, encoding="utf-8"):
    file = {"format": "apteach-work", "version": 1, "entries": entries}
    text = json.dumps(file, indent=1, ensure_ascii=False).replace("\n", "\r\n")
    import_bytes(page, text.encode(encoding))


def expect_status(page, text):
    expect(page.locator("#work-status")).to_contain_text(text)


def expect_entry(page, name, entry):
    answer, message = entry["answer"], entry.get("verdict", {}).get("message", "")
    if name.startswith("predictions."):
        expect(page.locator(f'[name="{name}"]').nth(answer)).to_be_checked()
    elif isinstance(answer, int):
        option = locate_exercise(page, name).locator("details[name]").nth(answer)
        expect(option).to_have_attribute("open", "")
    else:
        form = page.locator(f'form[data-entry="{name}"]')
        for index, text in enumerate(answer):
            expect(form.locator("input, select, textarea").nth(index)).to_have_value(text)
        expect(form.locator("> [role=status]")).to_contain_text(message)


def test_work_survives_closing_the_browser(browser, base_url, tmp_path):
    def launch_browser():
        return browser.browser_type.launch_persistent_context(
            tmp_path, executable_path=lab.find_chromium(), base_url=base_url
        )

    with launch_browser() as context:
        page = open_tab(context, LESSON_URL)
        locate_prediction(page, 0).check()
        choose_option(page, CORRECT_LETTER)
    with launch_browser() as context:
        page = open_tab(context, LESSON_URL)
        expect(locate_prediction(page, 0)).to_be_checked()
        outcome = page.locator('[data-outcomes="predictions.winner"] > :not([hidden])')
        expect(outcome).to_contain_text(f"You said: “{predictions.winner.options[0]}”")
        expect_chosen(page, CORRECT_LETTER)


def test_tabs_follow_each_other_and_the_contents_follow_both(context):
    first, second, contents = (
        open_tab(context, url) for url in [LESSON_URL] * 2 + ["contents.html"]
    )
    link = contents.locator('[data-name="which_model"]')
    counts = contents.locator("#lesson-list li", has=link).locator(".lesson-counts")
    locate_prediction(first, 1).check()
    for sender, receiver, letter, status in [
        (second, first, WRONG_LETTER, "tried"),
        (first, second, CORRECT_LETTER, "solved"),
    ]:
        choose_option(sender, letter)
        expect_chosen(receiver, letter)
        expect(counts).to_contain_text(f"1 {status}")
    expect(locate_prediction(second, 1)).to_be_checked()

    contents.locator("#next-exercise a").click()
    expect(locate_exercise(contents, "warm_up")).to_be_in_viewport()


@pytest.mark.parametrize("uses_cache", [False, True], ids=["reloaded", "back-forward cache"])
def test_back_shows_newer_work_and_sliders_that_agree_with_pictures(browser, base_url, uses_cache):
    executable_path = shutil.which("chromium") if uses_cache else lab.find_chromium()
    if not executable_path:
        pytest.skip("Chromium's headless shell has no back/forward cache.")
    ignored_arguments = ["--disable-back-forward-cache"] if uses_cache else []
    own_browser = browser.browser_type.launch(
        executable_path=executable_path, ignore_default_args=ignored_arguments
    )
    with own_browser, own_browser.new_context(base_url=base_url) as context:
        page = open_tab(context, START_URL)
        slider, label = page.get_by_role("slider").first, page.locator(".apteach output").first
        slider_states = [(slider.input_value(), label.inner_text())]
        slider.press("ArrowLeft")
        expect(page.locator(".apteach-player")).to_have_attribute("aria-busy", "false")
        slider_states.append((slider.input_value(), label.inner_text()))
        locate_warm_up_input(page).fill("old")
        page.evaluate("window.isSameDocument = true")
        page.goto("contents.html")
        locate_warm_up_input(open_tab(context, START_URL)).fill("new")
        page.go_back(wait_until="commit")
        expect(locate_warm_up_input(page)).to_have_value("new")
        page.wait_for_function("document.readyState === 'complete'")
        assert page.evaluate("'isSameDocument' in window") == uses_cache
        assert (slider.input_value(), label.inner_text()) == slider_states[uses_cache]


def test_solution_page_neither_shows_nor_changes_the_work(context):
    locate_prediction(open_tab(context, LESSON_URL), 0).check()
    expected = context.storage_state()
    page = open_tab(context, "notebooks/solutions/solved-06-paradox-2.html")
    expect(locate_prediction(page, 0)).not_to_be_checked()
    locate_prediction(page, 1).check()
    expect(page.locator("#storage-notice")).to_be_hidden()
    assert context.storage_state() == expected


def test_editions_on_one_origin_keep_separate_work(context, site_directory, base_url):
    other_url = base_url.rstrip("/") + "-2/"

    def serve_file(route):
        relative_path = route.request.url.removeprefix(other_url).partition("?")[0]
        route.fulfill(path=site_directory / relative_path)

    context.route(f"{other_url}**", serve_file)
    locate_prediction(open_tab(context, LESSON_URL), 0).check()
    for url, expected in [(other_url, "no saved work"), (base_url, "Exported 1 answer ")]:
        page = open_tab(context, f"{url}contents.html")
        page.get_by_role("button", name="Export").click()
        expect_status(page, expected)


def test_blocked_storage_is_reported_and_the_site_works(context):
    context.add_init_script(BLOCK_STORAGE_JS)
    page = open_tab(context, LESSON_URL)
    page.set_viewport_size({"width": 390, "height": 660})
    expect(page.locator("#storage-notice")).to_contain_text("Nothing is kept")
    expect(page.locator("#storage-notice")).to_be_in_viewport()
    choose_option(page, CORRECT_LETTER)
    expect_chosen(page, CORRECT_LETTER)
    assert list(export_entries(page)) == ["which_model"]
    page.goto("contents.html")
    import_entries(page, {"a": {"answer": 0}})
    expect_status(page, "could not save")
    page.goto("search.html?q=precision")
    expect(page.locator("#search-results a").first).to_be_visible()
    page.goto("notebooks/lecture.html#3")
    expect(page.locator(".present footer")).to_have_text("3")


def test_full_storage_is_reported_and_earlier_work_remains(context):
    page = open_tab(context, LESSON_URL)
    locate_prediction(page, 1).check()
    expect(page.locator("#storage-notice")).to_be_hidden()
    page.evaluate(FILL_STORAGE_JS)
    choose_option(page, CORRECT_LETTER)
    expect(page.locator("#storage-notice")).to_contain_text("Nothing new is kept")
    assert list(export_entries(page)) == ["predictions.winner", "which_model"]


def test_import_and_reset_ask_and_download_before_they_overwrite(context):
    own_entries = {"predictions.winner": {"answer": 0}, "unknown": {"answer": ["≈ 1"]}}
    other_entries = {"predictions.winner": {"answer": 1}}
    lesson, page = open_tab(context, LESSON_URL), open_tab(context, "contents.html")
    import_entries(page, own_entries, "utf-16")
    expect_status(page, "Imported 2 answers")
    for button_name, status in [("Cancel", "Nothing was imported"), ("Keep", "Kept this browser")]:
        import_entries(page, other_entries, "utf-8-sig")
        page.get_by_role("button", name=button_name).click()
        expect_status(page, status)
    import_entries(page, other_entries)
    assert export_entries(page, "Use the file's") == own_entries
    expect(locate_prediction(lesson, 1)).to_be_checked()

    page.get_by_role("button", name="Reset…").click()
    page.keyboard.press("Enter")
    expect_status(page, "Nothing was removed")
    page.get_by_role("button", name="Reset…").click()
    assert export_entries(page, "Download a copy and reset") == own_entries | other_entries
    expect(locate_prediction(lesson, 1)).not_to_be_checked()
    assert page.evaluate("localStorage.length") == 0


def test_bad_file_is_refused_and_imported_markup_stays_text(context):
    page = open_tab(context, "contents.html")
    for content, cause in [(b"%PDF\xff", "not a file that"), (bytes(10**7 + 1), "10 MB")]:
        import_bytes(page, content)
        expect_status(page, cause)

    markup = '<img id="imported" src="data:,">'
    import_entries(page, {markup: None})
    expect_status(page, markup)
    entry = {"answer": [markup], "verdict": {"code": "incorrect", "message": markup}}
    import_entries(page, {"warm_up": entry, "which_model": entry})
    expect_status(page, "Imported 2 answers")
    page.goto(START_URL)
    expect(locate_exercise(page, "warm_up")).to_contain_text(markup)
    expect(page.locator("#imported")).to_have_count(0)
    page.goto(LESSON_URL)
    expect(page.locator("#imported, details[name][open]")).to_have_count(0)


def test_stored_sample_opens_whole(context):
    """The site of 0.5.0 wrote both files in one sitting: its localStorage, and its export."""
    stored_items = json.loads((STORED_DIRECTORY / "site-storage-0.5.0.json").read_bytes())
    exported_bytes = (STORED_DIRECTORY / "site-export-0.5.0.json").read_bytes()
    entries = json.loads(exported_bytes)["entries"]
    page = open_tab(context, "contents.html")
    import_bytes(page, exported_bytes)
    expect_status(page, f"Imported {len(entries)} answers")
    assert export_entries(page) == entries
    page.evaluate(
        "items => (localStorage.clear(), Object.assign(localStorage, items))", stored_items
    )
    page.reload()
    expect(page.locator("#next-exercise")).to_contain_text("4 solved, 3 tried")

    shown_names = []
    for stem, prefixes in STORED_NAMES_BY_PAGE.items():
        page.goto(f"notebooks/{stem}.html")
        for name in entries:
            if name.partition("/")[0] in prefixes:
                expect_entry(page, name, entries[name])
                shown_names.append(name)
    assert sorted(shown_names) == sorted(entries)
