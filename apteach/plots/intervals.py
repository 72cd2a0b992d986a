"""Confidence intervals as horizontal bars."""

from math import isnan

import numpy as np
from matplotlib.axes import Axes

from apteach.metrics.differences import Difference
from apteach.metrics.resampling import Intervals
from apteach.plots import palette
from apteach.plots.canvas import accept_positional_axes, get_canvas
from apteach.plots.distributions import compute_padded_limits
from apteach.plots.truncation import truncate_names

_MAX_NAME_LENGTH = 14


@accept_positional_axes
def draw_intervals(result: Intervals | Difference, *, ax: Axes | None = None) -> Axes:
    """A bar for each confidence interval with a dot at its estimate: the groups, then the pool.

    Parameters
    ----------
    result
        The result of `bootstrap`, or of `bootstrap_difference`, which also gets a line at 0.
    ax : Axes, optional
        The Axes to draw on. By default, that of a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> from apteach import bootstrap
    >>> ax = draw_intervals(bootstrap([1, 0, 1, 0], [4, 3, 2, 1], list("ddnn")))
    """
    if not isinstance(result, Intervals | Difference):
        raise ValueError(
            f"result has type {type(result).__name__}. "
            "Expected the result of apteach.bootstrap or apteach.bootstrap_difference."
        )
    if isinstance(result, Difference):
        first_model, second_model = truncate_names(list(result.names), _MAX_NAME_LENGTH)
        xlabel, guides = f"AP of {first_model}\nminus AP of {second_model}", [0]
        pooled = result.estimate, result.low, result.high
    else:
        xlabel, guides, pooled = "AP", [], result.pooled
    rows = np.array([*(row[:3] for row in result.groups.values()), pooled])
    names = truncate_names(list(map(str, result.groups)), _MAX_NAME_LENGTH)
    names.append("pooled" if names else "all items")

    canvas = get_canvas(ax)
    xlim = compute_padded_limits(np.append(rows[~np.isnan(rows)], guides))
    ylim = len(rows) - 0.5, -0.5
    canvas.set_axes(spines="bottom", xlim=xlim, ylim=ylim, xlabel=xlabel)
    canvas.ax.set_yticks(range(len(rows)), names, parse_math=False)
    canvas.ax.tick_params(axis="y", length=0)
    canvas.ax.locator_params(axis="x", nbins=5)
    for x in guides:
        canvas.draw_line([x, x], ylim, linestyle="--", **palette.GUIDE)
    for index, (estimate, low, high) in enumerate(rows):
        if isnan(estimate):
            canvas.draw_text(xlim[0], index, "undefined", align="left", color=palette.GRAY)
            continue
        color = palette.GRAY if index < len(result.groups) else palette.FOREGROUND
        canvas.draw_line([low, high], [index, index], color=color, linewidth=2, marker="|")
        canvas.draw_markers([estimate], index, color=color, marker="o", markersize=7)
    return canvas.ax
