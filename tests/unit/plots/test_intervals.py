import numpy as np
import pytest
from matplotlib.colors import to_hex

import apteach
from apteach import plots
from apteach.plots.svg import create_figure, render_svg_content
from tests.support.axes import BLUE, ORANGE, create_axes, get_marker_positions, get_texts

LABELS, SCORES = [1, 0] * 20, np.arange(40) % 7
GROUPS = ["day"] * 20 + ["night"] * 20


@pytest.mark.parametrize("groups", [None, GROUPS])
@pytest.mark.parametrize("is_difference", [False, True])
def test_bars_and_dots_show_the_numbers_of_the_table(groups, is_difference):
    if is_difference:
        result = apteach.bootstrap_difference(LABELS, LABELS, SCORES, groups, n_resamples=50)
    else:
        result = apteach.bootstrap(LABELS, SCORES, groups, n_resamples=50)
    ax, frame = plots.draw_intervals(create_axes(), result), result.to_frame()
    names = [label.get_text() for label in ax.get_yticklabels()]
    assert names == (["day", "night", "pooled"] if groups else ["all items"])
    assert ax.yaxis_inverted()
    estimates, row_indices = get_marker_positions(ax, "o").T
    assert estimates.tolist() == list(frame.estimate) and list(row_indices) == list(ax.get_yticks())
    bounds = get_marker_positions(ax, "|")[:, 0].reshape(-1, 2)
    np.testing.assert_equal(bounds, frame[["low", "high"]].to_numpy())
    left, right = ax.get_xlim()
    assert left < bounds.min() and bounds.max() < right
    has_zero_line = any(list(line.get_xdata()) == [0, 0] for line in ax.lines)
    assert has_zero_line == is_difference == (left < 0)
    assert not {BLUE, ORANGE} & {to_hex(line.get_color()) for line in ax.lines}


def test_names_stay_text_and_a_group_without_ap_is_marked():
    groups = [r"$\bad{$", r"$\bad{$", "<b>", "<b>"]
    result = apteach.bootstrap_difference(
        [1, 0, 0, 0], [4, 3, 2, 1], [1, 2, 3, 4], groups, names=("$a", r"\b$")
    )
    figure = create_figure(400, 200)
    ax = plots.draw_intervals(result, ax=figure.subplots())
    svg = render_svg_content(figure)
    assert r">$\bad{$<" in svg and "&lt;b&gt;" in svg and r"minus AP of \b$" in svg
    assert get_texts(ax) == ["undefined"]


def test_other_reports_are_rejected():
    with pytest.raises(ValueError, match="type GroupReport. Expected the result of apteach.boot"):
        plots.draw_intervals(apteach.by_group(LABELS, SCORES, GROUPS))
