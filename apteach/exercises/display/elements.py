"""The colors and HTML elements that the other modules share."""

from html import escape

from apteach.metrics.formatting import disable_mathjax

BLUE, GRAY, GREEN, ORANGE = "#0072B2", "#888888", "#009E73", "#D55E00"


def render_panel(title: str, color: str, html: str) -> str:
    # It sets no text or background color, so that it suits any theme.
    style = f"border-left:5px solid {color};padding:4px 10px;white-space:pre-wrap"
    return disable_mathjax(f'<div style="{style}"><b>{escape(title)}</b> {html}</div>')


def render_details(title: str, html: str, attributes: str = "") -> str:
    """Return a collapsed section, which opens without a kernel."""
    summary = f'<summary style="cursor:pointer;padding:3px 0">{escape(title)}</summary>'
    return f"<details {attributes}>{summary}{html}</details>"
