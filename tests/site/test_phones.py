"""The site on a phone: legible text, nothing cut off, and touch gestures."""

from pathlib import Path
from pprint import pformat
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect

from tests.support.page import (
    drag_with_touch,
    get_center,
    hold_and_drag_with_touch,
    locate_caption,
    locate_drag_handle,
)

PORTRAIT, LANDSCAPE = {"width": 390, "height": 660}, {"width": 844, "height": 390}
PHONE_OPTIONS = {"viewport": PORTRAIT, "has_touch": True, "is_mobile": True}
AUDIT_SCRIPT = Path(__file__).with_name("phone_audit.js").read_text("utf-8")
REVEAL_SCRIPT = """async () => {
    for (const details of document.querySelectorAll('details')) details.open = true;
    for (const slide of document.querySelectorAll('.slide')) slide.classList.add('present');
    const images = [...document.querySelectorAll(':is(article, #deck) img')];
    await document.fonts.load('1em Formulas');
    await Promise.all(images.map(image => image.decode()));
    return images.map(image => image.currentSrc);
}"""
WATCH_SCROLL_END_SCRIPT = """async () => {
    await new Promise(requestAnimationFrame); // for the events of an earlier scroll
    window.hasScrollEnded = false;
    onscrollend = () => hasScrollEnded = true;
}"""
# From the top of each picture to the bottom of its last control.
EXPLORER_HEIGHTS_SCRIPT = """[...document.querySelectorAll('article .apteach')].map(root =>
    root.querySelector('.apteach-controls').getBoundingClientRect().bottom
    - root.querySelector('.apteach-picture').getBoundingClientRect().top)"""


def read_local_url(url):
    with urlopen(url) as response:  # a data: URL, or a file of the built site
        return response.read().decode()


def audit_page(page):
    image_urls = page.evaluate(REVEAL_SCRIPT)
    return page.evaluate(AUDIT_SCRIPT, {url: read_local_url(url) for url in image_urls})


def scroll_to_center(locator):
    locator.evaluate("node => node.scrollIntoView({block: 'center', behavior: 'instant'})")
    return get_center(locator)


def find_explorer(page, slider_name):
    return page.locator(".live", has=page.locator(f"[name={slider_name}]")).first


def get_readout(explorer, slider_name):
    return explorer.locator(f"[name={slider_name}] + output")


def test_every_page_is_legible_and_fits_the_screen(open_page, site_directory):
    page = open_page("index.html", **PHONE_OPTIONS)
    faults_by_page, text_count = {}, 0
    for path in sorted(site_directory.rglob("*.html")):
        page.goto(path.as_uri())
        result = audit_page(page)
        faults = result["faults"] + [
            f"a picture with its controls is {height:.0f} px tall"
            for height in page.evaluate(EXPLORER_HEIGHTS_SCRIPT)
            if height > PORTRAIT["height"]
        ]
        if faults:
            faults_by_page[path.name] = faults[:12]
        text_count += result["textCount"]
    assert not faults_by_page, pformat(faults_by_page)
    assert text_count > 10_000


def test_verdict_pictures_fit_the_screen(browser, base_url):
    with browser.new_context(**PHONE_OPTIONS) as context:
        page = context.new_page()
        page.goto(f"{base_url}notebooks/09-detection.html")
        for key, source in [
            ("own_iou", "def my_iou(a, b): return 1"),
            (
                "own_match",
                "def my_match(detections, cars, limit=0.5): return [1] * len(detections)",
            ),
        ]:
            form = page.locator(f"#exercise-{key} form").first
            form.scroll_into_view_if_needed()
            form.locator(".cm-content").fill(source)
            form.get_by_role("button", name="Run and check").tap()
            expect(form.locator(".apteach-case svg")).to_be_visible(timeout=90_000)
        assert audit_page(page)["faults"] == []


