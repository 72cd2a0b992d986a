"""Bound the memory that rerunning a cell uses. ipywidgets references a widget until it is closed.

An explorer stays open while the latest run of some cell has created or shown it. After that it is
closed, so Python frees it unless a variable refers to it. A closed explorer keeps its values and
its methods work. Showing it opens it again.
"""

from collections.abc import Iterator

import ipywidgets as widgets
from IPython import get_ipython

from apteach.jupyter.saved_work import get_cell_run

# For each open explorer, the cells that use it: cell id -> id of the request that ran the cell.
_uses: dict[widgets.Widget, dict[str, str | None]] = {}


def record_use(explorer: widgets.Widget) -> None:
    """Keep `explorer` open until the running cell, if there is one, has run again."""
    run = get_cell_run()
    if run.cell_id:
        _uses.setdefault(explorer, {})[run.cell_id] = run.request_id
        reopen_widgets(explorer)


def release_previous_uses() -> None:
    """Close each explorer that only earlier runs of the running cell have used."""
    run = get_cell_run()
    for explorer, request_ids in list(_uses.items()):
        if run.cell_id in request_ids and request_ids[run.cell_id] != run.request_id:
            del request_ids[run.cell_id]
        if not request_ids:
            for widget in _iterate_widgets(explorer):
                widget.close()
            del _uses[explorer]
            _remove_from_output_history(explorer)


def reopen_widgets(explorer: widgets.Widget) -> None:
    if explorer.comm is None:
        for widget in _iterate_widgets(explorer):
            vars(widget).pop("_repr_mimebundle_", None)  # `close` shadows this method with None
            widget.open()


def _iterate_widgets(widget: widgets.Widget) -> Iterator[widgets.Widget]:
    """Yield `widget` after all that its state refers to, the order in which they must open."""
    for name in ("layout", "style"):
        if widget.has_trait(name):
            yield getattr(widget, name)
    if isinstance(widget, widgets.Box):
        for child in widget.children:
            yield from _iterate_widgets(child)
    yield widget


def _remove_from_output_history(explorer: widgets.Widget) -> None:
    """IPython keeps every cell's result as `Out[n]` and `_n`."""
    if shell := get_ipython():
        history = shell.user_ns["Out"]
        for number in [number for number, result in history.items() if result is explorer]:
            del history[number]
            shell.user_ns.pop(f"_{number}", None)
            shell.user_ns_hidden.pop(f"_{number}", None)
