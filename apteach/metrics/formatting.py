"""Format numbers and tables as plain text or HTML."""

import sys
from collections.abc import Iterable, Sequence
from decimal import ROUND_HALF_UP, Decimal, localcontext
from fractions import Fraction
from html import escape
from math import isinf, isnan

type Rows = Sequence[Sequence[object]]  # the header row comes first

FLOAT_TOLERANCE = 1e-12  # APs this close differ only by rounding error
_MAX_DECIMALS = 13
_MAX_PRINTED_DENOMINATOR = 10**15  # from here on, a Fraction prints only as a decimal
_MAX_ROWS_WITHOUT_SCROLLING = 40
_ASCII_SUBSTITUTES = dict(zip("−–·×“”’○●✓✗", '--*x""\'o*+x', strict=True))


def format_value(value: object, decimals: int = 4) -> str:
    """Format a float as "0.8333", NaN as "undefined" and a Fraction as "5/6 = 0.8333".

    An exact half is rounded away from zero, as by hand. Python's own formats may round it down.
    """
    if isinstance(value, Fraction) and value.denominator > 1:
        decimal = format_value(float(value), decimals)
        return f"{value} = {decimal}" if value.denominator < _MAX_PRINTED_DENOMINATOR else decimal
    if not isinstance(value, float) or isinf(value):
        return str(value)
    if isnan(value):
        return "undefined"
    # The first rounding removes floating-point error, so that equal APs print alike.
    exact = Decimal(repr(round(float(value), _MAX_DECIMALS)))
    with localcontext(rounding=ROUND_HALF_UP):
        text = f"{exact:.{decimals}f}"  # The `z` option needs _pydecimal, which Pyodide lacks.
    return text if float(text) else text.removeprefix("-")


def get_required_decimals(
    pairs: Iterable[Sequence[float | Fraction]], min_decimals: int = 4
) -> int:
    """Return the fewest decimals at which every pair of unequal values prints differently."""
    float_pairs = ((float(a), float(b)) for a, b in pairs)
    unequal_pairs = [(a, b) for a, b in float_pairs if abs(a - b) > FLOAT_TOLERANCE]
    return next(
        decimals
        for decimals in range(min_decimals, _MAX_DECIMALS + 1)
        if all(format_value(a, decimals) != format_value(b, decimals) for a, b in unequal_pairs)
    )


def format_text_table(rows: Rows, decimals: int = 4) -> str:
    cells = [[make_printable(format_value(value, decimals)) for value in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in cells)


def format_html_table(rows: Rows, decimals: int = 4) -> str:
    def format_row(row: Sequence[object], tag: str) -> str:
        cells = (f"<{tag}>{escape(format_value(value, decimals))}</{tag}>" for value in row)
        return f"<tr>{''.join(cells)}</tr>"

    body = "".join(format_row(row, "td") for row in rows[1:])
    table = f"<table><thead>{format_row(rows[0], 'th')}</thead><tbody>{body}</tbody></table>"
    if len(rows) > _MAX_ROWS_WITHOUT_SCROLLING:
        return f'<div tabindex="0" style="max-height:30em;overflow:auto">{table}</div>'
    return table


def make_printable(text: str) -> str:
    """Substitute or escape the characters that stdout cannot encode, as in cp1252 on Windows."""
    if text.isascii():
        return text
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    substitutes = {
        ord(character): substitute
        for character, substitute in _ASCII_SUBSTITUTES.items()
        if not character.encode(encoding, "ignore")
    }
    return text.translate(substitutes).encode(encoding, "backslashreplace").decode(encoding)


def disable_mathjax(html: str) -> str:
    """Wrap `html` so that MathJax does not typeset the text between two dollar signs."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>'
