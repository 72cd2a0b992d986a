"""Drag handles for the rows of `plots.group_densities`."""

from apteach.explorers.framework import Canvas, DragHandle, make_horizontal_path, make_rectangle
from apteach.metrics.populations import Population


def add_shift_handle(
    canvas: Canvas, row: int, group_name: str, population: Population, slider_name: str
) -> None:
    """Add a handle that moves both densities of a row."""
    left = population.negative - 3 * population.sd
    right = population.positive + 3 * population.sd
    outline = make_rectangle(left, right, -row, 0.8 - row)
    paths = [make_horizontal_path(slider_name)]
    canvas.add_drag_handle(DragHandle(f"{group_name} score distributions", paths, outline))


def add_separation_handle(
    canvas: Canvas, row: int, group_name: str, population: Population, slider_name: str
) -> None:
    """Add a marker that moves the density of the relevant items only."""
    marker = population.positive, 0.74 - row
    paths = [make_horizontal_path(slider_name)]
    canvas.add_drag_handle(DragHandle(f"{group_name} relevant distribution", paths, marker=marker))
