"""Eight photos on a score axis. The user drags one photo, or all night photos together."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from apteach.explorers._captions import DayNightAps
from apteach.explorers.framework import (
    Canvas,
    Caption,
    Control,
    DragHandle,
    DragPath,
    Explorer,
    ExplorerSpec,
    Layout,
    Presets,
    Text,
    Values,
    make_horizontal_path,
    make_rectangle,
    make_slider,
)
from apteach.metrics.formatting import format_value
from apteach.metrics.notation import format_ap_sum
from apteach.metrics.ranking import average_precision
from apteach.plots import palette
from apteach.plots.icons import draw_photos
from apteach.plots.narrow import TextPlacement

type Scores = NDArray[np.int_]  # one per photo

LABELS = np.array([1, 1, 0, 0] * 2, bool)
IS_NIGHT = np.repeat([False, True], 4)
# By model. Day scores are odd, night scores are even, and the step is 2, so the groups never tie.
INITIAL_SCORES = {1: "91 81 71 61 88 78 68 58", 2: "91 71 81 51 86 56 66 46"}
_MAX_SCORE, _SCORE_STEP = 100, 2
_AXIS_Y, _POOLED_Y = -1.62, -2.65  # the day row is at y = 0, and the night row at y = -1


class Model(NamedTuple):
    """A model has a panel and two controls: `canvas`, `night_shift` and `scores`, plus `suffix`."""

    suffix: str
    name: str  # empty for the only model
    initial_scores: str


class ScoresText(Text):
    """A hidden control with the scores before the night shift."""

    def require_valid(self, name: str, value: object, maximum: int | None = None) -> None:
        is_well_formed = re.fullmatch(r"(\d?[13579] ){4}((1[0-4]|\d)?[02468] ){4}", f"{value} ")
        if not is_well_formed or len(set(map(int, str(value).split()))) < len(LABELS):
            raise ValueError(
                f"{name} must be 4 odd and then 4 even scores, all distinct, such as "
                f"{INITIAL_SCORES[1]!r}, but is {value!r}."
            )


class ScoreEditor(Explorer):
    def __init__(
        self,
        models: Sequence[Model],
        *,
        describe_aps: Callable[..., str],  # takes a DayNightAps per model
        description: str,
        presets: Presets,
        preset: str | None,
    ) -> None:
        def draw_frame(**arguments: Any) -> Caption:
            aps, rankings = [], []
            for model in models:
                scores = _compute_scores(arguments, model.suffix)
                aps.append(_draw_model(arguments[f"canvas{model.suffix}"], model, scores))
                rankings.append(f"{model.name} {_format_ranking(scores)}".strip())
            return Caption(f"{describe_aps(*aps)} Best first: {'; '.join(rankings)}")

        controls: dict[str, Control] = {}
        for model in models:
            label = f"{model.name} night shift".strip()
            controls[f"night_shift{model.suffix}"] = make_slider(label, 0, -40, 0, _SCORE_STEP)
        for model in models:
            controls[f"scores{model.suffix}"] = ScoresText(model.initial_scores)
            controls[f"scores{model.suffix}"].layout.display = "none"
        mosaic = " / ".join(f"canvas{model.suffix}" for model in models)
        spec = ExplorerSpec(
            description=description,
            layout=Layout(
                mosaic, 120 + 145 * len(models), narrow=Layout(mosaic, 40 + 250 * len(models))
            ),
            controls=controls,
            constrain=_clamp_night_shift,
            moves={"place": _set_score},
            presets=presets,
            draw=draw_frame,
        )
        self._models = models
        super().__init__(spec, preset)

    @property
    def ranking(self) -> str | tuple[str, ...]:
        """The photos as text, best first, for a checker. Two models give a pair."""
        rankings = tuple(
            _format_ranking(_compute_scores(self.values, model.suffix)) for model in self._models
        )
        return rankings if len(rankings) > 1 else rankings[0]


def parse_scores(text: str) -> Scores:
    return np.array(text.split(), int)


def _compute_scores(values: Values, suffix: str) -> Scores:
    return parse_scores(values[f"scores{suffix}"]) + _compute_shifts(values, suffix)


def _compute_shifts(values: Values, suffix: str) -> Scores:
    return np.where(IS_NIGHT, values[f"night_shift{suffix}"], 0)


def _format_ranking(scores: Scores) -> str:
    return " ".join(
        ("N" if IS_NIGHT[item] else "D") + ("+" if LABELS[item] else "-")
        for item in np.argsort(-scores)
    )


def _clamp_night_shift(values: Values, changed_name: str) -> Values:
    """Keep every night score between 0 and `_MAX_SCORE`."""
    suffix = re.sub("night_shift|scores", "", changed_name)
    night_scores = _compute_scores(values, suffix)[IS_NIGHT].tolist()
    correction = max(0, -min(night_scores)) - max(0, max(night_scores) - _MAX_SCORE)
    return values | {f"night_shift{suffix}": values[f"night_shift{suffix}"] + correction}


def _set_score(values: Values, suffix: str, item: int, score: int) -> Values:
    scores = _compute_scores(values, suffix)
    if score in _list_available_scores(scores, item):  # the gesture may come from a stale frame
        scores[item] = score
    unshifted_scores = scores - _compute_shifts(values, suffix)
    return values | {f"scores{suffix}": " ".join(map(str, unshifted_scores))}


def _list_available_scores(scores: Scores, item: int) -> list[int]:
    """Return the scores of the item's parity that no other item has."""
    other_scores = np.delete(scores, item).tolist()
    candidates = range(scores[item] % _SCORE_STEP, _MAX_SCORE + 1, _SCORE_STEP)
    return [score for score in candidates if score not in other_scores]


