"""Export an explorer as HTML that needs no kernel, server or network."""

import json
from collections.abc import Sequence
from html import escape
from math import prod
from typing import Any

from apteach.explorers.framework.assets import read_assets
from apteach.explorers.framework.controls import Control, Menu, Slider, Values
from apteach.explorers.framework.frame_graph import ExportOptions, build_frame_graph
from apteach.explorers.framework.spec import ExplorerSpec, Sweep
from apteach.metrics import validation

MAX_FRAMES = 5000
SCRIPTS = "touch.js", "sliders.js", "narrow.js", "grips.js", "player.js", "page.js"


def render_page(
    spec: ExplorerSpec, initial_values: Values, slider_names: Sequence[str], sweep: Sweep | None
) -> str:
    """Return a document with a frame for every combination of the named sliders' values."""
    sliders = {
        name: control for name, control in spec.controls.items() if isinstance(control, Slider)
    }
    if not slider_names:
        validation.require_option("slider", None, sliders)
    stops = {}
    for name in slider_names:
        validation.require_option("slider", name, sliders)
        stops[name] = sorted({*sliders[name].get_stops(), initial_values[name]})
    frame_count = prod(map(len, stops.values()))
    if frame_count > MAX_FRAMES:
        raise ValueError(
            f"sliders={tuple(slider_names)!r} need {frame_count:,} frames, and the limit is "
            f"{MAX_FRAMES:,}. Pass fewer sliders."
        )

    def apply_to_initial_values(values: Values, _gesture_name: str) -> Values:
        """Make the result independent of the path, in case a slider changes other controls."""
        result = initial_values
        for name in stops:
            result = spec.apply_change(result, name, values[name])
        return result

    options = ExportOptions(
        initial_values, stops, sweep=sweep, filter_result=apply_to_initial_values
    )
    graph = build_frame_graph(spec, options)
    return f"""<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<title>{escape(spec.description)}</title><style>{read_assets("explorer.css")}</style>
<main>{render_embedded_html(spec, graph.config)}</main>
<script>{"".join(graph.packs.values())}</script>
<script type="module">{read_assets(*SCRIPTS)}</script></html>"""


def render_embedded_html(spec: ExplorerSpec, config: dict[str, Any]) -> str:
    """Return one line of HTML for page.js to activate. `config` is that of a `FrameGraph`."""
    inputs = "".join(
        _render_input(name, spec.controls[name], stops)
        for name, stops in config["controls"]
        if stops
    )
    data = json.dumps(config, separators=(",", ":")).replace("<", "\\u003c")
    return (
        f'<div class="apteach"><div class="apteach-controls">{inputs}</div>'
        f'<div class="apteach-player"></div><script type="application/json">{data}</script></div>'
    )


def _render_input(name: str, control: Control, stops: Sequence[float]) -> str:
    label = f"<span>{escape(control.description)}</span>"
    if isinstance(control, Slider):
        slider = f'<input type="range" name="{name}" max="{len(stops) - 1}">'
        return f'<label>{label}{slider}<output aria-hidden="true"></output></label>'
    if isinstance(control, Menu):
        texts = (control.options[index][0] for index in stops)
        options = "".join(f"<option>{escape(text)}</option>" for text in texts)
        return f'<label>{label}<select name="{name}">{options}</select></label>'
    return f'<label><input type="checkbox" name="{name}">{label}</label>'
