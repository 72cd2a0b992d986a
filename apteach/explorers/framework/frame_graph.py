"""Render every frame that a set of gestures can reach, for a page that has no kernel."""

import json
import zlib
from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from hashlib import sha256
from itertools import batched
from typing import Any, NamedTuple

from apteach.explorers.framework.controls import EncodedValue, Values
from apteach.explorers.framework.drag_handles import EncodedHandle, Gesture
from apteach.explorers.framework.spec import EncodedFrame, ExplorerSpec, Sweep
from apteach.plots.narrow import NARROW_MEDIA_QUERY
from apteach.plots.svg import format_view_box

PACK_CHARACTERS = 300_000  # a browser decodes a pack of this size well within a screen refresh

type NodeKey = tuple[Any, ...]  # the values of the controls, in their order
type Edges = dict[Gesture, NodeKey]


class ExportOptions(NamedTuple):
    """The gestures that an exported explorer supports."""

    initial_values: Values
    stops: Mapping[str, Sequence[EncodedValue]]  # by control. The first one's frames are adjacent
    presets: Sequence[str] = ()
    moves: Sequence[str] = ()
    sweep: Sweep | None = None
    # Maps a gesture's result and name to the values to show, or to None to disable the gesture.
    filter_result: Callable[[Values, str], Values | None] = lambda values, gesture_name: values


class FrameGraph(NamedTuple):
    config: dict[str, Any]  # JSON data for page.js
    packs: dict[str, str]  # scripts by name


class _Node(NamedTuple):
    frame: EncodedFrame
    edges: Edges


def encode_pack(data: object) -> tuple[str, str]:
    """Return a name, and a script that defines `data`: a page on disk cannot fetch JSON."""
    payload = b64encode(zlib.compress(json.dumps(data, separators=(",", ":")).encode())).decode()
    name = sha256(payload.encode()).hexdigest()[:12]
    return name, f'(window.apteachPacks ??= {{}})["{name}"] = "{payload}";'


def build_frame_graph(spec: ExplorerSpec, options: ExportOptions) -> FrameGraph:
    """Number the frames and pack them. A frame's "next" has the index offset for each gesture."""
    nodes = _traverse_frames(spec, options)
    initial_key = next(iter(nodes))
    sort_positions = [list(spec.controls).index(name) for name in reversed(list(options.stops))]
    keys = sorted(nodes, key=lambda key: ([key[position] for position in sort_positions], key))
    indices = {key: index for index, key in enumerate(keys)}
    gestures = list(dict.fromkeys(gesture for node in nodes.values() for gesture in node.edges))

    frames: list[dict[str, Any]] = []
    for index, key in enumerate(keys):
        frame, edges = nodes[key]
        offsets = [indices[edges.get(gesture, key)] - index for gesture in gestures]
        frames.append({**frame, "next": offsets})
    initial_frame = dict(frames[indices[initial_key]])
    for linked_frame in frames:
        if linked_frame["axes"] == initial_frame["axes"]:
            linked_frame["axes"] = None  # page.js substitutes those of the initial frame
        if linked_frame["narrow"]["axes"] == initial_frame["narrow"]["axes"]:
            linked_frame["narrow"] = linked_frame["narrow"] | {"axes": None}

    pack_size = max(1, PACK_CHARACTERS // len(json.dumps(frames[indices[initial_key]])))
    narrow_layout = spec.layout.make_narrow_layout()
    packs = [encode_pack(batch) for batch in batched(frames, pack_size, strict=False)]
    config = {
        "description": spec.description,
        "svg": spec.render_empty_svg(),
        "narrow": {
            "media": NARROW_MEDIA_QUERY,
            "viewBox": format_view_box(narrow_layout.width, narrow_layout.height),
        },
        "controls": [(name, options.stops.get(name)) for name in spec.controls],
        "presets": options.presets,
        "actions": [],
        "moves": options.moves,
        "sweep": options.sweep if options.sweep and options.sweep[0] in options.stops else None,
        "foresees": True,
        "gestures": gestures,
        "first": (indices[initial_key], initial_frame),
        "packs": [name for name, _ in packs],
        "packSize": pack_size,
    }
    return FrameGraph(config, dict(packs))


def _traverse_frames(spec: ExplorerSpec, options: ExportOptions) -> dict[NodeKey, _Node]:
    """Search breadth-first from the initial values, whose node comes first in the result."""
    initial_values = spec.apply_limits(options.initial_values)
    queue = [initial_values]
    visited = {tuple(initial_values.values())}

    def follow_gestures(values: Values, gestures: Sequence[Gesture]) -> Edges:
        """Return the edges of the gestures that are enabled, and enqueue their targets."""
        edges = {}
        for gesture in gestures:
            result = spec.apply_gesture(values, gesture, options.initial_values)
            if target := enqueue_result(gesture[0], *result.items()):
                edges[gesture] = target
        return edges

    @cache  # gestures from many frames have the same result
    def enqueue_result(gesture_name: str, *items: tuple[str, object]) -> NodeKey | None:
        values = options.filter_result(spec.apply_limits(dict(items)), gesture_name)
        if values is None:
            return None
        key = tuple(values.values())
        if key not in visited:
            visited.add(key)
            queue.append(values)
        return key

    control_gestures = [(name, stop) for name, stops in options.stops.items() for stop in stops]
    preset_edges = follow_gestures(initial_values, [(name,) for name in options.presets])
    supported_names = {*options.stops, *options.moves}
    nodes = {}
    for values in queue:
        frame = spec.encode_frame(values, with_narrow_layout=True)
        handles = [
            handle
            for handle in frame["grips"]
            if all(path["gesture"][0] in supported_names for path in handle["tracks"])
        ]
        edges = follow_gestures(values, control_gestures + _list_handle_gestures(handles))
        frame["grips"] = _remove_disabled_stops(handles, edges)
        nodes[tuple(values.values())] = _Node(frame, edges | preset_edges)
    return nodes


def _list_handle_gestures(handles: list[EncodedHandle]) -> list[Gesture]:
    gestures = []
    for handle in handles:
        if handle["click"]:
            gestures.append(handle["click"])
        for path in handle["tracks"]:
            gestures += [(*path["gesture"], stop) for stop in path["stops"] or ()]
    return gestures


def _remove_disabled_stops(handles: list[EncodedHandle], edges: Edges) -> list[EncodedHandle]:
    """Drop the stops that have no edge, and return the handles whose paths all keep a stop."""
    for handle in handles:
        for path in handle["tracks"]:
            if path["stops"]:
                path["stops"] = [
                    stop for stop in path["stops"] if (*path["gesture"], stop) in edges
                ]
    return [handle for handle in handles if all(path["stops"] != [] for path in handle["tracks"])]
