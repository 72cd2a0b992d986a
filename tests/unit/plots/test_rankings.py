import numpy as np
import pytest
from matplotlib.colors import to_hex
from pytest import approx

from apteach import plots
from tests.support.axes import (
    BLUE,
    compute_polygon_area,
    create_axes,
    get_bars,
    get_drawn_labels,
    get_marker_positions,
    get_photos,
    get_text_positions,
    get_texts,
)
from tests.support.reference import compute_reference_ap

LABELS = [1, 0, 0, 1, 1, 0, 1]


@pytest.mark.parametrize("plot", [plots.ranking, plots.precision_bars])
def test_item_markers_match_labels_and_ranks(plot):
    class_names = ["spam" if label else "ham" for label in LABELS]
    ax = plot(class_names, pos_label="spam", ax=create_axes())
    assert get_drawn_labels(ax) == LABELS
    assert (get_marker_positions(ax, "+") == get_marker_positions(ax, "o")).all()
    assert (get_marker_positions(ax, "_") == get_marker_positions(ax, "s")).all()
    rank_x = [get_text_positions(ax)[str(rank)][0] for rank in (1, 4, 5, 7)]
    assert rank_x == approx(get_marker_positions(ax, "o")[:, 0])


def test_ranking_photos_match_labels_and_missed_items_have_no_rank():
    ax = plots.ranking(LABELS, of="cars", missed=2, ax=create_axes())
    assert [label for _, _, label, _ in sorted(get_photos(ax))] == [*LABELS, 1, 1]
    assert "7" in get_texts(ax)
    assert "8" not in get_texts(ax)


def test_ranking_rejects_unknown_photo_subject():
    with pytest.raises(ValueError, match="'cats'"):
        plots.ranking(LABELS, of="dogs", ax=create_axes())


@pytest.mark.parametrize("item_count", [101, 300, 1999])
def test_long_ranking_labels_few_ranks_at_their_items(item_count):
    ax = plots.ranking([1] * item_count, ax=create_axes())
    item_x = get_marker_positions(ax, "o")[:, 0]
    rank_x = {int(text): x for text, (x, _) in get_text_positions(ax).items() if text.isdigit()}
    assert 4 <= len(rank_x) <= 10
    assert list(rank_x.values()) == approx([item_x[rank - 1] for rank in rank_x])


@pytest.mark.parametrize(
    "plot_items",
    [
        lambda count, ax: plots.ranking([1] * count, ax=ax),
        lambda count, ax: plots.ranking([1], missed=count - 1, ax=ax),
        lambda count, ax: plots.precision_bars([1] * count, ax=ax),
        lambda count, ax: plots.grouped_ranking("d+ " * (count - 1) + "N-", ax=ax),
    ],
)
def test_plots_with_marker_per_item_reject_over_5000_items(plot_items):
    ax = create_axes()
    with pytest.raises(ValueError, match="5,001 items.*at most 5,000.*barcodes"):
        plot_items(5001, ax)
    assert not ax.has_data()
    assert plot_items(5000, ax).has_data()


def test_precision_bars_show_precision_at_each_rank_and_ap():
    ax = plots.precision_bars(LABELS, ax=create_axes())
    bars = sorted(bar for patch in ax.patches for bar in get_bars(patch))
    assert [top for _, top in bars] == approx([1 / 1, 1 / 2, 1 / 3, 2 / 4, 3 / 5, 3 / 6, 4 / 7])
    (blue_patch,) = (patch for patch in ax.patches if to_hex(patch.get_facecolor()) == BLUE)
    assert [x for x, _ in get_bars(blue_patch)] == approx(get_marker_positions(ax, "o")[:, 0])
    (ap_line,) = (line for line in ax.lines if line.get_linestyle() == "--")
    assert list(ap_line.get_ydata()) == approx([compute_reference_ap(LABELS)] * 2)
    assert "AP 0.668" in get_texts(ax)


@pytest.mark.parametrize(
    ("row_name", "expected_ap", "relevant_ranks"),
    [("day", "7/12", [2, 3]), ("night", "1/2", [5]), ("pooled", "53/90", [2, 3, 5])],
)
def test_grouped_ranking_row_shows_its_items_and_ap(row_name, expected_ap, relevant_ranks):
    ax = plots.grouped_ranking("D- D+ D+ N- N+", ax=create_axes())
    positions = get_text_positions(ax)
    _, row_y = positions[row_name]
    (ap_text,) = (text for text, (_, y) in positions.items() if y == row_y and "AP" in text)
    assert expected_ap in ap_text
    relevant_x = [x for x, y in get_marker_positions(ax, "o") if y == row_y]
    assert relevant_x == approx([positions[str(rank)][0] for rank in relevant_ranks])


def test_barcodes_draw_tall_bars_for_relevant_items():
    ax = plots.barcodes({"one": LABELS}, ax=create_axes())
    short_bars, tall_bars = map(get_bars, ax.patches)
    assert [round(7 * x - 0.5) for x, _ in tall_bars] == [0, 3, 4, 6]
    assert [round(7 * x - 0.5) for x, _ in short_bars] == [1, 2, 5]
    assert tall_bars[0][1] > short_bars[0][1]
    assert "AP 0.668" in get_texts(ax)


def test_barcodes_of_long_ranking_keep_position_and_area_of_bars():
    short_ax = plots.barcodes({"one": [1, 0, 0, 0]}, ax=create_axes())
    long_ax = plots.barcodes({"one": np.repeat([1, 0, 0, 0], 25_000)}, ax=create_axes())
    for short_patch, long_patch in zip(short_ax.patches, long_ax.patches, strict=True):
        assert compute_polygon_area(long_patch) == approx(compute_polygon_area(short_patch))
        assert np.mean(get_bars(long_patch), axis=0) == approx(np.mean(get_bars(short_patch), 0))
        assert len(get_bars(long_patch)) <= 1000


def test_ap_histogram_draws_relative_counts_and_marks():
    ax = plots.ap_histogram(np.array([0.11, 0.81, 0.81]), {"mark": 0.3}, ax=create_axes())
    nonempty_bars = [(x, top) for x, top in get_bars(ax.patches[0]) if top]
    assert np.array(nonempty_bars) == approx(np.array([(0.11, 0.5), (0.81, 1)]), abs=0.013)
    assert ax.lines[0].get_xdata()[0] == 0.3


@pytest.mark.parametrize(
    ("plot", "ranking"),
    [(plots.ranking, [1, 0]), (plots.precision_bars, [1, 0]), (plots.grouped_ranking, "D+ N+ N-")],
)
def test_ranking_plots_label_their_direction(plot, ranking):
    assert "← higher score" in get_text_positions(plot(ranking, ax=create_axes()))
