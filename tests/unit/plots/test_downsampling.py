"""Plots of many items, against the full data."""

from io import BytesIO

import numpy as np
import pytest
from pytest import approx
from scipy.spatial import KDTree
from sklearn.metrics import average_precision_score, precision_recall_curve

import apteach
from apteach import plots
from apteach.plots.curves import AREA_RULES
from apteach.plots.downsampling import CURVE_TOLERANCE, MARKER_GRID_SIZE
from tests.support.axes import compute_polygon_area, create_axes, get_marker_positions

ITEM_COUNT = 100_000
SAMPLING_STEP = CURVE_TOLERANCE / 10


def make_items(kind="balanced"):
    rng = np.random.default_rng(0)
    labels = rng.random(ITEM_COUNT) < (0.02 if kind == "rare" else 0.5)
    scores = rng.normal(labels)
    if kind == "tied":
        scores = scores.round(3)
    if kind == "long ties":  # wide steps among narrow ones
        scores = np.where(abs(scores) < 1, scores.round(), scores)
    return labels, scores


def to_axes_coordinates(ax, points):
    return (ax.transData - ax.transAxes).transform(points)


def sample_polyline(vertices):
    """Return the vertices, and points between them at most `SAMPLING_STEP` apart."""
    arc_lengths = np.append(0, np.hypot(*np.diff(vertices, axis=0).T).cumsum())
    positions = np.append(arc_lengths, np.arange(0, arc_lengths[-1], SAMPLING_STEP))
    return np.column_stack([np.interp(positions, arc_lengths, values) for values in vertices.T])


def compute_visible_distance(first, second):
    """Return the Hausdorff distance of two point sets, over the points in the unit square."""
    distances = []
    for source, target in [(first, second), (second, first)]:
        visible = source[((source >= 0) & (source <= 1)).all(axis=1)]
        distances.append(KDTree(target).query(visible)[0].max())
    return max(distances)


def assert_same_curve(ax, actual, expected):
    curves = (sample_polyline(to_axes_coordinates(ax, curve)) for curve in (actual, expected))
    assert compute_visible_distance(*curves) <= CURVE_TOLERANCE + SAMPLING_STEP


@pytest.mark.parametrize("kind", ["rare", "balanced", "tied", "long ties"])
def test_pr_curve_is_within_tolerance_of_full_curve_at_any_zoom(kind):
    labels, scores = make_items(kind)
    precision, recall, _ = precision_recall_curve(labels, scores)
    indices = np.flatnonzero(np.diff(recall))
    step_edges = np.column_stack([recall[indices], recall[indices + 1]]).ravel()
    expected = np.column_stack([step_edges, precision[indices].repeat(2)])

    ax = plots.pr_curve(labels, scores, ax=create_axes())
    assert ax.get_title("left") == f"Area = AP = {average_precision_score(labels, scores):.4f}"
    (line,), (shading,) = ax.lines, ax.patches
    assert len(line.get_xydata()) < 1000
    for xlim in [ax.get_xlim(), (0, 0.05), (0.55, 0.5), ax.get_xlim()]:
        ax.set_xlim(xlim)
        assert_same_curve(ax, line.get_xydata(), expected)
        assert (shading.get_xy()[1:-2] == line.get_xydata()).all()


@pytest.mark.parametrize("rule", AREA_RULES)
def test_rule_area_of_long_ranking_shades_returned_area(rule):
    labels, scores = make_items()
    ax = create_axes()
    area = plots.rule_area(labels[np.argsort(-scores)], rule, n_relevant=60_000, ax=ax)
    assert compute_polygon_area(ax.patches[0]) == approx(area, abs=CURVE_TOLERANCE)


def test_thinned_markers_are_within_one_cell_of_all_items_at_any_zoom():
    labels, scores = make_items()
    points = np.column_stack([scores, np.sin(scores) + np.roll(scores, 1) / 10])
    ax = plots.decision_boundary(points, labels, [0, 0], -1, ax=create_axes())
    for limits in [(-3, 3), (0, 0.5)]:
        ax.set(xlim=limits, ylim=limits)
        markers = get_marker_positions(ax, "o")
        assert len(markers) < labels.sum() / 2
        point_sets = (to_axes_coordinates(ax, subset) for subset in (markers, points[labels]))
        assert compute_visible_distance(*point_sets) <= 2**0.5 / MARKER_GRID_SIZE


@pytest.mark.parametrize(
    "plot_items",
    [
        plots.pr_curve,
        lambda ax, *items: plots.pr_sweep(ax, apteach.precision_recall_curve(*items), 0.5, 0.75),
        lambda ax, *items: plots.pr_curves(ax, {}, (apteach.precision_recall_curve(*items), 0.75)),
        lambda ax, labels, _: plots.rule_area(ax, labels, "step"),
        lambda ax, labels, _: plots.barcodes(ax, {"ranking": labels}),
        lambda ax, labels, scores: plots.score_strips(ax, labels, scores, scores > 0),
        plots.score_line,
        lambda ax, _, scores: plots.trends(ax, {"group": (scores, np.roll(scores, 1))}),
        lambda ax, labels, x: plots.decision_boundary(ax, np.c_[x, x[::-1]], labels, [1, 1], 0),
    ],
)
def test_svg_of_many_items_is_small(plot_items):
    ax, svg = create_axes(), BytesIO()
    plot_items(ax, *make_items())
    ax.figure.savefig(svg, format="svg")
    assert svg.tell() < 400_000
