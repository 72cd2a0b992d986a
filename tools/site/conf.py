"""The Sphinx configuration."""

import re

from docutils.nodes import document
from sphinx.application import Sphinx

from apteach.plots.palette import BACKGROUND, DARK_THEME_COLORS

SEARCHED_PAGE_PATTERN = re.compile(r"notebooks/(\d[^/]*|glossary)")

extensions = ["myst_parser", "tools.site.figures", "tools.site.formulas"]
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
smartquotes = False  # It would convert the -- of an option to a dash.
html_theme = "furo"
html_math_renderer = "mathml"
html_show_copyright = html_copy_source = html_use_index = False
html_show_search_summary = False  # It needs fetch(), which file:// pages cannot use.
html_theme_options = {
    "top_of_page_buttons": [],
    "dark_css_variables": {"color-background-primary": DARK_THEME_COLORS[BACKGROUND]},
}
html_css_files = ["explorer.css", "parts.css", "site.css", "work.css", "exercise.css", "phone.css"]
html_js_files = [("apteach.js", {"defer": "defer"})]
pygments_style, pygments_dark_style = "a11y-high-contrast-light", "a11y-high-contrast-dark"
templates_path = ["pages"]
html_static_path = ["static"]


def _limit_search_index(app: Sphinx, _doctree: document) -> None:
    """Index only the lessons and the glossary, since other pages give answers away."""
    if not SEARCHED_PAGE_PATTERN.fullmatch(app.env.docname):
        app.env.metadata[app.env.docname]["no-search"] = True


def _select_template(_app: Sphinx, page_name: str, *_: object) -> str | None:
    return "slides.html" if page_name == "notebooks/lecture" else None


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", _limit_search_index)
    app.connect("html-page-context", _select_template)
