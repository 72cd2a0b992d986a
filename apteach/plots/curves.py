"""Precision-recall curves."""

from collections.abc import Mapping
from typing import Literal, get_args

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from apteach.metrics import ranking, validation
from apteach.metrics.curves import Curve, precision_recall_curve, trapezoid_area
from apteach.metrics.formatting import format_value
from apteach.metrics.validation import Array
from apteach.plots import palette
from apteach.plots.canvas import AxesOrCanvas, Canvas, accept_positional_axes, get_canvas
from apteach.plots.truncation import truncate_names

AreaRule = Literal["step", "all-point", "11-point", "101-point", "trapezoid"]
AREA_RULES: tuple[AreaRule, ...] = get_args(AreaRule)
AREA_RULE_NAMES = {rule: str(rule) for rule in AREA_RULES} | {"step": "non-interpolated"}
_MAX_NAME_LENGTH = 14
_MAX_TITLE_LENGTH = 42
_MAX_MARKED_THRESHOLDS = 100
_MAX_BACKGROUND_POINTS = 40_000
_X_MAX_WITH_LEGEND = 1.62  # the legend is drawn to the right of recall 1


@accept_positional_axes
def pr_curve(
    labels: ArrayLike,
    scores: ArrayLike | None = None,
    *,
    label: str | None = None,
    pos_label: object = None,
    ax: AxesOrCanvas | None = None,
) -> Axes:
    """The PR curve as steps, so that the shaded area is the AP.

    Parameters
    ----------
    labels, scores, pos_label
        As for `average_precision`.
    label : str, optional
        The name in the legend. A curve with a label, or on an Axes with another, is not shaded.
    ax : Axes, optional
        The Axes to draw on. By default, that of a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> ax = pr_curve([1, 0, 1], [3, 2, 1], label="model 1")
    >>> pr_curve([1, 0, 1], [3, 1, 2], label="model 2", ax=ax) is ax
    True
    """
    is_relevant, scores, _ = validation.as_items(labels, scores, pos_label, None)
    ap_text = f"AP = {format_value(ranking.average_precision(is_relevant, scores))}"
    curve = precision_recall_curve(is_relevant, scores)
    x, y = _compute_steps(curve)

    canvas = get_canvas(ax)
    previous_count = len(_get_curve_lines(canvas.ax))
    is_shaded = label is None and not previous_count
    _set_pr_axes(canvas, f"Area = {ap_text}" if is_shaded else "")
    if is_shaded:
        canvas.fill_area(x, y, gid="shade", **palette.RELEVANT_AREA)
    style: palette.Style = {"color": palette.BLUE}
    if previous_count:
        style = palette.get_group_line_style(previous_count - 1)
    canvas.draw_curve(x, y, gid="curve", label=f"{label}: {ap_text}" if label else ap_text, **style)
    if not is_shaded:
        _replace_shading_with_legend(canvas.ax)
    elif len(curve.thresholds) <= _MAX_MARKED_THRESHOLDS:
        _draw_operating_points(canvas, curve)
    return canvas.ax


def _get_curve_lines(ax: Axes) -> list[Line2D]:
    return [line for line in ax.lines if line.get_gid() == "curve"]


def _replace_shading_with_legend(ax: Axes) -> None:
    for patch in ax.patches:
        if patch.get_gid() == "shade":
            patch.set_visible(False)
    lines = _get_curve_lines(ax)
    labels = [str(line.get_label()) for line in lines]  # explicit, or "_name" would be omitted
    for text in ax.legend(lines, labels, loc="lower left", frameon=False).get_texts():
        text.set_parse_math(False)


@accept_positional_axes
def pr_sweep(
    curve: Curve, recall: float, precision: float, *, ax: AxesOrCanvas | None = None
) -> Axes:
    """A smooth PR curve, with its area shaded up to an operating point.

    Parameters
    ----------
    curve : Curve
        Such as that of `population_curve`.
    recall, precision : float
        The operating point.
    ax : Axes, optional
        The Axes to draw on. By default, that of a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> ax = pr_sweep(precision_recall_curve([1, 0, 1]), 0.5, 1)
    """
    canvas = get_canvas(ax)
    _set_pr_axes(canvas, "PR curve")
    is_swept = curve.recall < recall
    x = np.append(recall, curve.recall[is_swept])
    y = np.append(precision, curve.precision[is_swept])
    canvas.draw_curve(curve.recall, curve.precision, linestyle=":", **palette.GUIDE)
    canvas.fill_area(x, y, **palette.RELEVANT_AREA)
    canvas.draw_markers(
        [recall], precision, marker="o", markersize=8, color=palette.FOREGROUND, clip_on=False
    )
    return canvas.ax


