from io import BytesIO

import numpy as np
import pytest
from matplotlib import pyplot
from pytest import approx

import apteach
from apteach import explorers, plots
from apteach.plots.curves import AREA_RULES
from tests.support.axes import compute_polygon_area, create_axes, get_bars
from tests.support.reference import compute_reference_ap, generate_random_cases


def get_legend_entries(ax):
    """Map each name in the legend of `pr_curves` to (printed AP, area under its line)."""
    entries = {}
    for line in ax.lines:
        x, y = line.get_xydata().T  # the last three vertices are a NaN and the legend's sample
        sample_y = y[-1]
        (ap_text,) = (text for text in ax.texts if text.get_position()[1] == approx(sample_y))
        texts_above = (text for text in ax.texts if text.get_position()[1] > sample_y + 0.01)
        name = min(texts_above, key=lambda text: text.get_position()[1]).get_text()
        entries[name] = float(ap_text.get_text()), abs(np.trapezoid(y[:-3], x[:-3]))
    return entries


def test_pr_curve_shaded_area_equals_ap():
    for labels, scores in generate_random_cases(15):
        ax = plots.pr_curve(labels, scores, ax=create_axes())
        assert compute_polygon_area(ax.patches[0]) == approx(compute_reference_ap(labels, scores))


def test_pr_curve_creates_axes_and_second_curve_replaces_shading_with_legend():
    ax = plots.pr_curve(["b", "a"], [1, 2], pos_label="b")
    assert plots.pr_curve([1, 0, 0, 1, 1, 0, 1], label="_$x^$", ax=ax) is ax
    legend = ax.get_legend()
    assert [text.get_text() for text in legend.get_texts()] == ["AP = 0.5000", "_$x^$: AP = 0.6679"]
    assert len({line.get_color() for line in legend.get_lines()}) == 2
    assert ax.get_title("left") == ""
    assert not ax.patches[0].get_visible()
    ax.figure.savefig(BytesIO())  # raises if the label is parsed as mathtext
    pyplot.close(ax.figure)


def test_pr_curves_legend_matches_step_curves():
    penguins = apteach.penguins()
    entries = get_legend_entries(explorers.audit().figure().axes[0])
    subsets = {"pooled": penguins, **dict(list(penguins.groupby("species")))}
    assert set(entries) == set(subsets)
    for name, subset in subsets.items():
        labels, scores = (subset.sex == "male").tolist(), subset.body_mass_g.tolist()
        expected_ap = compute_reference_ap(labels, scores)
        assert entries[name] == approx((expected_ap, expected_ap), abs=5e-5)


def test_pr_curves_legend_matches_smooth_curves():
    explorer = explorers.pooling()
    explorer.set(night_separation=0, night_shift=-0.55)
    entries = get_legend_entries(explorer.figure().axes[1])
    assert entries["night"] == approx((0.5, 0.5), abs=0.001)
    assert entries["day"][0] == 0.998
    pooled_ap, pooled_area = entries["pooled"]
    assert pooled_ap == approx(pooled_area, abs=0.002)


@pytest.mark.parametrize("rule", AREA_RULES)
def test_rule_area_returns_shaded_area(rule):
    for labels in [[1] * 7, *(labels for labels, _ in generate_random_cases(8))]:
        ax, relevant_count = create_axes(), sum(labels) + 3
        area = plots.rule_area(ax, labels, rule, n_relevant=relevant_count)
        assert compute_polygon_area(ax.patches[0]) == approx(area)
        if rule != "trapezoid":
            interpolation = None if rule == "step" else rule
            assert area == approx(compute_reference_ap(labels, None, relevant_count, interpolation))


@pytest.mark.parametrize(("rule", "strip_count"), [("11-point", 11), ("101-point", 101)])
def test_rule_area_darkens_alternate_strips(rule, strip_count):
    ax = create_axes()
    plots.rule_area([0, 1, 1, 0, 1], rule, ax=ax)
    centers, tops = np.transpose(get_bars(ax.patches[1]))
    strip_indices = np.arange(0, strip_count, 2)
    recall_levels = strip_indices / (strip_count - 1)
    assert centers == approx((strip_indices + 0.5) / strip_count)
    assert tops == approx(np.where(recall_levels <= 2 / 3, 2 / 3, 3 / 5))
