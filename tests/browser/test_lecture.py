"""The lecture's slideshow in JupyterLab, driven by the keys of a presentation remote.

A page and a kernel take seconds to start, so the tests of a class share them.
"""

import re
from contextlib import contextmanager

import nbformat
import psutil
import pytest
from playwright.sync_api import expect

from tests.support.deck import LECTURE
from tests.support.slideshow import (
    ACTIVE_CELL_INDEX_JS,
    GET_VISIBLE_CELLS_JS,
    exit_slideshow,
    expect_slide_state,
    expect_step,
    go_to_slide,
    open_deck,
    press_key,
    rerun_notebook,
    start_slideshow,
    wait_for_rerun,
    wait_until_equal,
)
from tools import lab

EXCERPT = LECTURE.select_slides(1, 7, 20, 22)
EXCERPT_FILENAME = "excerpt.ipynb"
BUTTONS_SLIDE, SLIDER_SLIDE = 2, 3  # in EXCERPT
PANEL_JS = "jupyterapp.shell.currentWidget"

# Records the index of each cell that is visible in any animation frame.
RECORD_VISIBLE_CELLS_JS = f"""window.recordedCells = new Set();
    cancelAnimationFrame(window.recorderId);
    (function recordFrame() {{
        for (const index of ({GET_VISIBLE_CELLS_JS})()) recordedCells.add(index);
        window.recorderId = requestAnimationFrame(recordFrame);
    }})()"""

# Records the minimum number of pictures that an autosave could have written.
RECORD_PICTURE_COUNT_JS = f"""() => {{
    const {{model}} = {PANEL_JS};
    const countPictures = () => model.toJSON().cells.flatMap(cell => cell.outputs ?? [])
        .filter(output => output.data?.['image/svg+xml']).length;
    window.minPictureCount = countPictures();
    model.contentChanged.connect(() => queueMicrotask(
        () => minPictureCount = Math.min(minPictureCount, countPictures())));
    return minPictureCount;
}}"""

# Returns the words like "item7" that are fully in the viewport, unobscured, and at least 18px high.
GET_READABLE_WORDS_JS = r"""() => {
    const notebook = document.querySelector('.jp-Deck .jp-Notebook'), words = [];
    const walker = document.createTreeWalker(notebook, NodeFilter.SHOW_TEXT);
    const getTopElement = ([x, y]) =>  // a transparent toolbar covers the bottom of the screen
        document.elementsFromPoint(x, y).find(element => notebook.contains(element));
    for (let node; node = walker.nextNode();) {
        const parent = node.parentElement;
        if (parseFloat(getComputedStyle(parent).fontSize) < 18) continue;
        for (const {0: word, index} of node.data.matchAll(/item\d+/g)) {
            const range = new Range();
            range.setStart(node, index);
            range.setEnd(node, index + word.length);
            const {left, top, right, bottom} = range.getBoundingClientRect();
            const corners = [[left + 1, top + 2], [right - 1, bottom - 2]];
            if (corners.every(point => getTopElement(point) === parent)) words.push(word);
        }
    }
    return words;
}"""


def get_recorded_cells(page):
    return set(page.evaluate("[...recordedCells]"))


def locate_pictures(page):
    return page.locator(".jp-Deck :is(img, .apteach-picture):visible")


def locate_explorer(page):
    return page.locator(".jp-Deck .apteach:visible")


def get_kernel_process(page):
    return psutil.Process(lab.evaluate_in_kernel(page, "__import__('os').getpid()"))


def check_every_step(page, *, live):
    go_to_slide(page, LECTURE, 1)
    boxes = []
    for step in LECTURE.steps:
        if step > 0:
            page.keyboard.press("PageDown")
        expect_step(page, LECTURE, step, live=live)
        previous_boxes = boxes
        boxes = locate_pictures(page).evaluate_all(
            "images => images.map(image => image.getBoundingClientRect().toJSON())"
        )
        if LECTURE.slide_types[step] == "fragment" and len(previous_boxes) == len(boxes) == 1:
            assert boxes[0] == pytest.approx(previous_boxes[0], abs=0.5)  # no layout shift


