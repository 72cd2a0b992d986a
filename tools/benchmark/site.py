"""Measure the built site: page size, and the latency of a slider step and of a check."""

import re
import sys
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from playwright.sync_api import Browser, BrowserContext, Page

from tools import lab
from tools.benchmark.timing import print_table_header, print_table_row
from tools.proxy import BITS_PER_SECOND, ROUND_TRIP_SECONDS, start_proxy
from tools.site import serving
from tools.site.assembly import REPOSITORY_ROOT

REFRESH_MS = 1000 / 60
READING_SECONDS = 20
BACKGROUND_URL = re.compile("/_static/(packs|python)/")
# Moves each slider to both ends and back, one step per refresh, starting 0.3 s after pointerover.
MEASURE_LATENCIES_SCRIPT = """async (explorer) => {
    const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
    const waitForRefresh = () => new Promise(requestAnimationFrame);
    const latencies = [], player = explorer.querySelector(".apteach-player");
    explorer.scrollIntoView();
    await sleep(2000);
    for (const slider of explorer.querySelectorAll("[type=range]")) {
        slider.dispatchEvent(new Event("pointerover", {bubbles: true}));
        await sleep(300);
        const initialValue = slider.valueAsNumber, values = [];
        for (let value = initialValue; value > 0; ) values.push(--value);
        for (let value = 0; value < slider.max; ) values.push(++value);
        for (let value = +slider.max; value > initialValue; ) values.push(--value);
        for (const value of values) {
            await waitForRefresh();
            const start = performance.now();
            slider.value = value;
            slider.dispatchEvent(new Event("input"));
            do await sleep(0); while (player.ariaBusy === "true");  // A timer runs after the paint.
            latencies.push(performance.now() - start);
        }
    }
    return latencies;
}"""
# Times each answer from its submission until its verdict is painted.
MEASURE_CHECKS_SCRIPT = """async (form, answers) => {
    const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
    const latencies = [];
    for (const answer of answers) {
        form.querySelector("input").value = answer;
        form.dispatchEvent(new Event("input"));
        await sleep(200 + 17 * Math.random());  // at any moment between two refreshes
        const start = performance.now();
        form.requestSubmit();
        await new Promise((resolve) => new MutationObserver(() => form.ariaBusy || resolve())
            .observe(form, {attributeFilter: ["aria-busy"]}));
        await new Promise(requestAnimationFrame);
        await sleep(0);
        latencies.push(performance.now() - start);
        if (!/Right|Not yet/.test(form.textContent)) throw Error(form.textContent);
    }
    return latencies;
}"""
# The same for a request that a kernel has nothing to compute for.
MEASURE_KERNEL_SCRIPT = """async () => {
    const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
    const {kernel} = jupyterapp.shell.currentWidget.sessionContext.session, latencies = [];
    while (latencies.length < 21) {
        await sleep(200 + 17 * Math.random());
        const start = performance.now();
        await kernel.requestExecute({code: "1"}).done;
        await new Promise(requestAnimationFrame);
        await sleep(0);
        latencies.push(performance.now() - start);
    }
    return latencies;
}"""
SAVE_DATA_SCRIPT = "Object.defineProperty(navigator, 'connection', {value: {saveData: true}})"
ANSWERS = ["0.31", "(1/9 + 2/10 + 3/11)/3", "3/11", "0.19", "1/9 + 2/10 + 3/11", "0.4567", "0"]


def run_benchmark(site_directory: Path = REPOSITORY_ROOT / "site") -> None:
    if not site_directory.exists():
        sys.exit(f"{site_directory} does not exist. Build the site first: python -m tools.site")
    with lab.launch_chromium() as browser, serving.serve_site(site_directory) as base_url:
        _print_page_table(browser, site_directory, base_url)
        _print_delay_table(browser, base_url)
        _print_check_table(browser, base_url)


