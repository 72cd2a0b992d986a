"""The figures of the course, each as a function that draws on a matplotlib Axes."""

from apteach.plots.curves import pr_curve, pr_curves, pr_sweep, rule_area
from apteach.plots.detections import street
from apteach.plots.distributions import (
    confusion_matrix,
    group_densities,
    score_strips,
    split_densities,
)
from apteach.plots.intervals import draw_intervals
from apteach.plots.planes import decision_boundary, meters, reversal_map, score_line, trends
from apteach.plots.rankings import (
    ap_histogram,
    barcodes,
    grouped_ranking,
    precision_bars,
    ranking,
)
from apteach.plots.svg import figure

__all__ = [
    "ap_histogram",
    "barcodes",
    "confusion_matrix",
    "decision_boundary",
    "draw_intervals",
    "figure",
    "group_densities",
    "grouped_ranking",
    "meters",
    "pr_curve",
    "pr_curves",
    "pr_sweep",
    "precision_bars",
    "ranking",
    "reversal_map",
    "rule_area",
    "score_line",
    "score_strips",
    "split_densities",
    "street",
    "trends",
]
