"""Reduce large curves and point clouds to what the axis limits can resolve.

Each function takes the coordinates and the axis limits, and returns fewer coordinates.
"""

import numpy as np

from apteach.metrics.validation import Array

Limits = tuple[float, float]

MAX_EXACT_POINTS = 2000  # plots draw up to this many points without downsampling
CURVE_TOLERANCE = 1 / 2000  # as a fraction of each axis: a quarter of a pixel in 500
MARKER_GRID_SIZE = 400  # cells along each axis


def simplify_curve(x: Array, y: Array, xlim: Limits, ylim: Limits) -> tuple[Array, Array]:
    """Return a polyline within `CURVE_TOLERANCE` of the curve, whose `x` must be monotonic."""
    column_count = round(2 / CURVE_TOLERANCE)  # each of the two stages gets half the tolerance
    x, y = _select_column_extremes(x, y, assign_bins(x, xlim, column_count))
    points = x / (xlim[1] - xlim[0]) + 1j * y / (ylim[1] - ylim[0])
    indices = _select_vertices(points, CURVE_TOLERANCE / 2)
    return x[indices], y[indices]


def thin_markers(x: Array, y: Array, xlim: Limits, ylim: Limits) -> tuple[Array, Array]:
    """Keep the last marker in each cell of a grid, which is drawn over the others there."""
    size = MARKER_GRID_SIZE + 2  # with the bins outside the limits
    cells = assign_bins(x, xlim, MARKER_GRID_SIZE) * size + assign_bins(y, ylim, MARKER_GRID_SIZE)
    last_indices = np.full(size**2, -1)
    np.maximum.at(last_indices, cells, np.arange(len(cells)))
    indices = np.sort(last_indices[last_indices >= 0])
    return x[indices], y[indices]


def assign_bins(values: Array, limits: Limits, bin_count: int) -> Array:
    """Return bin indices from 1 to `bin_count`, or 0 or `bin_count + 1` outside `limits`."""
    positions = (values - limits[0]) * (bin_count / (limits[1] - limits[0])) + 1
    np.fmax(positions, 0, out=positions)  # unlike clip, this maps NaN to 0
    return np.minimum(positions, bin_count + 1, out=positions).astype(np.intp)


def _select_column_extremes(x: Array, y: Array, columns: Array) -> tuple[Array, Array]:
    """Keep the first, last, lowest and highest y of each column (M4 aggregation)."""
    starts = np.append(0, np.flatnonzero(columns[1:] != columns[:-1]) + 1)
    ends = np.append(starts[1:], len(x)) - 1
    minima, maxima = np.minimum.reduceat(y, starts), np.maximum.reduceat(y, starts)
    extremes = np.where(y[starts] <= y[ends], [minima, maxima], [maxima, minima])
    return (
        np.column_stack([x[starts], x[starts], x[ends], x[ends]]).ravel(),
        np.column_stack([y[starts], *extremes, y[ends]]).ravel(),
    )


def _select_vertices(points: Array, tolerance: float) -> Array:
    """Return the indices of a polyline within `tolerance` of all `points`, given as x + iy.

    This is Douglas-Peucker, except that a segment is split at its middle index. Splitting at the
    farthest point takes quadratic time on a sawtooth, which PR curves are.
    """
    indices = np.array([0, len(points) - 1])
    while True:
        starts, lengths = indices[:-1], np.diff(indices)
        offsets = points[:-1] - points[starts].repeat(lengths)
        chords = np.diff(points[indices]).repeat(lengths)
        ratios = np.divide(offsets, chords, out=np.zeros_like(offsets), where=chords != 0)
        distances = abs(offsets - ratios.real.clip(0, 1) * chords)
        needs_split = np.maximum.reduceat(distances, starts) > tolerance
        if not needs_split.any():
            return indices
        indices = np.sort(np.append(indices, (starts + lengths // 2)[needs_split]))
