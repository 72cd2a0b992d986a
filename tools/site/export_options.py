"""The part of each explorer that the site supports. Every frame there is rendered in advance."""

from collections.abc import Mapping, Sequence
from math import prod
from typing import NamedTuple

from apteach.explorers.framework import Canvas, Caption, Explorer, ExplorerSpec, Menu, Values
from apteach.explorers.framework.controls import compute_stops
from apteach.explorers.framework.frame_graph import ExportOptions
from apteach.explorers.framework.spec import RESET_BUTTON

ALL_STOPS = None
MAX_COMPLETE_FRAMES = 2200  # an explorer with more needs an entry in SUBSETS


class Subset(NamedTuple):
    """Enough of an explorer for its lesson's "Try this". The initial values are always included."""

    stops: Mapping[str, Sequence[float] | None]
    moves: Sequence[str] = ()
    dependent_controls: Sequence[str] = ()  # not on the page, but changed by other gestures
    highlight_controls: Sequence[str] = ()  # held constant, or they would multiply the frames
    omitted_features: str = "more sliders and finer steps"  # completes "Open the notebook for"


class ExplorerExport(NamedTuple):
    spec: ExplorerSpec
    options: ExportOptions
    omitted_features: str


def _make_ranking_subset(stops: Mapping[str, Sequence[float]]) -> Subset:
    return Subset(
        stops,
        moves=("flip", "move"),
        dependent_controls=("r", "ranking"),
        highlight_controls=("k",),
        omitted_features="longer rankings, and to move the yellow mark",
    )


_BASELINE_SIZES = [*range(1, 21), 30, 40, 50, 60]
SUBSETS = {  # by the explorer's name, or by that and the names of its visible controls
    "ranking n": _make_ranking_subset({"n": range(7, 11)}),
    "ranking": _make_ranking_subset({"n": range(10, 13)}),
    "conventions": _make_ranking_subset({"n": range(4, 9), "missed": (0, 1, 3)}),
    "baselines": Subset(
        {"r": _BASELINE_SIZES, "n": _BASELINE_SIZES, "reveal": ALL_STOPS},
        omitted_features="every N and R up to 60",
    ),
    "threshold": Subset(
        {
            "threshold": compute_stops(0, 1, 0.02),
            "separation": compute_stops(0, 0.4, 0.05),
            "prevalence": (0.05, 0.2, 0.8),
            "focus": ALL_STOPS,
        },
        omitted_features="finer steps",
    ),
    "linear_classifier": Subset(
        {
            "b": compute_stops(-2.4, 2.4, 0.2),
            "angle": range(0, 361, 15),
            "length": compute_stops(0, 2, 0.5),
        },
        omitted_features="finer steps",
    ),
    "day_and_night": Subset({"night_shift": ALL_STOPS}, omitted_features="moving single photos"),
    "two_models": Subset(
        {"night_shift_1": ALL_STOPS, "night_shift_2": ALL_STOPS},
        omitted_features="moving single photos",
    ),
    "pooling": Subset(
        {
            "night_shift": compute_stops(-0.54, 0, 0.02),
            "day_shift": compute_stops(-0.5, 0, 0.05),
            "night_size": (100, 2000),
            "day_size": (100, 2000),
        }
    ),
    "reversal": Subset(
        {
            "shift_1": [*compute_stops(-0.55, -0.25, 0.05), *compute_stops(-0.2, 0, 0.01)],
            "separation_2": [0.02, *compute_stops(0.04, 0.1, 0.01), 0.15, 0.2, 0.25, 0.3],
            "shift_2": (-0.5, -0.2, -0.15, -0.1),
            "shade": ALL_STOPS,
        }
    ),
    "overlap": Subset(
        {"left": range(2, 12), "top": range(1, 6), "width": range(2, 11), "height": range(2, 7)},
        moves=["put"],
        omitted_features="a wider field",
    ),
    "detection": Subset(
        {
            "threshold": compute_stops(0.02, 0.98, 0.06),
            "limit": compute_stops(0.5, 0.95, 0.05),
            "darkness": (0.35, 0.7, 0.9),
            "detector": ALL_STOPS,
        },
        moves=["pick"],
        dependent_controls=("photo", "box"),
        highlight_controls=("photo", "box"),
        omitted_features="finer steps. Here the curve takes clicks only until you move a slider: "
        "press any of the buttons to get that back",
    ),
}


