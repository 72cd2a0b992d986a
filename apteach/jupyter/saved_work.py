"""Store the user's clicks, drags and typed steps in the notebook.

A live widget is followed by a saved copy, an ordinary output that replaces it when there is no
kernel. Each update of the copy carries the user's input as `state`. saved_work.js writes that to
the cell's metadata, which JupyterLab sends back with every request to run the cell.
"""

import hashlib
import json
from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from time import monotonic
from typing import TYPE_CHECKING, Any, NamedTuple

from apteach.jupyter.saved_cells import METADATA_KEY, compute_code_digest

if TYPE_CHECKING:
    from ipywidgets import DOMWidget

type MimeBundle = dict[str, str]

IN_TRANSIT_SECONDS = 2  # for this long, input may not yet have reached the cell's metadata
# JupyterLab shows a missing widget's error only in a trusted notebook, where this style applies.
# A widget whose kernel has restarted cannot store input, so it is disabled.
_STYLE = (
    "<style>.jp-OutputArea-child:has(+ * .apteach-still):not(:has(.apteach)){display:none}"
    ".jp-OutputArea-child:has(.apteach)+.jp-OutputArea-child:has(.apteach-still){display:none}"
    ".apteach.jupyter-widgets-disconnected :is(.widget-toggle-button,input[type=text])"
    "{pointer-events:none;opacity:.5}</style>"
)

# (cell id, state key) -> (expiry time, state)
_recent_inputs: dict[tuple[str | None, str], tuple[float, object]] = {}


class CellRun(NamedTuple):
    """One execution of a cell, as the request that the kernel is handling describes it."""

    cell_id: str | None  # None if the front end sends none, and in a widget's callback
    request_id: str | None  # None outside a kernel
    metadata: dict[str, Any]


class WidgetCopy:
    """The saved copy of `widget`, which hides it while it is live.

    `state` is JSON data: initially what the running cell has stored, or None before any input.
    `refresh` must call `update`.
    """

    def __init__(self, key: str, widget: DOMWidget, refresh: Callable[[], None]) -> None:
        run = get_cell_run()
        key_counts = _get_key_counts(run.request_id)
        key_counts[key] += 1
        self._key = key if key_counts[key] == 1 else f"{key}-{key_counts[key]}"
        self._cell_id, self._display_id = run.cell_id, f"apteach-still-{widget.model_id}"
        self._widget, self._refresh, self._was_updated = widget, refresh, False
        expiry_time, recent_input = _recent_inputs.pop((self._cell_id, self._key), (0, None))
        self.state: Any = recent_input if monotonic() < expiry_time else read_cell_state(self._key)
        if run.metadata.get("discardInput"):  # the lecture's R key resets every picture
            self.state = None
        widget.add_class("apteach")
        widget._view_count = 0
        widget.observe(self._handle_view_count, "_view_count")

    def record_input(self, state: object) -> None:
        """Set the `state` that the next `update` sends, and that an immediate rerun restores."""
        self.state = state
        _recent_inputs[self._cell_id, self._key] = monotonic() + IN_TRANSIT_SECONDS, state

    def display(self, bundle: MimeBundle) -> None:
        from IPython.display import display

        view = self._widget._repr_mimebundle_()
        del view["text/plain"]  # built lessons drop this output, so nbval must find no text in it
        display(view, raw=True)
        self._publish(bundle, update=False)

    def update(self, bundle: MimeBundle) -> None:
        self._was_updated = True
        self._publish(bundle, update=True)

    def _publish(self, bundle: MimeBundle, *, update: bool) -> None:
        html = f'<div class="apteach-still">{bundle["text/html"]}{_STYLE}</div>'
        publish_output(
            bundle | {"text/html": html}, self._display_id, self._key, self.state, update=update
        )

    def _handle_view_count(self, change: dict[str, int]) -> None:
        """A reloaded page gets the widget from the kernel, but its copy from an older file."""
        if self._was_updated and change["new"] > change["old"]:
            self._refresh()


def publish_output(
    bundle: MimeBundle, display_id: str, key: str, state: object, *, update: bool
) -> None:
    """Show or update an output, and store `state`, which is JSON data, under `key` in its cell."""
    from IPython.display import display

    display(
        bundle,
        raw=True,
        metadata={METADATA_KEY: {"key": key, "id": display_id}},
        transient={METADATA_KEY: state},
        display_id=display_id,
        update=update,
    )


def make_verdict_metadata(code: str, *, is_partial: bool) -> dict[str, dict[str, object]]:
    """Return the metadata of a verdict's output, with a digest of the code that is running."""
    source = get_execute_request().get("content", {}).get("code")
    digest = None if source is None else compute_code_digest(source)
    return {METADATA_KEY: {"verdict": code, "is_partial": is_partial, "source": digest}}


def read_cell_state(key: str) -> Any:
    """Return the JSON data that the running cell has stored under `key`, or None."""
    states = get_cell_run().metadata.get(METADATA_KEY)
    return states.get(key) if isinstance(states, dict) else None


def make_state_key(kind: str, identity: object) -> str:
    """Return a key that changes with `identity`, so that edited code gets no stale input."""
    digest = hashlib.sha256(json.dumps(identity, default=str).encode()).hexdigest()
    return f"{kind}-{digest[:8]}"


def get_cell_run() -> CellRun:
    request = get_execute_request()
    metadata = request.get("metadata", {})
    return CellRun(metadata.get("cellId"), request.get("msg_id"), metadata)


def get_execute_request() -> dict[str, Any]:
    """Return the message that the kernel is handling, or an empty dict outside a kernel."""
    from IPython import get_ipython

    return getattr(get_ipython(), "parent_header", None) or {}


@lru_cache(maxsize=1)
def _get_key_counts(request_id: str | None) -> Counter[str]:
    """Count the keys of one cell run, so that equal widgets in it get distinct keys."""
    return Counter()
