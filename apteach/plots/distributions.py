"""Plots of score distributions, and of the confusion matrix at a threshold."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from apteach.metrics import validation
from apteach.metrics.curves import Confusion
from apteach.metrics.populations import Population
from apteach.metrics.validation import Array
from apteach.plots import palette
from apteach.plots.canvas import AxesOrCanvas, Canvas, accept_positional_axes, get_canvas
from apteach.plots.narrow import TextPlacement

# The confusion matrix cells in each metric's denominator. `focus` fades the other cells.
DENOMINATOR_CELLS = {"all": "TP FP FN TN", "precision": "TP FP", "recall": "TP FN"}
_CELL_STYLES = {
    "TP": {**palette.RELEVANT_AREA, "facecolor": palette.MID_BLUE},
    "FN": {**palette.RELEVANT_AREA, "facecolor": palette.FAINT_BLUE},
    "FP": {**palette.IRRELEVANT_AREA, "facecolor": palette.MID_ORANGE},
    "TN": {**palette.IRRELEVANT_AREA, "facecolor": palette.FAINT_ORANGE},
}
_FADED_CELL_STYLE = {"facecolor": palette.BACKGROUND, "edgecolor": palette.SILVER}
_DENSITY_Z_SCORES = np.linspace(-3.5, 3.5, 36)


@accept_positional_axes
def split_densities(
    population: Population,
    threshold: float,
    *,
    focus: str = "all",
    ax: AxesOrCanvas | None = None,
) -> Axes:
    """The score densities of relevant items (up) and irrelevant ones (down), split at a threshold.

    Parameters
    ----------
    population : Population
        Its scores should lie from 0 to 1.
    threshold : float
        The lowest score that is predicted positive.
    focus : {"all", "precision", "recall"}
        Fade the regions that are not in this metric's denominator.
    ax : Axes, optional
        The Axes to draw on. By default, that of a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> ax = split_densities(Population(0.4, 0.6), 0.5)
    """
    canvas = get_canvas(ax)
    ylabel = "irrelevant\u2003\u2003\u2003relevant"
    _set_score_axes(canvas, (-0.14, 1.14), (-1.35, 1.3), "Scores", ylabel)
    canvas.set_narrow_axes(ylabel="irrelevant\u2003relevant")
    grid, peak_density = np.linspace(0, 1, 101), _compute_peak_density(population)
    for scores, positive_cell, negative_cell in [
        (np.append(grid[grid < threshold], threshold), "FN", "TN"),
        (np.append(threshold, grid[grid > threshold]), "TP", "FP"),
    ]:
        negative_density, positive_density = population.compute_densities(scores) / peak_density
        canvas.fill_area(scores, positive_density, **_get_cell_style(positive_cell, focus))
        canvas.fill_area(scores, -negative_density, **_get_cell_style(negative_cell, focus))
    canvas.draw_line([threshold] * 2, [-1.25, 1.25], **palette.POOLED)
    label_y = [1.15, -1.15]
    canvas.draw_texts(threshold - 0.02, label_y, ["FN", "TN"], align="right", size=10, bold=True)
    canvas.draw_texts(threshold + 0.02, label_y, ["TP", "FP"], align="left", size=10, bold=True)
    return canvas.ax


@accept_positional_axes
def confusion_matrix(
    confusion: Confusion, *, focus: str = "all", ax: AxesOrCanvas | None = None
) -> Axes:
    """The four cells as percentages of all items, laid out as in `split_densities`.

    Parameters
    ----------
    confusion : Confusion
        From `confusion_counts` or `population_confusion`.
    focus : {"all", "precision", "recall"}
        Fade the cells that are not in this metric's denominator.
    ax : Axes, optional
        The Axes to draw on. By default, that of a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> ax = confusion_matrix(Confusion(tp=2, fp=2, fn=1, tn=1))
    """
    canvas = get_canvas(ax)
    canvas.set_blank_axes((-0.03, 2.03), (-0.03, 2.5), "Confusion matrix")
    cell_names = ["TP", "FP", "FN", "TN"]
    lefts, bottoms = np.array([1, 1, 0, 0]), np.array([1, 0, 1, 0])
    for name, left, bottom in zip(cell_names, lefts, bottoms, strict=True):
        canvas.draw_rectangle(
            left + 0.03, left + 0.97, bottom + 0.03, bottom + 0.97, **_get_cell_style(name, focus)
        )
    canvas.draw_texts(lefts + 0.5, bottoms + 0.65, cell_names, bold=True)
    counts = list(map(float, confusion))
    percentages = [_format_percentage(count / sum(counts)) for count in counts]
    canvas.draw_texts(lefts + 0.5, bottoms + 0.35, percentages)
    canvas.draw_text(1, 2.36, "predicted", size=10)
    canvas.draw_texts([0.5, 1.5], 2.13, ["negative", "positive"], size=10)
    return canvas.ax


@accept_positional_axes
def group_densities(
    groups: Mapping[str, Population], *, title: str = "", ax: AxesOrCanvas | None = None
) -> Axes:
    """One row of score densities per group. Area is proportional to the number of items.

    Parameters
    ----------
    groups : dict
        Maps each group's name to its Population.
    title : str
        The title of the Axes.
    ax : Axes, optional
        The Axes to draw on. By default, that of a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> ax = group_densities({"day": Population(0.65, 0.85)})
    """
    canvas, populations = get_canvas(ax), list(groups.values())
    x_min, x_max = -0.16, 1.12
    for population in populations:
        x_min = min(x_min, min(population.negative, population.positive) - 3 * population.sd)
        x_max = max(x_max, max(population.negative, population.positive) + 3 * population.sd)
    _set_score_axes(canvas, (x_min, x_max), (-len(groups) + 0.95, 1.25), title)
    density_per_row = max(map(_compute_peak_density, populations)) / 0.74
    for row, population in enumerate(populations):
        offsets = population.sd * _DENSITY_Z_SCORES
        x = population.negative + offsets
        y = population.compute_densities(x)[0] / density_per_row
        canvas.fill_area(x, y - row, -row, **palette.IRRELEVANT_AREA)
        x = population.positive + offsets
        y = population.compute_densities(x)[1] / density_per_row
        canvas.fill_area(x, y - row, -row, **palette.RELEVANT_AREA, alpha=0.8)
        # The signs move outward where the means are so close that they would overlap.
        sign_offset = max(0.015, 0.035 - abs(population.positive - population.negative) / 2)
        sign_x = [population.negative - sign_offset, population.positive + sign_offset]
        canvas.draw_texts(sign_x, 0.13 - row, ["−", "+"], bold=True)
    canvas.draw_texts(x_min, 0.85 - np.arange(len(groups)), list(groups), align="left")
    canvas.draw_text(
        x_max, 1.14, "− irrelevant\u2003+ relevant", align="right", size=10, color=palette.GRAY
    )
    return canvas.ax


@accept_positional_axes
def score_strips(
    labels: ArrayLike,
    scores: ArrayLike,
    groups: ArrayLike,
    *,
    pos_label: object = None,
    xlabel: str = "score",
    ax: AxesOrCanvas | None = None,
) -> Axes:
    """A strip plot of the scores, with one row per group and the relevant items on top.

    Parameters
    ----------
    labels, scores, pos_label
        As for `average_precision`.
    groups : array-like
        Each item's group.
    xlabel : str
        The label of the x axis.
    ax : Axes, optional
        The Axes to draw on. By default, that of a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> ax = score_strips([1, 0], [0.9, 0.7], ["day", "day"])
    """
    is_relevant = validation.as_binary_labels(labels, pos_label)
    x = validation.as_scores(scores, len(is_relevant)).astype(float)
    group_names, group_codes = validation.as_group_codes(groups, len(is_relevant))
    xlim = compute_padded_limits(x, lower_margin=0.22)  # with space for the group names
    canvas = get_canvas(ax)
    canvas.set_axes(
        spines="bottom", yticks=[], xlim=xlim, ylim=(0.45 - len(group_names), 0.55), xlabel=xlabel
    )
    narrow_xlim = compute_padded_limits(x, lower_margin=0.32)
    canvas.set_narrow_axes(xlim=narrow_xlim)
    jitter = np.random.default_rng(0).uniform(-0.11, 0.11, len(x))
    y = np.where(is_relevant, 0.17, -0.17) + jitter - group_codes
    canvas.draw_markers(x[is_relevant], y[is_relevant], markersize=4, **palette.RELEVANT)
    canvas.draw_markers(x[~is_relevant], y[~is_relevant], markersize=4, **palette.IRRELEVANT)
    for row, name in enumerate(map(str, group_names)):
        canvas.draw_text(
            xlim[0], -row, name, align="left", narrow=TextPlacement(narrow_xlim[0], -row)
        )
    return canvas.ax


def compute_padded_limits(values: Array, lower_margin: float = 0.05) -> tuple[float, float]:
    """Return axis limits around `values`. `lower_margin` is a fraction of their range."""
    span = np.ptp(values) or 1
    return values.min() - lower_margin * span, values.max() + 0.05 * span


def _format_percentage(fraction: float) -> str:
    """Use three significant digits, so that precision can be computed even from small cells."""
    if 0 < fraction < 1e-5:
        return "<0.001%"
    return f"{100 * fraction:#.3g}".rstrip(".") + "%"


def _compute_peak_density(population: Population) -> float:
    return population.compute_densities(np.array([population.negative, population.positive])).max()


def _get_cell_style(name: str, focus: str) -> palette.Style:
    validation.require_option("focus", focus, DENOMINATOR_CELLS)
    return _CELL_STYLES[name] if name in DENOMINATOR_CELLS[focus] else _FADED_CELL_STYLE


def _set_score_axes(
    canvas: Canvas,
    xlim: tuple[float, float],
    ylim: tuple[float, float],
    title: str,
    ylabel: str = "",
) -> None:
    canvas.set_axes(
        spines="bottom",
        xticks=[0, 0.5, 1],
        yticks=[],
        xlim=xlim,
        ylim=ylim,
        xlabel="higher score →",
        ylabel=ylabel,
        title=title,
    )
