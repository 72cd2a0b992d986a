import os
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock

from tools.site.serving import serve_site


@pytest.fixture(scope="session")
def site_directory(browser, tmp_path_factory, worker_id, pytestconfig):
    """The directory that APTEACH_SITE names, or else a build that all xdist workers share."""
    if prebuilt_directory := os.environ.get("APTEACH_SITE"):
        return Path(prebuilt_directory).resolve()
    shared_directory = tmp_path_factory.getbasetemp()
    if worker_id != "master":
        shared_directory = shared_directory.parent
    output_directory = shared_directory / "site"
    with FileLock(shared_directory / "site.lock"):
        if not output_directory.exists():
            arguments = [output_directory, "--repository", "OWNER/REPO"]
            command = [sys.executable, "-m", "tools.site", *arguments]
            subprocess.run(command, check=True, cwd=pytestconfig.rootpath)
    return output_directory


@pytest.fixture(scope="session")
def base_url(site_directory):
    with serve_site(site_directory) as url:
        yield url


@pytest.fixture
def open_page(browser, site_directory):
    """Open a page of the site by its file:// URL. An uncaught JavaScript error fails the test."""
    contexts, errors = [], []

    def open_in_new_context(relative_url, **context_options):
        context = browser.new_context(**context_options)
        contexts.append(context)
        context.on("weberror", lambda event: errors.append(event.error.message))
        page = context.new_page()
        page.goto(f"{site_directory.as_uri()}/{relative_url}")
        return page

    yield open_in_new_context
    for context in contexts:
        context.close()
    assert errors == []