def assert_keys_do_not_edit(page, selectors):
    cell_states_js = f"""{PANEL_JS}.content.widgets.map(
        ({{model}}) => [model.type, model.sharedModel.source, model.executionCount])"""
    keys = [*"nextbaddmyz123vI00", "Enter", "Shift+Enter", "Alt+Enter", "Control+Enter", "Shift+M"]
    keys += ["Backspace", "Delete", "Control+v", "Control+Shift+ArrowDown", "Control+Shift+Minus"]
    initial_states = page.evaluate(cell_states_js)
    first_step, answer_step = go_to_slide(page, EXCERPT, BUTTONS_SLIDE)
    for selector in selectors:
        page.locator(f".jp-deck-mod-visible {selector}:visible").last.dblclick()
        for key in keys:
            page.keyboard.press(key)
        expect(page.locator(".jp-deck-mod-visible h2")).to_be_visible()
        assert page.evaluate(cell_states_js) == initial_states
    press_key(page, "PageDown", answer_step)
    press_key(page, "ArrowLeft", first_step)
    press_key(page, "Space", answer_step)


@contextmanager
def insert_cells(page, *sources):
    """Insert cells before slide 2 of EXCERPT and restart the slideshow. Yield their start index.

    A source that starts with "#" or "*" is Markdown, and is left unrendered, as after typing it.
    """
    start_index = EXCERPT.slides[1]
    exit_slideshow(page)
    page.evaluate(
        f"""([startIndex, sources]) => {{
            const {{model, content}} = {PANEL_JS};
            model.sharedModel.insertCells(startIndex, sources.map(
                source => ({{source, cell_type: /^[#*]/.test(source) ? 'markdown' : 'code'}})));
            for (const cell of content.widgets.slice(startIndex, startIndex + sources.length))
                if (cell.model.type == 'markdown') cell.rendered = false;
            content.activeCellIndex = startIndex;
        }}""",
        [start_index, sources],
    )
    start_slideshow(page)
    try:
        yield start_index
    finally:
        exit_slideshow(page)
        stop_index = start_index + len(sources)
        page.evaluate(f"{PANEL_JS}.model.sharedModel.deleteCellRange({start_index}, {stop_index})")
        start_slideshow(page)


@contextmanager
def expect_pictures_preserved(page):
    picture_count = page.evaluate(RECORD_PICTURE_COUNT_JS)
    yield
    assert page.evaluate("minPictureCount") == picture_count > 0


class TestWholeLecture:
    """The tests of the saved outputs come first, since the later ones run the notebook."""

    @pytest.fixture(scope="class")
    @staticmethod
    def page(browser, server):
        with open_deck(browser, server, LECTURE, "whole.ipynb") as page:
            start_slideshow(page)
            expect(page.locator(".jp-Deck h1")).to_be_in_viewport()
            yield page

    def test_saved_slides_fit_and_navigate_in_both_directions(self, page):
        check_every_step(page, live=False)
        for step in reversed(LECTURE.steps[:-1]):
            press_key(page, "PageUp", step)

    def test_navigation_by_key_or_number_opens_slide_at_first_step(self, page):
        first_step, answer_step = go_to_slide(page, LECTURE, 2)
        press_key(page, "PageDown", answer_step)
        press_key(page, "PageDown", LECTURE.slides[2])
        go_to_slide(page, LECTURE, 2)
        press_key(page, "PageUp", 0)
        press_key(page, "PageDown", first_step)  # not the answer step, which was visited last
        page.keyboard.type("99")
        expect(page.locator(".apteach-corner")).to_contain_text("Go to 99")
        page.keyboard.press("Enter")
        expect_step(page, LECTURE, first_step, live=False)
        page.keyboard.type("28")
        press_key(page, "Enter", LECTURE.steps[-1])

    def test_escape_scrolls_to_active_cell_and_restores_key_bindings(self, page):
        first_step, answer_step = go_to_slide(page, LECTURE, 20)
        exit_slideshow(page)
        expect(page.locator("h2", has_text="Paradox 1, with whole")).to_be_in_viewport(ratio=0.5)
        assert page.evaluate(ACTIVE_CELL_INDEX_JS) == first_step

        start_slideshow(page)
        press_key(page, "PageDown", answer_step)
        exit_slideshow(page)
        expect(page.locator(".jp-Cell.jp-mod-active")).to_be_in_viewport(ratio=0.5)
        assert page.evaluate(ACTIVE_CELL_INDEX_JS) == answer_step

        # Outside the slideshow, PageDown reaches the browser, and "j" JupyterLab's shortcut.
        page.evaluate("addEventListener('keydown', event => window.lastKeyEvent = event)")
        page.keyboard.press("PageDown")
        assert page.evaluate("lastKeyEvent.key == 'PageDown' && !lastKeyEvent.defaultPrevented")
        assert page.evaluate(ACTIVE_CELL_INDEX_JS) == answer_step
        press_key(page, "j", answer_step + 1)
        start_slideshow(page)

    def test_live_slides_fit_and_navigate_while_controls_have_focus(self, page):
        rerun_notebook(page)
        check_every_step(page, live=True)
        explorer = locate_explorer(page)
        caption = explorer.locator(".apteach-caption")
        readout = explorer.locator(".widget-readout:visible")

        first_step, answer_step = go_to_slide(page, LECTURE, 20)
        initial_svg = explorer.locator("svg").first.inner_html()
        lab.drag_slider(explorer, "night shift", 0)
        expect(caption).to_contain_text("0.796 is below both groups")
        assert explorer.locator("svg").first.inner_html() != initial_svg
        expect(explorer.locator(".noUi-handle:visible")).to_be_focused()
        page.keyboard.press("ArrowRight")
        expect(readout).to_have_text(re.compile("0.54"))
        press_key(page, "PageDown", answer_step)
        expect(readout).to_have_text(re.compile("0.50"))
        press_key(page, "PageUp", first_step)
        expect(readout).to_have_text(re.compile("0.54"))

        _, answer_step = go_to_slide(page, LECTURE, 7)
        explorer.get_by_role("button", name="A slip at the top").click()
        expect(caption).to_contain_text("(1/2 + 2/3 + 3/4 + 4/5)")
        press_key(page, "PageDown", answer_step)

        # This explorer is in the question's step. Using it must not navigate back there.
        first_step, answer_step = go_to_slide(page, LECTURE, 15)
        press_key(page, "PageDown", answer_step)
        previous_caption = caption.text_content()
        lab.drag_slider(explorer, re.compile("^b"), 1)
        expect(caption).not_to_have_text(previous_caption)
        locate_pictures(page).click(position={"x": 700, "y": 300})
        explorer.get_by_role("slider", name="boundary").focus()
        page.locator(".jp-Deck h2:visible").click()
        expect_step(page, LECTURE, answer_step, live=True)
        press_key(page, "ArrowLeft", first_step)


