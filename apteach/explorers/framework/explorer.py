"""The widget class of every explorer: controls, buttons, a picture and its caption."""

import json
import sys
from asyncio import TimerHandle
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from threading import RLock
from time import monotonic, sleep
from typing import Any, NamedTuple, Self

import ipywidgets as widgets
from matplotlib.figure import Figure

from apteach.explorers.framework import lifetime
from apteach.explorers.framework.controls import Menu, Slider, Values
from apteach.explorers.framework.page import render_page
from apteach.explorers.framework.player import Player, call_later
from apteach.explorers.framework.spec import (
    RESET_BUTTON,
    Caption,
    EncodedFrame,
    ExplorerSpec,
    Sweep,
)
from apteach.jupyter.saved_work import MimeBundle, WidgetCopy, make_state_key
from apteach.metrics import validation
from apteach.plots.svg import make_image_bundle, use_course_style

# From the last user input to the update of the saved copy. ipywidgets sends one change per round
# trip, so a shorter delay would expire during a drag, and each update takes a screen refresh.
SAVE_DELAY_SECONDS = 0.4
MIN_UPDATE_INTERVAL_SECONDS = 1 / 60  # for updates by code. Jupyter drops much faster messages
SAVED_COPY_NOTE = "This is a saved picture. For live controls, choose Run ▸ Run All Cells."


class Buttons(NamedTuple):
    """The visible buttons."""

    presets: list[str]  # with the reset button
    actions: list[str]
    sweep: Sweep | None