@accept_positional_axes
def pr_curves(
    groups: Mapping[str, tuple[Curve, float]],
    pooled: tuple[Curve, float],
    *,
    title: str = "PR curves",
    highlight: str | None = None,
    smooth: bool = False,
    decimals: int = 3,
    ax: AxesOrCanvas | None = None,
) -> Axes:
    """The PR curve and AP of each group, and of all groups pooled.

    Parameters
    ----------
    groups : dict
        Maps each group's name to (curve, AP).
    pooled : tuple
        The pooled (curve, AP).
    title : str
        The title of the Axes.
    highlight : str, optional
        With more than five groups, all are gray and unnamed except this one.
    smooth : bool
        Join the points with lines, not steps.
    decimals : int
        The number of decimals in each AP.
    ax : Axes, optional
        The Axes to draw on. By default, that of a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> ax = pr_curves({}, (precision_recall_curve([0, 1]), 0.5))
    """
    canvas = get_canvas(ax)
    _set_pr_axes(canvas, title, x_max=_X_MAX_WITH_LEGEND)
    if len(groups) > len(palette.GROUP_COLORS):
        _draw_background_curves(canvas, [curve for curve, _ in groups.values()])
        groups = {name: group for name, group in groups.items() if name == highlight}
    names = ["pooled", *groups]
    curves, aps = zip(pooled, *groups.values(), strict=True)
    styles = [palette.POOLED, *map(palette.get_group_line_style, range(len(groups)))]

    row_height = min(0.25, 1.03 / len(names))
    name_y = 0.99 - row_height * np.arange(len(names))
    sample_y = name_y - 0.085
    for curve, style, row_y in zip(curves, styles, sample_y, strict=True):
        x, y = (curve.recall, curve.precision) if smooth else _compute_steps(curve)
        # The legend's line sample is part of the same path, after a NaN break.
        canvas.draw_line(
            np.append(x, [np.nan, 1.07, 1.24]), np.append(y, [np.nan, row_y, row_y]), **style
        )
    canvas.draw_texts(1.07, name_y, truncate_names(names, _MAX_NAME_LENGTH), align="left", size=10)
    ap_texts = [format_value(ap, decimals) for ap in aps]
    canvas.draw_texts(1.28, sample_y, ap_texts, align="left", size=10, bold=True)
    return canvas.ax


def _draw_background_curves(canvas: Canvas, curves: list[Curve]) -> None:
    """Draw unnamed curves as one gray path, subsampled to about `_MAX_BACKGROUND_POINTS`."""
    outlines = [np.array(_compute_steps(curve)) for curve in curves]
    stride = 1 + sum(outline.shape[1] for outline in outlines) // _MAX_BACKGROUND_POINTS
    line_break = np.full((2, 1), np.nan)
    segments = [
        np.hstack([outline[:, ::stride], outline[:, -1:], line_break]) for outline in outlines
    ]
    canvas.draw_line(*np.hstack(segments), color=palette.SILVER, linewidth=0.8)


def draw_empty_pr_axes(canvas: Canvas, message: str) -> None:
    """Draw the axes of `pr_curves`, with `message` instead of curves."""
    _set_pr_axes(canvas, " ", x_max=_X_MAX_WITH_LEGEND)  # a blank title keeps the layout the same
    canvas.draw_text(0.5, 0.5, message, size=10, color=palette.GRAY)


