"""Render the picture of a failing test case as HTML."""

from collections.abc import Mapping, Sequence
from html import escape

from apteach.exercises.checker.pictures import BoxesFigure, Picture, RankingFigure
from apteach.exercises.display.elements import BLUE, ORANGE

_PIXELS_PER_UNIT = 36
_MARKER_STYLE = "display:inline-block;width:22px;line-height:22px;font-weight:bold;border:2px solid"
_FILLED_STYLE = f"background-color:{BLUE};color:white;border-radius:13px"
_COLUMN_STYLE = "display:inline-block;min-width:40px;text-align:center;vertical-align:top"
_MARKERS = {  # by label
    0: f'<span style="{_MARKER_STYLE} {ORANGE};color:{ORANGE}">−</span>',
    1: f'<span style="{_MARKER_STYLE} {BLUE};{_FILLED_STYLE}">+</span>',
}


def render_picture(picture: Picture) -> str:
    if isinstance(picture.figure, RankingFigure):
        figure, caption_style = _render_ranking(picture.figure), "margin:1.3em 0 0 1.5em"
    else:
        figure, caption_style = _render_boxes(picture.figure), "vertical-align:top"
    lines = [*map(escape, picture.captions), f"<b>yours: {escape(picture.student_result)}</b>"]
    caption = f'<span style="display:inline-block;{caption_style}">{"<br>".join(lines)}</span>'
    return f'<div class="apteach-case" style="margin:6px 0">{figure}{caption}</div>'


def _render_ranking(figure: RankingFigure) -> str:
    html = ""
    for rank, label in enumerate(figure.labels, 1):
        annotation = figure.annotations.get(rank, "")
        column = f"<small>{rank}</small><br>{_MARKERS[label]}<br>{annotation}"
        html += f'<span style="{_COLUMN_STYLE}">{column}</span>'
    return html


def _render_boxes(figure: BoxesFigure) -> str:
    shapes = _render_box_layer(figure.filled, filled=True)
    shapes += _render_box_layer(figure.outlined, filled=False)
    boxes = [*figure.filled.values(), *figure.outlined.values()]
    width = _PIXELS_PER_UNIT * max(right for _, _, right, _ in boxes) + 24
    height = _PIXELS_PER_UNIT * max(bottom for _, _, _, bottom in boxes) + 4
    size = f'width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
    return f'<svg {size} style="max-width:100%;height:auto" aria-hidden="true">{shapes}</svg>'


def _render_box_layer(boxes: Mapping[str, Sequence[float]], *, filled: bool) -> str:
    """Inset each box more than the previous one, so that shared edges stay visible."""
    paint = 'fill="none" stroke="currentColor"'
    if filled:
        paint = f'fill="{BLUE}" fill-opacity="0.25" stroke="{BLUE}"'
    svg = ""
    for index, (name, box) in enumerate(boxes.items()):
        left, top, right, bottom = (_PIXELS_PER_UNIT * coordinate + 2 for coordinate in box)
        inset = 3 * index
        size = f'width="{right - left - 2 * inset}" height="{bottom - top - 2 * inset}"'
        svg += f'<rect x="{left + inset}" y="{top + inset}" {size} {paint}/>'
        text_x = left + 5 + 14 * index
        text_y = bottom - 6 - inset if filled else top + 15 + inset
        svg += f'<text x="{text_x}" y="{text_y}" fill="currentColor">{name}</text>'
    return svg
