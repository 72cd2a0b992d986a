"""The site's lecture: the audience view, the presenter view and the PDF handout."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.support.deck import LECTURE
from tests.support.page import locate_caption

LECTURE_URL = "notebooks/lecture.html"
SLIDE_TITLES = [
    LECTURE.cells[index].source.splitlines()[0].lstrip("# ") for index in LECTURE.slides
]
CURRENT_SLIDE_SELECTOR = "#deck > .present"
INSPECT_SLIDE_JS = """selector => {
    const slide = document.querySelector(selector), {bottom, right} = slide.getBoundingClientRect();
    const overflows = node =>
        node.getBoundingClientRect().bottom > Math.min(bottom, innerHeight)
        || node.getBoundingClientRect().right > right || node.scrollWidth > node.clientWidth + 1;
    const elements = [...slide.querySelectorAll('[data-step], .formula')];
    const findVisible = (scope, selector) => [...scope.querySelectorAll(selector)].filter(
        node => node.checkVisibility({visibilityProperty: true}) && node.offsetHeight);
    return {
        overflowing: elements.filter(overflows).map(node => node.innerText),
        explorer_count: findVisible(document, '.apteach').length,
        text: document.body.innerText,
        slide: slide.querySelector('footer').innerText,
        step: findVisible(slide, '[data-step]').at(-1).dataset.step,
    };
}"""


def expect_step(page, step_name):
    """`step_name` is the URL fragment: "20" for a slide, or "20.1" for its first fragment."""
    expect(page).to_have_url(re.compile(f"#{step_name}$"))
    expect(page.locator(f"{CURRENT_SLIDE_SELECTOR} footer")).to_have_text(step_name.split(".")[0])


def open_presenter(audience):
    with audience.context.expect_page() as page_info:
        audience.keyboard.press("p")
    page_info.value.wait_for_url(re.compile("presenter"))
    return page_info.value


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (1024, 768)])
def test_every_step_fits_with_at_most_one_explorer_and_no_notes(open_page, width, height):
    page = open_page(LECTURE_URL, viewport={"width": width, "height": height})
    page.evaluate("document.fonts.load('1em Formulas')")
    visited_steps = set()
    for _ in LECTURE.steps:
        state = page.evaluate(INSPECT_SLIDE_JS, CURRENT_SLIDE_SELECTOR)
        assert state["overflowing"] == []
        assert state["explorer_count"] <= 1
        assert "Notes" not in state["text"]
        visited_steps.add((state["slide"], state["step"]))
        page.keyboard.press("PageDown")
    assert len(visited_steps) == len(LECTURE.steps)
    expect_step(page, str(len(SLIDE_TITLES)))


def test_answer_step_shows_its_explorer_and_persists_after_input_and_reload(open_page):
    page = open_page(LECTURE_URL)
    page.keyboard.type("20\n")
    expect_step(page, "20")
    slide = page.locator(CURRENT_SLIDE_SELECTOR)
    picture = slide.locator(".apteach-picture:visible")
    answer = slide.locator("blockquote")
    for _ in range(2):
        expect(answer).to_be_hidden()
        expect(picture).not_to_contain_text("0.796")
        page.reload()
    page.keyboard.press("ArrowRight")
    for _ in range(2):
        expect(answer).to_contain_text("0.796", use_inner_text=True)
        expect(picture).to_contain_text("0.796")
        page.reload()
    slider = slide.locator("input:visible")
    slider.press("End")
    slider.press("ArrowLeft")
    expect(slider).to_have_attribute("aria-valuetext", "−0.01")
    expect(answer).to_be_visible()
    page.keyboard.press("PageDown")
    expect_step(page, "21")
    page.keyboard.type("99\n")
    expect_step(page, "21")
    page.keyboard.press("PageUp")
    expect(picture).to_contain_text("0.796")


def test_presenter_window_shows_notes_and_synchronizes_with_audience_window(open_page):
    audience = open_page(f"{LECTURE_URL}#19")
    presenter = open_presenter(audience)
    expect(presenter.locator("#notes")).to_contain_text("until 0:29")
    expect(presenter.locator("#clock")).to_contain_text(re.compile(r"0 min 0[1-9] s"))
    expect(presenter.locator("#coming blockquote")).to_be_visible()
    expect(audience.get_by_text("until 0:29")).to_be_hidden()
    expect(audience.locator("#desk")).to_be_hidden()

    presenter.locator(f"{CURRENT_SLIDE_SELECTOR} input:visible").fill("0")
    expect(locate_caption(audience.locator(CURRENT_SLIDE_SELECTOR)).first).to_contain_text("49/60")
    for page in (audience, presenter):
        page.reload()
        expect(locate_caption(page.locator(CURRENT_SLIDE_SELECTOR)).first).to_contain_text("49/60")
    for sender, receiver, step_name in [(presenter, audience, "19.1"), (audience, presenter, "20")]:
        sender.keyboard.press("PageDown")
        expect_step(receiver, step_name)
    expect(presenter.locator("#notes")).to_contain_text("until 0:31")

    for _ in range(9):  # faster than the windows exchange messages
        presenter.keyboard.press("PageUp")
    presenter.wait_for_timeout(500)
    step_name = presenter.evaluate("steps[steps.findIndex(step => step.name == '20') - 9].name")
    expect_step(presenter, step_name)
    expect_step(audience, step_name)


def test_presenter_window_reports_a_lost_audience_window_and_reopens_it(open_page):
    audience = open_page(f"{LECTURE_URL}#3")
    presenter = open_presenter(audience)
    notice = presenter.locator("#disconnected")
    audience.goto("about:blank")
    expect(notice).to_be_visible()
    audience.go_back()
    expect(notice).to_be_hidden()

    audience.close()
    presenter.keyboard.type("5\n")
    with presenter.expect_popup() as popup_info:
        notice.get_by_role("button").click()
    audience = popup_info.value
    expect_step(audience, "5")
    for reloaded, other, step_name in [(presenter, audience, "7"), (audience, presenter, "9")]:
        reloaded.reload()
        reloaded.keyboard.type(f"{step_name}\n")
        expect_step(other, step_name)
    expect(notice).to_be_hidden()

    presenter.keyboard.press("End")
    expect(presenter.locator("#desk")).to_contain_text(
        re.compile(r"Next\s+The end"), use_inner_text=True
    )


def test_clock_runs_on_while_any_window_of_the_lecture_is_open(open_page):
    audience = open_page(LECTURE_URL)
    context, lecture_url = audience.context, audience.url
    presenter = open_presenter(audience)
    context.clock.set_system_time(datetime.now(UTC) + timedelta(minutes=20))

    def expect_minutes(page, minutes):
        expect(page.locator("#clock time")).to_have_text(re.compile(f"^{minutes} min"))

    presenter.reload()
    expect_minutes(presenter, r"2\d")
    presenter.close()
    audience.reload()
    presenter = open_presenter(audience)
    expect_minutes(presenter, r"2\d")
    audience.close()
    audience = context.new_page()
    audience.goto(lecture_url)
    second_presenter = open_presenter(audience)
    expect_minutes(second_presenter, r"2\d")
    second_presenter.get_by_role("button", name="Start again").click()
    expect_minutes(presenter, "0")


def test_handout_has_one_page_per_slide_with_pictures_and_formulas(site_directory):
    page_texts = [page.extract_text() for page in PdfReader(site_directory / "handout.pdf").pages]
    normalized_texts = [
        re.sub(r"\s", "", text.replace("ﬁ", "fi").replace("ﬂ", "fl")) for text in page_texts
    ]
    assert len(page_texts) == len(SLIDE_TITLES)
    assert not any("Notes" in text for text in page_texts)
    for title, text in zip(SLIDE_TITLES, normalized_texts, strict=True):
        assert title.replace(" ", "") in text
    assert "AP0.722" in normalized_texts[4]  # in the picture
    assert "1318" in normalized_texts[4]  # the formula 13/18
    assert normalized_texts[19].count("0.796") == 2
    assert normalized_texts[19].count("PRcurves") == 1
