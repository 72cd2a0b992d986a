"""Render a figure as SVG with <text> elements, and display it in the notebook's color theme."""

import os
import re
import warnings
import zlib
from base64 import b64encode
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from html import escape
from io import StringIO
from typing import Any

import matplotlib
from matplotlib import style
from matplotlib.figure import Figure

from apteach.plots.narrow import NARROW_WIDTH, apply_narrow_layout
from apteach.plots.palette import DARK_THEME_COLORS, FONTS, FOREGROUND, RC_PARAMS

DPI = 100
# If this environment variable is set, as in the notebook build, `figure` also renders the narrow
# layout, and stores it in the output's metadata for the site.
NARROW_FIGURES_VARIABLE = "APTEACH_NARROW_FIGURES"
NARROW_METADATA_KEY = "apteach_narrow_svg"  # compressed with zlib, in base64
_COLOR_DECLARATION = re.compile(r"(fill|stroke): (#[0-9a-fA-F]{6})")
# Keeps images light in an exported page, even if the system prefers a dark theme.
_LIGHT_THEME_STYLE = (
    "<style>[data-jp-theme-light=true] .jp-RenderedImage img{color-scheme:light}</style>"
)
_INVALID_XML_CHARACTER = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class EditableFigure(Figure):
    """A Figure that saves text as text, not as outlines, in SVG and PDF."""

    def savefig(self, *args: Any, **kwargs: Any) -> None:
        rc_params: Any = {"svg.fonttype": "none", "pdf.fonttype": 42, "font.sans-serif": FONTS}
        with matplotlib.rc_context(rc_params):
            super().savefig(*args, **kwargs)


def use_course_style() -> AbstractContextManager[None]:
    return style.context(["default", RC_PARAMS])


def create_figure(width: int, height: int) -> Figure:
    return EditableFigure((width / DPI, height / DPI), dpi=DPI, layout="constrained")


def render_svg_content(figure: Figure) -> str:
    """Render `figure` and return the children of its <svg> element."""
    buffer = StringIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser has fallback fonts
        figure.savefig(buffer, format="svg")
    # Drop the metadata, and a style sheet that would apply to the whole page.
    _, _, content = buffer.getvalue().partition("</defs>")
    content, _, _ = content.rpartition("</svg>")
    return re.sub(r">\s+<", "><", content)


def format_view_box(width: int, height: int) -> str:
    return f"0 0 {width * 72 / DPI:g} {height * 72 / DPI:g}"


def wrap_in_svg(content: str, width: int, height: int) -> str:
    """Return an SVG document. `width` and `height` are in pixels, and `content` is in points."""
    namespaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    view_box = format_view_box(width, height)
    font = f"font-family: {', '.join(FONTS)}, sans-serif"
    return (
        f'<svg {namespaces} width="{width}" height="{height}" viewBox="{view_box}" '
        f'style="fill: {FOREGROUND}; stroke-linejoin: round; {font}">'
        f"{_INVALID_XML_CHARACTER.sub('�', content)}</svg>"
    )


def add_dark_theme_colors(svg: str) -> str:
    """Replace each palette color with a CSS `light-dark()` pair."""

    def format_declaration(match: re.Match[str]) -> str:
        declaration, css_property, color = match.group(0, 1, 2)
        dark_color = DARK_THEME_COLORS.get(color.upper())
        return f"{css_property}: light-dark({color}, {dark_color})" if dark_color else declaration

    return _COLOR_DECLARATION.sub(format_declaration, svg)


def _make_themed_image(svg: str) -> bytes:
    """Return an SVG file that follows the color scheme of its <img> element."""
    return (
        add_dark_theme_colors(svg)
        .replace('style="', 'style="color-scheme: light dark; ', 1)
        .encode()
    )


def make_image_bundle(svg: str, description: str) -> dict[str, str]:
    """Return a MIME bundle. Its HTML uses <img>, which also renders in an untrusted notebook."""
    data_url = f"data:image/svg+xml;base64,{b64encode(_make_themed_image(svg)).decode()}"
    image = f'<img src="{data_url}" alt="{escape(description)}">'
    html = f'<div class="jp-RenderedImage">{image}</div>{_LIGHT_THEME_STYLE}'
    return {"text/html": html, "image/svg+xml": svg, "text/plain": description}


@contextmanager
def figure(
    description: str, *, height: int = 260, width: int = 760, panels: int = 1
) -> Iterator[Any]:
    """Yield an Axes in the course's style, and display its figure when the block ends.

    Parameters
    ----------
    description : str
        The alternative text, for screen readers.
    height, width : int
        In pixels.
    panels : int
        The number of Axes, side by side. More than one are yielded as an array.

    Examples
    --------
    >>> with figure("A rising line.") as ax:  # doctest: +ELLIPSIS
    ...     lines = ax.plot([0, 1])
    {'text/html': ...'A rising line.'}
    """
    with use_course_style():
        new_figure = create_figure(width, height)
        yield new_figure.subplots(1, panels)
        svg = wrap_in_svg(render_svg_content(new_figure), width, height)
        metadata = {}
        if NARROW_FIGURES_VARIABLE in os.environ:
            apply_narrow_layout(new_figure, new_figure.axes[:panels])
            narrow_svg = wrap_in_svg(render_svg_content(new_figure), NARROW_WIDTH, height * panels)
            compressed_image = zlib.compress(_make_themed_image(narrow_svg))
            metadata[NARROW_METADATA_KEY] = b64encode(compressed_image).decode()

    from IPython.display import display  # imported late: the other plots do not need IPython

    display(make_image_bundle(svg, description), metadata=metadata, raw=True)
