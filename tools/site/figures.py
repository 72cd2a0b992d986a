"""A Sphinx extension that writes the narrow layout of each figure to a file, for phones only."""

import re
import zlib
from base64 import b64decode
from hashlib import sha256
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from bs4 import BeautifulSoup
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

from apteach.plots.narrow import NARROW_MEDIA_QUERY
from apteach.plots.svg import NARROW_METADATA_KEY

_SOURCE_PLACEHOLDER = re.compile(r'<source data-narrow-svg="([\w+/=]+)">')


def render_figure(output: NotebookNode) -> str:
    """Return the HTML for an SVG output. One that `plots.figure` did not make has one layout."""
    image = str(BeautifulSoup(output.data["text/html"], "html.parser").img)
    if narrow_svg := output.metadata.get(NARROW_METADATA_KEY):
        return f'<picture><source data-narrow-svg="{narrow_svg}">{image}</picture>'
    return image


def _write_narrow_figures(
    app: Sphinx, _page_name: str, _template_name: str, context: dict[str, Any], *_: object
) -> None:
    def write_figure(match: re.Match[str]) -> str:
        svg = zlib.decompress(b64decode(match[1]))
        relative_path = f"_static/figures/{sha256(svg).hexdigest()[:12]}.svg"
        output_path = Path(app.outdir, relative_path)
        output_path.parent.mkdir(parents=True, exist_ok=True)
        output_path.write_bytes(svg)
        root = ElementTree.fromstring(svg)
        size = f'width="{root.get("width")}" height="{root.get("height")}"'
        url = context["pathto"](relative_path, resource=True)
        return f'<source media="{NARROW_MEDIA_QUERY}" srcset="{url}" {size}>'

    if "body" in context:
        context["body"] = _SOURCE_PLACEHOLDER.sub(write_figure, context["body"])


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("html-page-context", _write_narrow_figures)
    return {"parallel_read_safe": True}
