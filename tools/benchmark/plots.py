"""Time `apteach.plots`, from the call to a saved SVG. `pr_curve` is compared with scikit-learn."""

from collections.abc import Callable
from functools import partial
from io import BytesIO

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray
from sklearn.metrics import PrecisionRecallDisplay

from apteach import plots, precision_recall_curve, streets
from tools.benchmark.timing import (
    measure_seconds,
    measure_speedup,
    print_table_header,
    print_table_row,
)

ITEM_COUNTS = 300, 30_000, 10**6
Plot = Callable[..., object]  # takes only `ax`


def run_benchmark() -> None:
    size_headings = [f"{item_count:,} items" for item_count in ITEM_COUNTS]
    title = "`pr_curve` as SVG: times faster than scikit-learn (kB against its kB)"
    print_table_header(title, "scores", *size_headings)
    for kind in ("rare", "balanced", "tied"):
        print_table_row(kind, *(_compare_pr_curves(item_count, kind) for item_count in ITEM_COUNTS))

    print_table_header("Other plots as SVG: seconds (kB)", "plot", *size_headings)
    plots_by_size = list(map(_make_plots, ITEM_COUNTS))
    for name in plots_by_size[0]:
        print_table_row(
            f"`{name}`", *(_measure_plot(named_plots[name]) for named_plots in plots_by_size)
        )


def _make_items(item_count: int, kind: str) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    rng = np.random.default_rng(item_count)
    prevalence = 0.01 if kind == "rare" else 0.5
    labels = (rng.random(item_count) < prevalence).astype(np.int64)
    labels[0] = 1
    scores = labels + rng.normal(size=item_count)
    return labels, scores.round(1) if kind == "tied" else scores


def _make_plots(item_count: int) -> dict[str, Plot]:
    rng = np.random.default_rng(0)
    labels, scores = _make_items(item_count, "balanced")
    ranking = labels[np.argsort(-scores)]
    curve = precision_recall_curve(labels, scores)
    groups = rng.integers(3, size=item_count)
    points = rng.normal(size=(item_count, 2))
    top_lefts = rng.uniform(0, 30, (item_count, 2)).tolist()
    boxes = [(left, top, left + 10, top + 10) for left, top in top_lefts]
    return {
        "ranking": partial(plots.ranking, ranking),
        "precision_bars": partial(plots.precision_bars, ranking),
        "grouped_ranking": partial(plots.grouped_ranking, "D+ N- N+ D- " * (item_count // 4)),
        "barcodes": partial(plots.barcodes, {"ranking": ranking.tolist()}),
        "ap_histogram": partial(plots.ap_histogram, rng.random(item_count), {"mean": 0.5}),
        "pr_sweep": partial(plots.pr_sweep, curve, 0.5, 0.75),
        "pr_curves": partial(plots.pr_curves, {"group": (curve, 0.75)}, (curve, 0.75)),
        "rule_area": partial(plots.rule_area, ranking, "all-point"),
        "score_strips": partial(plots.score_strips, labels, scores, groups),
        "score_line": partial(plots.score_line, labels, scores),
        "decision_boundary": partial(plots.decision_boundary, points, labels, [1, 1], 0),
        "trends": partial(plots.trends, {"group": (points[:, 0], points[:, 1])}),
        "street": partial(plots.street, streets.draw(1)[0], boxes),
    }


def _render_svg(plot: Plot) -> bytes:
    figure, file = Figure(), BytesIO()
    plot(ax=figure.subplots())
    figure.savefig(file, format="svg")
    return file.getvalue()


def _compare_pr_curves(item_count: int, kind: str) -> str:
    items = _make_items(item_count, kind)
    candidate = partial(_render_svg, partial(plots.pr_curve, *items))
    baseline = partial(_render_svg, partial(PrecisionRecallDisplay.from_predictions, *items))
    sizes = f"{len(candidate()) / 1000:.0f} against {len(baseline()) / 1000:.0f}"
    return f"{measure_speedup(candidate, baseline):.1f} ({sizes})"


def _measure_plot(plot: Plot) -> str:
    try:
        svg = _render_svg(plot)  # also a warm-up
    except ValueError as error:
        if "at most" not in str(error):
            raise
        return "over its limit"
    return f"{measure_seconds(partial(_render_svg, plot)):.2f} ({len(svg) / 1000:.0f})"
