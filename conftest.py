"""Settings for every test: those in tests/, the doctests and the notebooks."""

import os
import sys
from collections.abc import Iterator

import pytest

# The tests start dozens of kernels. Without cached bytecode, each compiles every library again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
# There is already a test process per core, so BLAS threads would only compete with them.
os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.hookimpl(tryfirst=True)  # before -m deselects tests
def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    for item in items:
        if "browser" in getattr(item, "fixturenames", ()):  # `server` and `site` request it too
            item.add_marker("browser")
    # Start the site build first, so that other workers run tests in the meantime.
    items.sort(key=lambda item: item.path.name != "test_site.py")


def pytest_collectstart(collector: pytest.Collector) -> None:
    """Make nbval compare only plain text, since images vary with matplotlib's version."""
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("text/html", "image/svg+xml")


@pytest.fixture(autouse=True)
def close_figures() -> Iterator[None]:
    """Close the figures that a test or doctest left open, without importing pyplot."""
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
