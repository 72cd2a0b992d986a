"""Drive a real JupyterLab in Chromium, for the browser tests and the benchmark."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from ast import literal_eval
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, TypedDict, Unpack
from urllib.parse import urlsplit
from uuid import uuid4

import nbformat
import psutil
from playwright.sync_api import Browser, Locator, Page, ViewportSize, expect, sync_playwright

from tools.proxy import Proxy, start_proxy

TIMEOUT_MS = 90_000
VIEWPORT: ViewportSize = {"width": 1280, "height": 720}
CHROMIUM_NOT_FOUND = (
    "Chromium, Chrome or Edge was not found. "
    "Install one, or set APTEACH_CHROMIUM to the path of its executable."
)
expect.set_options(timeout=30_000)


class Server(NamedTuple):
    url: str  # with a trailing slash
    token: str
    root_directory: Path
    pid: int


class ContextOptions(TypedDict, total=False):
    """Keyword arguments of Playwright's `Browser.new_context`."""

    viewport: ViewportSize
    has_touch: bool


def find_chromium() -> str | None:
    """Return the executable that APTEACH_CHROMIUM names, or else Chromium, Chrome or Edge."""
    if configured_path := os.environ.get("APTEACH_CHROMIUM"):
        return shutil.which(configured_path)
    commands = [
        "chromium-headless-shell",  # first: it has no browser UI to start for each page
        "chromium",
        "chromium-browser",
        "google-chrome",
        "microsoft-edge",
    ]
    macos_paths = [
        root / f"Applications/{name}.app/Contents/MacOS/{name}"
        for name in ("Chromium", "Google Chrome", "Microsoft Edge")
        for root in (Path("/"), Path.home())
    ]
    windows_paths = [
        Path(os.environ[variable], directory, "Application", name)
        for directory, name in [
            ("Chromium", "chrome.exe"),
            ("Google/Chrome", "chrome.exe"),
            ("Microsoft/Edge", "msedge.exe"),
        ]
        for variable in ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
        if variable in os.environ
    ]
    candidates = *commands, *map(str, macos_paths + windows_paths)
    return next(filter(None, map(shutil.which, candidates)), None)


@contextmanager
def launch_chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium())


@contextmanager
def start_server(root_directory: Path) -> Iterator[Server]:
    """Run the `apteach` command on `root_directory`, isolated from the user's Jupyter settings."""
    with TemporaryDirectory() as temp_directory:
        jupyter_directory = Path(temp_directory)
        # Servers that start concurrently would race for the default port.
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        config = {
            "ServerApp": {"open_browser": False, "port": port},
            "LabApp": {
                "open_browser": False,
                "expose_app_in_browser": True,
            },
        }
        (jupyter_directory / "jupyter_server_config.json").write_text(json.dumps(config))
        variables = "JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"
        with (jupyter_directory / "log").open("w") as log_file:
            process = subprocess.Popen(
                [Path(sys.executable).with_name("apteach"), root_directory],
                env=os.environ | dict.fromkeys(variables, temp_directory),
                stdin=subprocess.DEVNULL,
                stdout=log_file,
                stderr=log_file,
            )
        try:
            yield _wait_for_server(process, jupyter_directory, root_directory)
        finally:
            _stop_server(process)


def write_notebook(server: Server, *sources: str) -> str:
    """Write a notebook with one code cell per source to the server's root. Return its file name."""
    name = f"scratch-{uuid4().hex[:8]}.ipynb"
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, server.root_directory / name)
    return name


@contextmanager
def open_workspace(
    browser: Browser, server: Server, path: str = "", **options: Unpack[ContextOptions]
) -> Iterator[Page]:
    """Load JupyterLab at `path` of a new workspace, in a new browser context."""
    options.setdefault("viewport", VIEWPORT)
    with browser.new_context(**options) as context:
        context.set_default_timeout(TIMEOUT_MS)
        page = context.new_page()
        page.goto(f"{server.url}lab/workspaces/{uuid4().hex}{path}?token={server.token}")
        page.wait_for_function("window.jupyterapp")
        page.evaluate("async () => { await jupyterapp.restored }")
        yield page


@contextmanager
def open_notebook_page(
    browser: Browser, server: Server, name: str, **options: Unpack[ContextOptions]
) -> Iterator[Page]:
    """Open the notebook `name` in a new workspace, and wait until its kernel is idle."""
    with open_workspace(browser, server, f"/tree/{name}", **options) as page:
        wait_until_idle(page)
        yield page
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext?.shutdown()")


