"""A Sphinx extension that writes formulas as MathML, so that a page needs no script for them."""

import re
from html import unescape
from importlib.resources import files
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from docutils import nodes
from fontTools import subset
from latex2mathml.converter import convert_to_element
from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata
from sphinx.writers.html5 import HTML5Translator

# Latin and Greek, bold and italic letters, punctuation, arrows and operators.
_UNICODE_RANGES = "20-FF,391-3C9,2010-2044,210E,2190-2194,2200-22FF,1D400-1D467,1D7CE-1D7D7"
_MAX_UNBROKEN_LENGTH = 24  # characters of TeX. A longer formula may be too wide for a phone
_RELATIONS = {"=", "≈"}
_BRACKET_DEPTH_CHANGES = dict.fromkeys("([{", 1) | dict.fromkeys(")]}", -1)
_MATH_ELEMENT = r"<math\b(?:(?!</math>).)*</math>"
_FORMULA_WITH_PUNCTUATION = re.compile(
    rf'(?:<span class="inline-formula">{_MATH_ELEMENT}</span>|{_MATH_ELEMENT})[.,;:?)]+'
)

type _Segment = list[ElementTree.Element]


def render_mathml(tex: str, *, is_block: bool) -> str:
    """Return HTML with one <math> element per segment, since a browser never wraps within one."""
    display = "block" if is_block else "inline"
    (row,) = convert_to_element(tex, display=display)
    for element in row.iter():
        element.text = element.text and unescape(element.text)  # it has character references
        if (element.tag, element.text) == ("mo", "/"):
            element.attrib |= {"lspace": "0", "rspace": "0"}  # as in TeX
    if not is_block and len(tex) <= _MAX_UNBROKEN_LENGTH:
        return f"<math>{ElementTree.tostring(row, encoding='unicode')}</math>"
    html = ""
    for clause in _split_formula(row):
        segments: list[str] = []
        for segment in clause:
            math = ElementTree.Element("math", display=display)
            if html or segments:
                math.set("class", "continued")
            math.extend(segment)
            segments.append(ElementTree.tostring(math, encoding="unicode"))
        if is_block:
            html += f"<div>{''.join(segments)}</div>"
        else:
            html += "\u2003\u2003" if html else ""
            html += "<wbr>".join(f'<span class="inline-formula">{math}</span>' for math in segments)
    return f'<div class="formula">{html}</div>' if is_block else html


def _split_formula(row: ElementTree.Element) -> list[list[_Segment]]:
    """Split into clauses at each \\qquad, and those before each relation outside brackets."""
    clauses: list[list[_Segment]] = [[[]]]
    depth = 0
    for element in row:
        symbol = element.text or ""
        depth += _BRACKET_DEPTH_CHANGES.get(symbol, 0)
        if element.tag == "mspace" and element.get("width") == "2em":
            clauses.append([[]])
            continue
        if symbol in _RELATIONS and depth == 0 and clauses[-1][-1]:
            element.set("form", "infix")  # keeps its spacing, although it now comes first
            clauses[-1].append([])
        clauses[-1][-1].append(element)
    return clauses


def _attach_punctuation(
    _app: Sphinx, _page_name: str, _template_name: str, context: dict[str, Any], *_: object
) -> None:
    """Prevent a line break between a formula and the punctuation after it."""
    if "body" in context:
        replacement = r'<span class="unbroken">\g<0></span>'
        context["body"] = _FORMULA_WITH_PUNCTUATION.sub(replacement, context["body"])


def write_font(output_path: Path) -> None:
    """Write a subset of STIX Two Math. Browsers need a math font to size brackets and sums."""
    options = subset.Options(flavor="woff", layout_features=["ssty"], name_IDs=["*"], hinting=False)
    font = subset.load_font(str(files("ziamath") / "fonts" / "STIXTwoMath-Regular.ttf"), options)
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=subset.parse_unicodes(_UNICODE_RANGES))
    subsetter.subset(font)
    subset.save_font(font, output_path, options)


def setup(app: Sphinx) -> ExtensionMetadata:
    def visit_math(translator: HTML5Translator, node: nodes.Element) -> None:
        is_block = isinstance(node, nodes.math_block)
        translator.body.append(render_mathml(node.astext(), is_block=is_block))
        raise nodes.SkipNode

    app.add_html_math_renderer("mathml", (visit_math, None), (visit_math, None))
    app.connect("html-page-context", _attach_punctuation)
    return {"parallel_read_safe": True}
