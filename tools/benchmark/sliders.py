"""The latency from a gesture to its painted frame, in JupyterLab in Chromium."""

import json
import os
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory

import psutil
from playwright.sync_api import sync_playwright

from apteach import explorers
from tools import lab
from tools.benchmark.timing import print_table_header, print_table_row

type Timings = dict[str, list[float]]  # milliseconds, by the series names of moves.js

GESTURE_SCRIPT = Path(__file__).with_name("moves.js").read_text().strip().rstrip(";")
SETUP_CELL = "%matplotlib inline\nimport baseline_widgets\nfrom apteach import explorers"
DRAG_BUDGET_MS = 2 * 1000 / 60  # two screen refreshes
TIMEOUT_SECONDS = 300
# Column heading -> the series of moves.js that is compared with the label-only slider.
GESTURE_SERIES = {
    "unforeseen": "unforeseen",
    "menu": "menu",
    "checkbox": "checkbox",
    "text": "text",
    "button": "button",
    "drag handle": "grip",
}
MAIN_CONTROLS = {
    "ranking": "k",
    "baselines": "r",
    "threshold": "threshold",
    "area": "moved",
    "linear_classifier": "angle",
    "simpson": "offset",
    "day_and_night": "night_shift",
    "pooling": "night_shift",
    "two_models": "night_shift_1",
    "reversal": "shift_1",
    "conventions": "missed",
    "overlap": "left",
    "nms": "nms_threshold",
    "detection": "darkness",
    "pairs": "night_shift",
    "audit": "group",
}


def run_benchmark() -> None:
    names = os.environ.get("EXPLORERS", "").split() or list(MAIN_CONTROLS)
    with TemporaryDirectory() as directory, lab.start_server(Path(directory)) as server:
        shutil.copy(Path(__file__).with_name("baseline_widgets.py"), directory)
        for title, is_slow in [("100 ms round trip, 10 Mbit/s", True), ("No delay", False)]:
            columns = "explorer", "label only", "`interact`", "drag", *GESTURE_SERIES, "steal"
            print_table_header(f"{title}: times sooner than", *columns)
            for name in names:
                psutil.cpu_times_percent()  # starts the interval
                cells = _format_cells(_measure_explorer(server, name, is_slow=is_slow))
                # A drag has no baseline that would cancel CPU time lost to other virtual machines.
                steal_percent = getattr(psutil.cpu_times_percent(), "steal", 0)
                print_table_row(f"`{name}`", *cells, f"{steal_percent:.1f}%")


def _format_cells(timings: Timings) -> list[str]:
    def format_speedup(series: str, baseline: str) -> str:
        if series not in timings:
            return ""
        return f"{median(timings[baseline]) / median(timings[series]):.2f}"

    is_within_budget = [duration <= DRAG_BUDGET_MS for duration in timings.get("drag", ())]
    return [
        format_speedup("OURS", "LABEL"),
        format_speedup("OURS", "INTERACT"),
        f"{mean(is_within_budget):.0%}" if is_within_budget else "",
        *(format_speedup(series, "LABEL") for series in GESTURE_SERIES.values()),
    ]


def _measure_explorer(server: lab.Server, name: str, *, is_slow: bool) -> Timings:
    explorer_cell, control_name = f"explorers.{name}()", MAIN_CONTROLS[name]
    notebook = lab.write_notebook(
        server,
        SETUP_CELL,
        explorer_cell,
        "baseline_widgets.make_label_slider()",
        f"baseline_widgets.make_interactive({explorer_cell}, {control_name!r})",
    )
    control_label = getattr(explorers, name)().controls[control_name].description
    with _launch_detached_chromium() as address, lab.connect_through_proxy(server) as connection:
        proxied_server, proxy = connection
        # Playwright disconnects before the timing starts: it would be sent a copy of every frame.
        with sync_playwright() as playwright:
            page = playwright.chromium.connect_over_cdp(address).contexts[0].pages[0]
            workspace_url = f"{proxied_server.url}lab/workspaces/{Path(notebook).stem}"
            page.goto(f"{workspace_url}/tree/{notebook}?token={server.token}")
            lab.wait_until_idle(page)
            lab.run_all(page)
            proxy.is_throttled = is_slow
            page.evaluate(GESTURE_SCRIPT, control_label)
        timings = json.loads(_wait_for_text(server.root_directory / f"{notebook}.json"))
    if "error" in timings:
        raise RuntimeError(timings["error"])
    return timings


@contextmanager
def _launch_detached_chromium() -> Iterator[str]:
    """Start a browser that outlives its Playwright connection, and yield its DevTools URL."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        flags = ["--headless", "--window-size=1280,860", "--remote-debugging-port=0"]
        flags += ["--no-first-run", "--disable-background-networking", "--disable-component-update"]
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            flags.append("--no-sandbox")
        command = [lab.find_chromium() or "chromium", *flags, f"--user-data-dir={profile}"]
        with subprocess.Popen([*command, "about:blank"], stderr=subprocess.DEVNULL) as browser:
            try:
                port = _wait_for_text(Path(profile) / "DevToolsActivePort").split()[0]
                yield f"http://127.0.0.1:{port}"
            finally:
                browser.terminate()


def _wait_for_text(path: Path) -> str:
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while time.monotonic() < deadline:
        time.sleep(0.5)
        if path.exists() and (text := path.read_text()):
            return text
    raise TimeoutError(f"{path} was not written within {TIMEOUT_SECONDS} seconds.")
