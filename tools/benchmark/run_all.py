"""Time Run All on each lesson, relative to a minimal notebook with ipywidgets and one plot."""

from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser

from tools import lab
from tools.benchmark.timing import measure_seconds, print_table_header, print_table_row

BASELINE_SOURCE = "import ipywidgets\nimport matplotlib.pyplot as plt\nplt.plot([0, 1])\nplt.show()"
ROUND_COUNT = 3


def run_benchmark() -> None:
    print_table_header("Run All, on a new kernel", "lesson", "times a one-plot notebook")
    with (
        TemporaryDirectory() as root_directory,
        lab.start_server(Path(root_directory)) as server,
        lab.launch_chromium() as browser,
    ):
        baseline_name = lab.write_notebook(server, BASELINE_SOURCE)
        for lesson_path in sorted(server.root_directory.glob("[0-9]*.ipynb")):
            lesson_times, baseline_times = [], []
            for _ in range(ROUND_COUNT):
                lesson_times.append(_time_run_all(browser, server, lesson_path.name))
                baseline_times.append(_time_run_all(browser, server, baseline_name))
            print_table_row(lesson_path.stem, median(lesson_times) / median(baseline_times))


def _time_run_all(browser: Browser, server: lab.Server, notebook_name: str) -> float:
    with lab.open_notebook_page(browser, server, notebook_name) as page:
        page.wait_for_timeout(1500)  # Exclude the page's initial rendering.
        return measure_seconds(lambda: lab.run_all(page))
