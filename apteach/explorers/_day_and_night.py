from apteach.explorers._captions import describe_pooled_ap
from apteach.explorers._score_editor import INITIAL_SCORES, Model, ScoreEditor


def day_and_night(preset: str | None = None) -> ScoreEditor:
    """Eight photos on a score axis. Slide the night ones, and read the three APs as fractions.

    Parameters
    ----------
    preset : str, optional
        The preset to start with. `.presets` lists them.

    Returns
    -------
    Explorer
        Its `.ranking` is an answer to `exercises.own_paradox_1`.

    Examples
    --------
    >>> day_and_night("Night far down").ranking
    'D+ D+ D- D- N+ N+ N- N-'
    """
    return ScoreEditor(
        [Model(suffix="", name="", initial_scores=INITIAL_SCORES[1])],
        describe_aps=describe_pooled_ap,
        description="Four day photos and four night photos on a score axis, and all eight as one "
        "ranking. Beside each row, its AP is written out.",
        presets={"Night far down": {"night_shift": -40}},
        preset=preset,
    )
