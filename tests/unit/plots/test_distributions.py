from matplotlib.colors import to_hex
from pytest import approx
from scipy.stats import norm

from apteach import Population, explorers, plots
from tests.support.axes import (
    BLUE,
    ORANGE,
    compute_polygon_area,
    create_axes,
    get_drawn_labels,
    get_marker_positions,
    get_text_positions,
)


def test_confusion_cells_and_density_regions_match_normal_distribution():
    explorer = explorers.threshold()
    explorer.set(threshold=0.55, separation=0.2, prevalence=0.3)
    density_ax, matrix_ax, curve_ax = explorer.figure().axes
    tp, fp = 0.3 * norm.sf(0.55, 0.6, 0.1), 0.7 * norm.sf(0.55, 0.4, 0.1)
    expected_fractions = {"TP": tp, "FP": fp, "FN": 0.3 - tp, "TN": 0.7 - fp}
    positions = get_text_positions(matrix_ax)
    total_area = sum(map(compute_polygon_area, density_ax.patches))
    for name, fraction in expected_fractions.items():
        is_predicted, is_relevant = name in ("TP", "FP"), name in ("TP", "FN")

        (cell,) = (
            patch for patch in matrix_ax.patches if patch.get_path().contains_point(positions[name])
        )
        (percentage,) = (
            text
            for text, position in positions.items()
            if "%" in text and cell.get_path().contains_point(position)
        )
        assert float(percentage.removesuffix("%")) == approx(100 * fraction, abs=0.05)
        assert positions[name][0] == positions["positive" if is_predicted else "negative"][0]
        assert to_hex(cell.get_edgecolor()) == (BLUE if is_relevant else ORANGE)

        (region,) = (
            patch for patch in density_ax.patches if patch.get_facecolor() == cell.get_facecolor()
        )
        assert compute_polygon_area(region) / total_area == approx(fraction, abs=0.002)
        for x, y in (region.get_xy().mean(axis=0), get_text_positions(density_ax)[name]):
            assert (x > 0.55, y > 0) == (is_predicted, is_relevant)
    assert get_marker_positions(curve_ax, "o")[0] == approx([tp / 0.3, tp / (tp + fp)])


def test_group_densities_peak_at_means_with_area_proportional_to_size():
    groups = {"a": Population(0.2, 0.4), "b": Population(0.6, 0.9, prevalence=0.25, size=2)}
    ax = plots.group_densities(groups, ax=create_axes())
    outlines = [patch.get_xy().T for patch in ax.patches]
    assert [x[y.argmax()] for x, y in outlines] == approx([0.2, 0.4, 0.6, 0.9], abs=0.006)
    assert [to_hex(patch.get_edgecolor()) for patch in ax.patches] == [ORANGE, BLUE] * 2
    areas = list(map(compute_polygon_area, ax.patches))
    assert [area / areas[0] for area in areas] == approx([1, 1, 3, 1])


def test_score_strips_order_items_by_score():
    labels = [1, 0, 0, 1, 1, 0, 1]
    ax = plots.score_strips(labels, range(7), list("aabbaab"), ax=create_axes())
    assert get_drawn_labels(ax) == labels
