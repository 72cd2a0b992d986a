import numpy as np

from apteach.explorers._captions import DayNightAps
from apteach.explorers._score_editor import INITIAL_SCORES, Model, ScoreEditor
from apteach.metrics.groups import is_reversal


def two_models(preset: str | None = None) -> ScoreEditor:
    """Two models score the same eight photos. Move them, and see which wins where.

    Parameters
    ----------
    preset : str, optional
        The preset to start with. `.presets` lists them.

    Returns
    -------
    Explorer
        Its `.ranking` is an answer to `exercises.own_paradox_2`.

    Examples
    --------
    >>> two_models("Model 1's night far down").ranking
    ('D+ D+ D- D- N+ N+ N- N-', 'D+ N+ D- D+ N- N+ D- N-')
    """
    return ScoreEditor(
        [
            Model(suffix=f"_{number}", name=f"model {number}", initial_scores=scores)
            for number, scores in INITIAL_SCORES.items()
        ],
        describe_aps=_describe_winners,
        description="For each of two models, the same four day and four night photos on a score "
        "axis, and all eight as one ranking. Beside each row, its AP is written out.",
        presets={"Model 1's night far down": {"night_shift_1": -40}},
        preset=preset,
    )


def _describe_winners(aps_1: DayNightAps, aps_2: DayNightAps) -> str:
    differences = np.array([ap_1 - ap_2 for ap_1, ap_2 in zip(aps_1, aps_2, strict=True)], float)
    day, night, pooled = map(_describe_winner, differences)
    verdict = "Reversal" if is_reversal(differences) else "No reversal"
    return f"{verdict}: by day {day}, by night {night}, and pooled {pooled}."


def _describe_winner(difference: float) -> str:
    if difference == 0:
        return "they tie"
    return "model 1 wins" if difference > 0 else "model 2 wins"
