import numpy as np
from pytest import approx

import apteach
from apteach import explorers, plots
from tests.support.axes import create_axes, get_drawn_labels, get_marker_positions


def test_decision_boundary_projects_points_orthogonally_onto_weights():
    points, weights = np.array([[1, 2], [-1, 0.5], [0, -2]]), np.array([1.2, -0.5])
    ax = plots.decision_boundary(points, [1, 0, 0], weights, 1, ax=create_axes())
    projections = get_marker_positions(ax, "D")
    assert projections @ weights == approx(points @ weights)
    assert projections @ [weights[1], -weights[0]] == approx(0)


def test_decision_boundary_omits_only_covered_projection_lines():
    points = np.random.default_rng(0).uniform(-1, 1, (5000, 2))
    ax = plots.decision_boundary(points, points[:, 0] > 0, [1, 0], 0, ax=create_axes())
    line_x, line_y = ax.lines[0].get_xydata()[::3].T  # each line is a point, its projection and NaN
    assert len(line_x) < 1000
    x, y = points.T[:, :, None]
    is_covered_by = (abs(x - line_x) <= 0.005) & (line_y / y >= 1)
    assert is_covered_by.any(axis=1).all()


def test_linear_classifier_panels_match_weights_and_bias():
    explorer = explorers.linear_classifier()
    explorer.set(angle=30, length=1.5, b=0.4)
    plane_ax, score_ax, ranking_ax, _ = explorer.figure().axes
    weights = 1.5 * np.array([3**0.5 / 2, 1 / 2])
    half_plane = plane_ax.patches[0].get_path()
    scored_labels = []
    for label, marker in [(1, "o"), (0, "s")]:
        points = get_marker_positions(plane_ax, marker)
        scores = points @ weights + 0.4
        assert get_marker_positions(score_ax, marker)[:, 0] == approx(scores)
        assert (half_plane.contains_points(points) == (scores > 0)).all()
        scored_labels += [(score, label) for score in scores]
    expected_ranking = [label for _, label in sorted(scored_labels, reverse=True)]
    assert get_drawn_labels(ranking_ax) == expected_ranking


def test_trends_return_correlations_and_draw_pooled_fit():
    penguins, ax = apteach.penguins(), create_axes()
    bills = {
        species: (group.bill_length_mm, group.bill_depth_mm)
        for species, group in penguins.groupby("species")
    }
    correlations = plots.trends(bills, ax=ax)
    assert list(correlations.values()) == approx([0.386, 0.654, 0.654, -0.229], abs=5e-4)
    x, y = ax.lines[-1].get_xydata()[:2].T
    coefficients = np.polyfit(penguins.bill_length_mm, penguins.bill_depth_mm, 1)
    assert y == approx(np.polyval(coefficients, x))
