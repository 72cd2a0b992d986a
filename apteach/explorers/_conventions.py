from apteach import plots
from apteach.explorers import _ranking_editor as editor
from apteach.explorers.framework import Canvas, Caption, Explorer, Layout, Presets, make_slider
from apteach.metrics.formatting import format_value
from apteach.plots.curves import AREA_RULE_NAMES, AREA_RULES

PRESETS: Presets = {
    "All agree": {"ranking": "1 1 1 0 0 0"},
    "Interpolation lifts": {"ranking": "0 0 0 1 1 1 1 1"},
    "One object missed": {"ranking": "1 1 1 1 1 1 1 1 1 1 1 0", "missed": 1},
    "Half were missed": {"ranking": "1 1 1 0 0 0", "missed": 3},
}


def conventions(preset: str | None = None) -> Explorer:
    """One ranking, scored under five rules for the area under its PR curve.

    Parameters
    ----------
    preset : str, optional
        The preset to start with. `.presets` lists them.

    Returns
    -------
    Explorer

    Examples
    --------
    >>> print(*conventions("All agree").controls)  # the names that .set() takes
    n r ranking k missed
    """
    controls = editor.make_controls("0 1 1 0 1", k=1, r_label="true positives")
    mosaic = f"{'strip ' * len(AREA_RULES)} / {' '.join(AREA_RULES)}"
    narrow_mosaic = (
        "strip strip strip strip strip strip / step step step all-point all-point all-point / "
        "11-point 11-point 101-point 101-point trapezoid trapezoid"
    )
    spec = editor.make_spec(
        description="A ranking above five PR curves, shaded under the non-interpolated, "
        "all-point, 11-point, 101-point and trapezoid rules.",
        layout=Layout(
            mosaic,
            315,
            height_ratios=(1, 2),
            narrow=Layout(narrow_mosaic, 500, height_ratios=(1, 1.35, 1.35)),
        ),
        controls={**controls, "missed": make_slider("false negatives", 0, 0, 10)},
        presets=PRESETS,
        draw=_draw_frame,
    )
    return Explorer(spec, preset)


def _draw_frame(
    strip: Canvas, ranking: str, missed: int, k: int, n: int, r: int, **rule_panels: Canvas
) -> Caption:
    labels = editor.parse_ranking(ranking)
    if not labels:
        return editor.INVALID_RANKING_CAPTION
    k, relevant_count = min(k, len(labels)), sum(labels) + missed
    plots.ranking(labels, highlight=k, ax=strip)
    editor.add_item_handles(strip, labels, bottom=-1.5, top=0.8)
    areas = {}  # as printed, so that rules which agree to every digit count as equal
    for rule in AREA_RULES:
        area = plots.rule_area(
            labels, rule, n_relevant=relevant_count, bare=rule != "step", ax=rule_panels[rule]
        )
        areas[AREA_RULE_NAMES[rule]] = format_value(area)

    def format_extreme(extreme: str) -> str:
        return f"{extreme} ({', '.join(name for name in areas if areas[name] == extreme)})"

    low, high = min(areas.values()), max(areas.values())
    if low == high:
        summary = f"all five rules give {low}"
    else:
        summary = f"the same ranking scores from {format_extreme(low)} to {format_extreme(high)}"
    return Caption(f"With R = {relevant_count}, {summary}.{editor.format_flip_note(labels, k)}")