def _draw_model(canvas: Canvas, model: Model, scores: Scores) -> DayNightAps:
    photo_size = 23 if model.name else 27
    _draw_score_axis(canvas, model, scores)
    _draw_draggable_photos(canvas, model, scores, photo_size)
    order = np.argsort(-scores)
    pooled_x = 18 + 11 * np.arange(len(order))
    draw_photos(canvas, pooled_x, _POOLED_Y, LABELS[order], "cats", photo_size, IS_NIGHT[order])

    aps = []
    for group, y, items in [
        ("day", 0.0, order[~IS_NIGHT[order]]),
        ("night", -1.0, order[IS_NIGHT[order]]),
        ("pooled", _POOLED_Y, order),
    ]:
        ap = average_precision(LABELS[items], exact=True)
        aps.append(ap)
        is_below_title = model.name and group == "day"
        # The narrow layout has no margins, so a row's texts share a line above or below it.
        narrow_y = y - 0.75 if group == "pooled" else y + 0.52
        name_y = y - 0.12 if is_below_title else y
        canvas.draw_text(-21, name_y, group, align="left", narrow=TextPlacement(-6, narrow_y))
        sum_text, ap_text = format_ap_sum(LABELS[items].tolist()), f"AP = {format_value(ap, 3)}"
        narrow = TextPlacement(9, narrow_y)
        canvas.draw_text(107, y + 0.22, sum_text, align="left", size=10, narrow=narrow)
        narrow = TextPlacement(42, narrow_y)
        if group == "pooled":  # whose sum is twice as long
            narrow = TextPlacement(105, narrow_y, "right")
        canvas.draw_text(107, y - 0.22, ap_text, align="left", size=10, bold=True, narrow=narrow)
    canvas.draw_text(12, _POOLED_Y, "best first", align="right", size=10, color=palette.GRAY)
    return DayNightAps(*aps)


def _draw_score_axis(canvas: Canvas, model: Model, scores: Scores) -> None:
    canvas.set_blank_axes((-22, 160), (-3.2, 0.5))
    canvas.set_narrow_axes(xlim=(-6, 104), ylim=(-3.6, 1.1 if model.name else 0.75))
    canvas.set_marker_spacing(10)
    canvas.draw_rectangle(-22, 160, _POOLED_Y - 0.52, _POOLED_Y + 0.52, facecolor=palette.PALE)
    canvas.draw_line([0, _MAX_SCORE], [_AXIS_Y, _AXIS_Y], **palette.GUIDE)
    tick_labels = ["0", "higher score →", str(_MAX_SCORE)]
    canvas.draw_texts([0, 50, _MAX_SCORE], _AXIS_Y - 0.26, tick_labels, size=10, color=palette.GRAY)
    canvas.draw_text(-21, 0.3, model.name, align="left", bold=True, narrow=TextPlacement(-6, 0.92))
    # A vertical line from each photo to the axis. NaN separates them.
    line_ys = [(-1 if is_night else 0, _AXIS_Y, np.nan) for is_night in IS_NIGHT]
    canvas.draw_line(scores.repeat(3), np.ravel(line_ys), color=palette.SILVER, linewidth=1)
    canvas.draw_markers(scores[LABELS], _AXIS_Y, markersize=4, **palette.RELEVANT)
    canvas.draw_markers(scores[~LABELS], _AXIS_Y, markersize=3.5, **palette.IRRELEVANT)


def _draw_draggable_photos(canvas: Canvas, model: Model, scores: Scores, photo_size: int) -> None:
    left, right = int(scores[IS_NIGHT].min()) - 7, int(scores[IS_NIGHT].max())
    canvas.draw_line([left, right], [-1, -1], color=palette.FOREGROUND, linewidth=2)
    row_handle = DragHandle(
        f"{model.name} night photos",
        [make_horizontal_path(f"night_shift{model.suffix}")],
        outline=make_rectangle(left, right, -1.45, -0.55),
        marker=(left, -1),
    )
    canvas.add_drag_handle(row_handle)
    for item, score in enumerate(scores.tolist()):
        group, y = ("night", -1) if IS_NIGHT[item] else ("day", 0)
        # One call per photo, so that overlapping photos stack in the order of their handles.
        draw_photos(canvas, scores[[item]], y, LABELS[[item]], "cats", photo_size, IS_NIGHT[[item]])
        path = DragPath(
            ("place", model.suffix, item),
            value_range=(0, 1),
            x=[0, 1],
            y=[y, y],
            stops=_list_available_scores(scores, item),
            current_stop=score,
        )
        label = f"{model.name} {group} {'cat' if LABELS[item] else 'tree'} {item % 2 + 1}"
        outline = make_rectangle(score - 4, score + 4, y - 0.45, y + 0.45)
        canvas.add_drag_handle(DragHandle(label, [path], outline))
