"""Rerunning a cell closes the explorers of its earlier runs, without breaking those in use."""

import gc
import weakref
from uuid import uuid4

import ipywidgets as widgets
import pytest
from comm import get_comm_manager

from apteach import explorers
from apteach.explorers.framework import lifetime
from apteach.jupyter import saved_work


@pytest.fixture
def start_cell(monkeypatch):
    """A function that simulates a new execute request for the cell with the given id."""

    def start(cell_id):
        request = {"msg_id": uuid4().hex, "metadata": {"cellId": cell_id}}
        monkeypatch.setattr(saved_work, "get_execute_request", lambda: request)

    monkeypatch.setattr(lifetime, "_uses", {})
    return start


def count_open_widgets():
    return len(widgets.widgets.widget._instances)


@pytest.mark.parametrize("name", ["simpson", "audit"])
@pytest.mark.parametrize("display_cell_id", [None, "first", "second"])
def test_reruns_free_earlier_explorers(start_cell, name, display_cell_id):
    references, widget_counts = [], []
    for _ in range(4):
        start_cell("first")
        explorer = getattr(explorers, name)()
        if display_cell_id == "second":
            start_cell("second")
        if display_cell_id:
            explorer._ipython_display_()
        references.append(weakref.ref(explorer))
        widget_counts.append(count_open_widgets())
    gc.collect()
    assert [reference() for reference in references] == [None, None, None, explorer]
    assert len(set(widget_counts)) == 1


def test_explorers_of_one_run_all_stay_open(start_cell):
    start_cell("first")
    created = [explorers.simpson() for _ in range(3)]
    assert all(explorer.comm for explorer in created)


def display_explorer(explorer):
    explorer._ipython_display_()


def embed_explorer(explorer):
    widgets.VBox([explorer])


@pytest.mark.parametrize("show", [display_explorer, embed_explorer])
def test_explorer_shown_by_another_cell_stays_open(start_cell, show):
    start_cell("first")
    explorer = explorers.simpson()
    start_cell("second")
    show(explorer)
    start_cell("first")
    explorers.simpson()
    assert explorer.comm is not None


@pytest.mark.parametrize("show", [display_explorer, embed_explorer])
def test_closed_explorer_works_and_reopens_when_shown(start_cell, show):
    start_cell("first")
    explorer = explorers.simpson()
    start_cell("first")
    explorers.simpson()
    assert explorer.comm is None

    start_cell("second")
    explorer.preset("Far apart")
    assert "the trend falls" in explorer.sentence
    show(explorer)
    ((_, slider_id, _),) = explorer.player.about["controls"]
    assert {slider_id, explorer.player.model_id} <= get_comm_manager().comms.keys()
