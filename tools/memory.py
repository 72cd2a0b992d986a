"""Measure the memory of a student's server and kernels: `python -m tools.memory`. Needs Chromium.

Exits with 1 if the start page with one lesson, or the whole course, exceeds Binder's limits.
"""

import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import NamedTuple

import psutil
from playwright.sync_api import Browser, Page, expect

from apteach.cli.installation import get_course_directory
from tools import lab

MB = 10**6
ONE_LESSON_LIMIT = 450 * MB
COURSE_LIMIT = 2000 * MB
SAMPLE_INTERVAL_SECONDS = 0.05
# By default, JupyterLab does not render the cells outside the viewport.
DISABLE_WINDOWING_SCRIPT = """() => {
    const notebook = jupyterapp.shell.currentWidget.content;
    notebook.notebookConfig = {...notebook.notebookConfig, windowingMode: 'none'};
}"""


class MemorySample(NamedTuple):
    server_rss: int
    rss_by_kernel: dict[psutil.Process, int]

    @property
    def total_rss(self) -> int:
        """An overestimate, since RSS counts a shared library once per process."""
        return self.server_rss + sum(self.rss_by_kernel.values())


def get_rss(process: psutil.Process) -> int:
    """Return the resident set size in bytes, or 0 if the process has exited."""
    try:
        return process.memory_info().rss
    except psutil.NoSuchProcess:
        return 0


def find_kernels(server_process: psutil.Process) -> set[psutil.Process]:
    kernels = set()
    for child in server_process.children():
        with suppress(psutil.NoSuchProcess):
            if "ipykernel_launcher" in child.cmdline():
                kernels.add(child)
    return kernels


@contextmanager
def sample_memory(server_process: psutil.Process) -> Iterator[list[MemorySample]]:
    """Yield a list to which a background thread appends samples until the context exits."""
    samples: list[MemorySample] = []
    stop_event = Event()

    def collect_samples() -> None:
        while not stop_event.wait(SAMPLE_INTERVAL_SECONDS):
            rss_by_kernel = {kernel: get_rss(kernel) for kernel in find_kernels(server_process)}
            samples.append(MemorySample(get_rss(server_process), rss_by_kernel))

    with ThreadPoolExecutor(max_workers=1) as executor:
        future = executor.submit(collect_samples)
        try:
            yield samples
        finally:
            stop_event.set()
            future.result()


def drag_all_sliders(page: Page) -> int:
    """Drag each visible slider in both directions, and return the slider count."""
    sliders = page.locator(".widget-slider:visible").all()
    for slider in sliders:
        slider.locator(".noUi-handle").first.hover()
        track = slider.locator(".noUi-base").bounding_box()
        assert track
        page.mouse.down()
        for fraction in (0.1, 0.9, 0.5):
            page.mouse.move(track["x"] + fraction * track["width"], track["y"], steps=8)
        page.mouse.up()
        page.wait_for_timeout(400)  # Allow the player to prefetch frames.
        lab.wait_until_idle(page)
    return len(sliders)


def measure_peak_rss(browser: Browser, lessons: Sequence[str]) -> tuple[int, dict[str, int]]:
    """Run `lessons` on a new server and leave them open.

    Returns the peak total RSS, and the peak RSS of each lesson's kernel, in bytes.
    """
    peak_by_lesson: dict[str, int] = {}
    with (
        TemporaryDirectory() as root_directory,
        lab.start_server(Path(root_directory)) as server,
        ExitStack() as open_pages,
    ):
        server_process = psutil.Process(server.pid)
        with sample_memory(server_process) as samples:
            for lesson in lessons:
                previous_kernels = find_kernels(server_process)
                page = open_pages.enter_context(
                    lab.open_notebook_page(browser, server, f"solutions/solved-{lesson}")
                )
                page.evaluate(DISABLE_WINDOWING_SCRIPT)
                lab.run_all(page)
                expect(page.locator(".jp-OutputArea-output", has_text="Traceback")).to_have_count(0)
                slider_count = drag_all_sliders(page)
                (kernel,) = find_kernels(server_process) - previous_kernels
                kernel_peak = max(sample.rss_by_kernel.get(kernel, 0) for sample in samples)
                peak_by_lesson[lesson] = kernel_peak
                print(
                    f"  {lesson:30}{kernel_peak / MB:5.0f} MB, {slider_count} sliders", flush=True
                )
    server_peak = max(sample.server_rss for sample in samples)
    print(f"  {'server':30}{server_peak / MB:5.0f} MB")
    return max(sample.total_rss for sample in samples), peak_by_lesson


def main() -> int:
    lessons = sorted(path.name for path in get_course_directory().glob("[0-9]*.ipynb"))
    with lab.launch_chromium() as browser:
        course_peak, peak_by_lesson = measure_peak_rss(browser, lessons)
        print(f"All lessons: {course_peak / MB:.0f} MB of {COURSE_LIMIT / MB:.0f}")
        largest_lesson = max(peak_by_lesson, key=peak_by_lesson.__getitem__)
        one_lesson_peak, _ = measure_peak_rss(browser, [lessons[0], largest_lesson])
        print(
            "Start page and largest lesson: "
            f"{one_lesson_peak / MB:.0f} MB of {ONE_LESSON_LIMIT / MB:.0f}"
        )
    return 1 if one_lesson_peak > ONE_LESSON_LIMIT or course_peak > COURSE_LIMIT else 0


if __name__ == "__main__":
    sys.exit(main())