@accept_positional_axes
def rule_area(
    labels: ArrayLike,
    rule: AreaRule,
    *,
    n_relevant: int | None = None,
    bare: bool = False,
    pos_label: object = None,
    ax: AxesOrCanvas | None = None,
) -> float:
    """Shade the area that one rule reports for a ranking.

    Parameters
    ----------
    labels, pos_label
        As for `average_precision`, best first.
    rule : str
        "step", "all-point", "11-point", "101-point" or "trapezoid".
    n_relevant : int, optional
        R, if some relevant items are not in `labels`.
    bare : bool
        Omit the labels of the y axis, for panels side by side.
    ax : Axes, optional
        The Axes to draw on. By default, that of a new figure.

    Returns
    -------
    float
        The shaded area.

    Examples
    --------
    >>> rule_area([0, 1], "trapezoid")
    0.25
    """
    validation.require_option("rule", rule, AREA_RULES)
    is_relevant, _, relevant_count = validation.as_items(labels, None, pos_label, n_relevant)
    curve = precision_recall_curve(is_relevant, n_relevant=relevant_count)
    if rule == "trapezoid":
        area = trapezoid_area(is_relevant, n_relevant=relevant_count)
        x, y = curve.recall, curve.precision
    elif rule == "step":
        area = ranking.average_precision(is_relevant, n_relevant=relevant_count)
        x, y = _compute_steps(curve)
    else:
        area = ranking.average_precision(is_relevant, n_relevant=relevant_count, interpolation=rule)
        x, y = _compute_interpolated_steps(is_relevant, relevant_count, rule)

    canvas = get_canvas(ax)
    _set_pr_axes(canvas, AREA_RULE_NAMES[rule], y_max=1.22, show_y_labels=not bare)
    canvas.fill_area(x, y, **palette.RELEVANT_AREA)
    if rule in ranking.GRID_STEPS:  # darken alternate strips, which have two vertices each
        centers, strip_width = (x[::4] + x[1::4]) / 2, x[1]
        canvas.draw_bars(centers, y[::4], strip_width, facecolor=palette.MID_BLUE)
    _draw_operating_points(canvas, curve)
    canvas.draw_text(0, 1.14, format_value(area), align="left")
    return area


def _compute_interpolated_steps(
    is_relevant: Array, relevant_count: int, interpolation: str
) -> tuple[Array, Array]:
    """Return the vertices of equally wide strips whose total area is the interpolated AP."""
    scores = -np.arange(len(is_relevant))
    _, true_positives, predicted_positives, _ = ranking.count_positives(is_relevant, scores)
    heights = ranking.interpolate_precision(true_positives / predicted_positives)
    strip_count = relevant_count
    if interpolation in ranking.GRID_STEPS:  # one strip per recall level
        step_count = ranking.GRID_STEPS[interpolation]
        heights = ranking.sample_precision_on_grid(
            heights, true_positives, relevant_count, step_count
        )
        strip_count = len(heights)
    edges = np.arange(len(heights) + 1) / strip_count
    return edges.repeat(2)[1:-1], heights.repeat(2)


def _compute_steps(curve: Curve) -> tuple[Array, Array]:
    """Return the vertices of the step function whose area is the AP, by descending recall."""
    indices = np.flatnonzero(curve.recall[:-1] > curve.recall[1:])
    step_edges = np.column_stack([curve.recall[indices], curve.recall[indices + 1]])
    return step_edges.ravel(), curve.precision[indices].repeat(2)


def _draw_operating_points(canvas: Canvas, curve: Curve) -> None:
    canvas.draw_markers(
        curve.recall[:-1],
        curve.precision[:-1],
        marker="o",
        markersize=3.5,
        color=palette.FOREGROUND,
    )


def _set_pr_axes(
    canvas: Canvas,
    title: str,
    *,
    x_max: float = 1.04,
    y_max: float = 1.05,
    show_y_labels: bool = True,
) -> None:
    ticks, tick_labels = [0, 0.5, 1], ["0", "0.5", "1"]
    canvas.set_axes(
        xticks=ticks,
        yticks=ticks,
        xticklabels=tick_labels,
        yticklabels=tick_labels if show_y_labels else [],
        xlim=(-0.02, x_max),
        ylim=(-0.02, y_max),
        xlabel="recall",
        ylabel="precision" if show_y_labels else "",
        title=truncate_names([title], _MAX_TITLE_LENGTH)[0],
    )
