"""Fixtures for Chromium and JupyterLab, which several test directories use."""

import pytest

from tools import lab


@pytest.fixture(scope="session")
def browser():
    if not lab.find_chromium():
        pytest.fail(lab.CHROMIUM_NOT_FOUND, pytrace=False)
    with lab.launch_chromium() as chromium:
        yield chromium


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    with lab.start_server(tmp_path_factory.mktemp("course")) as running_server:
        yield running_server


@pytest.fixture(scope="session")
def shared_workspace(browser, server):
    """One page and its proxy per test process: loading JupyterLab takes longer than most tests."""
    with (
        lab.connect_through_proxy(server) as (proxied_server, proxy),
        lab.open_workspace(browser, proxied_server) as page,
    ):
        yield page, proxy


@pytest.fixture
def open_notebook(shared_workspace):
    """Open a notebook as the shared page's only document. See also lab.open_notebook_page."""
    page, proxy = shared_workspace

    def open_by_name(name):
        lab.close_documents(page)
        lab.run_command(page, "docmanager:open", path=name)
        lab.wait_until_idle(page)
        return page

    yield open_by_name
    proxy.is_throttled = False
    page.mouse.up()  # A failed test may leave the button down, or a dialog open.
    page.keyboard.press("Escape")
    lab.close_documents(page)
    page.set_viewport_size(lab.VIEWPORT)
