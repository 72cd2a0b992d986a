"""Plots of ranked lists. The ranks are spaced evenly over x from 0 to 1."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from apteach.metrics import validation
from apteach.metrics.formatting import format_value
from apteach.metrics.groups import by_group
from apteach.metrics.notation import GROUP_NAMES, read_ranking
from apteach.metrics.ranking import average_precision
from apteach.metrics.validation import Array
from apteach.plots import palette
from apteach.plots.canvas import AxesOrCanvas, Canvas, accept_positional_axes, get_canvas
from apteach.plots.downsampling import MAX_EXACT_POINTS
from apteach.plots.icons import Subject, draw_photos
from apteach.plots.narrow import HIDDEN, TextPlacement

_MAX_ITEMS = 5000  # in plots with a marker per item
_MAX_RANK_LABELS = 100  # a longer ranking has labels at round ranks only
_MAX_NARROW_RANK_LABELS = 16  # beyond this, the narrow layout labels even ranks only
_BAR_WIDTH = 0.7  # as a fraction of the distance between ranks
_BARCODE_BIN_COUNT = 1000


@accept_positional_axes
def ranking(
    labels: ArrayLike,
    *,
    title: str = "",
    highlight: int | None = None,
    of: Subject | None = None,
    missed: int = 0,
    pos_label: object = None,
    ax: AxesOrCanvas | None = None,
) -> Axes:
    """The items in a row, best first, above their ranks.

    Parameters
    ----------
    labels, pos_label
        As for `average_precision`, best first. At most 5,000 items.
    title : str
        The title of the Axes.
    highlight : int, optional
        A rank to mark.
    of : {"cats", "cars"}, optional
        Show the items as photos. The irrelevant ones are of trees.
    missed : int
        The number of relevant items that are not in the ranking. They are drawn after it.
    ax : Axes, optional
        The Axes to draw on. By default, that of a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> ax = ranking([1, 0, 1], highlight=2)
    """
    is_relevant = validation.as_binary_labels(labels, pos_label)
    item_count, missed_count = len(is_relevant), validation.as_integer("missed", missed, 0)
    _require_item_limit("labels and missed" if missed else "labels", item_count + missed_count)
    slot_count = item_count + 1 + missed_count if missed else item_count  # 1 for the separator
    x = _compute_slot_centers(slot_count)
    canvas = get_canvas(ax)
    canvas.set_blank_axes((-0.08, 1), (-1.95, 0.9), title)
    canvas.set_marker_spacing(1 / slot_count)
    if highlight:
        canvas.draw_rectangle(
            (highlight - 1) / slot_count, highlight / slot_count, -1.4, 1, facecolor=palette.YELLOW
        )
    _draw_items(canvas, x[:item_count], 0, is_relevant, of, slot_count)
    _draw_rank_labels(canvas, x[:item_count], -1.1 if of else -1)
    _draw_direction_label(canvas, -1.7)
    if missed:
        separator_x, missed_x = x[item_count], x[item_count + 1 :]
        _draw_items(canvas, missed_x, 0, np.ones(missed_count, bool), of, slot_count)
        canvas.draw_line([separator_x] * 2, [-1.3, 0.7], linestyle=":", **palette.GUIDE)
        canvas.draw_text(missed_x.mean(), -1.1, "never found", size=10, color=palette.GRAY)
    return canvas.ax


@accept_positional_axes
def precision_bars(
    labels: ArrayLike,
    *,
    highlight: int | None = None,
    of: Subject | None = None,
    pos_label: object = None,
    ax: AxesOrCanvas | None = None,
) -> Axes:
    """P@k at every rank. AP is the mean height of the dark bars, those of relevant items.

    Parameters
    ----------
    labels, pos_label
        As for `average_precision`, best first. At most 5,000 items.
    highlight : int, optional
        A rank to mark.
    of : {"cats", "cars"}, optional
        Show the items as photos. The irrelevant ones are of trees.
    ax : Axes, optional
        The Axes to draw on. By default, that of a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> ax = precision_bars([1, 0, 1])
    """
    is_relevant = validation.as_binary_labels(labels, pos_label)
    item_count = len(is_relevant)
    _require_item_limit("labels", item_count)
    ap = average_precision(is_relevant)
    precision = is_relevant.cumsum() / np.arange(1, item_count + 1)
    x = _compute_slot_centers(item_count)
    canvas = get_canvas(ax)
    canvas.set_axes(
        spines="left",
        xticks=[],
        yticks=[0, 0.5, 1],
        xlim=(-0.01, 1.14),
        ylim=(-0.56, 1.06),
        ylabel="P@k",
    )
    canvas.set_narrow_axes(xlim=(-0.01, 1.3))
    canvas.set_marker_spacing(1 / item_count)
    if highlight:
        left, right = (highlight - 1) / item_count, highlight / item_count
        canvas.draw_rectangle(left, right, -0.44, 1.05, facecolor=palette.YELLOW)
    for mask, color in [(~is_relevant, palette.SILVER), (is_relevant, palette.BLUE)]:
        canvas.draw_bars(x[mask], precision[mask], _BAR_WIDTH / item_count, facecolor=color)
    canvas.draw_line([0, 1], [ap, ap], color=palette.FOREGROUND, linestyle="--")
    canvas.draw_text(1.01, ap, f"AP {format_value(ap, 3)}", align="left", bold=True)
    _draw_items(canvas, x, -0.16, is_relevant, of, item_count)
    _draw_rank_labels(canvas, x, -0.37, caption_x=1.06)
    _draw_direction_label(canvas, -0.51)
    return canvas.ax


@accept_positional_axes
def grouped_ranking(
    text: str,
    *,
    title: str = "",
    show_ap: bool = True,
    of: Subject | None = None,
    ax: AxesOrCanvas | None = None,
) -> Axes:
    """A ranking such as "D+ D- N+ N-": each group on its own row, then all items pooled.

    Parameters
    ----------
    text : str
        As for `read_ranking`. At most 5,000 items.
    title : str
        The title of the Axes.
    show_ap : bool
        Whether to show the AP of each row.
    of : {"cats", "cars"}, optional
        Show the items as photos. The irrelevant ones are of trees.
    ax : Axes, optional
        The Axes to draw on. By default, that of a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> ax = grouped_ranking("D+ D- N+ N-")
    """
    _require_item_limit("text", sum(map(text.upper().count, GROUP_NAMES)))  # parsing is slower
    items = read_ranking(text)
    is_relevant, groups = validation.as_binary_labels(items.labels), np.array(items.groups)
    is_night = groups == "night"
    report = by_group(*items, exact=True)
    x = _compute_slot_centers(len(is_relevant))
    rows = [
        (name, ap, -index, groups == name) for index, (name, ap) in enumerate(report.groups.items())
    ]
    rows.append(("pooled", report.pooled, -2, np.ones(len(x), bool)))

    canvas = get_canvas(ax)
    canvas.set_blank_axes((-0.15, 1.42 if show_ap else 1), (-3.55, 0.6), title)
    canvas.set_narrow_axes(xlim=(-0.32, 1.93 if show_ap else 1))
    canvas.set_marker_spacing(1 / len(x))
    canvas.draw_rectangle(-0.32, 1.93, -2.52, -1.48, facecolor=palette.PALE)
    for name, ap, y, mask in rows:
        canvas.draw_text(-0.14, y, str(name), align="left", narrow=TextPlacement(-0.31, y))
        _draw_items(canvas, x[mask], y, is_relevant[mask], of, 2 * len(x), is_night[mask])
        if show_ap:
            canvas.draw_text(1.03, y, f"AP {format_value(ap)}", align="left", bold=name == "pooled")
    _draw_rank_labels(canvas, x, -2.85, caption_x=-0.11)
    _draw_direction_label(canvas, -3.33)
    return canvas.ax


@accept_positional_axes
def barcodes(
    rankings: Mapping[str, Sequence[int] | str], *, ax: AxesOrCanvas | None = None
) -> Axes:
    """Long rankings, one per row, with a tall bar for each relevant item.

    Parameters
    ----------
    rankings : dict
        Maps up to five names to labels, or to a message to show in that row.
    ax : Axes, optional
        The Axes to draw on. By default, that of a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> ax = barcodes({"best": [1, 0], "worst": [0, 1]})
    """
    canvas, row_count = get_canvas(ax), max(len(rankings), 5)
    canvas.set_blank_axes((0, 1), (-row_count + 0.35, 0.55), "Best first; tall = relevant")
    canvas.draw_texts(0, 0.26 - np.arange(len(rankings)), list(rankings), align="left", size=10)
    for row, labels in enumerate(rankings.values()):
        if isinstance(labels, str):
            canvas.draw_text(0, -row - 0.12, labels, align="left", size=10, color=palette.GRAY)
            continue
        is_relevant = validation.as_binary_labels(labels)
        for mask, top, color in [
            (~is_relevant, -row - 0.17, palette.ORANGE),
            (is_relevant, -row + 0.02, palette.BLUE),
        ]:
            x, widths = _compute_barcode_bars(mask)
            canvas.draw_bars(x, top, widths, -row - 0.29, facecolor=color)
        ap_text = f"AP {format_value(average_precision(is_relevant), 3)}"
        canvas.draw_text(1, 0.26 - row, ap_text, align="right", size=10)
    return canvas.ax


def _compute_barcode_bars(mask: Array) -> tuple[Array, float | Array]:
    """Return the centers and widths of the bars for the items in `mask`.

    In a long ranking, the bars within each bin merge into one bar of the same total width.
    """
    x, width = _compute_slot_centers(len(mask))[mask], _BAR_WIDTH / len(mask)
    if len(mask) <= MAX_EXACT_POINTS:
        return x, width
    counts, _ = np.histogram(x, _BARCODE_BIN_COUNT, range=(0, 1))
    return _compute_slot_centers(_BARCODE_BIN_COUNT)[counts > 0], width * counts[counts > 0]


@accept_positional_axes
def ap_histogram(aps: Array, marks: Mapping[str, float], *, ax: AxesOrCanvas | None = None) -> Axes:
    """A histogram of APs, with vertical lines at named values.

    Parameters
    ----------
    aps : ndarray
        Such as those of `random_aps`.
    marks : dict
        Maps each name to the AP at which to draw a line.
    ax : Axes, optional
        The Axes to draw on. By default, that of a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> ax = ap_histogram(np.array([0.5, 1.0]), {"mean": 0.75})
    """
    canvas, bin_count = get_canvas(ax), 40
    canvas.set_axes(
        spines="bottom",
        xticks=[0, 0.25, 0.5, 0.75, 1],
        yticks=[],
        xlim=(-0.02, 1.02),
        ylim=(0, 1.45),
        xlabel="AP",
        title=f"{len(aps):,} random rankings",
    )
    bin_indices = np.minimum((aps * bin_count).astype(int), bin_count - 1)
    counts = np.bincount(bin_indices, minlength=bin_count)
    centers = _compute_slot_centers(bin_count)
    canvas.draw_bars(centers, counts / counts.max(), 0.9 / bin_count, facecolor=palette.SILVER)
    for index, (name, value) in enumerate(marks.items()):
        legend_y = 1.35 - 0.14 * index
        style = palette.get_group_line_style(0) if index else palette.POOLED
        # The legend's line sample is part of the same path, after a NaN break.
        canvas.draw_line(
            [value, value, np.nan, 0, 0.08], [0, 1.08, np.nan, legend_y, legend_y], **style
        )
        canvas.draw_text(0.1, legend_y, f"{name} {format_value(value, 3)}", align="left")
    return canvas.ax


def _require_item_limit(parameter: str, item_count: int) -> None:
    if item_count > _MAX_ITEMS:
        raise ValueError(
            f"There are {item_count:,} items in {parameter}, but this plot has a marker per item "
            f"and draws at most {_MAX_ITEMS:,}. Pass the top of the ranking, or use "
            "plots.barcodes or plots.pr_curve."
        )


def _compute_slot_centers(slot_count: int) -> Array:
    """Return the centers of `slot_count` equal intervals of [0, 1]."""
    return (np.arange(slot_count) + 0.5) / slot_count


def _draw_items(
    canvas: Canvas,
    x: Array,
    y: float,
    is_relevant: Array,
    subject: Subject | None,
    slot_count: int,
    is_night: Array | None = None,
) -> None:
    """Draw + and − markers, or photos of `subject` sized so that `slot_count` fit in a row."""
    if subject:
        draw_photos(canvas, x, y, is_relevant, subject, min(28, 400 / slot_count), is_night)
        return
    relevant_x, irrelevant_x = x[is_relevant], x[~is_relevant]
    canvas.draw_markers(relevant_x, y, markersize=14, **palette.RELEVANT)
    canvas.draw_markers(
        relevant_x, y, marker="+", markersize=8, markeredgewidth=1.8, color=palette.BACKGROUND
    )
    canvas.draw_markers(irrelevant_x, y, markersize=12, markeredgewidth=1.4, **palette.IRRELEVANT)
    canvas.draw_markers(
        irrelevant_x, y, marker="_", markersize=7, markeredgewidth=1.8, color=palette.ORANGE
    )


def _draw_direction_label(canvas: Canvas, y: float) -> None:
    """A ranking runs opposite to a score axis, which has the same label with a right arrow."""
    canvas.draw_text(0.01, y, "← higher score", align="left", size=10, color=palette.GRAY)


def _draw_rank_labels(canvas: Canvas, x: Array, y: float, caption_x: float = -0.025) -> None:
    step = 1
    if len(x) > _MAX_RANK_LABELS:
        ticks = MaxNLocator(10, steps=[1, 2, 5, 10]).tick_values(0, len(x))
        step = int(ticks[1] - ticks[0])
    size = 10 if len(x) < 18 else 8.5
    canvas.draw_text(caption_x, y, "rank", size=size, color=palette.GRAY)
    for rank in range(step, len(x) + 1, step):
        narrow = HIDDEN if len(x) > _MAX_NARROW_RANK_LABELS and rank % 2 else None
        canvas.draw_text(x[rank - 1], y, str(rank), size=size, color=palette.GRAY, narrow=narrow)
