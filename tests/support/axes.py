"""Read the drawn content of a matplotlib Axes."""

from itertools import takewhile

import numpy as np
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure

BLUE, ORANGE = "#0072b2", "#d55e00"  # relevant and irrelevant items


def create_axes():
    return Figure().subplots()


def get_texts(ax):
    return [text.get_text() for text in ax.texts]


def get_text_positions(ax):
    return {text.get_text(): text.get_position() for text in ax.texts}


def get_marker_positions(ax, marker, color=None):
    """Return an (x, y) row for each marker of this shape and, if given, this color."""
    lines = [line for line in ax.lines if line.get_marker() == marker]
    if color is not None:
        lines = [line for line in lines if to_hex(line.get_color()) == color]
    return np.vstack([line.get_xydata() for line in lines])


def get_drawn_labels(ax):
    """Return the labels from left to right: 1 for a blue circle, 0 for an orange square."""
    relevant = [(x, 1) for x, _ in get_marker_positions(ax, "o", BLUE)]
    irrelevant = [(x, 0) for x, _ in get_marker_positions(ax, "s", ORANGE)]
    return [label for _, label in sorted(relevant + irrelevant)]


def get_bars(patch):
    """Return (center x, top y) for each bar in a polygon from `Canvas.draw_bars`."""
    vertices = patch.get_xy()[1:]
    bars = vertices[: len(vertices) // 4 * 4].reshape(-1, 4, 2)
    return list(zip(bars[:, :, 0].mean(axis=1), bars[:, 1, 1], strict=True))


def compute_polygon_area(patch):
    x, y = patch.get_xy().T
    return abs(x[:-1] @ y[1:] - y[:-1] @ x[1:]) / 2


def get_box_outlines(ax):
    """Map (left, top, right, bottom) of each unfilled rectangle to its edge color."""
    outlines = {}
    for patch in ax.patches:
        *_, face_alpha = patch.get_facecolor()
        if face_alpha == 0:
            box = (*patch.get_xy().min(axis=0), *patch.get_xy().max(axis=0))
            outlines[box] = to_hex(patch.get_edgecolor())
    return outlines


def get_photos(ax):
    """Return (x, y, label, is_night) for each photo icon, judged by its colors. A tree is 0."""
    photos = []
    marker_lines = [line for line in ax.lines if line.get_linestyle() == "None"]
    for index, frame in enumerate(marker_lines):
        if frame.get_marker() != "s" or frame.get_markersize() <= 15:
            continue
        # A frame is followed by its icon's layers, whose markers are paths.
        following_lines = marker_lines[index + 1 :]
        layers = takewhile(lambda line: not isinstance(line.get_marker(), str), following_lines)
        colors = [to_rgb(layer.get_color()) for layer in layers]
        is_tree = any(green > red and green > blue for red, green, blue in colors)
        assert to_hex(frame.get_color()) == (ORANGE if is_tree else BLUE)
        is_night = max(to_rgb(frame.get_markerfacecolor())) < 0.5
        photos += [(x, y, int(not is_tree), int(is_night)) for x, y in frame.get_xydata()]
    return photos