def test_slide_scrolls_to_each_step(open_page):
    page = open_page("notebooks/lecture.html#12", **PHONE_OPTIONS)
    forward = page.get_by_role("button", name="Next step")
    while page.locator(".present .later").count():
        forward.tap()
    expect(page.locator(".present [data-step]").last).to_be_in_viewport(ratio=0.9)
    assert page.locator("main").evaluate("main => main.scrollTop") > 0
    forward.tap()
    expect(page.locator(".present h2")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize(
    "lesson", ["01-rankings", "04-linear-classifier", "06-paradox-2", "09-detection"]
)
def test_vertical_swipe_only_scrolls(open_page, lesson):
    page = open_page(f"notebooks/{lesson}.html", **PHONE_OPTIONS)
    explorer = page.locator(".apteach").last if "06" in lesson else page.locator(".apteach").first
    explorer.evaluate("""root => {
        window.changeCount = 0;
        const options = {subtree: true, childList: true};
        new MutationObserver(() => changeCount++).observe(root, options);
    }""")
    targets = [explorer.locator("[type=range]").first, *explorer.locator("g[role]").all()[-2:]]
    assert len(targets) == 3
    for target in targets:
        start = scroll_to_center(target)
        scroll_position = page.evaluate("scrollY")
        page.evaluate(WATCH_SCROLL_END_SCRIPT)
        drag_with_touch(page, start, *(start + step * (4 + 12j) for step in range(1, 9)))
        page.wait_for_function("hasScrollEnded")
        assert page.evaluate("scrollY") < scroll_position - 50
    assert page.evaluate("changeCount") == 0


def test_slider_follows_sideways_drag_and_tap(open_page):
    page = open_page("index.html", **PHONE_OPTIONS)
    slider, readout = page.locator("[name=night_shift]"), get_readout(page, "night_shift")
    center = scroll_to_center(slider)
    drag_with_touch(page, center)
    expect(readout).to_have_text("−20")
    drag_with_touch(page, center, center - 30, center - 150 + 60j)
    expect(readout).to_have_text("−40")
    expect(locate_caption(page)).to_contain_text("49/60")
    assert get_center(slider) == center


def test_tap_flips_the_item_above_its_rank_also_after_rotation(open_page):
    page = open_page("notebooks/00-start.html", **PHONE_OPTIONS)
    picture = page.locator(".apteach-picture > svg")
    for viewport, view_box_width, rank in [
        (PORTRAIT, 316.8, 2),
        (LANDSCAPE, 590.4, 9),
        (PORTRAIT, 316.8, 6),
    ]:
        page.set_viewport_size(viewport)
        page.wait_for_function(
            "([svg, width]) => Math.abs(svg.viewBox.baseVal.width - width) < 0.1",
            arg=[picture.element_handle(), view_box_width],
        )
        label_center = scroll_to_center(picture.get_by_text(str(rank), exact=True))
        expect(locate_drag_handle(page, f"rank {rank}, irrelevant")).to_have_count(1)
        drag_with_touch(page, label_center + 10 - 25j)  # near the item's right edge
        expect(locate_drag_handle(page, f"rank {rank}, relevant")).to_have_count(1)


def test_tap_on_lower_panel_of_stacked_picture_sets_its_values(open_page):
    page = open_page("notebooks/06-paradox-2.html", **PHONE_OPTIONS)
    explorer = find_explorer(page, "separation_2")
    x = scroll_to_center(explorer.locator("svg").get_by_text("−0.50", exact=True)).real
    y = get_center(explorer.locator("svg").get_by_text("0.2", exact=True)).imag
    drag_with_touch(page, complex(x, y))
    expect(get_readout(explorer, "shift_1")).to_have_text("−0.50")
    expect(get_readout(explorer, "separation_2")).to_have_text("0.20")


def test_box_moves_vertically_after_hold_or_sideways_start(open_page):
    page = open_page("notebooks/09-detection.html", **PHONE_OPTIONS)
    explorer = find_explorer(page, "top")
    handle = locate_drag_handle(explorer, "your box")
    start = scroll_to_center(handle)
    unit = handle.bounding_box()["height"] / 4
    hold_and_drag_with_touch(page, start, start + 1.5j * unit, start + 2j * unit)
    expect(get_readout(explorer, "top")).to_have_text("5")
    start += 2j * unit
    expect(explorer.locator(".apteach-player")).to_have_attribute("aria-busy", "false")
    assert get_center(handle) == pytest.approx(start, abs=1)  # the page has not scrolled
    drag_with_touch(page, start, start + 2 * unit, start + (2 - 3j) * unit)
    expect(get_readout(explorer, "top")).to_have_text("2")
    expect(get_readout(explorer, "left")).to_have_text("4")
