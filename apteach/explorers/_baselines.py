from math import ceil, floor

import numpy as np

from apteach import plots
from apteach.explorers.framework import (
    Canvas,
    Caption,
    Checkbox,
    Explorer,
    ExplorerSpec,
    Layout,
    Presets,
    make_slider,
)
from apteach.metrics.baselines import PLACEMENTS, expected_ap, make_ranking, random_aps
from apteach.metrics.formatting import format_value

PRESETS: Presets = {
    "12 items, 3 relevant": {"n": 12, "r": 3, "reveal": True},
    "Same share, longer list": {"n": 60, "r": 15, "reveal": True},
    "One needle": {"n": 60, "r": 1, "reveal": True},
    "Mostly relevant": {"n": 20, "r": 18, "reveal": True},
}


def baselines(preset: str | None = None) -> Explorer:
    """The best, worst and evenly spaced rankings, beside the spread of random ones.

    Parameters
    ----------
    preset : str, optional
        The preset to start with. `.presets` lists them.

    Returns
    -------
    Explorer

    Examples
    --------
    >>> print(*baselines("One needle").controls)  # the names that .set() takes
    n r reveal
    """
    spec = ExplorerSpec(
        description="Rankings drawn as barcodes with their APs, and a histogram of the AP of "
        "1,000 random rankings with its exact mean and the prevalence marked.",
        layout=Layout("barcodes histogram", narrow=Layout("barcodes / histogram", 470)),
        controls={
            "n": make_slider("items N", 20, 1, 60),
            "r": make_slider("relevant R", 4, 1, 20),
            "reveal": Checkbox(description="show the rankings of Q3, Q4 and Q5", indent=False),
        },
        limits={"r": "n"},
        presets=PRESETS,
        draw=_draw_frame,
    )
    return Explorer(spec, preset)


def _draw_frame(barcodes: Canvas, histogram: Canvas, *, n: int, r: int, reveal: bool) -> Caption:
    rankings: dict[str, list[int] | str] = {}
    for placement in PLACEMENTS:
        if placement != "best" and not reveal:
            rankings[placement] = "tick the box to show it"
        elif n % r and placement not in ("best", "worst"):
            rankings[placement] = f"needs R to divide N, and {n}/{r} is not whole"
        else:
            rankings[placement] = make_ranking(n, r, placement)
    shuffled = np.random.default_rng(1).permutation(make_ranking(n, r, "best"))
    plots.barcodes({**rankings, "one random order": shuffled.tolist()}, ax=barcodes)

    aps, mean_ap = random_aps(n, r), expected_ap(n, r)
    plots.ap_histogram(aps, {"exact mean": mean_ap, "R/N": r / n}, ax=histogram)
    tail_count = len(aps) // 20
    low, high = np.sort(aps)[[tail_count, -1 - tail_count]]
    # Rounded outward, so that the printed interval still holds 90% of the draws.
    low, high = floor(round(100 * low, 9)) / 100, ceil(round(100 * high, 9)) / 100
    return Caption(
        f"A random order of {n} {'items' if n > 1 else 'item'} with {r} relevant "
        f"scores {format_value(mean_ap, 3)} on average, "
        f"{'equal to' if r == n else 'above'} R/N = {format_value(r / n, 3)}. "
        f"At least nine in ten of these draws lie from {low:.2f} to {high:.2f}."
    )
