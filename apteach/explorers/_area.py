import numpy as np

from apteach.explorers.framework import (
    Canvas,
    Caption,
    Explorer,
    ExplorerSpec,
    Layout,
    Presets,
    make_slider,
)
from apteach.metrics.ranking import average_precision
from apteach.plots import palette
from apteach.plots.icons import draw_photos
from apteach.plots.narrow import HIDDEN

LABELS = np.array([1, 0, 1, 0, 0, 1], bool)  # the six photos of lesson 01
PRESETS: Presets = {"One cat": {"moved": 1}, "Two cats": {"moved": 2}, "All three": {"moved": 3}}
_RELEVANT_COUNT = int(LABELS.sum())
_RANKS = np.arange(1, len(LABELS) + 1)
_PRECISION = LABELS.cumsum() / _RANKS
_BAR_CENTERS = (_RANKS - 0.5) / len(LABELS)
_BAR_HALF_WIDTH = 0.35 / len(LABELS)
_RECALL_ORIGIN = 1.35  # the bars span x from 0 to 1, and the recall axis starts here


def area(preset: str | None = None) -> Explorer:
    """Carry each cat's precision bar over to the PR curve, where it becomes a rectangle.

    Parameters
    ----------
    preset : str, optional
        The preset to start with. `.presets` lists them.

    Returns
    -------
    Explorer

    Examples
    --------
    >>> print(*area("One cat").controls)  # the names that .set() takes
    moved
    """
    spec = ExplorerSpec(
        description="A bar for the precision at each of six photos. Each cat's bar moves to the "
        "PR curve and becomes a rectangle of the same height, one third wide.",
        layout=Layout("canvas", 250),
        controls={"moved": make_slider("bars carried over", 0, 0, _RELEVANT_COUNT, 0.05)},
        sweep=("moved", "up"),
        presets=PRESETS,
        draw=_draw_frame,
    )
    return Explorer(spec, preset)


def _draw_frame(canvas: Canvas, moved: float) -> Caption:
    _draw_background(canvas)
    terms = []
    for index, rank in enumerate(_RANKS[LABELS]):
        progress = np.clip(round(moved - index, 7), 0, 1)
        _draw_moving_bar(canvas, index, rank, progress)
        if progress == 1:
            terms.append(f"1/{_RELEVANT_COUNT} × {index + 1}/{rank}")
    if not terms:
        return Caption(
            f"AP is the mean height of the {_RELEVANT_COUNT} blue bars. Carry them over."
        )

    is_on_curve = LABELS.cumsum() <= len(terms)
    recall = LABELS.cumsum()[is_on_curve] / _RELEVANT_COUNT
    canvas.draw_markers(
        _RECALL_ORIGIN + recall,
        _PRECISION[is_on_curve],
        marker="o",
        markersize=5,
        color=palette.FOREGROUND,
    )
    partial_area = average_precision(LABELS[is_on_curve], n_relevant=_RELEVANT_COUNT, exact=True)
    ending = ": the mean height of the bars, AP." if len(terms) == _RELEVANT_COUNT else " so far."
    return Caption(f"Area = {' + '.join(terms)} = {partial_area}{ending}")


def _draw_background(canvas: Canvas) -> None:
    canvas.set_axes(
        spines="left",
        xticks=[],
        yticks=[0, 0.5, 1],
        xlim=(-0.02, _RECALL_ORIGIN + 1.05),
        ylim=(-0.42, 1.15),
        ylabel="precision",
    )
    canvas.set_marker_spacing(1 / len(LABELS))
    canvas.draw_bars(
        _BAR_CENTERS[~LABELS], _PRECISION[~LABELS], 2 * _BAR_HALF_WIDTH, facecolor=palette.SILVER
    )
    draw_photos(canvas, _BAR_CENTERS, -0.15, LABELS, "cats", 26)
    for x, rank, is_relevant in zip(_BAR_CENTERS, _RANKS, LABELS, strict=True):
        narrow = None if is_relevant else HIDDEN
        canvas.draw_text(x, -0.35, f"P@{rank}", size=10, color=palette.GRAY, narrow=narrow)
    axes_x = [_RECALL_ORIGIN, _RECALL_ORIGIN, _RECALL_ORIGIN + 1]
    canvas.draw_line(axes_x, [1, 0, 0], **palette.GUIDE)
    ticks = _RECALL_ORIGIN + np.arange(_RELEVANT_COUNT + 1) / _RELEVANT_COUNT
    canvas.draw_texts(ticks, -0.09, ["0", "1/3", "2/3", "1"], size=10)
    canvas.draw_text(_RECALL_ORIGIN + 0.5, -0.25, "recall")


def _draw_moving_bar(canvas: Canvas, index: int, rank: int, progress: float) -> None:
    """Interpolate from a relevant item's bar (progress 0) to its part of the area (progress 1)."""
    height = _PRECISION[rank - 1]
    start_edges = _BAR_CENTERS[rank - 1] + np.array([-_BAR_HALF_WIDTH, _BAR_HALF_WIDTH])
    end_edges = _RECALL_ORIGIN + np.array([index, index + 1]) / _RELEVANT_COUNT
    left, right = start_edges + progress * (end_edges - start_edges)
    canvas.draw_rectangle(start_edges[0], start_edges[1], 0, height, facecolor=palette.FAINT_BLUE)
    style = palette.RELEVANT_AREA | {"facecolor": palette.MID_BLUE}
    canvas.draw_rectangle(left, right, 0, height, **style)
    canvas.draw_text((left + right) / 2, height + 0.08, f"{index + 1}/{rank}", bold=True)
