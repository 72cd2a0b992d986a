"""Drive a JupyterLab slideshow by keyboard, and assert what it displays."""

from contextlib import contextmanager
from time import monotonic, sleep

import nbformat
from playwright.sync_api import expect

from tools import lab

ACTIVE_CELL_INDEX_JS = "jupyterapp.shell.currentWidget.content.activeCellIndex"

GET_VISIBLE_CELLS_JS = """() => [...window.jupyterapp?.shell.widgets('main') ?? []].flatMap(
    ({content}) => (content?.widgets ?? []).flatMap(({node}, index) =>
        node.checkVisibility({opacityProperty: true, visibilityProperty: true}) && node.offsetHeight
            ? [index] : []))"""

# Returns the visible content of the slide, and a list of layout and rendering problems.
INSPECT_SLIDE_JS = """async ([minFontSize, minPictureWidth]) => {
    const notebook = jupyterapp.shell.currentWidget.content, problems = [];
    const isVisible = node =>
        node.checkVisibility({visibilityProperty: true}) && node.offsetHeight > 0;
    const cellIndices = (GET_VISIBLE_CELLS_JS)();
    const cells = cellIndices.map(index => notebook.widgets[index].node);
    const findVisible = selector =>
        cells.flatMap(cell => [...cell.querySelectorAll(selector)]).filter(isVisible);
    await Promise.allSettled(findVisible('img').map(image => image.decode()));
    const pictures = findVisible('img, .apteach-picture');
    await document.fonts.ready;
    const {left, right} = notebook.node.getBoundingClientRect();
    const elements = findVisible('p, li, table, pre, mjx-math, button, .widget-slider');
    for (const node of [...cells, ...pictures, ...elements]) {
        const box = node.getBoundingClientRect(), text = node.innerText.slice(0, 40);
        if (box.top < 0 || box.bottom > innerHeight || box.left < left || box.right > right)
            problems.push(`outside the viewport: ${node.tagName} ${text}`);
    }
    for (const node of findVisible('p, li, td, pre, button, .widget-label'))
        if (parseFloat(getComputedStyle(node).fontSize) < minFontSize)
            problems.push(`font too small: ${node.innerText}`);
    for (const image of pictures)
        if (image.offsetWidth < minPictureWidth) problems.push(`picture too narrow: ${image.alt}`);
    for (const node of findVisible('p'))
        if (node.innerText.includes('$')) problems.push(`not typeset: ${node.innerText}`);
    const errorSelector = '.jupyter-widgets-error-widget, [data-mime-type$=stderr], mjx-merror';
    for (const node of findVisible(`.cm-editor, .jp-Placeholder, ${errorSelector}`))
        problems.push(`code or error: ${node.innerText}`);
    return {
        problems,
        slide_number: Number(document.querySelector('.apteach-corner span')?.textContent),
        cell_indices: cellIndices,
        picture_count: pictures.length,
        explorer_count: findVisible('.apteach:has(.apteach-controls:not([inert]))').length,
    };
}""".replace("GET_VISIBLE_CELLS_JS", GET_VISIBLE_CELLS_JS)


@contextmanager
def open_deck(browser, server, deck, filename):
    """Open `deck` in a new page. On exit, assert that it sent no request to another host."""
    nbformat.write(deck.notebook, server.root_directory / filename)
    try:
        with lab.open_notebook_page(browser, server, filename) as page:
            urls = []
            page.on("request", lambda request: urls.append(request.url))
            yield page
            assert [url for url in urls if url.startswith("http") and server.url not in url] == []
    finally:
        # The slideshow's active state is a persistent setting, which would affect the next test.
        settings_url = f"{server.url}lab/api/settings/jupyterlab-slideshow:plugin"
        with browser.new_context() as context:
            assert context.request.put(
                f"{settings_url}?token={server.token}", data={"raw": "{}"}
            ).ok


def start_slideshow(page):
    with _expect_setting_saved(page):
        page.locator("[data-command='deck:toggle']").click()
    expect(page.locator(".jp-Deck .apteach-corner")).to_be_visible()


def exit_slideshow(page):
    with _expect_setting_saved(page):
        page.keyboard.press("Escape")
    expect(page.locator(".jp-Deck")).to_have_count(0)


def _expect_setting_saved(page):
    """The slideshow saves its active state, reads it back, and applies it even if it is stale."""
    return page.expect_request_finished(
        lambda request: request.method == "GET" and "slideshow:plugin" in request.url
    )


def rerun_notebook(page):
    page.keyboard.press("r")
    wait_for_rerun(page)


def wait_for_rerun(page):
    expect(page.locator(".apteach-corner button")).to_be_enabled(timeout=lab.TIMEOUT_MS)


def press_key(page, key, expected_index):
    """Press `key`, and wait until the cell at `expected_index` is active."""
    page.keyboard.press(key)
    wait_until_equal(lambda: page.evaluate(ACTIVE_CELL_INDEX_JS), expected_index)


def go_to_slide(page, deck, slide_number):
    """Type `slide_number` and Enter. Return the slide's first step and the next step."""
    first_step = deck.slides[slide_number - 1]
    page.keyboard.type(str(slide_number))
    press_key(page, "Enter", first_step)
    return first_step, deck.steps[deck.steps.index(first_step) + 1]


def expect_step(page, deck, step, *, live):
    """Wait until `step` is displayed. `live` says whether its explorers have a kernel."""
    cell_indices = deck.get_visible_cells(step)
    outputs = [output for index in cell_indices for output in deck.cells[index].get("outputs", [])]
    expect_slide_state(
        page,
        slide_number=deck.slide_types[: step + 1].count("slide"),
        cell_indices=cell_indices,
        picture_count=sum("image/svg+xml" in output.data for output in outputs),
        explorer_count=sum(map(deck.is_explorer, cell_indices)) if live else 0,
    )


def expect_slide_state(page, *, min_font_size=24, min_picture_width=1000, **expected):
    wait_until_equal(
        lambda: page.evaluate(INSPECT_SLIDE_JS, [min_font_size, min_picture_width]),
        expected | {"problems": []},
    )


def wait_until_equal(get_value, expected):
    deadline = monotonic() + lab.TIMEOUT_MS / 1000
    while (actual := get_value()) != expected:
        assert monotonic() < deadline, f"Timed out: expected {expected}, got {actual}"
        sleep(0.02)
