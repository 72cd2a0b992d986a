"""Plots of a linear classifier, of regression lines by group, and of where reversals occur."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from apteach.metrics import validation
from apteach.metrics.formatting import format_value
from apteach.metrics.populations import compute_population_aps, make_day_and_night
from apteach.metrics.validation import Array
from apteach.plots import palette
from apteach.plots.canvas import AxesOrCanvas, Canvas, accept_positional_axes, get_canvas
from apteach.plots.distributions import compute_padded_limits
from apteach.plots.downsampling import MAX_EXACT_POINTS, assign_bins
from apteach.plots.narrow import TextPlacement

MIN_SHIFT, MAX_SEPARATION = -0.55, 0.3
_SHIFTS = np.linspace(MIN_SHIFT, 0, 56)
_SEPARATIONS = np.linspace(0, MAX_SEPARATION, 31)
_PROJECTION_BIN_COUNT = 2000


@accept_positional_axes
def decision_boundary(
    points: ArrayLike,
    labels: ArrayLike,
    w: ArrayLike,
    b: float,
    *,
    pos_label: object = None,
    ax: AxesOrCanvas | None = None,
) -> Axes:
    """Points in [-3, 3]², the weight vector w, and the shaded half-plane w·x + b ≥ 0.

    Each point is projected onto the line along w, which orders the points by score.

    Parameters
    ----------
    points : array-like
        One row of two features per item.
    labels, pos_label
        As for `average_precision`.
    w, b
        The two weights, and the bias.
    ax : Axes, optional
        The Axes to draw on. By default, that of a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> ax = decision_boundary([[1, 1], [-1, 0]], [1, 0], w=[1, 1], b=0)
    """
    is_relevant = validation.as_binary_labels(labels, pos_label)
    points, weights = np.asarray(points, float), np.asarray(w, float)
    canvas, ticks = get_canvas(ax), [-3, 0, 3]
    canvas.set_axes(
        xticks=ticks,
        yticks=ticks,
        xlim=(-3, 3),
        ylim=(-3, 3),
        title="Shade: predicted positive",
        aspect="equal",
    )
    if weight_norm := np.hypot(*weights):
        normal = weights / weight_norm
        basis = np.array([normal, [-normal[1], normal[0]]])  # along w, and along the boundary
        boundary_center = np.clip(-float(b) / weight_norm, -5, 5) * normal
        half_plane = boundary_center + np.array([[0, 5], [0, -5], [10, -5], [10, 5]]) @ basis
        canvas.draw_polygon(*half_plane.T, facecolor=palette.YELLOW, edgecolor=palette.FOREGROUND)

        _draw_projection_lines(canvas, points, basis)
        canvas.draw_line(*np.outer(normal, [-5, 5]), **palette.GUIDE)
        projections = np.outer(points @ normal, normal)
        for color, mask in [(palette.BLUE, is_relevant), (palette.ORANGE, ~is_relevant)]:
            canvas.draw_markers(*projections[mask].T, marker="D", markersize=2.5, color=color)

        canvas.draw_line([0, weights[0]], [0, weights[1]], **palette.POOLED)
        arrowhead = weights + np.array([[0.15, 0], [-0.15, 0.15], [-0.15, -0.15]]) @ basis
        canvas.draw_polygon(*arrowhead.T, facecolor=palette.FOREGROUND)
        label_x, label_y = weights - 0.45 * basis[1]
        canvas.draw_text(label_x, label_y, "w", bold=True)
    elif b >= 0:
        canvas.draw_rectangle(-3, 3, -3, 3, facecolor=palette.YELLOW)
    canvas.draw_markers(*points[is_relevant].T, markersize=7, **palette.RELEVANT)
    canvas.draw_markers(*points[~is_relevant].T, markersize=6, **palette.IRRELEVANT)
    return canvas.ax


def _draw_projection_lines(canvas: Canvas, points: Array, basis: Array) -> None:
    """Join each point to its orthogonal projection onto the line along `basis[0]`."""
    normal, tangent = basis
    if len(points) > MAX_EXACT_POINTS:
        # The lines are parallel, so the longest on each side of a narrow bin covers the others.
        bins = assign_bins(points @ normal, (-5, 5), _PROJECTION_BIN_COUNT)
        offsets = points @ tangent
        is_longest = np.zeros(len(points), bool)
        for distances in (offsets, -offsets):
            max_distances = np.zeros(_PROJECTION_BIN_COUNT + 2)
            np.fmax.at(max_distances, bins, distances)
            is_longest |= distances == max_distances[bins]
        points = np.unique(points[is_longest], axis=0)
    projections = np.outer(points @ normal, normal)
    line_breaks = np.full_like(points, np.nan)
    vertices = np.stack([points, projections, line_breaks], axis=1).reshape(-1, 2)
    canvas.draw_line(*vertices.T, color=palette.SILVER, linewidth=0.8)


@accept_positional_axes
def score_line(
    labels: ArrayLike,
    scores: ArrayLike,
    *,
    reach: float = 7,
    pos_label: object = None,
    ax: AxesOrCanvas | None = None,
) -> Axes:
    """Scores on a number line, highest on the left as in a ranking. Scores ≥ 0 are shaded.

    Parameters
    ----------
    labels, scores, pos_label
        As for `average_precision`.
    reach : float
        The x axis runs from `reach` to `-reach`.
    ax : Axes, optional
        The Axes to draw on. By default, that of a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> ax = score_line([1, 0], [2.5, -1])
    """
    is_relevant = validation.as_binary_labels(labels, pos_label)
    x, x_max = validation.as_scores(scores, len(is_relevant)), float(reach)
    canvas = get_canvas(ax)
    canvas.set_axes(
        spines="bottom",
        xticks=[-x_max, 0, x_max],
        yticks=[],
        xlim=(x_max, -x_max),
        ylim=(-1, 1),
        title="← higher score",
    )
    canvas.draw_rectangle(
        0, 2 * x_max, -2, 2, facecolor=palette.YELLOW, edgecolor=palette.FOREGROUND
    )
    y_offsets = 0.26 * (np.arange(len(x)) % 3 - 1)  # three levels, to reduce overlap
    y = np.where(is_relevant, 0.45, -0.5) + y_offsets
    canvas.draw_markers(x[is_relevant], y[is_relevant], markersize=6, **palette.RELEVANT)
    canvas.draw_markers(x[~is_relevant], y[~is_relevant], markersize=5, **palette.IRRELEVANT)
    return canvas.ax


@accept_positional_axes
def meters(values: Mapping[str, float], *, ax: AxesOrCanvas | None = None) -> Axes:
    """Named values between 0 and 1, as bars.

    Parameters
    ----------
    values : dict
        Maps each name to its value.
    ax : Axes, optional
        The Axes to draw on. By default, that of a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> ax = meters({"AP": 0.8})
    """
    canvas, row_y = get_canvas(ax), -np.arange(len(values))
    canvas.set_blank_axes((-0.25, 1.2), (0.5 - len(values), 0.5))
    for y, value in zip(row_y, values.values(), strict=True):
        canvas.draw_rectangle(0, 1, y - 0.3, y + 0.3, facecolor=palette.PALE)
        canvas.draw_rectangle(0, value, y - 0.3, y + 0.3, facecolor=palette.GRAY)
    canvas.set_narrow_axes(xlim=(-0.3, 1.22))
    for row, name in enumerate(values):
        canvas.draw_text(-0.25, -row, name, align="left", narrow=TextPlacement(-0.3, -row))
    canvas.draw_texts(
        1.03, row_y, [format_value(value, 3) for value in values.values()], align="left", bold=True
    )
    return canvas.ax


@accept_positional_axes
def trends(
    groups: Mapping[str, tuple[ArrayLike, ArrayLike]],
    *,
    xlabel: str = "x",
    ylabel: str = "y",
    limits: tuple[tuple[float, float], tuple[float, float]] | None = None,
    ax: AxesOrCanvas | None = None,
) -> dict[str, float]:
    """A scatter plot with a least-squares line for each group, and one for all groups pooled.

    Parameters
    ----------
    groups : dict
        Maps each group's name to (x, y).
    xlabel, ylabel : str
        The axis labels.
    limits : optional
        ((left, right), (bottom, top)).
    ax : Axes, optional
        The Axes to draw on. By default, that of a new figure.

    Returns
    -------
    dict
        The correlation in each group, and pooled.

    Examples
    --------
    >>> trends({"day": ([0, 2], [0, 2])})
    {'day': 1.0, 'pooled': 1.0}
    """
    samples = [np.array(sample, dtype=float) for sample in groups.values()]
    pooled_sample = np.hstack(samples)
    (left, right), (bottom, top) = limits or map(compute_padded_limits, pooled_sample)
    width, height = right - left, top - bottom
    # The legend is drawn to the right of the data: a marker, a line sample and a text per row.
    marker_x, line_left, line_right, text_x = right + width * np.array([0.02, 0.05, 0.11, 0.13])
    ticks = [tick for tick in MaxNLocator(6).tick_values(left, right) if left <= tick <= right]
    canvas = get_canvas(ax)
    xlim = left, right + 0.5 * width
    canvas.set_axes(xticks=ticks, xlim=xlim, ylim=(bottom, top), xlabel=xlabel, ylabel=ylabel)
    canvas.set_narrow_axes(
        xticks=ticks[1::2] if len(ticks) > 5 else ticks, xlim=(left, right + 0.7 * width)
    )
    canvas.draw_text(marker_x, top - 0.05 * height, "correlation", align="left", color=palette.GRAY)

    correlations = {}
    named_samples = zip([*groups, "pooled"], [*samples, pooled_sample], strict=True)
    for index, (name, (x, y)) in enumerate(named_samples):
        legend_y = top - (0.17 + 0.12 * index) * height
        style = palette.POOLED
        if index < len(groups):
            style = palette.get_group_line_style(index)
            canvas.draw_markers(
                np.append(x, marker_x),
                np.append(y, legend_y),
                marker=palette.GROUP_MARKERS[index % len(palette.GROUP_MARKERS)],
                markersize=5,
                color=style["color"],
                alpha=0.6,
            )
        dx, dy = x - x.mean(), y - y.mean()
        correlations[name] = float(dx @ dy / np.sqrt((dx @ dx) * (dy @ dy)))
        fit_x = np.array([x.min(), x.max()])
        fit_y = y.mean() + (fit_x - x.mean()) * (dx @ dy) / (dx @ dx)
        canvas.draw_line(
            [*fit_x, np.nan, line_left, line_right], [*fit_y, np.nan, legend_y, legend_y], **style
        )
        text = f"{name} {correlations[name]:+.2f}".replace(" -", " −")
        canvas.draw_text(text_x, legend_y, text, align="left")
    return correlations


@accept_positional_axes
def reversal_map(
    separation_1: float,
    shift_1: float,
    separation_2: float,
    shift_2: float,
    *,
    shade: bool = True,
    ax: AxesOrCanvas | None = None,
) -> Axes:
    """Where the winner of both groups loses pooled, as shift 1 and separation 2 vary.

    Parameters
    ----------
    separation_1, shift_1, separation_2, shift_2 : float
        The sliders of `explorers.reversal`. A marker shows this setting.
    shade : bool
        Whether to shade the region of reversals.
    ax : Axes, optional
        The Axes to draw on. By default, that of a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> ax = reversal_map(0.2, -0.5, 0.12, -0.04)
    """
    canvas = get_canvas(ax)
    canvas.set_axes(
        xticks=[-0.5, -0.25, 0],
        yticks=[0, 0.1, 0.2, 0.3],
        xlim=(MIN_SHIFT, 0),
        ylim=(0, MAX_SEPARATION),
        xlabel="model 1 night shift",
        ylabel="model 2 separation",
        title="Shaded: a reversal",
    )
    # The models tie within groups at equal separation, and tie pooled along this curve.
    tie_separations = np.interp(
        _compute_model_1_aps(separation_1), _compute_model_2_aps(shift_2), _SEPARATIONS
    )
    if shade:
        canvas.fill_area(
            _SHIFTS, tie_separations, separation_1, facecolor=palette.YELLOW, edgecolor=palette.GRAY
        )
    else:
        canvas.draw_text(MIN_SHIFT / 2, 0.25, "not shaded yet", size=10, color=palette.GRAY)
    canvas.draw_markers(
        [shift_1], separation_2, marker="o", markersize=9, color=palette.FOREGROUND, clip_on=False
    )
    return canvas.ax


@lru_cache(maxsize=64)
def _compute_model_1_aps(separation: float) -> Array:
    """Return model 1's pooled AP at each of `_SHIFTS`."""
    return compute_population_aps([make_day_and_night(1, separation, shift) for shift in _SHIFTS])


@lru_cache(maxsize=64)
def _compute_model_2_aps(shift: float) -> Array:
    """Return model 2's pooled AP at each of `_SEPARATIONS`."""
    return compute_population_aps(
        [make_day_and_night(2, separation, shift) for separation in _SEPARATIONS]
    )