def _print_page_table(browser: Browser, site_directory: Path, base_url: str) -> None:
    print_table_header(
        "The site",
        "lesson",
        "kB before it is readable",
        "median step, in refreshes",
        "within one, from disk",
        "within one, slow link",
    )
    url_parts = urlsplit(base_url)
    with start_proxy(url_parts.port or 80) as proxy:
        proxy.is_throttled = True
        proxied_url = url_parts._replace(netloc=f"127.0.0.1:{proxy.port}").geturl()
        for path in sorted(site_directory.glob("notebooks/[0-9]*.html")):
            disk_latencies, _ = _measure_page(browser, path.as_uri())
            throttled_latencies, byte_count = _measure_page(
                browser, f"{proxied_url}notebooks/{path.name}"
            )
            latency_cells = ["", "", ""]  # for a lesson without sliders
            if disk_latencies:
                latency_cells = [
                    f"{median(disk_latencies) / REFRESH_MS:.2f}",
                    _format_percent_within_refresh(disk_latencies),
                    _format_percent_within_refresh(throttled_latencies),
                ]
            print_table_row(path.stem, byte_count // 1000, *latency_cells)


def _print_delay_table(browser: Browser, base_url: str) -> None:
    """Compare a first visit to one on which the runtime is not downloaded."""
    columns = "runtime", "ms until readable", "steps within one refresh", "99th percentile, ms"
    print_table_header("Sliders while the runtime downloads, slow link", *columns)
    for label, script in [("downloading", ""), ("not requested", SAVE_DATA_SCRIPT)]:
        with browser.new_context() as context:
            context.add_init_script(script)
            page = _open_on_slow_link(context, f"{base_url}notebooks/04-linear-classifier.html")
            readable_ms = page.evaluate("performance.getEntriesByType('navigation')[0].domComplete")
            latencies = page.locator(".apteach").first.evaluate(MEASURE_LATENCIES_SCRIPT)
            percent = _format_percent_within_refresh(latencies)
            print_table_row(label, round(readable_ms), percent, quantiles(latencies, n=100)[-1])


def _print_check_table(browser: Browser, base_url: str) -> None:
    kernel_ms = _measure_kernel_round_trip(browser)
    title = f"A number check, slow link (a kernel round trip takes {kernel_ms:.0f} ms)"
    columns = "first check, ms", "times sooner", "later checks, ms", "times sooner"
    print_table_header(title, "visit", "seconds of reading", *columns)
    for seconds in (READING_SECONDS, 0):
        with browser.new_context() as context:
            for visit in ("first", "returning"):
                with _open_on_slow_link(context, f"{base_url}notebooks/01-rankings.html") as page:
                    form = page.locator("#exercise-q2 form").first
                    form.scroll_into_view_if_needed()
                    page.wait_for_timeout(1000 * seconds)
                    first_ms, *latencies = form.evaluate(MEASURE_CHECKS_SCRIPT, 3 * ANSWERS)
                later_ms = median(latencies)
                cells = first_ms, kernel_ms / first_ms, later_ms, kernel_ms / later_ms
                print_table_row(visit, seconds, *cells)


def _open_on_slow_link(context: BrowserContext, url: str) -> Page:
    """Unlike the proxy, which limits each connection, Chromium shares the rate among them."""
    page = context.new_page()
    devtools = context.new_cdp_session(page)
    devtools.send("Network.enable")
    conditions = {"offline": False, "latency": 1000 * ROUND_TRIP_SECONDS}
    conditions |= dict.fromkeys(["downloadThroughput", "uploadThroughput"], BITS_PER_SECOND / 8)
    devtools.send("Network.emulateNetworkConditions", conditions)
    page.goto(url)
    return page


def _measure_kernel_round_trip(browser: Browser) -> float:
    with (
        TemporaryDirectory() as directory,
        lab.start_server(Path(directory)) as server,
        lab.connect_through_proxy(server) as (proxied_server, proxy),
        lab.open_workspace(browser, proxied_server) as page,
    ):
        lab.run_command(page, "docmanager:open", path=lab.write_notebook(server, "1"))
        lab.wait_until_idle(page)
        proxy.is_throttled = True
        return median(page.evaluate(MEASURE_KERNEL_SCRIPT))


def _format_percent_within_refresh(latencies: list[float]) -> str:
    return f"{sum(latency <= REFRESH_MS for latency in latencies) / len(latencies):.0%}"


def _measure_page(browser: Browser, url: str) -> tuple[list[float], int]:
    """Return each slider step's latency in ms, and the bytes loaded apart from BACKGROUND_URL."""
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(url, wait_until="networkidle")
        resources = page.evaluate(
            "performance.getEntries().map(entry => [entry.name, entry.decodedBodySize ?? 0])"
        )
        byte_count = sum(size for name, size in resources if not BACKGROUND_URL.search(name))
        latencies = []
        for explorer in page.locator(".apteach").all():
            latencies += explorer.evaluate(MEASURE_LATENCIES_SCRIPT)
        return latencies, byte_count