def close_documents(page: Page) -> None:
    """Shut down the kernel of each open document, and close it without saving."""
    page.evaluate(
        """async () => {
            for (const widget of [...jupyterapp.shell.widgets('main')]) {
                await widget.sessionContext?.shutdown();
                if (widget.context) widget.dispose();
            }
        }"""
    )


@contextmanager
def run_new_notebook(
    browser: Browser,
    server: Server,
    *sources: str,
    throttled: bool = False,
    **options: Unpack[ContextOptions],
) -> Iterator[Page]:
    """Open and run a new notebook of `sources`. `throttled` then slows the connection."""
    name = write_notebook(server, *sources)
    with (
        connect_through_proxy(server) as (proxied_server, proxy),
        open_notebook_page(browser, proxied_server, name, **options) as page,
    ):
        run_all(page)
        proxy.is_throttled = throttled
        yield page


@contextmanager
def connect_through_proxy(server: Server) -> Iterator[tuple[Server, Proxy]]:
    with start_proxy(urlsplit(server.url).port or 80) as proxy:
        yield server._replace(url=f"http://127.0.0.1:{proxy.port}/"), proxy


def evaluate_in_kernel(page: Page, expression: str) -> object:
    """Evaluate `expression` in the notebook's kernel. The result's repr must be a literal."""
    script = """async expression => {
        const {kernel} = jupyterapp.shell.currentWidget.sessionContext.session;
        const request = {code: '', silent: true, user_expressions: {expression}};
        return (await kernel.requestExecute(request).done).content.user_expressions.expression;
    }"""
    return literal_eval(page.evaluate(script, expression)["data"]["text/plain"])


def wait_until_idle(page: Page) -> None:
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus == 'idle'"
    )


def run_command(page: Page, command_id: str, **arguments: object) -> None:
    """Execute a JupyterLab command, and wait until it completes."""
    page.evaluate(
        "async ([id, args]) => { await jupyterapp.commands.execute(id, args) }",
        [command_id, arguments],
    )


def run_all(page: Page) -> None:
    run_command(page, "notebook:run-all-cells")
    wait_until_idle(page)


def show_cell(page: Page, text: str) -> Locator:
    """Select and scroll to the first code cell that contains `text`.

    JupyterLab does not render cells that are far from the viewport.
    """
    page.evaluate(
        """async text => {
            const notebook = jupyterapp.shell.currentWidget.content;
            const index = notebook.widgets.findIndex(
                cell => cell.model.type == 'code' && cell.model.sharedModel.source.includes(text));
            if (index < 0) throw Error(`No code cell contains ${text}`);
            notebook.deselectAll();
            notebook.activeCellIndex = index;
            // Cells above it change height as they are rendered, so one scroll can miss.
            const getTop = () => notebook.activeCell.node.getBoundingClientRect().top;
            for (let attempt = 0; attempt < 50; attempt++) {
                const previousTop = getTop();
                await notebook.scrollToItem(index, 'start');
                await new Promise(resolve => setTimeout(resolve, 100));
                if (getTop() == previousTop && 0 < previousTop && previousTop < innerHeight) break;
            }
        }""",
        text,
    )
    return page.locator(".jp-Cell.jp-mod-active")


def drag_slider(
    scope: Page | Locator, label: str | re.Pattern[str], fraction: float, *, release: bool = True
) -> None:
    """Drag the slider with `label` to `fraction` of its track's length."""
    slider = scope.locator(".widget-slider", has_text=label).first
    slider.locator(".noUi-handle").hover()
    track = slider.locator(".noUi-base").bounding_box()
    assert track
    mouse = slider.page.mouse
    mouse.down()
    mouse.move(track["x"] + fraction * track["width"], track["y"], steps=12)
    if release:
        mouse.up()


def _wait_for_server(
    process: subprocess.Popen[bytes], jupyter_directory: Path, root_directory: Path
) -> Server:
    deadline = time.monotonic() + TIMEOUT_MS / 1000
    while process.poll() is None and time.monotonic() < deadline:
        # The info file may be missing or incomplete, and is written before the server listens.
        with suppress(StopIteration, json.JSONDecodeError, ConnectionError):
            info = json.loads(next(jupyter_directory.glob("jpserver-*.json")).read_text())
            socket.create_connection(("127.0.0.1", info["port"])).close()
            return Server(info["url"], info["token"], root_directory, info["pid"])
        time.sleep(0.1)
    raise RuntimeError(f"JupyterLab did not start:\n{(jupyter_directory / 'log').read_text()}")


def _stop_server(process: subprocess.Popen[bytes]) -> None:
    with suppress(psutil.NoSuchProcess):
        for child in psutil.Process(process.pid).children():
            child.terminate()
    process.wait(timeout=60)