def plan_export(name: str, explorer: Explorer) -> ExplorerExport:
    """Choose the gestures that the site supports for `explorer`, made by `explorers.<name>`."""
    if not explorer.can_prefetch:
        return _plan_preset_export(explorer)
    spec, initial_values = explorer.spec, explorer.values
    visible_stops = {
        control_name: control.get_stops()
        for control_name, control in spec.controls.items()
        if control.layout.display != "none"
    }
    subset = _select_subset(name, visible_stops, has_moves=bool(spec.moves))
    stops = {
        control_name: sorted(
            {
                *(control_stops or visible_stops[control_name]),
                spec.controls[control_name].encode_value(initial_values[control_name]),
            }
        )
        for control_name, control_stops in subset.stops.items()
        if control_name in visible_stops
    }
    constant_names = visible_stops.keys() - {*stops, *subset.dependent_controls}

    def is_supported(values: Values) -> bool:
        is_on_stops = all(
            spec.controls[control_name].encode_value(values[control_name]) in control_stops
            for control_name, control_stops in stops.items()
        )
        return is_on_stops and all(values[key] == initial_values[key] for key in constant_names)

    def reset_highlight(values: Values) -> Values:
        return values | {key: initial_values[key] for key in subset.highlight_controls}

    preset_values = {
        button: reset_highlight(spec.apply_gesture(initial_values, (button,), initial_values))
        for button in explorer.buttons.presets
    }

    def filter_result(values: Values, gesture_name: str) -> Values | None:
        plain_values = reset_highlight(values)
        if gesture_name == "pick":  # a box can be selected only in a preset's frame
            return values if plain_values in preset_values.values() else None
        return plain_values if is_supported(plain_values) else None

    options = ExportOptions(
        initial_values,
        stops,
        presets=[button for button, values in preset_values.items() if is_supported(values)],
        moves=subset.moves,
        sweep=explorer.buttons.sweep,
        filter_result=filter_result,
    )
    return ExplorerExport(spec, options, subset.omitted_features)


def _select_subset(
    name: str, visible_stops: Mapping[str, Sequence[float]], *, has_moves: bool
) -> Subset:
    """Return all stops if they give few enough frames, and otherwise the entry in `SUBSETS`."""
    subset = SUBSETS.get(" ".join([name, *visible_stops])) or SUBSETS.get(name, Subset({}))
    frame_count = prod(map(len, visible_stops.values()))  # 0 if a text box is visible
    has_controls_and_moves = visible_stops and subset.moves
    if 0 < frame_count <= MAX_COMPLETE_FRAMES and not has_controls_and_moves:
        omitted_features = subset.omitted_features if has_moves else ""
        return subset._replace(stops=visible_stops, omitted_features=omitted_features)
    if not subset.stops:
        raise ValueError(f"explorers.{name} has too many frames. Add it to SUBSETS in {__file__}.")
    return subset


def _plan_preset_export(explorer: Explorer) -> ExplorerExport:
    """Export only the presets of an explorer whose frames depend on its widgets' state."""

    def draw_frame(view: str, **canvases: Canvas) -> Caption:
        if view:
            explorer.preset(view)
        else:
            explorer.reset()
        return explorer.spec.draw(**canvases, **explorer.values)

    spec = ExplorerSpec(
        description=explorer.spec.description,
        layout=explorer.spec.layout,
        controls={"view": Menu(options=[(name, name) for name in ["", *explorer.presets]])},
        presets={name: {"view": name} for name in explorer.presets},
        draw=draw_frame,
    )
    options = ExportOptions(spec.default_values, {}, presets=[*spec.presets, RESET_BUTTON])
    return ExplorerExport(spec, options, "your own file, and its columns")