class TestExcerpt:
    """Each test leaves the slideshow active, with the cells of EXCERPT."""

    @pytest.fixture(scope="class")
    @staticmethod
    def page(browser, server):
        with open_deck(browser, server, EXCERPT, EXCERPT_FILENAME) as page:
            page.on("dialog", lambda dialog: dialog.accept())  # the unsaved-changes prompt
            start_slideshow(page)
            yield page

    def test_keys_do_not_edit_notebook(self, page):
        assert_keys_do_not_edit(page, ["h2", "img"])
        rerun_notebook(page)
        assert_keys_do_not_edit(page, [".apteach-picture", "button:text('Perfect')"])

    def test_save_shortcut_works_from_any_focus_and_rerun_resets_explorer(self, page, server):
        def read_saved_caption():
            notebook = nbformat.read(server.root_directory / EXCERPT_FILENAME, as_version=4)
            return notebook.cells[first_step + 1].outputs[-1].data["text/plain"]

        def get_model_caption():
            outputs_js = f"{PANEL_JS}.model.cells.get({first_step + 1}).outputs.toJSON()"
            return page.evaluate(f"{outputs_js}.at(-1).data['text/plain']")

        def save_with_key(key):
            page.evaluate(
                f"""window.isSaved = false;
                {PANEL_JS}.context.saveState.connect(
                    (_, state) => isSaved = state == 'completed')"""
            )
            page.keyboard.press(key)
            page.wait_for_function("isSaved")

        rerun_notebook(page)
        first_step, _ = go_to_slide(page, EXCERPT, SLIDER_SLIDE)
        expect_step(page, EXCERPT, first_step, live=True)
        initial_caption = get_model_caption()
        for selector, key in [(".noUi-handle", "Control+s"), (".apteach-grips g", "Meta+s")]:
            control = locate_explorer(page).locator(f"{selector}:visible").last
            control.focus()
            previous_caption = get_model_caption()
            for _ in range(8):
                page.keyboard.press("ArrowLeft")
            wait_until_equal(
                lambda previous=previous_caption: get_model_caption() != previous, expected=True
            )
            save_with_key(key)
            assert read_saved_caption() != previous_caption
            expect(control).to_be_focused()

        rerun_notebook(page)
        page.locator(".jp-Deck h2:visible").click()
        save_with_key("Control+s")
        assert read_saved_caption() == initial_caption

    def test_reload_restores_step_without_showing_other_cells(self, page, server):
        nbformat.write(
            EXCERPT.notebook, server.root_directory / EXCERPT_FILENAME
        )  # with no saved widget
        page.add_init_script(RECORD_VISIBLE_CELLS_JS)
        first_step, answer_step = go_to_slide(page, EXCERPT, SLIDER_SLIDE)
        page.reload()
        expect(page.locator(".apteach-corner")).to_be_visible(timeout=lab.TIMEOUT_MS)
        expect_step(page, EXCERPT, first_step, live=False)
        assert get_recorded_cells(page) == set(EXCERPT.get_visible_cells(first_step))

        lab.wait_until_idle(page)
        page.get_by_role("button", name="Press R for live sliders").click()
        wait_for_rerun(page)
        expect_step(page, EXCERPT, first_step, live=True)
        press_key(page, "PageDown", answer_step)
        lab.run_command(page, "docmanager:save")
        page.reload()
        expect(page.locator(".apteach-corner")).to_be_visible(timeout=lab.TIMEOUT_MS)
        expect_step(page, EXCERPT, answer_step, live=True)  # the saved widget reconnects
        assert get_recorded_cells(page) == set(EXCERPT.get_visible_cells(answer_step))
        press_key(page, "PageDown", EXCERPT.slides[SLIDER_SLIDE])
        lab.wait_until_idle(page)

    def test_inserted_slides_show_all_content_and_fit(self, page):
        formula = " + ".join(rf"\frac{{{k}}}{{N - R + {k}}}" for k in range(1, 8))
        with insert_cells(
            page,
            "## A table",
            "import pandas as pd\npd.DataFrame({'AP': [0.25, 0.5]}, index=['dusk', 'dawn'])",
            "**Notes** for the lecturer alone",
            "print('printed words')",
            "## A plot",
            "import matplotlib.pyplot as plt\nplt.plot([1, 3, 2])",
            "## All controls\n\nOne line.\n\nAnother.",
            "explorers.pooling()",
            "## Text\n\n" + "Average precision rewards a hit near the top of the list. " * 25,
            "## A list\n\n" + "- One of many points\n" * 16,
            f"## A formula\n\n$${formula}$$",
        ) as start_index:

            def expect_slide(number, offsets, picture_count=0, explorer_count=0):
                expect_slide_state(
                    page,
                    min_font_size=18,
                    min_picture_width=600,
                    slide_number=number,
                    cell_indices=[start_index + offset for offset in offsets],
                    picture_count=picture_count,
                    explorer_count=explorer_count,
                )

            rerun_notebook(page)
            expect_slide(2, [0, 1, 3])
            expect(page.get_by_role("cell", name="0.25")).to_be_visible()
            expect(page.get_by_text("printed words", exact=True)).to_be_visible()
            page.keyboard.press("PageDown")
            expect_slide(3, [4, 5], picture_count=1)
            expect(page.get_by_text("Line2D")).to_be_hidden()
            page.keyboard.press("PageDown")
            expect_slide(4, [6, 7], picture_count=1, explorer_count=1)
            tracks = page.locator(".jp-Deck .noUi-base:visible").all()
            assert len(tracks) == 6
            assert min(track.bounding_box()["width"] for track in tracks) > 150
            page.keyboard.press("PageUp")
            expect_slide(3, [4, 5], picture_count=1)
            page.keyboard.press("PageDown")
            for number, offset in [(5, 8), (6, 9), (7, 10)]:
                page.keyboard.press("PageDown")
                expect_slide(number, [offset])

    def test_oversized_slide_is_paginated(self, page):
        words = [f"item{index}" for index in range(60)]
        with insert_cells(
            page,
            "## A long list\n\n" + "".join(f"- {word}\n" for word in words),
            "## Long output",
            f"print(*{words}, sep='\\n')",
            "## A wide table",
            f"import pandas as pd\npd.DataFrame([range(20)] * 3, columns={words[40:]})",
        ):
            rerun_notebook(page)
            slide_counter = page.locator(".apteach-corner span")
            for number, expected in [(2, words), (3, words), (4, words[40:])]:
                expect(slide_counter).to_have_text(re.compile(rf"{number} \(1/\d\)"))
                readable_words = set()
                while (label := slide_counter.inner_text()).startswith(f"{number} "):
                    readable_words.update(page.evaluate(GET_READABLE_WORDS_JS))
                    page.keyboard.press("PageDown")
                    expect(slide_counter).not_to_have_text(label)
                assert readable_words == set(expected)
            page.keyboard.type("2")
            for key, page_number in [("Enter", 1), ("ArrowRight", 2), ("PageUp", 1)]:
                page.keyboard.press(key)
                expect(slide_counter).to_contain_text(f"2 ({page_number}/")

    def test_rerun_continues_after_exception_and_preserves_picture(self, page):
        second_run_fails = (
            "with plots.figure('Drawn once.'):\n    1 / ('drawn' not in dir())\ndrawn = True"
        )
        with insert_cells(
            page, "## Raises", "int('x')", "## Raises the second time", second_run_fails
        ) as start_index:
            rerun_notebook(page)
            expect(page.locator(".apteach-corner output")).to_have_text("ValueError on slide 2")
            expect(page.locator(".jp-Deck [data-mime-type$=stderr]")).to_contain_text("int('x')")
            with expect_pictures_preserved(page):
                rerun_notebook(page)
            expect(page.locator(".apteach-corner output")).to_contain_text("and 1 more")
            setup_count, _, preserved_count, *later_counts = page.evaluate(
                f"[...{PANEL_JS}.model.cells].map(cell => cell.executionCount).filter(Boolean)"
            )
            assert preserved_count < setup_count < min(later_counts)
            page.keyboard.press("PageDown")
            expect_slide_state(
                page,
                slide_number=3,
                cell_indices=[start_index + 2, start_index + 3],
                picture_count=1,
                explorer_count=0,
            )
            expect(page.locator(".apteach-corner output")).to_be_empty()

    def test_rerun_restarts_killed_kernel_without_showing_other_cells(self, page):
        first_step, _ = go_to_slide(page, EXCERPT, SLIDER_SLIDE)
        page.evaluate(RECORD_VISIBLE_CELLS_JS)
        with expect_pictures_preserved(page):
            get_kernel_process(page).kill()
            rerun_notebook(page)
        expect(page.locator(".apteach-corner output")).to_be_empty()
        expect(page.locator(".jp-Dialog")).to_have_count(0)
        lab.drag_slider(locate_explorer(page), "night shift", 0)
        expect(locate_explorer(page)).to_contain_text("0.796 is below both groups")
        assert get_recorded_cells(page) == set(EXCERPT.get_visible_cells(first_step))

    def test_rerun_preserves_pictures_when_kernel_always_crashes(self, page):
        with (
            insert_cells(page, "## Dies", "import os\nos._exit(1)"),
            expect_pictures_preserved(page),
        ):
            rerun_notebook(page)
            expect(page.locator(".apteach-corner output")).to_contain_text("did not respond")

        # Run All from the menu requires exiting the slideshow, and also preserves the step.
        _, answer_step = go_to_slide(page, EXCERPT, SLIDER_SLIDE)
        press_key(page, "PageDown", answer_step)
        expect(page.get_by_role("button", name="Press R for live sliders")).to_be_visible()
        exit_slideshow(page)
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.locator(".lm-Menu [data-command='runmenu:run-all']").click()
        start_slideshow(page)
        expect_step(page, EXCERPT, answer_step, live=True)

    def test_rerun_preserves_pictures_when_offline_or_kernel_is_shut_down(self, page):
        rerun_notebook(page)
        first_step, _ = go_to_slide(page, EXCERPT, SLIDER_SLIDE)
        rerun_button = page.get_by_role("button", name="Press R for live sliders")
        expect(rerun_button).to_be_hidden()
        with expect_pictures_preserved(page):
            page.evaluate(f"window.kernelId = {PANEL_JS}.sessionContext.session.kernel.id")
            page.context.set_offline(offline=True)
            page.evaluate(
                f"void {PANEL_JS}.sessionContext.session.kernel.reconnect().catch(() => {{}})"
            )
            expect(rerun_button).to_be_visible()
            rerun_notebook(page)
            expect(page.locator(".apteach-corner output")).to_contain_text("did not respond")
            page.context.set_offline(offline=False)

            page.evaluate("jupyterapp.serviceManager.kernels.shutdown(kernelId)")
            expect(rerun_button).to_be_visible()
            rerun_notebook(page)
        expect_step(page, EXCERPT, first_step, live=True)
