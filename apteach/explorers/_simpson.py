from functools import cache

import numpy as np
from numpy.typing import NDArray

from apteach import plots
from apteach.explorers.framework import (
    Canvas,
    Caption,
    Explorer,
    ExplorerSpec,
    Layout,
    Presets,
    make_slider,
)

PRESETS: Presets = {
    "Together": {"offset": 0.0},
    "Apart": {"offset": 1.3},
    "Far apart": {"offset": 4.0},
}


def simpson(preset: str | None = None) -> Explorer:
    """Simpson's paradox in its classic form: two rising clouds, pulled apart.

    Parameters
    ----------
    preset : str, optional
        The preset to start with. `.presets` lists them.

    Returns
    -------
    Explorer

    Examples
    --------
    >>> print(*simpson("Far apart").controls)  # the names that .set() takes
    offset
    """
    spec = ExplorerSpec(
        description="Two clouds of points, each with a rising trend line, and the trend line "
        "of both together.",
        layout=Layout("canvas", 290),
        controls={"offset": make_slider("offset of the groups", 0, 0, 4, 0.1)},
        presets=PRESETS,
        draw=_draw_frame,
    )
    return Explorer(spec, preset)


@cache
def _generate_points() -> NDArray[np.float64]:
    """Return two centered, correlated samples, indexed by group, coordinate and point."""
    # RandomState gives the same stream in every NumPy release.
    noise = np.random.RandomState(1).normal(size=(2, 2, 40))
    noise -= noise.mean(axis=2, keepdims=True)
    return np.array([[0.85, 0], [0.7, 0.45]]) @ noise


def _draw_frame(canvas: Canvas, offset: float) -> Caption:
    day_points, night_points = _generate_points()
    translation = np.array([[-offset], [offset]]) / 2
    groups = {"day": tuple(day_points + translation), "night": tuple(night_points - translation)}
    correlations = plots.trends(groups, limits=((-4.5, 4.5), (-4, 4)), ax=canvas)
    day, night, pooled = correlations.values()
    pooled = round(pooled, 2)  # as printed, so that the words agree with the digits
    if pooled > 0.05:
        trend = "rises"
    elif pooled < -0.05:
        trend = "falls"
    else:
        trend = "is nearly flat"
    return Caption(
        f"In both groups y rises with x (correlations {day:+.2f} and {night:+.2f}). "
        f"Pooled, the trend {trend} ({pooled:+z.2f})."
    )
