"""The definition of an explorer: how a gesture changes its values, and how values are drawn."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from html import escape
from typing import Literal, NamedTuple, NotRequired, TypedDict

from matplotlib.figure import Figure

from apteach.explorers.framework.controls import Control, EncodedValue, Slider, Values
from apteach.explorers.framework.drag_handles import EncodedHandle, Gesture
from apteach.explorers.framework.layout import Layout, render_axes
from apteach.explorers.framework.svg_canvas import NarrowPanel, SvgCanvas
from apteach.metrics import validation
from apteach.metrics.formatting import disable_mathjax
from apteach.plots.svg import add_dark_theme_colors

type Presets = Mapping[str, Mapping[str, object]]  # button text -> the values that it sets
type Sweep = tuple[str, Literal["up", "down"]]  # a slider that a button animates, and its direction

RESET_BUTTON = "Reset"
_add_dark_theme_colors_cached = lru_cache(maxsize=32)(add_dark_theme_colors)


class Caption(NamedTuple):
    sentence: str
    detail_html: str = ""

    def format_html(self) -> str:
        return disable_mathjax(f"<p>{escape(self.sentence)}</p>{self.detail_html}")


class Frame(NamedTuple):
    """The picture and caption for one set of values."""

    axes_svg: str  # the same in most frames
    content_svg: str
    handles: list[EncodedHandle]
    caption: Caption
    canvases: dict[str, SvgCanvas]


class NarrowFrame(TypedDict):
    """What narrow.js needs to show a frame in the narrow layout."""

    axes: str | None  # None for those of the initial frame
    panels: list[NarrowPanel]


class EncodedFrame(TypedDict):
    """A frame with the keys that player.js reads."""

    axes: str
    strokes: str
    grips: list[EncodedHandle]
    caption: str
    values: list[EncodedValue]
    limits: dict[str, int]
    narrow: NotRequired[NarrowFrame]  # only on an exported page


@dataclass(kw_only=True)
class ExplorerSpec:
    """Everything that distinguishes one explorer from another.

    Frames are prefetched in any order, so `draw`, `constrain`, the actions and the moves must be
    pure functions.
    """

    description: str  # for a screen reader
    layout: Layout
    controls: Mapping[str, Control]
    presets: Presets
    draw: Callable[..., Caption]  # takes each panel's canvas and each control's value by keyword
    limits: Mapping[str, str] = field(default_factory=dict)  # {"r": "n"}: r's maximum is n's value
    # Makes the other values consistent with that of the named control, which has just changed.
    constrain: Callable[[Values, str], Values] = lambda values, changed_name: values
    actions: Mapping[str, Callable[[Values], Values]] = field(default_factory=dict)  # of buttons
    moves: Mapping[str, Callable[..., Values]] = field(default_factory=dict)  # of drag handles
    sweep: Sweep | None = None
    default_values: Values = field(init=False)  # a preset starts from these

    def __post_init__(self) -> None:
        self.default_values = {name: control.value for name, control in self.controls.items()}

    def get_maximum(self, values: Values, name: str) -> int | None:
        """Return the upper bound that `limits` gives the named slider, if any."""
        return values[self.limits[name]] if name in self.limits else None

    def apply_limits(self, values: Values) -> Values:
        return values | {
            name: min(values[name], values[limit_name]) for name, limit_name in self.limits.items()
        }

    def apply_change(self, values: Values, name: str, value: object) -> Values:
        """Return `values` with one value replaced, and the others made consistent with it."""
        return self.apply_limits(self.constrain(values | {name: value}, name))

    def apply_updates(self, values: Values, updates: Mapping[str, object]) -> Values:
        """Apply several changes. Raise ValueError if one is invalid, or two conflict."""
        # Sliders come last, because the other controls may widen their ranges.
        names = [name for name in self.controls if name in updates]
        for name in sorted(names, key=lambda name: isinstance(self.controls[name], Slider)):
            self.controls[name].require_valid(name, updates[name], self.get_maximum(values, name))
            values = self.apply_change(values, name, type(values[name])(updates[name]))
        for name, value in updates.items():
            if values[name] != value:
                raise ValueError(
                    f"{name}={value!r} does not fit the other values given, "
                    f"which imply {name}={values[name]!r}."
                )
        return values

    def apply_gesture(self, values: Values, gesture: Gesture, initial_values: Values) -> Values:
        """Return the result of `gesture`. That of the reset button is `initial_values`."""
        name, *arguments = gesture
        if name in self.moves:
            return self.moves[name](self.apply_limits(values), *arguments)
        if arguments:
            return self.apply_change(values, name, self.controls[name].decode_value(*arguments))
        if name in self.actions:
            return self.actions[name](self.apply_limits(values))
        if name in self.presets:
            return self.apply_updates(self.default_values, self.presets[name])
        return initial_values

    def decode_values(self, encoded_values: list[EncodedValue]) -> Values:
        pairs = zip(self.controls.items(), encoded_values, strict=True)
        return {name: control.decode_value(encoded) for (name, control), encoded in pairs}

    def render_figure(self, values: Values) -> Figure:
        figure, canvases = self.layout.make_figure()
        self.draw(**canvases, **self.apply_limits(values))
        return figure

    def render_frame(self, values: Values) -> Frame:
        canvases = {name: SvgCanvas() for name in self.layout.panel_names}
        caption = self.draw(**canvases, **self.apply_limits(values))
        for canvas in canvases.values():
            if not canvas.settings:
                canvas.set_blank_axes((0, 1), (0, 1))
        panel_settings = tuple(canvas.freeze_settings() for canvas in canvases.values())
        axes_svg, bounds = render_axes(self.layout, panel_settings)
        panels = [
            canvas.render(bounds[name], panel_index)
            for panel_index, (name, canvas) in enumerate(canvases.items())
        ]
        content_svg = "".join(panel.clipped_svg for panel in panels)
        content_svg += "".join(panel.unclipped_svg for panel in panels)
        handles = [handle for panel in panels for handle in panel.handles]
        targets = [*self.controls, *self.moves]
        for target in {path["gesture"][0] for handle in handles for path in handle["tracks"]}:
            validation.require_option("drag target", target, targets)
        return Frame(axes_svg, content_svg, handles, caption, canvases)

    def encode_frame(self, values: Values, *, with_narrow_layout: bool = False) -> EncodedFrame:
        values = self.apply_limits(values)
        frame = self.render_frame(values)
        encoded_frame: EncodedFrame = {
            "axes": _add_dark_theme_colors_cached(frame.axes_svg),
            "strokes": add_dark_theme_colors(frame.content_svg),
            "grips": frame.handles,
            "caption": frame.caption.format_html(),
            "values": [
                control.encode_value(values[name]) for name, control in self.controls.items()
            ],
            "limits": {name: values[limit_name] for name, limit_name in self.limits.items()},
        }
        if with_narrow_layout:
            encoded_frame["narrow"] = self._encode_narrow_frame(frame.canvases)
        return encoded_frame

    def _encode_narrow_frame(self, canvases: Mapping[str, SvgCanvas]) -> NarrowFrame:
        layout = self.layout.make_narrow_layout()
        panel_settings = tuple(
            canvases[name].freeze_settings(is_narrow=True) for name in layout.panel_names
        )
        axes_svg, bounds = render_axes(layout, panel_settings)
        panels = [canvas.encode_narrow_panel(bounds[name]) for name, canvas in canvases.items()]
        return {"axes": _add_dark_theme_colors_cached(axes_svg), "panels": panels}

    def render_empty_svg(self) -> str:
        """Return the element into whose two groups player.js puts a frame's axes and content."""
        return add_dark_theme_colors(self.layout.wrap_in_svg("<g></g><g></g>"))
