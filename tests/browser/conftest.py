import pytest

from tools import lab


@pytest.fixture
def run_cells(server, shared_workspace, open_notebook):
    """Run a new notebook of code cells in the shared page. `throttled` applies afterwards."""
    _, proxy = shared_workspace

    def run_sources(*sources, throttled=False):
        page = open_notebook(lab.write_notebook(server, *sources))
        lab.run_all(page)
        proxy.is_throttled = throttled
        return page

    return run_sources
