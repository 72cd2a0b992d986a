from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from apteach.explorers._score_editor import INITIAL_SCORES, IS_NIGHT, LABELS, Scores, parse_scores
from apteach.explorers.framework import (
    Canvas,
    Caption,
    DragHandle,
    Explorer,
    ExplorerSpec,
    Layout,
    Menu,
    Presets,
    make_horizontal_path,
    make_rectangle,
    make_slider,
)
from apteach.metrics.curves import confusion_counts
from apteach.metrics.formatting import format_value
from apteach.metrics.groups import classify_position
from apteach.metrics.ranking import average_precision
from apteach.plots import palette
from apteach.plots.icons import draw_photos

PRESETS: Presets = {"Model 1, night far down": {"night_shift": -40}, "Model 2": {"model": 2}}
_GROUP_MASKS = {"day": ~IS_NIGHT, "night": IS_NIGHT, "pooled": np.ones_like(IS_NIGHT)}
_ROW_Y = np.where(IS_NIGHT, -1.0, 0.0)  # of each photo on the score axis


def pairs(preset: str | None = None) -> Explorer:
    """AP, ROC AUC and F1 of the eight photos, beside the table of pairs that AUC counts.

    Parameters
    ----------
    preset : str, optional
        The preset to start with. `.presets` lists them.

    Returns
    -------
    Explorer

    Examples
    --------
    >>> print(*pairs("Model 2").controls)  # the names that .set() takes
    night_shift threshold model copies
    """
    model_options = [(f"model {number}", number) for number in INITIAL_SCORES]
    spec = ExplorerSpec(
        description="Eight photos on a score axis with a threshold; their AP, AUC and F1 by day, "
        "by night and pooled; and a table that shows for each cat and each tree which is ahead.",
        layout=Layout(
            "score_axis pair_table / metric_table pair_table",
            300,
            width_ratios=(1.55, 1),
            height_ratios=(1.3, 1),
            narrow=Layout(
                "score_axis score_axis / metric_table pair_table", 360, width_ratios=(1.35, 1)
            ),
        ),
        controls={
            "night_shift": make_slider("night shift", 0, -40, 0, 2),
            "threshold": make_slider("threshold", 75, 1, 99, 2),
            "model": Menu(description="model", options=model_options),
            "copies": make_slider("copies of each tree", 1, 1, 10),
        },
        presets=PRESETS,
        draw=_draw_frame,
    )
    return Explorer(spec, preset)


def _draw_frame(
    score_axis: Canvas,
    metric_table: Canvas,
    pair_table: Canvas,
    night_shift: int,
    threshold: int,
    model: int,
    copies: int,
) -> Caption:
    scores = parse_scores(INITIAL_SCORES[model]) + np.where(IS_NIGHT, night_shift, 0)
    _draw_score_axis(score_axis, scores, threshold, copies)
    _draw_pair_table(pair_table, scores, copies)

    group_metrics = {}
    for group, mask in _GROUP_MASKS.items():
        items = np.flatnonzero(mask).repeat(np.where(LABELS[mask], 1, copies))
        group_metrics[group] = _compute_metrics(LABELS[items], scores[items], threshold)
    column_x = [1.6, 2.7, 3.8]
    metric_table.set_blank_axes((0, 4.4), (-3.6, 0.6))
    metric_table.draw_rectangle(3.25, 4.35, -3.6, 0.6, facecolor=palette.PALE)
    metric_table.draw_texts(column_x, 0, list(group_metrics), color=palette.GRAY)
    clauses = []
    for row, name in enumerate(group_metrics["pooled"], 1):
        day, night, pooled = (float(metrics[name]) for metrics in group_metrics.values())
        metric_table.draw_text(0.1, -row, name, align="left", bold=True)
        metric_table.draw_texts(
            column_x, -row, [format_value(value, 3) for value in (day, night, pooled)]
        )
        position = classify_position(pooled, [day, night])
        relation = "between the" if position == "among" else f"{position} both"
        clauses.append(f"{name} {format_value(pooled, 3)} is {relation} groups")
    pair_count = 16 * copies
    ordered_pair_count = group_metrics["pooled"]["AUC"] * pair_count
    return Caption(
        f"The cat is ahead in {ordered_pair_count} of {pair_count} pairs. "
        f"Pooled {'; '.join(clauses)}."
    )


