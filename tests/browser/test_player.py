"""The frames that Chromium shows, over a slow link or without a kernel."""

import re
from io import BytesIO

import psutil
import pytest
from playwright.sync_api import expect

from apteach import explorers
from tests.support.page import IMPORT_EXPLORERS, capture_pixels, locate_caption, locate_picture
from tests.support.reference import compute_reference_ap
from tools import lab


def test_keyboard_input_and_sweep_button(run_cells):
    page = run_cells(IMPORT_EXPLORERS + "explorers.threshold()", throttled=True)
    page.get_by_role("button", name="Strict").press("Enter")
    expect(locate_caption(page)).to_contain_text("At threshold 0.70")
    page.locator(".noUi-handle").first.press("ArrowLeft")
    expect(locate_caption(page)).to_contain_text("At threshold 0.69")
    readout = page.locator(".widget-readout").first
    for button, value in [("Reset", "0.55"), ("Lenient", "0.30")]:
        page.get_by_role("button", name="Sweep").click()
        expect(readout).to_have_text(re.compile("0.[89]"))
        page.get_by_role("button", name=button).click()
        page.wait_for_timeout(600)  # for any late step to arrive
        expect(readout).to_have_text(value)
        expect(locate_caption(page)).to_contain_text(f"At threshold {value}")
    page.get_by_role("button", name="Sweep").click()
    expect(locate_caption(page)).to_contain_text("At threshold 0.00")
    expect(page.get_by_role("button", name="Sweep")).to_be_visible()


def test_pasted_ranking_is_not_rewritten(run_cells):
    page = run_cells(IMPORT_EXPLORERS + "explorers.ranking()", throttled=True)
    text_input = page.locator(".apteach input[type=text]")
    for text in ["1 0 1", "0 1 0 1 1 0 1", "1", "1 " * 23 + "1", "0 1", "1 1 1 0 1"]:
        labels = list(map(int, text.split()))
        text_input.fill(text)
        expect(locate_caption(page)).to_contain_text(
            f"/ {sum(labels)} = {compute_reference_ap(labels)}"
        )
        page.wait_for_timeout(300)  # for any spurious update from the kernel
        expect(text_input).to_have_value(text)
        readouts = page.locator(".widget-readout").all_inner_texts()
        assert readouts[:2] == [str(len(labels)), str(sum(labels))]


# Performs random gestures, and records the controls and the frame at each screen refresh.
RANDOM_GESTURES_SCRIPT = """async commands => {
    const root = document.querySelector('.apteach');
    const queryAll = query => [...root.querySelectorAll(query)];
    const player = root.querySelector('.apteach-player'), samples = new Set();
    const sleep = ms => new Promise(resolve => setTimeout(resolve, ms));
    let seed = 7, waitCount = 0, isRecording = true;
    const random = () => (seed = seed * 48271 % 2147483647) / 2147483647;
    const pick = list => list[Math.floor(random() * list.length)];
    const values = () => queryAll('.apteach-controls > *').map(control => {
        const input = control.querySelector('input, select');
        if (!input) return Number(control.querySelector('.noUi-target').noUiSlider.get());
        return input.type == 'checkbox' ? input.checked : input.selectedIndex ?? input.value;
    });
    const recordSample = () => {
        const paths = queryAll('.apteach-picture g:last-child > svg path')
            .map(path => path.getAttribute('d'));
        const text = root.querySelector('.apteach-caption').textContent;
        if (player.ariaBusy == 'true') waitCount++;
        else samples.add(JSON.stringify([values(), text, paths]));
        if (isRecording) requestAnimationFrame(recordSample);
    };
    const slide = async () => {
        const slider = pick(queryAll('.noUi-target')), {range, step} = slider.noUiSlider.options;
        if (random() < 0.5) slider.dispatchEvent(new Event('pointerover', {bubbles: true}));
        let value = range.min + random() * (range.max - range.min);
        for (let iteration = 0; iteration < 4; iteration++, await sleep(15)) {
            slider.noUiSlider.set(value += step);
        }
    };
    const change = () => queryAll('.apteach-controls :is(input, select)').forEach(input => {
        if (input.type == 'checkbox') return input.click();
        if (input.type == 'text') input.value = pick(['1 0 1', '010110111110', '01', 'x']);
        else input.selectedIndex = pick([0, 1, 2]);
        input.dispatchEvent(new Event(input.type == 'text' ? 'input' : 'change', {bubbles: true}));
    });
    const waitForFrame = async () => {
        for (let poll = 0; poll < 100 && player.ariaBusy == 'true'; poll++) await sleep(20);
        await new Promise(requestAnimationFrame);
    };
    const press = () => pick(queryAll('button')).click();
    const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
    const code = () => void kernel.requestExecute({code: pick(commands), silent: true});
    recordSample();
    const moves = [slide, change, slide, press, code, slide, press];
    const needsMoreSamples = () => samples.size <= 20 || waitCount <= 20;
    for (let index = 0; index < 140 && (index < 21 || needsMoreSamples()); index++) {
        await moves[index % moves.length]();
        await sleep(pick([0, 10, 40]));
        if (index % 3) await waitForFrame(); // otherwise the next move races this one
    }
    queryAll('button').find(button => button.textContent.includes('Stop'))?.click();
    await sleep(1500);
    isRecording = false;
    return [[...samples].map(JSON.parse), waitCount, values(), player.ariaBusy];
}"""


