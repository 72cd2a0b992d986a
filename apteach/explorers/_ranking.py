from apteach import plots
from apteach.explorers import _ranking_editor as editor
from apteach.explorers.framework import Canvas, Caption, Explorer, Layout, Presets
from apteach.metrics.notation import format_ap_equation

PRESETS: Presets = {
    "Perfect": {"ranking": "1 1 1 1 0 0 0 0 0 0"},
    "A slip at the top": {"ranking": "0 1 1 1 1 0 0 0 0 0", "k": 1},
    "A slip lower down": {"ranking": "1 1 1 0 1 0 0 0 0 0", "k": 4},
    "Worst": {"ranking": "0 0 0 0 0 0 1 1 1 1", "k": 7},
}


def ranking(preset: str | None = None) -> Explorer:
    """Edit a ranking, and see each P@k and the sum that makes its AP.

    Parameters
    ----------
    preset : str, optional
        The preset to start with. `.presets` lists them.

    Returns
    -------
    Explorer

    Examples
    --------
    >>> print(*ranking("Worst").controls)  # the names that .set() takes
    n r ranking k
    """
    spec = editor.make_spec(
        description="A ranked row of photos, with a bar for the precision at each rank. A dashed "
        "line marks AP, the mean height of the cats' bars.",
        layout=Layout("canvas", 270),
        controls=editor.make_controls("1 0 0 1 1 0 0 1 0 0", k=4),
        presets=PRESETS,
        draw=_draw_frame,
    )
    return Explorer(spec, preset)


def _draw_frame(canvas: Canvas, ranking: str, k: int, **_: object) -> Caption:
    labels = editor.parse_ranking(ranking)
    if not labels:
        return editor.INVALID_RANKING_CAPTION
    k = min(k, len(labels))
    plots.precision_bars(labels, highlight=k, of="cats", ax=canvas)
    editor.add_item_handles(canvas, labels, bottom=-0.44, top=1.05)
    role = "relevant, so it is a term of AP" if labels[k - 1] else "irrelevant, so AP skips it"
    return Caption(
        f"{format_ap_equation(labels)}. P@{k} = {sum(labels[:k])}/{k}; item {k} is {role}."
        f"{editor.format_flip_note(labels, k)}"
    )