def _compute_metrics(
    labels: NDArray[np.bool_], scores: Scores, threshold: int
) -> dict[str, float | Fraction]:
    is_ordered = scores[labels, None] > scores[~labels]  # per (relevant, irrelevant) pair
    tp, fp, fn, _ = map(int, confusion_counts(labels, scores, threshold))
    return {
        "AP": average_precision(labels, scores),
        "AUC": Fraction(int(is_ordered.sum()), is_ordered.size),
        "F1": Fraction(2 * tp, 2 * tp + fp + fn),
    }


def _draw_score_axis(canvas: Canvas, scores: Scores, threshold: int, copies: int) -> None:
    canvas.set_axes(
        spines="bottom",
        xlim=(-17, 103),
        ylim=(-1.65, 1.0),
        xticks=[0, 50, 100],
        xticklabels=["0", "higher score →", "100"],
        yticks=[],
    )
    canvas.draw_rectangle(threshold, 103, -1.65, 1, facecolor=palette.YELLOW)
    canvas.draw_line([threshold] * 2, [-1.65, 0.75], color=palette.FOREGROUND)
    canvas.draw_texts(-17, [0, -1], ["day", "night"], align="left", size=10)
    threshold_handle = DragHandle(
        "threshold line",
        [make_horizontal_path("threshold")],
        outline=make_rectangle(threshold - 4, threshold + 4, -1.65, 0.75),
        marker=(threshold, 0.75),
    )
    canvas.add_drag_handle(threshold_handle)

    left, right = int(scores[IS_NIGHT].min()) - 8, int(scores[IS_NIGHT].max())
    canvas.draw_line([left, right], [-1, -1], color=palette.FOREGROUND, linewidth=2)
    night_handle = DragHandle(
        "night photos",
        [make_horizontal_path("night_shift")],
        outline=make_rectangle(left, right + 4, -1.45, -0.55),
        marker=(left, -1),
    )
    canvas.add_drag_handle(night_handle)
    draw_photos(canvas, scores, _ROW_Y, LABELS, "cats", 22, IS_NIGHT)
    if copies > 1:
        canvas.draw_texts(scores[~LABELS], _ROW_Y[~LABELS] + 0.5, [f"×{copies}"] * 4, size=10)


def _draw_pair_table(canvas: Canvas, scores: Scores, copies: int) -> None:
    """Draw a row per cat and a column per tree, which is split into that tree's copies."""
    canvas.set_axes(
        spines="", xticks=[], yticks=[], xlim=(-1.6, 3.7), ylim=(3.7, -1.6), aspect="equal"
    )
    canvas.set_marker_spacing(1)
    cell_centers = np.array([0, 1, 2.15, 3.15])
    header_positions = cell_centers[[0, 1, 0, 1, 2, 3, 2, 3]]  # a cat's row, or a tree's column
    header_x = np.where(LABELS, -1.1, header_positions)
    header_y = np.where(LABELS, header_positions, -1.1)
    draw_photos(canvas, header_x, header_y, LABELS, "cats", 24, IS_NIGHT)
    copy_offsets = 0.94 * ((np.arange(copies) + 0.5) / copies - 0.5)
    for y, cat_score in zip(cell_centers, scores[LABELS], strict=True):
        is_ordered = cat_score > scores[~LABELS]
        for x, color, symbol in [
            (cell_centers[is_ordered], palette.SILVER, "✓"),
            (cell_centers[~is_ordered], palette.PALE, "✗"),
        ]:
            bar_x = np.add.outer(x, copy_offsets).ravel()
            canvas.draw_bars(bar_x, y - 0.46, 0.94 / copies - 0.025, y + 0.46, facecolor=color)
            canvas.draw_texts(x, y, [symbol] * len(x), size=13)