@pytest.mark.parametrize(
    ("name", "commands"),
    [
        (
            "ranking",
            ["e.set(n=20, r=15)", "e.set(ranking='0 1', k=2)", "e.controls['n'].value = 5"],
        ),
        ("threshold", ["e.set(threshold=0.2, focus='recall')", "e.preset('Strict')", "e.reset()"]),
        ("baselines", ["e.set(n=50, r=40)", "e.set(n=3, reveal=True)"]),
    ],
)
def test_shown_frame_always_matches_control_values(run_cells, name, commands):
    spec = getattr(explorers, name)().spec
    page = run_cells(IMPORT_EXPLORERS + f"e = explorers.{name}()\ne", throttled=True)
    expect(locate_picture(page)).to_be_visible()
    samples, wait_count, final_values, is_busy = page.evaluate(RANDOM_GESTURES_SCRIPT, commands)
    assert len(samples) > 20 and wait_count > 20 and is_busy == "false"
    assert lab.evaluate_in_kernel(page, "e.values") == pytest.approx(
        spec.decode_values(final_values)
    )
    for encoded_values, text, paths in samples:
        values = spec.decode_values(encoded_values)
        frame = spec.render_frame(values)
        clipped = "".join(re.findall(r"<svg .*?</svg>", frame.content_svg))
        assert (text, paths) == (frame.caption.sentence, re.findall(r' d="(.*?)"', clipped)), values
        assert spec.apply_limits(values) == values
        if name == "ranking":
            assert spec.apply_change(values, "ranking", values["ranking"]) == values


def test_frames_are_prefetched_and_missing_frame_dims_picture(run_cells):
    page = run_cells(IMPORT_EXPLORERS + "explorers.pooling()", throttled=True)
    kernel = psutil.Process(lab.evaluate_in_kernel(page, "__import__('os').getpid()"))
    page.locator(".widget-slider", has_text="night shift").hover()
    page.wait_for_timeout(1000)
    while kernel.cpu_percent(interval=1) > 5:  # it is still prefetching
        pass
    kernel.suspend()
    try:
        lab.drag_slider(page, "night shift", 0.09)
        expect(locate_caption(page)).to_contain_text("Pooled AP 0.796")
        expect(page.locator(".apteach-picture")).to_have_css("opacity", "1")
        lab.drag_slider(page, "night size", 0)
        expect(page.locator(".apteach-picture")).to_have_css("opacity", "0.35")
    finally:
        kernel.resume()
    expect(locate_caption(page)).to_contain_text("Pooled AP 0.954")
    expect(page.locator(".apteach-picture")).to_have_css("opacity", "1")


def test_updates_by_code_are_throttled_and_last_one_wins(run_cells):
    loop = "for i in range(40): e.set(threshold=0.0101 * i)\ne.set(threshold=0.6)"
    page = run_cells(IMPORT_EXPLORERS + "e = explorers.threshold()\ne", throttled=True)
    expect(locate_picture(page)).to_be_visible()
    start_time = lab.evaluate_in_kernel(page, "__import__('time').time()")
    duration = (
        lab.evaluate_in_kernel(page, f"exec({loop!r}) or __import__('time').time()") - start_time
    )
    assert duration > 39 / 60  # or a long loop would exceed Jupyter's message rate limit
    page.wait_for_timeout(1000)
    expect(locate_caption(page)).to_contain_text("At threshold 0.60")
    assert lab.evaluate_in_kernel(page, "e.values['threshold']") == 0.6


def test_running_cell_can_update_frame(open_notebook, server):
    source = "e = explorers.pooling()\ndisplay(e)\ne.set(night_shift=-0.5)\ninput()"
    page = open_notebook(lab.write_notebook(server, IMPORT_EXPLORERS + source))
    page.evaluate("() => { jupyterapp.commands.execute('notebook:run-all-cells') }")
    expect(locate_caption(page)).to_contain_text("Pooled AP 0.796")
    page.locator(".jp-Stdin-input").press("Enter")