class Explorer(widgets.VBox):
    """An interactive picture. Use its controls, or call `set`, `preset` and `reset`."""

    can_prefetch = True  # whether the spec alone determines the result of a gesture

    def __init__(
        self,
        spec: ExplorerSpec,
        preset: str | None = None,
        extra_widgets: Sequence[widgets.Widget] = (),
    ) -> None:
        self.spec, self.controls, self.presets = spec, dict(spec.controls), spec.presets
        self._lock = RLock()  # JupyterLab may handle widget messages on a second thread
        self._is_batching = True  # until there is a player to update
        self._last_update_time = 0.0
        self._saved_copy: WidgetCopy | None = None  # created by the first display
        self._save_timer: TimerHandle | None = None
        for name, control in self.controls.items():
            control.observe(lambda _, name=name: self._handle_change(name), "value")
        if preset is not None:
            self.preset(preset)
        self._initial_values = self.values

        self.player = Player(self._render_requested_frame, spec.encode_frame(self.values))
        self._control_grid = widgets.Box([*self.controls.values(), *extra_widgets])
        self._control_grid.add_class("apteach-controls")
        super().__init__([self._control_grid, self.player])
        self.add_class("apteach")
        self._show_buttons(Buttons([*spec.presets, RESET_BUTTON], list(spec.actions), spec.sweep))
        self._is_batching = False
        lifetime.release_previous_uses()

    @property
    def values(self) -> Values:
        return {name: control.value for name, control in self.controls.items()}

    @property
    def caption(self) -> Caption:
        return self._render_svg_and_caption()[1]

    @property
    def sentence(self) -> str:
        return self.caption.sentence

    @property
    def model_id(self) -> str:
        # ipywidgets reads this to open the widget, and to make it the child of another widget.
        if not sys.is_finalizing():  # `__del__` reads it too
            lifetime.record_use(self)
        return self._model_id if self.comm is None else super().model_id

    def set(self, **values: object) -> None:
        """Set several controls and redraw once. If a value is invalid, no control changes."""
        for name in values:
            validation.require_option("control", name, self.controls)
        with self.batch_updates():
            self._update_controls(values)

    def preset(self, name: str) -> None:
        """Apply one of `presets`, as its button does."""
        validation.require_option("preset", name, self.presets)
        with self.batch_updates():
            self._assign_values(self.spec.default_values, self.presets[name])

    def reset(self) -> None:
        """Restore the values that the explorer was created with."""
        with self.batch_updates():
            self._assign_values(self._initial_values, {})

    def only(self, *names: str, presets: bool = False) -> Self:
        """Hide all controls except `names`, and all buttons except the presets' if `presets`."""
        for name in names:
            validation.require_option("control", name, self.controls)
        visible_controls = [self.controls[name] for name in names]
        for widget in self._control_grid.children:
            widget.layout.display = None if widget in visible_controls else "none"
        preset_buttons = [*self.presets, RESET_BUTTON] if presets else []
        self._show_buttons(Buttons(preset_buttons, actions=[], sweep=None))
        return self

    def figure(self) -> Figure:
        """Return the current picture as a new matplotlib figure, to adjust or `savefig`."""
        with self._lock, use_course_style():
            return self.spec.render_figure(self.values)

    def svg(self) -> str:
        """Return the current picture, in the colors of the light theme."""
        return self._render_svg_and_caption()[0]

    def page(self, *sliders: str) -> str:
        """Return an HTML page on which the named sliders work without Python."""
        return render_page(self.spec, self.values, sliders, self.buttons.sweep)

    @contextmanager
    def batch_updates(self) -> Iterator[None]:
        """Redraw once at the end of the block, however many controls change in it."""
        with self._lock:
            if self._is_batching:
                yield
                return
            if self._saved_copy:
                sleep(max(0, self._last_update_time + MIN_UPDATE_INTERVAL_SECONDS - monotonic()))
                self._last_update_time = monotonic()
            self._is_batching = True
            self.player.frame = None
            try:
                yield
            finally:
                self._is_batching = False
                self.player.frame = self.spec.encode_frame(self.values)
                self._update_saved_copy()

    def _update_controls(self, updates: Mapping[str, object]) -> None:
        self._assign_values(self.values, updates)

    def _assign_values(self, base_values: Values, updates: Mapping[str, object]) -> None:
        values = self.spec.apply_updates(base_values, updates)
        for name, control in self.controls.items():
            if name in self.spec.limits:
                control.max = self.spec.get_maximum(values, name)
            if self._saved_copy and isinstance(control, Slider):
                # The browser would round the value and send it back, undoing any later update.
                control.value = control.round_to_step(values[name])
            else:
                control.value = values[name]

    def _handle_change(self, name: str) -> None:
        control = self.controls[name]
        if control.is_user_input:  # the browser updates the other controls from the frame
            if self._save_timer:
                self._save_timer.cancel()
            self._record_input()
            self._save_timer = call_later(SAVE_DELAY_SECONDS, self._update_saved_copy)
        elif not self._is_batching:
            with self.batch_updates():
                self._assign_values(self.spec.apply_change(self.values, name, control.value), {})

    def _render_requested_frame(self, key: str) -> EncodedFrame | None:
        start, *gestures = json.loads(key)
        values = self.spec.decode_values(start) if start else {}  # a preset needs no start
        for gesture in gestures:
            values = self.spec.apply_gesture(values, gesture, self._initial_values)
        return self.spec.encode_frame(values)

    def _show_buttons(self, buttons: Buttons) -> None:
        self.buttons = buttons
        self.player.about = {
            "description": self.spec.description,
            "svg": self.spec.render_empty_svg(),
            "controls": [
                (name, control.model_id, len(control.options) if isinstance(control, Menu) else 0)
                for name, control in self.controls.items()
            ],
            "presets": buttons.presets,
            "actions": buttons.actions,
            "moves": list(self.spec.moves),
            "sweep": buttons.sweep,
            "foresees": self.can_prefetch,
            "still": f"apteach-still-{self.player.model_id}",  # the CSS class of the saved copy
        }

    def _ipython_display_(self) -> None:
        lifetime.reopen_widgets(self)
        lifetime.record_use(self)
        lifetime.release_previous_uses()
        if not self._saved_copy:
            key = make_state_key("explorer", self.values)
            saved_copy = WidgetCopy(key, self, self._update_saved_copy)
            if saved_copy.state is not None:
                # Cell metadata can be edited by hand. Invalid state leaves the values unchanged.
                with self.batch_updates(), suppress(ValueError, TypeError, LookupError):
                    self._restore_input(saved_copy.state)
            self._saved_copy = saved_copy
        self._saved_copy.display(self._render_saved_copy())

    def _encode_input(self) -> dict[str, object]:
        return {"values": self.values}

    def _restore_input(self, state: dict[str, Any]) -> None:
        values = {name: state["values"][name] for name in self.controls}
        for name, control in self.controls.items():
            control.require_valid(name, values[name], self.spec.get_maximum(values, name))
        self._assign_values(values, {})

    def _record_input(self) -> None:
        """Call this for user input only. Code repeats its own updates when it runs again."""
        if self._saved_copy:
            self._saved_copy.record_input(self._encode_input())

    def _update_saved_copy(self) -> None:
        if self._saved_copy and self.comm is not None:
            self._saved_copy.update(self._render_saved_copy())

    def _render_svg_and_caption(self) -> tuple[str, Caption]:
        with self._lock:
            frame = self.spec.render_frame(self.values)
        return self.spec.layout.wrap_in_svg(frame.axes_svg + frame.content_svg), frame.caption

    def _render_saved_copy(self) -> MimeBundle:
        svg, caption = self._render_svg_and_caption()
        bundle = make_image_bundle(svg, self.spec.description)
        note = f"<p><em>{SAVED_COPY_NOTE}</em></p>"
        text = f'<div class="apteach-caption">{caption.format_html()}{note}</div>'
        html = f'<div class="{self.player.about["still"]}">{bundle["text/html"]}{text}</div>'
        return bundle | {"text/html": html, "text/plain": caption.sentence}
