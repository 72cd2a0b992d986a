from dataclasses import replace

from apteach import plots
from apteach.explorers._captions import DayNightAps, describe_pooled_ap
from apteach.explorers._densities import add_separation_handle, add_shift_handle
from apteach.explorers.framework import (
    Canvas,
    Caption,
    Explorer,
    ExplorerSpec,
    Layout,
    Presets,
    make_slider,
)
from apteach.metrics.populations import make_day_and_night, population_ap, population_curve

GROUPS = ("day", "night")
PRESETS: Presets = {
    "Paradox 1": {"night_shift": -0.5},
    "Small night group": {"night_shift": -0.5, "night_size": 100},
    "Between the groups": {"night_separation": 0.05},
}
# Initial value, minimum, maximum and step.
_SLIDERS: dict[str, tuple[float, float, float, float]] = {
    "shift": (0, -0.55, 0, 0.01),
    "separation": (0.2, 0, 0.3, 0.01),
    "size": (1000, 100, 2000, 50),
}


def pooling(preset: str | None = None) -> Explorer:
    """Move the scores of day and night apart, and watch the pooled AP leave the groups behind.

    Parameters
    ----------
    preset : str, optional
        The preset to start with. `.presets` lists them.

    Returns
    -------
    Explorer

    Examples
    --------
    >>> print(*pooling("Paradox 1").controls)  # the names that .set() takes
    day_shift night_shift day_separation night_separation day_size night_size
    """
    spec = ExplorerSpec(
        description="Score distributions of day and night, beside the PR curves and APs of day, "
        "night and both pooled.",
        layout=Layout("densities curves", narrow=Layout("densities / curves", 450)),
        controls={
            f"{group}_{name}": make_slider(f"{group} {name}", *arguments)
            for name, arguments in _SLIDERS.items()
            for group in GROUPS
        },
        presets=PRESETS,
        draw=_draw_frame,
    )
    return Explorer(spec, preset)


def _draw_frame(densities: Canvas, curves: Canvas, **values: float) -> Caption:
    populations = {}
    for group in GROUPS:
        shift, separation, size = (values[f"{group}_{name}"] for name in _SLIDERS)
        _, shifted_population = make_day_and_night(1, separation, shift)
        populations[group] = replace(shifted_population, size=size)
    plots.group_densities(populations, title="Scores", ax=densities)
    for row, (group, population) in enumerate(populations.items()):
        add_shift_handle(densities, row, group, population, f"{group}_shift")
        add_separation_handle(densities, row, group, population, f"{group}_separation")

    day, night = populations.values()
    aps = DayNightAps(population_ap(day), population_ap(night), population_ap(day, night))
    plots.pr_curves(
        {"day": (population_curve(day), aps.day), "night": (population_curve(night), aps.night)},
        (population_curve(day, night), aps.pooled),
        smooth=True,
        ax=curves,
    )
    return Caption(describe_pooled_ap(aps, decimals=3))
