"""The results of `audit` as a picture with a caption, and as files to download."""

import csv
from html import escape
from io import StringIO
from math import isnan
from pathlib import PurePath

from apteach import plots
from apteach.explorers._audit.results import Results, Selection
from apteach.explorers.framework import Canvas, Caption, Layout
from apteach.explorers.framework.transfer import Download
from apteach.metrics.formatting import format_html_table, format_value
from apteach.metrics.groups import Comparison
from apteach.plots.curves import draw_empty_pr_axes
from apteach.plots.truncation import truncate_names
from apteach.tables import escape_spreadsheet_cell

LAYOUT = Layout("left right", 250)
_MAX_TITLE_LENGTH = 36
_HEADING_HEIGHT = 30  # pixels, in a downloaded picture


def draw_results(left: Canvas, right: Canvas, selection: Selection, results: Results) -> Caption:
    score_columns = list(results)
    report = results[score_columns[0]].report
    sentence = report.sentence if selection.group else f"AP is {format_value(report.pooled)}."
    tables_html = format_html_table(report.get_rows(), report.decimals)
    decimals = report.decimals
    if len(results) == 2:
        first_column, second_column = score_columns
        second_report = results[second_column].report
        comparison = Comparison(report, second_report, (first_column, second_column))
        if selection.group:
            sentence += f" {comparison.sentence}"
        tables_html += format_html_table(comparison.get_rows(), comparison.decimals)
        decimals = max(decimals, comparison.decimals)
    else:
        draw_empty_pr_axes(right, "Choose a second score")
    titles = truncate_names(score_columns, _MAX_TITLE_LENGTH)
    for canvas, title, result in zip((left, right), titles, results.values(), strict=False):
        plots.pr_curves(
            result.group_curves,
            result.pooled_curve,
            title=title,
            highlight=selection.highlight,
            decimals=decimals,
            ax=canvas,
        )
    subject = _describe_selection(selection)
    return Caption(f"{subject}, scored by {score_columns[0]}. {sentence}", tables_html)


def draw_error(left: Canvas, right: Canvas, selection: Selection, error: ValueError) -> Caption:
    for canvas in (left, right):
        draw_empty_pr_axes(canvas, "")
    return Caption(f"{selection.data}: {error}")


def export_table(selection: Selection, results: Results) -> Download:
    context_header = ["file", "label column", "positive class", "group column", "score column"]
    context = [selection.data, selection.label, selection.positive, selection.group]
    rows: list[list[object]] = []
    for score_column, result in results.items():
        header, *body = result.report.get_rows()
        if not rows:
            rows.append([*context_header, *header])
        rows += [[*context, score_column, *row] for row in body]
    text = StringIO()
    csv.writer(text).writerows(map(_format_csv_cell, row) for row in rows)
    return Download(_make_filename(selection, "csv"), text.getvalue().encode("utf-8-sig"))


def export_picture(selection: Selection, svg: str) -> Download:
    heading = f'<text x="6" y="14" font-size="11">{escape(_describe_selection(selection))}</text>'
    # The outer SVG's unit is the point, which is 1 / 0.72 pixels.
    picture = f'<g transform="translate(0 {0.72 * _HEADING_HEIGHT:g}) scale(0.72)">{svg}</g>'
    layout = LAYOUT._replace(height=LAYOUT.height + _HEADING_HEIGHT)
    content = layout.wrap_in_svg(heading + picture).encode()
    return Download(_make_filename(selection, "svg"), content)


def _describe_selection(selection: Selection) -> str:
    return f"{selection.data}: relevant where {selection.label} is {selection.positive}"


def _make_filename(selection: Selection, extension: str) -> str:
    return f"{PurePath(selection.data).stem}-ap.{extension}"


def _format_csv_cell(cell: object) -> object:
    if isinstance(cell, str):
        return escape_spreadsheet_cell(cell)
    if isinstance(cell, float) and isnan(cell):
        return format_value(cell)
    return cell
