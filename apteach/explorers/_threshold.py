from apteach import plots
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
from apteach.metrics.populations import (
    Population,
    population_ap,
    population_confusion,
    population_curve,
)
from apteach.plots.distributions import DENOMINATOR_CELLS

PRESETS: Presets = {
    "Strict": {"threshold": 0.7},
    "Lenient": {"threshold": 0.3},
    "Whole curve": {"threshold": 0.0},
    "Useless scores": {"threshold": 0.0, "separation": 0.0},
    "Rare positives": {"prevalence": 0.05},
}


def threshold(preset: str | None = None) -> Explorer:
    """One threshold drives the shaded scores, the confusion matrix and the PR curve.

    Parameters
    ----------
    preset : str, optional
        The preset to start with. `.presets` lists them.

    Returns
    -------
    Explorer

    Examples
    --------
    >>> print(*threshold("Strict").controls)  # the names that .set() takes
    threshold separation prevalence focus
    """
    focus_options = [("everything" if name == "all" else name, name) for name in DENOMINATOR_CELLS]
    spec = ExplorerSpec(
        description="Score distributions of relevant and irrelevant items cut by a threshold, "
        "the confusion matrix, and the PR curve with its area filled in up to that threshold.",
        layout=Layout(
            "densities matrix curve",
            width_ratios=(3, 1.9, 2),
            narrow=Layout("densities densities / matrix curve", 440),
        ),
        controls={
            "threshold": make_slider("threshold", 0.55, 0, 1, 0.01),
            "separation": make_slider("separation", 0.2, 0, 0.4, 0.01),
            "prevalence": make_slider("prevalence R/N", 0.5, 0.01, 0.95, 0.01),
            "focus": Menu(description="show the cells of", options=focus_options),
        },
        sweep=("threshold", "down"),
        presets=PRESETS,
        draw=_draw_frame,
    )
    return Explorer(spec, preset)


def _draw_frame(
    densities: Canvas,
    matrix: Canvas,
    curve: Canvas,
    threshold: float,
    separation: float,
    prevalence: float,
    focus: str,
) -> Caption:
    population = Population(0.5 - separation / 2, 0.5 + separation / 2, 0.1, prevalence)
    confusion = population_confusion(population, threshold=threshold)
    plots.split_densities(population, threshold, focus=focus, ax=densities)
    handle = DragHandle(
        "threshold line",
        [make_horizontal_path("threshold")],
        outline=make_rectangle(threshold - 0.06, threshold + 0.06, -1.25, 1.25),
        marker=(threshold, 0),
    )
    densities.add_drag_handle(handle)
    plots.confusion_matrix(confusion, focus=focus, ax=matrix)
    plots.pr_sweep(population_curve(population), confusion.recall, confusion.precision, ax=curve)
    threshold_text = f"{threshold:.4f}".removesuffix("00")
    return Caption(
        f"At threshold {threshold_text}, precision = TP / (TP + FP) = {confusion.precision:.3f} "
        f"and recall = TP / (TP + FN) = {confusion.recall:.3f}. "
        f"The area under the whole curve is AP = {population_ap(population):.3f}."
    )
