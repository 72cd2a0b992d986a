import numpy as np

from apteach import plots
from apteach.explorers._densities import add_separation_handle, add_shift_handle
from apteach.explorers.framework import (
    Canvas,
    Caption,
    Checkbox,
    DragHandle,
    DragPath,
    Explorer,
    ExplorerSpec,
    Layout,
    Presets,
    make_horizontal_path,
    make_rectangle,
    make_slider,
)
from apteach.metrics.formatting import format_value, get_required_decimals
from apteach.metrics.groups import is_reversal
from apteach.metrics.populations import make_day_and_night, population_ap
from apteach.plots.narrow import TextPlacement
from apteach.plots.planes import MAX_SEPARATION, MIN_SHIFT

PRESETS: Presets = {
    "Paradox 2": {"shift_1": -0.5},
    "Model 2 too weak": {"shift_1": -0.5, "separation_2": 0.04},
    "Both shifted": {"shift_1": -0.5, "shift_2": -0.5},
    "Roles swapped": {"separation_1": 0.12, "shift_1": -0.04, "separation_2": 0.2, "shift_2": -0.5},
}
_AP_TOLERANCE = 1e-7  # the accuracy of population_ap's integral


def reversal(preset: str | None = None, *, shade: bool = True) -> Explorer:
    """Two models side by side, and a map of where the winner of both groups loses pooled.

    Parameters
    ----------
    preset : str, optional
        The preset to start with. `.presets` lists them.
    shade : bool
        Whether the map is shaded from the start.

    Returns
    -------
    Explorer

    Examples
    --------
    >>> print(*reversal("Paradox 2").controls)  # the names that .set() takes
    shift_1 shift_2 separation_1 separation_2 shade
    """
    spec = ExplorerSpec(
        description="Day and night score distributions of two models with their APs, and a map "
        "of the settings that give a reversal, with the present setting marked.",
        layout=Layout(
            "model_1 model_2 reversal_map / table table reversal_map",
            300,
            width_ratios=(4, 4, 3),
            height_ratios=(3.4, 1),
            narrow=Layout(
                "model_1 model_2 / table table / reversal_map reversal_map",
                475,
                height_ratios=(3.2, 1.15, 3.2),
            ),
        ),
        controls={
            "shift_1": make_slider("model 1 night shift", 0, MIN_SHIFT, 0, 0.01),
            "shift_2": make_slider("model 2 night shift", -0.04, MIN_SHIFT, 0, 0.01),
            "separation_1": make_slider("model 1 separation", 0.2, 0, MAX_SEPARATION, 0.01),
            "separation_2": make_slider("model 2 separation", 0.12, 0, MAX_SEPARATION, 0.01),
            "shade": Checkbox(shade, description="shade the map", indent=False),
        },
        presets={name: {**values, "shade": True} for name, values in PRESETS.items()},
        draw=_draw_frame,
    )
    return Explorer(spec, preset)


def _draw_frame(
    model_1: Canvas,
    model_2: Canvas,
    reversal_map: Canvas,
    table: Canvas,
    *,
    shade: bool,
    **values: float,
) -> Caption:
    aps_1 = _draw_model(model_1, 1, values["separation_1"], values["shift_1"])
    aps_2 = _draw_model(model_2, 2, values["separation_2"], values["shift_2"])
    plots.reversal_map(**values, shade=shade, ax=reversal_map)
    paths = make_horizontal_path("shift_1"), DragPath(("separation_2",), (0, 1), [0, 0], [0, 1])
    outline = make_rectangle(MIN_SHIFT, 0, 0, MAX_SEPARATION)
    reversal_map.add_drag_handle(DragHandle("map", paths, outline, jumps_to_pointer=True))

    table.set_blank_axes((0, 2), (-0.5, 1.5))
    column_x = np.array([0.0, 1.06])
    differences, clauses = [], []
    for y, name, ap_1, ap_2 in zip((1, 0), ("each group", "pooled"), aps_1, aps_2, strict=True):
        if abs(ap_1 - ap_2) < _AP_TOLERANCE:
            ap_2 = ap_1
        texts, clause = _compare_aps(ap_1, ap_2)
        table.draw_texts(column_x, y, [f"AP, {name}"] * 2, align="left")
        for x, text in zip(column_x, texts, strict=True):
            narrow = TextPlacement(x + 0.66, y)
            table.draw_text(x + 0.56, y, text, align="left", bold=True, narrow=narrow)
        differences.append(ap_1 - ap_2)
        clauses.append(clause)
    verdict = "Reversal" if is_reversal(np.array(differences)) else "No reversal"
    return Caption(f"{verdict}: in both groups {clauses[0]}; pooled, {clauses[1]}.")


def _draw_model(canvas: Canvas, model: int, separation: float, shift: float) -> tuple[float, float]:
    """Draw a model's densities. Return its AP in each group and its pooled AP."""
    day, night = make_day_and_night(model, separation, shift)
    plots.group_densities({"day": day, "night": night}, title=f"Model {model}", ax=canvas)
    add_separation_handle(canvas, 0, f"model {model} day", day, f"separation_{model}")
    add_shift_handle(canvas, 1, f"model {model} night", night, f"shift_{model}")
    return population_ap(day), population_ap(day, night)


def _compare_aps(ap_1: float, ap_2: float) -> tuple[list[str], str]:
    """Return both APs with enough decimals to differ, and a clause that names the winner."""
    decimals = 3 if ap_1 == ap_2 else get_required_decimals([[ap_1, ap_2]], 3)
    text_1, text_2 = format_value(ap_1, decimals), format_value(ap_2, decimals)
    if ap_1 > ap_2:
        clause = f"model 1 wins ({text_1} against {text_2})"
    elif ap_1 < ap_2:
        clause = f"model 2 wins ({text_2} against {text_1})"
    else:
        clause = f"the models tie ({text_1} against {text_2})"
    return [text_1, text_2], clause