LAYOUT_FAULTS_SCRIPT = """root => {
    const box = root.getBoundingClientRect(), faults = [];
    const view = document.querySelector('.jp-Notebook .jp-WindowedPanel-outer').clientHeight;
    const sentence = root.querySelector('.apteach-caption p');
    const height = sentence.getBoundingClientRect().bottom - box.top;
    if (innerWidth >= 1280 && height > view) faults.push(`${height} px high`);
    for (const node of root.querySelectorAll('button, .widget-label, .widget-readout, svg text')) {
        if (!node.checkVisibility()) continue;
        const frame = (node.ownerSVGElement ?? root).getBoundingClientRect();
        const {left, right, top, bottom} = node.getBoundingClientRect();
        const outside = left < frame.left - 1 || right > frame.right + 1
            || bottom > frame.bottom + 2;
        const cut = !node.ownerSVGElement && node.scrollWidth > node.clientWidth + 1;
        const isClipped = outside || top < frame.top - 2 || cut;
        if (isClipped && /\\w/.test(node.textContent)) faults.push(`cut off: ${node.textContent}`);
    }
    for (const slider of root.querySelectorAll('.noUi-target')) {
        const {range, step} = slider.noUiSlider.options;
        if (!slider.checkVisibility()) continue;
        if (slider.offsetWidth < 1.3 * (range.max - range.min) / step) faults.push('short slider');
    }
    return faults;
}"""


def test_every_explorer_fits_viewport(run_cells):
    cells = [f"explorers.{name}()" for name in explorers.__all__]
    page = run_cells(IMPORT_EXPLORERS, *cells)
    for width in (1280, 1024):
        page.set_viewport_size({"width": width, "height": 720})
        for source in cells:
            cell = lab.show_cell(page, source)
            expect(locate_picture(cell)).to_be_visible()
            assert cell.locator(".apteach").evaluate(LAYOUT_FAULTS_SCRIPT) == [], (source, width)


@pytest.mark.parametrize("name", explorers.__all__)
def test_svg_frame_matches_matplotlib_figure(browser, name):
    explorer, buffer = getattr(explorers, name)(), BytesIO()
    explorer.preset(next(iter(explorer.presets)))
    explorer.figure().savefig(buffer, format="svg")
    page, screenshots = browser.new_page(), []
    for svg in (explorer.svg(), buffer.getvalue().decode()):
        page.set_content(f"<style>body > svg {{ width: 820px; height: auto }}</style>{svg}")
        screenshots.append(capture_pixels(page.locator("body > svg")))
    page.close()
    foreground_pixel_count = (screenshots[1].min(axis=2) < 240).sum()
    assert (
        abs(screenshots[0] - screenshots[1]).max(axis=2) > 110
    ).sum() < 0.03 * foreground_pixel_count


def test_player_works_on_exported_page(browser, tmp_path):
    (tmp_path / "page.html").write_text(explorers.baselines().page("r"), encoding="utf-8")
    page, requests = browser.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "page.html").as_uri())
    expect(locate_caption(page)).to_contain_text("20 items with 4 relevant")
    page.get_by_role("slider").fill("17")  # its stops count from 0
    expect(locate_caption(page)).to_contain_text("18 relevant scores 0.914")
    page.get_by_role("slider").press("ArrowRight")
    expect(locate_picture(page)).to_contain_text("R/N 0.950")
    assert len(requests) == 1
    page.close()


def test_rerun_closes_earlier_explorers_and_display_reopens_them(run_cells):
    comm_count_expression = "len(__import__('comm').get_comm_manager().comms)"
    page = run_cells(
        IMPORT_EXPLORERS,
        "explorers.audit()",
        "history = []",
        "history.append(explorers.simpson())\nhistory[-1]",
        "history[0]",
        "history[len(history) // 2]",
    )

    def rerun_cell(text, count=1):
        cell = lab.show_cell(page, text)
        for _ in range(count):
            lab.run_command(page, "notebook:run-cell")
        return cell

    def assert_is_interactive(cell):
        lab.drag_slider(cell, "offset", 1)
        expect(locate_caption(cell)).to_contain_text("the trend falls")

    comm_count = lab.evaluate_in_kernel(page, comm_count_expression)
    rerun_cell("audit", 4)
    assert lab.evaluate_in_kernel(page, comm_count_expression) == comm_count
    rerun_cell("append", 2)
    is_open = lab.evaluate_in_kernel(page, "[explorer.comm is not None for explorer in history]")
    assert is_open == [True, False, True]
    assert_is_interactive(lab.show_cell(page, "history[0]"))
    assert_is_interactive(rerun_cell("len(history)"))
    expect(page.locator(".apteach-notice:visible")).to_have_count(0)
